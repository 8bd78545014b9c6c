# When selection helps: the map of gains in risk, and the verdicts at several strengths of signal.
from sievelab.studies.map.plan import experiments
from sievelab.studies.map.settings import MapSettings

MAP = EXPERIMENTS.add_study(MapSettings, experiments)


use rule tabulate as tabulate_map with:
    input:
        parts=scores_of(MAP, "map_"),
        ledger=checked("tabulate_map"),
    output:
        table=f"{TABLES}/map.parquet",
    log:
        f"{LOGS}/map/table.log",
    localrule: True


use rule tabulate as tabulate_map_learners with:
    input:
        parts=scores_of(MAP, "learners_"),
        ledger=checked("tabulate_map_learners"),
    output:
        table=f"{TABLES}/map_learners.parquet",
    log:
        f"{LOGS}/map/learners.log",
    localrule: True


use rule tabulate as tabulate_signal with:
    input:
        parts=lambda _: job_files("signal", "scores"),
        ledger=checked("tabulate_signal"),
    output:
        table=f"{TABLES}/signal.parquet",
    log:
        f"{LOGS}/signal/table.log",
    localrule: True


use rule tabulate as tabulate_signal_sweep with:
    input:
        parts=lambda _: job_files("signal", "sweep"),
        ledger=checked("tabulate_signal_sweep"),
    output:
        table=f"{TABLES}/c_sweep_signal.parquet",
    log:
        f"{LOGS}/signal/sweep.log",
    localrule: True


use rule roc as signal_roc with:
    input:
        trials=lambda _: job_files("signal", "trials"),
        selected=lambda _: job_files("signal", "selected"),
        ledger=checked("signal_roc"),
    output:
        table=f"{TABLES}/roc_signal.parquet",
    log:
        f"{LOGS}/signal/roc.log",
    localrule: True
    params:
        m=lambda _: min(MAP.settings.beyond.signal.m),


rule map_figures:
    input:
        table=rules.tabulate_map.output.table,
        learners=rules.tabulate_map_learners.output.table,
        ledger=checked("map_figures"),
    output:
        figure_files("map", "Beyond", "map", "map_gain", "map_tuned", "map_risk", "map_size_rule"),
    log:
        f"{LOGS}/map/figures.log",
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        **reserve(mem_mb=1000, runtime=5),
    params:
        **script("map_figures.py"),
        out=lambda _, output: Path(output[0]).parent,
    shell:
        "{params.script} --table {input.table:q} --learners {input.learners:q} --out {params.out:q} 2> {log:q}"


rule map_section:
    input:
        table=rules.tabulate_map.output.table,
        learners=rules.tabulate_map_learners.output.table,
        signal=rules.tabulate_signal.output.table,
        roc=rules.signal_roc.output.table,
        sweep=rules.tabulate_signal_sweep.output.table,
        figures=rules.map_figures.output,
        ledger=checked("map_section"),
    output:
        claims=report(f"{TABLES}/claims_signal.csv", category="Beyond", labels={"figure": "verdicts"}),
        section=f"{JOBS}/sections/map.html",
    log:
        f"{LOGS}/map/section.log",
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        **reserve(mem_mb=1000, runtime=5),
    params:
        **script("map_section.py", files=templates("map")),
    shell:
        "{params.script} --table {input.table:q} --learners {input.learners:q} --signal {input.signal:q}"
        " --roc {input.roc:q} --sweep {input.sweep:q} --figures {input.figures:q} --claims {output.claims:q}"
        " --out {output.section:q} 2> {log:q}"


contribute(
    "beyond",
    MAP,
    rules.map_section.output.section,
    [*rules.map_section.input, rules.map_section.output.claims],
    datasets=lambda: list(filter(None, [EXPERIMENTS["signal"].data])),
)
