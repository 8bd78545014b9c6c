# Controlling precision: the targets of `fdr`, every method on the precision-recall plane, and the prostate set.
from sievelab.studies.fdr import plan as precision
from sievelab.studies.fdr.settings import FdrSettings

FDR = EXPERIMENTS.add_study(FdrSettings, precision.experiments)


use rule tabulate as tabulate_precision with:
    input:
        parts=scores_of(FDR, "precision_"),
        ledger=checked("tabulate_precision"),
    output:
        table=f"{TABLES}/precision.parquet",
    log:
        f"{LOGS}/precision/table.log",
    localrule: True


use rule tabulate as tabulate_plane with:
    input:
        parts=lambda _: job_files("plane", "scores"),
        ledger=checked("tabulate_plane"),
    output:
        table=f"{TABLES}/precision_plane.parquet",
    log:
        f"{LOGS}/plane/table.log",
    localrule: True


rule precision_targets:
    input:
        judged=rules.tabulate_precision.output.table,
        plane=rules.tabulate_plane.output.table,
        ledger=checked("precision_targets"),
    output:
        figure_files("fdr", "Beyond", "precision_plane", "precision_cells"),
        verdicts=report(f"{TABLES}/precision_targets.csv", category="Beyond", labels={"figure": "precision targets"}),
    log:
        f"{LOGS}/precision/targets.log",
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        **reserve(mem_mb=1000, runtime=5),
    params:
        **script("precision_targets.py"),
        cells=lambda _: precision.cells(FDR.settings),
        fdr=FDR.lookup("precision.fdr"),
        recall_margin=FDR.lookup("precision.recall_margin"),
        figures=lambda _, output: Path(output[0]).parent,
    shell:
        "{params.script} --judged {input.judged:q} --plane {input.plane:q} --cells {params.cells:q} --fdr {params.fdr}"
        " --recall-margin {params.recall_margin} --figures {params.figures:q} --out {output.verdicts:q} 2> {log:q}"


rule precision_prostate:
    input:
        status=status_of("prostate"),
        names=lambda _: precision.probe_names(FDR.settings),
        names_status=lambda _: list(map(status_of, precision.probe_name_sets(FDR.settings, FETCHING.catalogue))),
        ledger=checked("precision_prostate"),
    output:
        probes=report(f"{TABLES}/prostate_probes.csv", category="Beyond", labels={"figure": "prostate probes"}),
        shuffles=f"{TABLES}/prostate_shuffles.csv",
    log:
        f"{LOGS}/precision/prostate.log",
    conda:
        ENVIRONMENT
    resources:
        **reserve(mem_mb=1000, runtime=10),
    params:
        **script("precision_prostate.py"),
        fdr_params=lambda _: precision.fdr_params(FDR.settings),
        shuffles=FDR.lookup("precision.prostate.shuffles"),
        seed=SETTINGS.seed,
    shell:
        "{params.script} --status {input.status:q} --names {input.names:q} --names-status {input.names_status:q}"
        " --params {params.fdr_params:q} --shuffles {params.shuffles} --seed {params.seed}"
        " --probes {output.probes:q} --counts {output.shuffles:q} 2> {log:q}"


rule precision_section:
    input:
        figures=rules.precision_targets.output,
        judged=rules.tabulate_precision.output.table,
        probes=rules.precision_prostate.output.probes,
        shuffles=rules.precision_prostate.output.shuffles,
        status=status_of("prostate"),
        ledger=checked("precision_section"),
    output:
        section=f"{JOBS}/sections/precision.html",
    log:
        f"{LOGS}/precision/section.log",
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        **reserve(mem_mb=1000, runtime=5),
    params:
        **script("precision_section.py", files=templates("fdr")),
        cells=lambda _: precision.cells(FDR.settings),
        fdr=FDR.lookup("precision.fdr"),
        recall_margin=FDR.lookup("precision.recall_margin"),
    shell:
        "{params.script} --judged {input.judged:q} --figures {input.figures:q} --probes {input.probes:q}"
        " --shuffles {input.shuffles:q} --status {input.status:q} --cells {params.cells:q} --fdr {params.fdr}"
        " --recall-margin {params.recall_margin} --out {output.section:q} 2> {log:q}"


contribute(
    "beyond", FDR, rules.precision_section.output.section, rules.precision_section.input, datasets=lambda: ["prostate"]
)
