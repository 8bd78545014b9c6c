# How often `evaluate` answers wrongly, on tables whose truth is known.
from sievelab.studies.verdict.settings import VerdictSettings

VERDICT = EXPERIMENTS.add_study(VerdictSettings)
VERDICT_CODE = [
    f"sievelab.{name}" for name in ("learners.adaptive", "learners.ridge", "methods.forward", "methods.moderated")
]


rule verdict_simulate:
    input:
        status=lambda wildcards: [status_of(entry) for entry in VERDICT.settings.verdict.cells[wildcards.cell].entries],
        ledger=checked("verdict_simulate"),
    output:
        tables=f"{JOBS}/verdict/{{cell}}/{{replicate}}.parquet",
    log:
        f"{LOGS}/verdict/{{cell}}/{{replicate}}.log",
    benchmark:
        f"{BENCHMARKS}/verdict/{{cell}}/{{replicate}}.tsv"
    conda:
        ENVIRONMENT
    resources:
        **reserve(mem_mb=1000, runtime=30),
    params:
        **script("verdict_simulate.py", *VERDICT_CODE),
        cell=lambda wildcards: as_json(VERDICT.settings.verdict.described[wildcards.cell]),
        test_fraction=VERDICT.lookup("evaluation.test_fraction"),
        margin=VERDICT.lookup("evaluation.margin"),
        seed=SETTINGS.seed,
    shell:
        "{params.script} --name {wildcards.cell:q} --cell {params.cell:q} --tables {wildcards.replicate}"
        " --seed {params.seed} --test-fraction {params.test_fraction} --margin {params.margin}"
        " --status {input.status:q} --out {output.tables:q} 2> {log:q}"


use rule tabulate as tabulate_verdict with:
    input:
        parts=lambda wildcards: expand(
            rules.verdict_simulate.output.tables,
            cell=VERDICT.settings.verdict.chosen,
            replicate=VERDICT.settings.verdict.spans,
        ),
        ledger=checked("tabulate_verdict"),
    output:
        table=f"{TABLES}/verdict.parquet",
    log:
        f"{LOGS}/verdict/table.log",
    localrule: True


rule verdict_section:
    input:
        table=rules.tabulate_verdict.output.table,
        ledger=checked("verdict_section"),
    output:
        rates=report(f"{TABLES}/verdict_rates.csv", category="Verdict", labels={"figure": "rates"}),
        section=f"{JOBS}/sections/verdict.html",
    log:
        f"{LOGS}/verdict/section.log",
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        **reserve(mem_mb=1000, runtime=5),
    params:
        **script("verdict_section.py", files=templates("verdict")),
        cells=lambda wildcards: as_json(list(VERDICT.settings.verdict.described.items())),
        margin=VERDICT.lookup("evaluation.margin"),
    shell:
        "{params.script} --table {input.table:q} --cells {params.cells:q} --margin {params.margin}"
        " --rates {output.rates:q} --out {output.section:q} 2> {log:q}"


TITLES[(rules.verdict_section.output.section,)] = "The verdict of evaluate, against the truth"
contribute("verdict", VERDICT, rules.verdict_section.output.section, [rules.verdict_section.output.rates])
