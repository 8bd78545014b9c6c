# Nilsson et al. (2006): the two studies, the sweep over C, the ROC study, figures and verdicts.
from sievelab.studies.paper.plan import experiments, roc_chunks
from sievelab.studies.paper.settings import PaperSettings

PAPER = EXPERIMENTS.add_study(PaperSettings, experiments)
PAPER_TABLES = expand(
    f"{TABLES}/{{name}}.parquet", name=["simulation", "microarray", "roc", "c_sweep_simulation", "c_sweep_microarray"]
)


use rule tabulate as tabulate_sweep with:
    input:
        parts=lambda wildcards: job_files(wildcards.study, "sweep"),
        ledger=checked("tabulate_sweep"),
    output:
        table=f"{TABLES}/c_sweep_{{study}}.parquet",
    log:
        f"{LOGS}/{{study}}/sweep.log",
    localrule: True


rule roc:
    input:
        trials=lambda _: job_files("simulation", "trials", roc_chunks(PAPER.settings, EXPERIMENTS["simulation"])),
        selected=lambda _: job_files("simulation", "selected", roc_chunks(PAPER.settings, EXPERIMENTS["simulation"])),
        ledger=checked("roc"),
    output:
        table=f"{TABLES}/roc.parquet",
    log:
        f"{LOGS}/roc.log",
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        **reserve(mem_mb=1000, runtime=5),
    params:
        **script("roc.py"),
        m=lambda _: PAPER.settings.roc_m,
    shell:
        "{params.script} --m {params.m} --trials @<(printf '%s\\n' {input.trials:q})"
        " --selected @<(printf '%s\\n' {input.selected:q}) --out {output.table:q} 2> {log:q}"


rule figures:
    input:
        tables=PAPER_TABLES,
        ledger=checked("figures"),
    output:
        figure_files("paper", "Paper", *expand("fig{number}", number=range(1, 8))),
    log:
        f"{LOGS}/figures.log",
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        **reserve(mem_mb=1000, runtime=5),
    params:
        **script("figures.py"),
        out=lambda _, output: Path(output[0]).parent,
    shell:
        "{params.script} --tables {input.tables:q} --out {params.out:q} 2> {log:q}"


rule claims:
    input:
        tables=PAPER_TABLES,
        ledger=checked("claims"),
    output:
        table=report(f"{TABLES}/claims.csv", category="Paper", labels={"figure": "verdicts"}),
    log:
        f"{LOGS}/claims.log",
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        **reserve(mem_mb=500, runtime=5),
    params:
        **script("claims.py"),
    shell:
        "{params.script} --tables {input.tables:q} --out {output.table:q} 2> {log:q}"


rule paper_section:
    input:
        tables=PAPER_TABLES,
        figures=rules.figures.output,
        status=rules.prostate.input.status,
        ledger=checked("paper_section"),
    output:
        section=f"{JOBS}/sections/paper.html",
    log:
        f"{LOGS}/paper_section.log",
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        **reserve(mem_mb=500, runtime=5),
    params:
        **script("paper_section.py", files=templates("paper")),
    shell:
        "{params.script} --tables {input.tables:q} --figures {input.figures:q} --status {input.status:q}"
        " --out {output.section:q} 2> {log:q}"


contribute(
    "paper",
    PAPER,
    rules.paper_section.output.section,
    [
        *rules.paper_section.input,
        *rules.claims.output,
        *expand(rules.tabulate_selections.output.table, study=["simulation", "microarray"]),
    ],
    datasets=lambda: ["prostate"],
)
