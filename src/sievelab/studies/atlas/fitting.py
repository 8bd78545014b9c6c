"""Every arm on every trial of one data set, as rows."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa

from sievelab.arrays import dense
from sievelab.pipeline.preprocessing import Steps, preprocess
from sievelab.resampling import splits
from sievelab.resampling.arms import Arm
from sievelab.resampling.fits import Fit, Row
from sievelab.resampling.measures import MEASURES, measured
from sievelab.resampling.resample import resample
from sievelab.stats.intervals import balanced_error_interval
from sievelab.stats.stability import stability_of
from sievelab.studies.atlas.arms import ALL, BOUND, CV, OWN, PAPER_SVM, REFERENCE, SKIPPED, STUDY, arm_name
from sievelab.studies.atlas.prominence import prominence
from sievelab.studies.atlas.trials import Replicate
from sievelab.task.declarations import mismatch
from sievelab.task.outcomes import Classes, Outcome
from sievelab.task.task import Task

SCHEMA = pa.schema(
    [
        *((name, pa.string()) for name in ("dataset", "arm", "method", "size_rule", "learner")),
        *((name, pa.int64()) for name in ("split", "size")),
        *((name, pa.float64()) for name in (*MEASURES, "seconds")),
        ("status", pa.string()),
        *((name, pa.int64()) for name in ("train_size", "test_size", "offered", "true", "found")),
        *((name, pa.float64()) for name in ("balanced_error_low", "balanced_error_high", "prominence", "stability")),
        *((name, pa.list_(pa.int32())) for name in ("features", "rows")),
        *((name, pa.list_(pa.float64())) for name in ("decisions", "probabilities")),
    ]
)


def fit_arms(
    dataset: str, trials: Sequence[splits.Trial | Replicate], arms: Sequence[Arm], timeout: float | None
) -> list[Row]:
    """A fit that fails or takes too long leaves a row with its status and no measures."""
    outcome, rows, suited = trials[0].test().outcome, list[Row](), {}
    for arm in arms:
        if (own := _suit(arm, outcome)).learners:
            suited[arm_name(arm)] = own
        elif set(arm.learners) != {PAPER_SVM}:
            name = "+".join(arm.learners) if arm.spec.name == "none" else arm.spec.name
            rows.append({"dataset": dataset, "arm": arm_name(arm), "method": name, "status": SKIPPED})
    for trial, by_arm in resample(trials, list(suited.values()), timeout=timeout) if suited else ():
        test = trial.test()
        for (name, arm), fits in zip(suited.items(), by_arm, strict=True):
            for fit in fits:
                row: Row = {"dataset": dataset, "arm": name, "method": fit.method, "size_rule": _size_rule(fit)}
                row |= {"learner": fit.learner, "split": fit.split, "status": fit.status, **_scores(fit, test)}
                if (fit.method, fit.learner, outcome.kind, fit.failed) == ("none", REFERENCE, "binary", False):
                    row["prominence"] = _prominence(trial.training(), arm)
                rows.append(row)
    _add_stability(rows)
    return rows


def _suit(arm: Arm, y: Outcome) -> Arm:
    """With the learners that take the outcome. Only the questions on classes need a size by cross-validation."""
    if arm.spec.size_rule == CV and not isinstance(y, Classes):
        arm = replace(arm, spec=replace(arm.spec, size_rule=max(arm.sizes)))
    learners = {
        name: arm.learners[name]
        for name, pipeline in arm.build().items()
        if not mismatch(y.kind, method=pipeline.method, learner=pipeline.learner)
        and (name != PAPER_SVM or y.kind == "binary")
    }
    return replace(arm, learners=learners)


def _size_rule(fit: Fit) -> str | None:
    if fit.cut is not None:
        return str(fit.cut)
    if fit.method == "none":
        return ALL
    return OWN if fit.size_by == "method" else {"radius_margin": BOUND, "cv": CV}.get(fit.size_rule)


def _scores(fit: Fit, test: Task) -> Row:
    if fit.predictions is None or fit.features is None:
        return {}
    y, truth, row = test.outcome, fit.record["relevant"], {}
    # Within each study of a cohort, so that telling the studies apart earns nothing.
    studies = np.array(test.sample_info.get(STUDY, [""] * y.target.size))
    parts = [np.flatnonzero(studies == name) for name in np.unique(studies)]
    scores: list[Row] = [measured(y.take(part), fit.predictions.take(part)) for part in parts]
    if fit.split is None and isinstance(y, Classes) and STUDY not in test.sample_info:
        row = balanced_error_interval(fit.predictions.codes != y.codes, y.target).columns("balanced_error")
    return row | {
        **{name: None if None in (own := [s[name] for s in scores]) else np.mean(own) for name in scores[0]},
        "size": fit.size,
        "seconds": fit.seconds,
        "train_size": fit.record["l"],
        "test_size": y.target.size,
        "offered": fit.offered,
        "true": None if truth is None else truth.size,
        "found": None if truth is None else np.isin(fit.features, truth).sum(),
        "features": None if fit.method == "none" else fit.features,
        **({"rows": fit.rows, **fit.predictions.columns()} if test.sample_ids else {}),
    }


def _prominence(training: Task, arm: Arm) -> float:
    steps = None if arm.spec.steps is None else Steps(**arm.spec.steps)
    return prominence(dense(preprocess(training.X, steps, training.batches, training.outcome)[1]), training.y)


def _add_stability(rows: Sequence[Row]) -> None:
    """To the rows of each list that ridge follows, Nogueira's index over the splits."""
    lists = defaultdict(list)
    for row in rows:
        if row.get("features") is not None and row["learner"] == REFERENCE and row["split"] is not None:
            lists[row["method"], row["size_rule"]].append(row)
    for fits in lists.values():
        index = stability_of([fit["features"] for fit in fits], max(fit["offered"] for fit in fits))
        for fit in fits:
            fit["stability"] = index
