"""Every arm on every trial of one data set, as rows."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa

from sievelab.resampling import splits
from sievelab.resampling.arms import Arm
from sievelab.resampling.fits import Fit, Row
from sievelab.resampling.measures import MEASURES, measured
from sievelab.resampling.resample import resample
from sievelab.stats.intervals import balanced_error_interval
from sievelab.studies.atlas.arms import ALL, BOUND, CV, OWN, PAPER_SVM, REFERENCE, SKIPPED
from sievelab.studies.atlas.trials import Replicate
from sievelab.task.declarations import mismatch
from sievelab.task.outcomes import Classes, Outcome

SCHEMA = pa.schema(
    [
        *((name, pa.string()) for name in ("dataset", "method", "size_rule", "learner")),
        *((name, pa.int64()) for name in ("split", "size")),
        *((name, pa.float64()) for name in (*MEASURES, "seconds")),
        ("status", pa.string()),
        *((name, pa.int64()) for name in ("train_size", "test_size", "offered", "true", "found")),
        *((name, pa.float64()) for name in ("balanced_error_low", "balanced_error_high")),
        ("features", pa.list_(pa.int32())),
    ]
)


def fit_arms(
    dataset: str, trials: Sequence[splits.Trial | Replicate], arms: Sequence[Arm], timeout: float
) -> Iterator[Row]:
    """A fit that fails or takes too long leaves a row with its status and no measures."""
    if not trials:
        return
    suited = [_suit(arm, trials[0].test().outcome) for arm in arms]
    for arm, own in zip(arms, suited, strict=True):
        if not own.learners and set(arm.learners) != {PAPER_SVM}:
            name = "+".join(arm.learners) if arm.spec.name == "none" else arm.spec.name
            yield {"dataset": dataset, "method": name, "status": SKIPPED}
    for trial, by_arm in resample(trials, [arm for arm in suited if arm.learners], timeout=timeout):
        y = trial.test().outcome
        for fit in (fit for fits in by_arm for fit in fits):
            names = {"dataset": dataset, "method": fit.method, "learner": fit.learner, "size_rule": _size_rule(fit)}
            yield names | {"split": fit.split, "status": fit.status} | _scores(fit, y)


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


def _scores(fit: Fit, y: Outcome) -> Row:
    if fit.predictions is None or fit.features is None:
        return {}
    truth, row = fit.record["relevant"], {}
    if fit.split is None and isinstance(y, Classes):
        row = balanced_error_interval(fit.predictions.codes != y.codes, y.target).columns("balanced_error")
    return row | {
        **measured(y, fit.predictions),
        "size": fit.size,
        "seconds": fit.seconds,
        "train_size": fit.record["l"],
        "test_size": y.target.size,
        "offered": fit.offered,
        "true": None if truth is None else truth.size,
        "found": None if truth is None else np.isin(fit.features, truth).sum(),
        "features": fit.features if fit.learner == REFERENCE and fit.method != "none" else None,
    }
