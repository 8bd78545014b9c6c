# The atlas: selectors and learners on dozens of real data sets.
from functools import partial
from itertools import chain

from sievelab.datasets.catalogue import DEFAULT_CATALOGUE
from sievelab.studies.atlas.plan import STANDARD, AtlasPlan
from sievelab.studies.atlas.sets import SHIPPED
from sievelab.studies.atlas.settings import AtlasSettings

ATLAS = EXPERIMENTS.add_study(AtlasSettings, lambda settings: AtlasPlan(settings, SOURCES).sets and {})
ATLAS_PLAN = None if ATLAS.error else AtlasPlan(ATLAS.settings, SOURCES)
ATLAS_FOLDER = f"{RESULTS}/data"
ATLAS_DATA = f"{ATLAS_FOLDER}/{{data}}.parquet"
ATLAS_TABLES = [
    f"{TABLES}/atlas{name}.parquet" for name in ("", "_cohorts", "_simulated", "_stability", "_sets", "_likeness")
]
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


rule atlas_check:
    input:
        data=from_atlas(lambda plan, _: atlas_data(plan, plan.shipped_sets)),
        ledger=checked("atlas_check"),
    output:
        agreement=f"{JOBS}/atlas_shipped.json",
    log:
        f"{LOGS}/atlas/check.log",
    conda:
        ENVIRONMENT
    resources:
        **reserve(mem_mb=2000, runtime=20),
    params:
        **script("atlas_check.py", files=[SHIPPED]),
        folder=untracked(ATLAS_FOLDER),
        design=from_atlas(lambda plan, _: as_json(plan.design(plan.shipped_sets, plan.shipped_arms))),
    shell:
        "{params.script} --design {params.design:q} --folder {params.folder:q} --out {output.agreement:q} 2> {log:q}"


rule atlas_fit:
    input:
        data=from_atlas(lambda plan, wildcards: atlas_data(plan, [wildcards.dataset])),
        agreement=from_atlas(atlas_agreement),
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
        folder=untracked(ATLAS_FOLDER),
        design=from_atlas(lambda plan, job: as_json(plan.design([job.dataset], plan.arms[job.method]))),
        timeout=ATLAS.lookup("atlas.timeout"),
    shell:
        "{params.script} --design {params.design:q} --folder {params.folder:q} --agreement {input.agreement:q}"
        " --timeout {params.timeout} --out {output.fits:q} > {log:q} 2>&1"


rule atlas_tables:
    input:
        parts=from_atlas(
            lambda plan, _: expand(rules.atlas_fit.output.fits, dataset=plan.sets, method=[STANDARD, *plan.new])
        ),
        data=from_atlas(lambda plan, _: atlas_data(plan, plan.sets)),
        ledger=checked("atlas_tables"),
    output:
        tables=ATLAS_TABLES,
        exports=[f"{TABLES}/atlas_{name}.parquet" for name in ("predictions", "features")],
        design=f"{TABLES}/atlas_design.json",
    log:
        f"{LOGS}/atlas/tables.log",
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        **reserve(mem_mb=2000, runtime=5),
    params:
        **script("atlas_tables.py"),
        folder=untracked(ATLAS_FOLDER),
        design=from_atlas(lambda plan, _: as_json(plan.design(plan.sets, chain(*plan.arms.values())))),
    shell:
        "{params.script} --parts {input.parts:q} --design {params.design:q} --folder {params.folder:q}"
        " --tables {output.tables:q} --exports {output.exports:q} --out {output.design:q} 2> {log:q}"


rule atlas_newcomer:
    input:
        tables=ATLAS_TABLES,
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
        tables=ATLAS_TABLES,
        newcomers=from_atlas(lambda plan, _: expand(rules.atlas_newcomer.output.section, method=plan.new)),
        paper=lambda _: rules.claims.output if reported().keys() >= WITH_THE_PAPER else [],
        agreement=from_atlas(lambda plan, _: rules.atlas_check.output if plan.shipped_sets else []),
        ledger=checked("atlas_section"),
    output:
        figures=figure_files("atlas", "Atlas", "atlas", "atlas_size", "atlas_ranks", "atlas_time", "atlas_likeness"),
        claims=report(f"{TABLES}/claims_atlas.csv", category="Atlas", labels={"figure": "verdicts"}),
        leaderboard=report(f"{TABLES}/atlas_leaderboard.csv", category="Atlas", labels={"figure": "leaderboard"}),
        summary=f"{TABLES}/atlas_summary.csv",
        further=[f"{TABLES}/atlas_{name}.csv" for name in ("travel", "foresight", "planted", "replication")],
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
        " --agreement {input.agreement:q} --summary {output.summary:q} --out {output.section:q} 2> {log:q}"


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
