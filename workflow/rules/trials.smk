# Plan, select, score, tabulate: the stages of every experiment. Real data take the same rules under other wildcards.
rule simulate:
    input:
        data=stored_task,
        ledger=checked("simulate"),
    output:
        trials=f"{JOBS}/{{study}}/trials/{CELLS}.parquet",
    log:
        f"{LOGS}/{{study}}/trials/{CELLS}.log",
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        mem_mb=grows(1000),
        runtime=grows(5),
    params:
        **script("plan.py"),
        **modules("resampler"),
        cells=cells_of_chunk,
        numbers=lambda wildcards: wildcards.get("replicate") or wildcards.split,
        seed=SETTINGS.seed,
    shell:
        "{params.script} --resampling {params.resampler} --cells {params.cells:q} --numbers {params.numbers}"
        " --seed {params.seed} --data {input.data:q} --out {output.trials:q} 2> {log:q}"


rule select:
    input:
        trials=rules.simulate.output.trials,
        data=stored_task,
        ledger=checked("select"),
    output:
        selected=f"{JOBS}/{{study}}/selected/{{method}}/{CELLS}.parquet",
    log:
        f"{LOGS}/{{study}}/selected/{{method}}/{CELLS}.log",
    benchmark:
        f"{BENCHMARKS}/{{study}}/selected/{{method}}/{CELLS}.tsv"
    conda:
        ENVIRONMENT
    resources:
        mem_mb=sized("select", "mem_mb"),
        runtime=sized("select", "runtime"),
    params:
        **script("fit.py"),
        **modules("resampler"),
        steps=of_pipeline("steps"),
        method=of_pipeline("method"),
        oracle_inputs=of_pipeline("oracle_inputs"),
        size_rule=of_pipeline("size_rule"),
        C=of_pipeline("C"),
        learner=of_pipeline("learner"),
        class_weight=of_pipeline("class_weight"),
        solver=SETTINGS.solver,
        keep_going=lambda wildcards: experiment(wildcards).keep_going,
    shell:
        "{params.script} --resampling {params.resampler} --name {wildcards.method:q} --steps {params.steps:q}"
        " --method {params.method:q} --oracle-inputs {params.oracle_inputs:q} --size-rule {params.size_rule:q}"
        " --C {params.C} --learner {params.learner:q} --class-weight {params.class_weight:q} --solver {params.solver}"
        " --keep-going {params.keep_going} --trials {input.trials:q} --data {input.data:q} --out {output.selected:q}"
        " > {log:q} 2>&1"


rule score:
    input:
        trials=rules.simulate.output.trials,
        selected=rules.select.output.selected,
        data=stored_task,
        ledger=checked("score"),
    output:
        scores=f"{JOBS}/{{study}}/scores/{{method}}/{CELLS}.parquet",
    log:
        f"{LOGS}/{{study}}/scores/{{method}}/{CELLS}.log",
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        mem_mb=sized("score", "mem_mb"),
        runtime=grows(10),
    params:
        **script("score.py"),
        **modules("resampler", "scorer"),
    shell:
        "{params.script} --resampling {params.resampler} --scorer {params.scorer} --trials {input.trials:q}"
        " --data {input.data:q} --selected {input.selected:q} --out {output.scores:q} 2> {log:q}"


rule sweep:
    input:
        trials=rules.simulate.output.trials,
        data=stored_task,
        ledger=checked("sweep"),
    output:
        risks=f"{JOBS}/{{study}}/sweep/{CELLS}.parquet",
    log:
        f"{LOGS}/{{study}}/sweep/{CELLS}.log",
    benchmark:
        f"{BENCHMARKS}/{{study}}/sweep/{CELLS}.tsv"
    conda:
        ENVIRONMENT
    resources:
        mem_mb=sized("sweep", "mem_mb"),
        runtime=sized("sweep", "runtime"),
    params:
        **script("sweep.py"),
        **modules("resampler", "scorer"),
        C=sorted(SETTINGS.c_sweep.values),
        solver=SETTINGS.solver,
    shell:
        "{params.script} --resampling {params.resampler} --scorer {params.scorer} --values {params.C}"
        " --solver {params.solver} --trials {input.trials:q} --data {input.data:q} --out {output.risks:q} 2> {log:q}"


use rule simulate as split with:
    input:
        data=stored_task,
        ledger=checked("split"),
    output:
        trials=f"{JOBS}/{{study}}/trials/{SPLITS}.parquet",
    log:
        f"{LOGS}/{{study}}/trials/{SPLITS}.log",
    localrule: True


use rule select as select_split with:
    input:
        trials=rules.split.output.trials,
        data=stored_task,
        ledger=checked("select_split"),
    output:
        selected=f"{JOBS}/{{study}}/selected/{{method}}/{SPLITS}.parquet",
    log:
        f"{LOGS}/{{study}}/selected/{{method}}/{SPLITS}.log",
    benchmark:
        f"{BENCHMARKS}/{{study}}/selected/{{method}}/{SPLITS}.tsv"


use rule score as score_split with:
    input:
        trials=rules.split.output.trials,
        selected=rules.select_split.output.selected,
        data=stored_task,
        ledger=checked("score_split"),
    output:
        scores=f"{JOBS}/{{study}}/scores/{{method}}/{SPLITS}.parquet",
    log:
        f"{LOGS}/{{study}}/scores/{{method}}/{SPLITS}.log",
    localrule: True


use rule sweep as sweep_split with:
    input:
        trials=rules.split.output.trials,
        data=stored_task,
        ledger=checked("sweep_split"),
    output:
        risks=f"{JOBS}/{{study}}/sweep/{SPLITS}.parquet",
    log:
        f"{LOGS}/{{study}}/sweep/{SPLITS}.log",
    benchmark:
        f"{BENCHMARKS}/{{study}}/sweep/{SPLITS}.tsv"


rule tabulate:
    input:
        parts=lambda wildcards: job_files(wildcards.study, "scores"),
        ledger=checked("tabulate"),
    output:
        table=f"{TABLES}/{{study}}.parquet",
    log:
        f"{LOGS}/{{study}}/table.log",
    wildcard_constraints:
        study="simulation|microarray",
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        mem_mb=grows(1000),
        runtime=grows(10),
    params:
        **script("tabulate.py"),
    shell:
        # printf is built into the shell, so no limit on the length of a command applies to the list.
        "{params.script} --parts @<(printf '%s\\n' {input.parts:q}) --out {output.table:q} 2> {log:q}"


use rule tabulate as tabulate_selections with:
    input:
        parts=lambda wildcards: job_files(wildcards.study, "selected"),
        ledger=checked("tabulate_selections"),
    output:
        table=f"{TABLES}/selections/{{study}}.parquet",
    log:
        f"{LOGS}/{{study}}/selections.log",
    localrule: True
