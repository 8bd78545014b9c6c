# Wu and Li (2003): a recipe for each of the five NIPS 2003 sets.
from sievelab.studies.challenge import plan as challenge_plan
from sievelab.studies.challenge.settings import ChallengeSettings

CHALLENGE = EXPERIMENTS.add_study(ChallengeSettings)


rule challenge_fit:
    input:
        CHALLENGE.check,
        status=lambda wildcards: status_of(challenge_plan.listed(wildcards.dataset, FETCHING.catalogue)),
        ledger=checked("challenge_fit"),
    output:
        decisions=f"{JOBS}/challenge/{{dataset}}.parquet",
    log:
        f"{LOGS}/challenge/fit/{{dataset}}.log",
    conda:
        ENVIRONMENT
    resources:
        # Gisette's kernel matrix alone takes 1,460 MB.
        mem_mb=lambda wildcards, attempt: grows(3500 if wildcards.dataset == "gisette" else 1000)(wildcards, attempt),
        runtime=grows(15),
    params:
        **script("challenge_fit.py", *challenge_plan.SCORE_MODULES),
        features=CHALLENGE.lookup("challenge.recipes.{dataset}.features"),
        baseline=CHALLENGE.lookup("challenge.baseline"),
        steps=CHALLENGE.lookup("challenge.recipes.{dataset}.steps"),
        scores=CHALLENGE.lookup("challenge.recipes.{dataset}.compare_scores"),
        folds=CHALLENGE.lookup("challenge.folds"),
        repeats=CHALLENGE.lookup("challenge.recipes.{dataset}.repeats"),
        seed=SETTINGS.seed,
    shell:
        "{params.script} --status {input.status:q} --features {params.features} --baseline {params.baseline:q}"
        " --steps {params.steps:q} --scores {params.scores:q} --folds {params.folds} --repeats {params.repeats}"
        " --seed {params.seed} --out {output.decisions:q} 2> {log:q}"


rule challenge_score:
    input:
        statuses=lambda _: [status_of(name) for name in CHALLENGE.settings.challenge.datasets],
        decisions=lambda _: expand(rules.challenge_fit.output.decisions, dataset=CHALLENGE.settings.challenge.datasets),
        ledger=checked("challenge_score"),
    output:
        table=report(f"{TABLES}/challenge.csv", category="Challenge", labels={"figure": "errors"}),
        scores=report(f"{TABLES}/challenge_scores.csv", category="Challenge", labels={"figure": "scores"}),
        controls=report(f"{TABLES}/challenge_controls.csv", category="Challenge", labels={"figure": "controls"}),
    log:
        f"{LOGS}/challenge/score.log",
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        **reserve(mem_mb=500, runtime=5),
    params:
        **script("challenge_score.py"),
        truths=lambda _: challenge_plan.truths(CHALLENGE.settings),
    shell:
        "{params.script} --statuses {input.statuses:q} --decisions {input.decisions:q}"
        " --truths {params.truths:q} --table {output.table:q} --scores {output.scores:q}"
        " --controls {output.controls:q} 2> {log:q}"


rule challenge_report:
    input:
        table=rules.challenge_score.output.table,
        scores=rules.challenge_score.output.scores,
        controls=rules.challenge_score.output.controls,
        statuses=rules.challenge_score.input.statuses,
        ledger=checked("challenge_report"),
    output:
        figures=figure_files("challenge", "Challenge", "challenge"),
        section=f"{JOBS}/sections/challenge.html",
    log:
        f"{LOGS}/challenge/report.log",
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        **reserve(mem_mb=500, runtime=5),
    params:
        **script("challenge_report.py", files=templates("challenge")),
    shell:
        "{params.script} --table {input.table:q} --scores {input.scores:q} --controls {input.controls:q}"
        " --statuses {input.statuses:q} --figures {output.figures:q} --section {output.section:q} 2> {log:q}"


contribute(
    "challenge",
    CHALLENGE,
    rules.challenge_report.output.section,
    [*rules.challenge_score.output, *rules.challenge_report.output],
    datasets=lambda: CHALLENGE.settings.challenge.datasets,
)
