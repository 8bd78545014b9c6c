# The jobs for the sources. `sievelab evaluate` does the same in one process.
from sievelab.evaluation.cluster import job_megabytes
from sievelab.evaluation.plan import PREFIX, title
from sievelab.runtime.experiment import chunked, span


rule evaluation_read:
    input:
        lambda _: check_sources(),
        ledger=checked("evaluation_read"),
    output:
        data=f"{RESULTS}/data/{{study}}.parquet",
    log:
        f"{LOGS}/{{study}}/read.log",
    wildcard_constraints:
        study=f"{PREFIX}[^/]+",
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        **reserve(mem_mb=2000, runtime=10),
    params:
        **script("evaluation_read.py"),
        settings=evaluation_settings,
        name=lambda wildcards: SOURCES[wildcards.study].name,
        source=lambda wildcards: SOURCES[wildcards.study].source.model_dump_json(exclude={"annotation", "class_weight"}),
        files=lambda wildcards: source_files(wildcards.study),
    shell:
        "{params.script} --name {params.name:q} --settings {params.settings:q} --out {output.data:q} 2> {log:q}"


rule evaluation_resample:
    input:
        data=rules.evaluation_read.output.data,
        ledger=checked("evaluation_resample"),
    output:
        fits=f"{JOBS}/{{study}}/{{method}}/s{{split}}.parquet",
    log:
        f"{LOGS}/{{study}}/{{method}}/s{{split}}.log",
    benchmark:
        f"{BENCHMARKS}/{{study}}/{{method}}/s{{split}}.tsv"
    wildcard_constraints:
        study=f"{PREFIX}[^/]+",
    conda:
        ENVIRONMENT
    resources:
        mem_mb=lambda wildcards, input, attempt: job_megabytes(Path(input.data)) * 2 ** (attempt - 1),
        runtime=grows(60),
    params:
        **script("evaluation_resample.py"),
        settings=evaluation_settings,
        name=lambda wildcards: SOURCES[wildcards.study].name,
        arms=lambda wildcards: repr(SOURCES[wildcards.study].parts[wildcards.method]),
        splits=lambda _: as_json(
            [SETTINGS.seed, EVALUATE.settings.evaluation.model_dump(include={"splits", "test_fraction"})]
        ),
    shell:
        "{params.script} --name {params.name:q} --settings {params.settings:q} --part {wildcards.method:q}"
        " --splits {wildcards.split} --data {input.data:q} --out {output.fits:q} > {log:q} 2>&1"


EVALUATION_FITS = [
    rules.evaluation_resample.output.fits.format(study=study, method=part, split=span(splits))
    for study, plan in SOURCES.items()
    for part in plan.parts
    for splits in chunked(range(plan.splits), plan.options.splits_per_job)
]


# `sievelab evaluate --profile` asks for these alone.
rule evaluate_fits:
    input:
        EVALUATE.check,
        EVALUATION_FITS,


rule evaluation_analyse:
    input:
        EVALUATE.check,
        parts=EVALUATION_FITS,
        ledger=checked("evaluation_analyse"),
    output:
        section=f"{JOBS}/sections/evaluate.html",
        results=[f"{RESULTS}/{file}" for file in evaluation.result_files(list(SOURCES.values()))],
    log:
        f"{LOGS}/evaluation/analyse.log",
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        **reserve(mem_mb=2000, runtime=30),
    params:
        **script("evaluation_analyse.py", files=[*PAGE_SOURCES, *(PACKAGE / "evaluation/templates").glob("*.html")]),
        settings=lambda _: EVALUATE.settings.model_copy(update={"results_dir": "."}).model_dump_json(),
        files=lambda _: [source_files(study) for study in SOURCES],
        results=untracked(RESULTS),
    shell:
        "{params.script} --settings {params.settings:q} --parts @<(printf '%s\\n' {input.parts:q})"
        " --results {params.results:q} --out {output.section:q} 2> {log:q}"


if SOURCES or EVALUATE.error:
    contribute("evaluate", EVALUATE, rules.evaluation_analyse.output.section, [])
    TITLES[(rules.evaluation_analyse.output.section,)] = title([plan.name for plan in SOURCES.values()])


rule evaluate:
    input:
        no_sources,
        TARGETS["evaluate"],
        f"{RESULTS}/report.html",
