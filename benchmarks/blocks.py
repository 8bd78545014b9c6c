"""Several assays: how often a block is said to add, and the joined model against its rivals on six public studies."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import ndtri

from benchmarks.accuracy import measure, predict_by_glmnet, start_glmnet
from sievelab.arrays import Matrix, Vector
from sievelab.datasets.atlas import load_atlas_set
from sievelab.evaluation.analysis import Analysis
from sievelab.evaluation.api import OPTIONS
from sievelab.evaluation.arrays import BY_SAMPLE
from sievelab.evaluation.feature_tests import run_feature_tests
from sievelab.evaluation.inputs import Inputs
from sievelab.evaluation.plan import ADAPTIVE, PANELS, Plan
from sievelab.evaluation.results import Results
from sievelab.evaluation.run import Run
from sievelab.pipeline.pipeline import Pipeline
from sievelab.pipeline.preprocessing import Steps
from sievelab.resampling.resample import resample
from sievelab.stats.intervals import overlap_interval
from sievelab.task.outcomes import Classes, Survival
from sievelab.task.splitting import FOLDS, assign_folds
from sievelab.task.task import Task

FEATURES, INFORMATIVE, TABLES = 200, 5, 50
ALONE, TOGETHER = 0.2, 0.1
"""The least possible error with the first block, and with a second that is worth 10 points."""

CASES = (("noise", 100), ("noisy copy", 100), ("worth 10 points", 100), ("worth 10 points", 200))

STUDIES = {
    "franzosa_ibd": {"species": "franzosa_species", "metabolites": "franzosa_metabolites"},
    "kim_adenoma": {"genera": "kim_genera", "metabolites": "kim_metabolites"},
    "tcga_breast_subtype": {name: f"tcga_subtype_{name}" for name in ("mrna", "mirna", "protein")},
    "ssi": {"cytof": "ssi_cytof", "protein": "stabl_ssi"},
    "labor": {"cytof": "labor_cytof", "protein": "labor_onset"},
    "tcga_breast_survival": {name: f"tcga_survival_{name}" for name in ("mirna", "protein")},
}
SPLITS = 20


def simulated_rows(cases: Sequence[tuple[str, int]] = CASES, tables: int = TABLES) -> Iterator[dict[str, Any]]:
    """The verdicts on the second of two blocks, with default options, and the false share of the list of features."""
    for second, samples in cases:
        found = pd.DataFrame(_judge_table(second, samples, seed) for seed in range(tables))
        verdicts = {name: int((found["verdict"] == name).sum()) for name in ("helps", "cannot_tell")}
        row = {"second_block": second, "samples": samples, "tables": tables}
        row |= {"yes": verdicts["helps"], "cannot_tell": verdicts["cannot_tell"], "no": tables - sum(verdicts.values())}
        yield row | found[["gain", "false_share"]].mean().to_dict()


def _judge_table(second: str, samples: int, seed: int) -> dict[str, Any]:
    rng, y = np.random.default_rng([seed, samples, len(second)]), np.tile([-1.0, 1.0], samples // 2)
    first = _draw_block(y, ndtri(ALONE) ** 2, rng)
    blocks = {"first": first, "second": _draw_block(y, 0, rng)}
    if second == "noisy copy":
        blocks["second"] = first + rng.normal(size=first.shape)
    elif second != "noise":
        blocks["second"] = _draw_block(y, ndtri(TOGETHER) ** 2 - ndtri(ALONE) ** 2, rng)
    run = Run.read(Inputs.of(blocks, {"label": y}, {"seed": seed}, OPTIONS))
    plan, task = run.plan, run.plan.task
    assert task
    results = Results(plan, task, run.account, run_feature_tests(plan, task))
    arms = {key: arm for key, arm in plan.arms.items() if key.role != PANELS.role}
    for _, by_arm in resample(plan.trials(), list(arms.values())):
        for key, (fit,) in zip(arms, by_arm, strict=True):
            results.add(key, fit)
    comparison, listed = Analysis(results).blocks["second"].to_others, np.flatnonzero(results.tests.table["differs"])
    false = (listed % FEATURES >= INFORMATIVE) | ((listed >= FEATURES) & (second == "noise"))
    return {
        "verdict": comparison.verdict,
        "gain": comparison.gain.value,
        "false_share": false.sum() / max(false.size, 1),
    }


def _draw_block(y: Vector, separation: float, rng: np.random.Generator) -> Matrix:
    """`separation` is the square of half the distance between the classes. The other features share five factors."""
    X = rng.normal(size=(y.size, FEATURES))
    X[:, :INFORMATIVE] += np.sqrt(separation / INFORMATIVE) * y[:, None]
    X[:, INFORMATIVE:] += rng.normal(size=(y.size, 5)) @ rng.normal(scale=0.35, size=(5, FEATURES - INFORMATIVE))
    return X


def real_rows(studies: Mapping[str, Mapping[str, str]] = STUDIES) -> Iterator[dict[str, Any]]:
    """Each model's mean over the same splits, and how far the joined model is ahead of it, with a 95% interval."""
    for r in start_glmnet():
        for study, sets in studies.items():
            plan = _plan_study(sets)
            assert plan.task
            scores, y = pd.DataFrame(_score_splits(plan, r)), plan.task.outcome
            metric = "balanced_error" if y.names else "concordance" if isinstance(y, Survival) else "r2"
            for model, own in scores.items():
                ahead = overlap_interval((scores["joined"] - own).to_numpy() * (-1 if y.names else 1), 0.25)
                yield {"dataset": study, "metric": metric, "model": model, "value": own.mean()} | ahead.columns("ahead")


