rule settings:
    input:
        ledger=checked("settings"),
    output:
        config=f"{RESULTS}/resolved_config.yaml",
    log:
        f"{LOGS}/settings.log",
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        **reserve(mem_mb=100, runtime=5),
    params:
        **script("settings.py"),
        settings=lambda _: EXPERIMENTS.resolved_config(),
    shell:
        "{params.script} --settings {params.settings:q} --out {output.config:q} 2> {log:q}"


rule report:
    input:
        sections=lambda _: list(reported()),
        statuses=lambda _: sorted({status_of(name) for names in reported().values() for name in names}),
        config=rules.settings.output.config,
        ledger=checked("report"),
    output:
        page=f"{RESULTS}/report.html",
    log:
        f"{LOGS}/report.log",
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        **reserve(mem_mb=500, runtime=5),
    params:
        **script("report.py", files=PAGE_SOURCES),
        title=lambda _: TITLES.get(tuple(reported()), "Feature selection for SVMs in high dimensions"),
    shell:
        "{params.script} --title {params.title:q} --sections {input.sections:q} --statuses {input.statuses:q}"
        " --config {input.config:q} --out {output.page:q} 2> {log:q}"
