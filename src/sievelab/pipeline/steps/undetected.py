"""Gaps that mean "too low to measure": those of features near a detection limit, and those that follow the outcome.

There is a limit if the lowest features have most of the gaps. A feature is near it if its smallest value is at the
level of the features that hold nine tenths of them. Any feature's gaps count too if they follow the outcome within the
batches, at a false discovery rate of 1%. The value becomes half of the feature's smallest or, if that is nearer, one
standard deviation less. A column that a new file lacks is never taken as undetected.

A weakly loaded sample has more gaps, and scaling cannot undo that. So where the samples' level follows the outcome (p <
0.05), features near the limit that have gaps are left out of a model, unless they follow the outcome within fifths of
the level too. These rules see only the labels of a split's training samples.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from sievelab.arrays import Mask, Matrix, Vector
from sievelab.names import counted
from sievelab.pipeline.association import follow_outcome
from sievelab.pipeline.step import FEWEST_SAMPLES, UNDETECTED, Description, Keep, Moments, Progress, Step, run_steps
from sievelab.pipeline.steps.impute import below_detection
from sievelab.pipeline.steps.in_block import InBlock
from sievelab.pipeline.steps.normalize import ranks
from sievelab.pipeline.steps.scale import ScaleSamples
from sievelab.stats.multiplicity import step_up

RATE = 0.01
"""The false discovery rate among the features whose absence is taken to follow the outcome."""

LEVEL = 0.05
"""The p-value at which the samples' levels may follow the outcome. It is lenient, as a miss gives a false signal."""
LEVEL_BANDS = 5
LEVEL_IN_GAPS = "near the detection limit, where gaps would bring back the overall level, which follows the outcome"


@dataclass(frozen=True)
class FillUndetected(Step):
    """It comes before the batches, or what a whole batch lacks would still mark that batch."""

    name = "fill_undetected"
    order = 27
    before_tests = False

    applies: Vector
    fill: Vector

    @classmethod
    def wanted(cls, options: Any, batched: bool) -> bool:
        return options.impute == "auto"

    @classmethod
    def fit(cls, training: Progress) -> Self | None:
        X = training.values
        if not (missing := np.isnan(X)).any():
            return None
        low = _near_limit(X, training.moments)
        fill = below_detection(training)
        if (gappy := low & missing.any(axis=0)).any():
            gappy[gappy] = _only_show_level(np.where(missing[:, gappy], fill[gappy], X[:, gappy]), training)
            training.leave_out(LEVEL_IN_GAPS, ~gappy)
        follows = _follow_outcome(missing, training)
        if not (applies := low | follows).any():
            return None
        within = ", also within batches" * bool(training.batches)
        training.reasons[cls.name] = (
            "the features with the lowest values are missing most often"
            if low.any()
            else f"their absence follows the outcome{within}"
        )
        return cls(applies.astype(float), fill * applies)

    def transform(self, X: Matrix, batches: Sequence[str] | None) -> Matrix:
        return np.where(np.isnan(X) & (self.applies > 0), self.fill, X)

    def describe(self) -> Description:
        features = counted(int(self.applies.sum()), "feature")
        fill = UNDETECTED if self.applies.all() else f"{UNDETECTED} in {features}, and otherwise the training mean"
        return Description(
            f"In {features}, a missing value was taken as too low to detect.",
            fill,
            f"In {features}, an empty cell means not detected." * bool(self.applies.any()),
        )

    def equation(self, shown: dict[int, str]) -> list[str]:
        fills = [f"{name} = {self.fill[j]:.10g}" for j, name in shown.items() if self.applies[j]]
        return [f"Where missing, as not detected: {'; '.join(fills)}"] * bool(fills)


def find_undetected(steps: Sequence[Step], width: int) -> Mask:
    """Of the columns that the steps end with, those in which they take a missing value as too low to detect."""
    found = np.full(width, any(step.describe().fill == UNDETECTED for step in steps))
    for step in steps:
        if isinstance(step, Keep):
            found = found[step.columns]
        elif isinstance(step, FillUndetected):
            found = step.applies > 0
        elif isinstance(step, InBlock):
            found[step.columns] |= find_undetected([step.step], step.columns.size)
    return found


def _near_limit(X: Matrix, moments: Moments) -> Mask:
    """If low features have most of the gaps, those that reach down to where nine tenths of the gaps are."""
    measured = moments.count > 0
    gaps, means = len(X) - moments.count[measured], moments.mean[measured]
    if not _is_censored(gaps / len(X), means):
        return np.zeros(X.shape[1], bool)
    return np.fmin.reduce(X, axis=0) <= np.quantile(np.repeat(means, gaps.astype(int)), 0.9)


def _only_show_level(filled: Matrix, training: Progress) -> Mask:
    """A weakly loaded sample has more gaps, which no scaling gives back.

    So where the level follows the outcome, a feature with gaps must follow it among samples of a like level too.
    """
    for place, step in enumerate(training.done):
        if training.outcome and isinstance(step, ScaleSamples):
            levels = ranks(step.levels(run_steps(training.done[:place], training.raw, None))[None]).T
            if follow_outcome(levels, training.outcome, training.batches)[0] < LEVEL:
                bands, batches = (LEVEL_BANDS * levels[:, 0]).astype(int), training.batches or [""] * len(levels)
                strata = [f"{band} {batch}" for band, batch in zip(bands, batches, strict=True)]
                return ~step_up(follow_outcome(filled, training.outcome, strata), RATE)
    return np.zeros(filled.shape[1], bool)


def _is_censored(shares_missing: Vector, means: Vector) -> bool:
    if shares_missing.size < 2 or shares_missing.mean() < 0.01 or not (np.ptp(shares_missing) and np.ptp(means)):
        return False
    return np.corrcoef(ranks(means[None])[0], shares_missing)[0, 1] < -max(0.2, 3.5 / np.sqrt(means.size))


def _follow_outcome(missing: Mask, training: Progress) -> Mask:
    gaps, follows = missing.sum(axis=0), np.zeros(missing.shape[1], bool)
    tested = training.kept[(np.minimum(gaps, len(missing) - gaps) >= FEWEST_SAMPLES)[training.kept]]
    if training.outcome and tested.size:
        absent = missing[:, tested].astype(float)
        follows[tested] = step_up(follow_outcome(absent, training.outcome, training.batches), RATE)
    return follows