def _plan_study(sets: Mapping[str, str]) -> Plan:
    """The values as published, of the samples that have every block. No flag says how to prepare them."""
    tasks = {name: load_atlas_set(own).task for name, own in sets.items()}
    tables = {name: pd.DataFrame(own.X, own.sample_ids, own.feature_names) for name, own in tasks.items()}
    first = next(iter(tasks.values()))
    first = first.take(np.flatnonzero([all(x in own.index for own in tables.values()) for x in first.sample_ids]))
    columns, options = first.outcome.as_table()
    given = {key: pd.Series(columns[name], first.sample_ids) for key, name in options.items() if key in BY_SAMPLE}
    options = {key: value for key, value in options.items() if key not in given} | {"splits": SPLITS}
    options |= {"class_weight": "balanced"} if first.classes else {}
    given |= {"group": first.groups and pd.Series(first.groups, first.sample_ids)}
    tables = {name: own.loc[list(first.sample_ids)] for name, own in tables.items()}
    return Run.read(Inputs.of(tables, given, options, OPTIONS)).plan


def _score_splits(plan: Plan, r: Any) -> dict[str, list[float]]:
    """glmnet gets the joined blocks, each prepared for its assay, without and with the default learner's quantiles."""
    assert plan.task
    task, rng, scores = plan.task, np.random.default_rng(0), defaultdict(list)
    singles = {name: plan.arms[ADAPTIVE.of_blocks([name])].spec.build() for name in task.blocks}
    joined = plan.arms[ADAPTIVE].spec.build()
    plain = replace(joined, steps=Steps(**plan.steps))

    def score(pipeline: Pipeline, train: Task, tests: Task) -> float:
        predictions = pipeline.fit(train, rng).predict(tests)
        return measure(tests.outcome, predictions.codes if task.classes else predictions.decisions, task.outcome)

    for trial in plan.trials():
        train, test = trial.training(), trial.test()
        assert test
        for name, pipeline in (singles | {"joined": joined}).items():
            scores[name].append(score(pipeline, train, test))
        folds = assign_folds(train.outcome.strata, rng, train.units)
        inner = [(train.take(np.flatnonzero(folds != k)), train.take(np.flatnonzero(folds == k))) for k in range(FOLDS)]
        merits = {name: np.mean([score(own, *fold) for fold in inner]) for name, own in singles.items()}
        best = (min if isinstance(task.outcome, Classes) else max)(merits, key=merits.__getitem__)
        scores["best single, chosen in each split"].append(scores[best][-1])
        for name, pipeline in {
            "cv.glmnet": plain,
            **({"cv.glmnet on quantiles": joined} if task.classes else {}),
        }.items():
            training = pipeline.prepare(train)
            new = training.standardization.apply(training.preprocessor.apply_to_all(test.X, test.batches))
            (answer,) = predict_by_glmnet(r, training.task.X, train.outcome, new, folds, [0.5])
            scores[name].append(measure(test.outcome, answer[1:], task.outcome))
    return scores
