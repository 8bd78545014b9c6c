rule report:
    input:
        sections=lambda _: list(reported()),
        statuses=lambda _: sorted({status_of(name) for names in reported().values() for name in names}),
    output:
        page=f"{RESULTS}/report.html",
    log:
        f"{LOGS}/report.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        settings=lambda _: SETTINGS.model_dump_json(),
        code=job_fingerprint("report", files=PAGE_SOURCES),
    shell:
        "sievelab-job report --sections {input.sections:q} --statuses {input.statuses:q}"
        " --settings {params.settings:q} --out {output.page:q} 2> {log:q}"
