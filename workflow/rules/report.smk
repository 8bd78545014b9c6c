rule report:
    input:
        sections=lambda _: [section for section, _ in reported()],
        statuses=lambda _: [status_of(name) for _, names in reported() for name in names],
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
