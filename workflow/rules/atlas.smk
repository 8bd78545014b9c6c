# The atlas: selectors and learners on dozens of real data sets.
from functools import partial

from sievelab.datasets.catalogue import DEFAULT_CATALOGUE
from sievelab.studies.atlas.plan import STANDARD, AtlasPlan
from sievelab.studies.atlas.settings import AtlasSettings

ATLAS = EXPERIMENTS.add_study(AtlasSettings, lambda settings: AtlasPlan(settings, SOURCES).sets and {})
ATLAS_PLAN = None if ATLAS.error else AtlasPlan(ATLAS.settings, SOURCES)
ATLAS_DATA = f"{RESULTS}/data/{{data}}.parquet"
WITH_THE_PAPER = {rules.paper_section.output.section, f"{JOBS}/sections/atlas.html"}
ATLAS_TITLE = "Feature selection on real data sets"
from_atlas = partial(of_plan, ATLAS, ATLAS_PLAN)


rule atlas_read:
    input:
        status=from_atlas(lambda plan, wildcards: status_of(plan.sets[wildcards.dataset].entry)),
        ledger=checked("atlas_read"),
    output:
        data=f"{RESULTS}/data/atlas-{{dataset}}.parquet",
        truth=f"{RESULTS}/data/atlas-{{dataset}}.truth.json",
    log:
        f"{LOGS}/atlas/{{dataset}}/read.log",
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        **reserve(mem_mb=1000, runtime=5),
    params:
        **script("atlas_read.py", files=[DEFAULT_CATALOGUE]),
    shell:
        "{params.script} --name {wildcards.dataset:q} --status {input.status:q} --data {output.data:q}"
        " --truth {output.truth:q} 2> {log:q}"


rule atlas_fit:
    input:
        data=from_atlas(lambda plan, wildcards: expand(ATLAS_DATA, data=plan.stored([wildcards.dataset]))),
        truth=from_atlas(
            lambda plan, wildcards: [rules.atlas_read.output.truth] if plan.sets[wildcards.dataset].entry else []
        ),
        ledger=checked("atlas_fit"),
    output:
        fits=f"{JOBS}/atlas/{{dataset}}/{{method}}.parquet",
    log:
        f"{LOGS}/atlas/{{dataset}}/fit/{{method}}.log",
    benchmark:
        f"{BENCHMARKS}/atlas/{{dataset}}/{{method}}.tsv"
    conda:
        ENVIRONMENT
    resources:
        mem_mb=grows(2000),
        runtime=grows(60),
    params:
        **script("atlas_fit.py"),
        plan=from_atlas(lambda plan, wildcards: as_json(plan.describe(wildcards.dataset))),
        arms=from_atlas(lambda plan, wildcards: as_json(plan.arms(wildcards.dataset, wildcards.method))),
        splits=ATLAS.lookup("atlas.splits"),
        test_fraction=ATLAS.lookup("atlas.test_fraction"),
        timeout=ATLAS.lookup("atlas.timeout"),
        seed=SETTINGS.seed,
    shell:
        "{params.script} --plan {params.plan:q} --data {input.data:q} --truth {input.truth:q}"
        " --arms {params.arms:q} --splits {params.splits} --test-fraction {params.test_fraction}"
        " --seed {params.seed} --timeout {params.timeout} --out {output.fits:q} > {log:q} 2>&1"


rule atlas_tables:
    input:
        parts=from_atlas(
            lambda plan, _: expand(rules.atlas_fit.output.fits, dataset=plan.sets, method=[STANDARD, *plan.new])
        ),
        data=from_atlas(lambda plan, _: expand(ATLAS_DATA, data=plan.stored(plan.sets))),
        ledger=checked("atlas_tables"),
    output:
        fits=f"{TABLES}/atlas.parquet",
        cohorts=f"{TABLES}/atlas_cohorts.parquet",
        simulated=f"{TABLES}/atlas_simulated.parquet",
        stability=f"{TABLES}/atlas_stability.parquet",
        sets=f"{TABLES}/atlas_sets.parquet",
    log:
        f"{LOGS}/atlas/tables.log",
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        **reserve(mem_mb=1000, runtime=5),
    params:
        **script("atlas_tables.py"),
        sets=from_atlas(lambda plan, _: as_json([vars(each) for each in plan.sets.values()])),
    shell:
        "{params.script} --parts {input.parts:q} --data {input.data:q} --sets {params.sets:q} --out {output:q}"
        " 2> {log:q}"


rule atlas_newcomer:
    input:
        tables=rules.atlas_tables.output,
        ledger=checked("atlas_newcomer"),
    output:
        figure=f"{FIGURES}/atlas_new/{{method}}.png",
        pdf=f"{FIGURES}/atlas_new/{{method}}.pdf",
        numbers=f"{FIGURES}/atlas_new/{{method}}.csv",
        section=f"{JOBS}/sections/atlas_new/{{method}}.html",
    log:
        f"{LOGS}/atlas/new_{{method}}.log",
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        **reserve(mem_mb=1000, runtime=5),
    params:
        **script("atlas_newcomer.py", files=templates("atlas")),
    shell:
        "{params.script} --name {wildcards.method:q} --tables {input.tables:q} --figure {output.figure:q}"
        " --numbers {output.numbers:q} --out {output.section:q} 2> {log:q}"


rule atlas_section:
    input:
        tables=rules.atlas_tables.output,
        newcomers=from_atlas(lambda plan, _: expand(rules.atlas_newcomer.output.section, method=plan.new)),
        paper=lambda _: rules.claims.output if reported().keys() >= WITH_THE_PAPER else [],
        ledger=checked("atlas_section"),
    output:
        figures=figure_files("atlas", "Atlas", "atlas", "atlas_size"),
        claims=report(f"{TABLES}/claims_atlas.csv", category="Atlas", labels={"figure": "verdicts"}),
        leaderboard=report(f"{TABLES}/atlas_leaderboard.csv", category="Atlas", labels={"figure": "leaderboard"}),
        summary=f"{TABLES}/atlas_summary.csv",
        section=f"{JOBS}/sections/atlas.html",
    log:
        f"{LOGS}/atlas/section.log",
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        **reserve(mem_mb=1000, runtime=5),
    params:
        **script("atlas_section.py", files=templates("atlas")),
    shell:
        "{params.script} --tables {input.tables:q} --newcomers {input.newcomers:q} --paper {input.paper:q}"
        " --figures {output.figures:q} --claims {output.claims:q} --leaderboard {output.leaderboard:q}"
        " --summary {output.summary:q} --out {output.section:q} 2> {log:q}"


rule atlas_page:
    input:
        section=rules.atlas_section.output.section,
        statuses=from_atlas(lambda plan, _: list(map(status_of, plan.entries))),
        config=f"{RESULTS}/resolved_config.yaml",
        ledger=checked("atlas_page"),
    output:
        page=f"{RESULTS}/atlas.html",
    log:
        f"{LOGS}/atlas/page.log",
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        **reserve(mem_mb=500, runtime=5),
    params:
        **script("report.py", files=PAGE_SOURCES),
        title=ATLAS_TITLE,
    shell:
        "{params.script} --title {params.title:q} --sections {input.section:q} --statuses {input.statuses:q}"
        " --config {input.config:q} --out {output.page:q} 2> {log:q}"


TITLES[(rules.atlas_section.output.section,)] = ATLAS_TITLE
contribute(
    "atlas",
    ATLAS,
    rules.atlas_section.output.section,
    [rules.atlas_page.output.page],
    datasets=lambda: ATLAS_PLAN.entries,
)
