"""Gaps that mean "beyond what can be measured": those of features near a limit, and those that follow the outcome.

Any feature's gaps count if they were written as 0, or follow the outcome within the batches, at a false discovery rate
of 1%. They lie on the side of the table's limit, or else below. But they lie above if the samples that are prone to
them have clearly higher values (p < 0.01), as where an assay saturates, or a Ct is undetermined.

A gap below becomes half of the feature's smallest value or, if that is nearer, one standard deviation less. One above
becomes a standard deviation more than the largest. A column that a new file lacks is never taken as undetected. These
rules see only the labels of a split's training samples.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from scipy.special import ndtri

from sievelab.arrays import Mask, Matrix, Vector
from sievelab.names import counted
from sievelab.pipeline.association import follow_outcome
from sievelab.pipeline.detection import find_limit
from sievelab.pipeline.step import (
    FEWEST_SAMPLES,
    UNDETECTED,
    Description,
    Keep,
    Moments,
    Progress,
    Step,
    round_to,
)
from sievelab.pipeline.steps.impute import below_detection
from sievelab.pipeline.steps.in_block import InBlock
from sievelab.stats.multiplicity import step_up
from sievelab.task.outcomes import Outcome

RATE = 0.01
"""The false discovery rate among the features whose absence is taken to follow the outcome."""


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
        (side, near), follows = find_limit(X, training.moments), _follow_outcome(missing, training)
        if not (applies := near | follows | (missing & (training.raw == 0)).any(axis=0)).any():
            return None
        within = ", also within batches" * bool(training.batches)
        training.reasons[cls.name] = (
            f"the features with the {'highest' if side > 0 else 'lowest'} values are missing most often"
            if side
            else f"their absence follows the outcome{within}"
            if follows.any()
            else "it was written as 0"
        )
        above = np.full(applies.size, side > 0)
        if training.outcome:
            above[follows] |= _lie_above(X[:, follows], training.outcome)
        deviations = training.moments.sd
        high = round_to(np.nan_to_num(np.fmax.reduce(X, axis=0)) + deviations, deviations, np.ceil)
        return cls(applies.astype(float), np.where(above & (deviations > 0), high, below_detection(training)) * applies)

    def transform(self, X: Matrix, batches: Sequence[str] | None) -> Matrix:
        return np.where(np.isnan(X) & (self.applies > 0), self.fill, X)

    def describe(self) -> Description:
        features = counted(int(self.applies.sum()), "feature")
        fill = UNDETECTED if self.applies.all() else f"{UNDETECTED} in {features}, and otherwise the training mean"
        return Description(
            f"In {features}, a missing value was taken as beyond the limit of detection.",
            fill,
            f"In {features}, an empty cell means not detected." * bool(self.applies.any()),
        )

    def equation(self, shown: dict[int, str]) -> list[str]:
        fills = [f"{name} = {self.fill[j]:.10g}" for j, name in shown.items() if self.applies[j]]
        return [f"Where missing, as not detected: {'; '.join(fills)}"] * bool(fills)


def find_undetected(steps: Sequence[Step], width: int) -> Mask:
    """Of the columns that the steps end with, those in which they take a missing value as undetected."""
    found = np.full(width, any(step.describe().fill == UNDETECTED for step in steps))
    for step in steps:
        if isinstance(step, Keep):
            found = found[step.columns]
        elif isinstance(step, FillUndetected):
            found = step.applies > 0
        elif isinstance(step, InBlock):
            found[step.columns] |= find_undetected([step.step], step.columns.size)
    return found


def _lie_above(X: Matrix, outcome: Outcome) -> Mask:
    """Where the values rise with the chance of a gap, as the outcome predicts it."""
    missing, scores = np.isnan(X), outcome.rank_scores - outcome.rank_scores.mean(axis=0)
    proneness = np.where(missing, np.nan, scores @ np.linalg.lstsq(scores, missing.astype(float))[0])
    own, theirs = Moments.of(X), Moments.of(proneness)
    products = np.nansum((X - own.mean) * (proneness - theirs.mean), axis=0)
    chance = np.sqrt(own.squares * theirs.squares / np.maximum(own.count - 1, 1))
    return (theirs.squares > 1e-12) & (products > ndtri(1 - RATE) * chance)


def _follow_outcome(missing: Mask, training: Progress) -> Mask:
    gaps, follows = missing.sum(axis=0), np.zeros(missing.shape[1], bool)
    tested = training.kept[(np.minimum(gaps, len(missing) - gaps) >= FEWEST_SAMPLES)[training.kept]]
    if training.outcome and tested.size:
        absent = missing[:, tested].astype(float)
        follows[tested] = step_up(follow_outcome(absent, training.outcome, training.batches), RATE)
    return follows
