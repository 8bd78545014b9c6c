from snakemake.utils import min_version

min_version("9.27")


include: "workflow/rules/common.smk"
include: "workflow/rules/data.smk"
include: "workflow/rules/trials.smk"
include: "workflow/rules/paper.smk"
include: "workflow/rules/report.smk"


rule paper:
    default_target: True
    input:
        rules.report.output,
        TARGETS["paper"],


rule all:
    input:
        rules.paper.input,
