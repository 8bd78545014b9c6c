rule fetch:
    input:
        ledger=checked("fetch"),
    output:
        status=status_of("{dataset}"),
    log:
        f"{LOGS}/fetch/{{dataset}}.log",
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        **reserve(mem_mb=300, runtime=30),
    params:
        **script("fetch.py"),
        attempt=lambda wildcards: FETCHING.attempt(wildcards.dataset),
        catalogue=untracked(SETTINGS.datasets.catalogue or []),
        search_paths=untracked(SETTINGS.datasets.search_paths),
        download_dir=untracked(SETTINGS.datasets.download_dir),
        timeout=untracked(SETTINGS.datasets.timeout),
        retries=untracked(SETTINGS.datasets.retries),
        required=untracked(SETTINGS.datasets.required),
    shell:
        "{params.script} --name {wildcards.dataset:q} --attempt {params.attempt} --catalogue {params.catalogue:q}"
        " --search-paths {params.search_paths:q} --download-dir {params.download_dir:q} --timeout {params.timeout}"
        " --retries {params.retries} --required {params.required} --status {output.status:q} 2> {log:q}"


rule prostate:
    input:
        status=status_of("prostate"),
        ledger=checked("prostate"),
    output:
        data=f"{RESULTS}/data/prostate.parquet",
    log:
        f"{LOGS}/prostate.log",
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        **reserve(mem_mb=1000, runtime=5),
    params:
        **script("prostate.py"),
        genes=SETTINGS.microarray.genes,
        standardize_arrays=SETTINGS.microarray.standardize_arrays,
    shell:
        "{params.script} --status {input.status:q} --genes {params.genes}"
        " --standardize-arrays {params.standardize_arrays} --out {output.data:q} 2> {log:q}"
