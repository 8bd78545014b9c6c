from snakemake.utils import min_version

min_version("9.27")


include: "workflow/rules/common.smk"
include: "workflow/rules/data.smk"
include: "workflow/rules/trials.smk"
include: "workflow/rules/paper.smk"
include: "workflow/rules/sources.smk"
include: "workflow/rules/evaluate.smk"
include: "workflow/rules/challenge.smk"
include: "workflow/rules/map.smk"
include: "workflow/rules/fdr.smk"
include: "workflow/rules/atlas.smk"
include: "workflow/rules/verdict.smk"
include: "workflow/rules/report.smk"
include: "workflow/rules/run.smk"


rule paper:
    default_target: True
    input:
        rules.report.output,
        TARGETS["paper"],


rule challenge:
    input:
        rules.report.output,
        TARGETS["challenge"],


rule beyond:
    input:
        rules.report.output,
        TARGETS["beyond"],


rule atlas:
    input:
        rules.report.output,
        TARGETS["atlas"],


rule verdict:
    input:
        rules.report.output,
        TARGETS["verdict"],


rule all:
    input:
        rules.report.output,
        *TARGETS.values(),
