"""Holding each feature within wide limits, so that one wild value cannot sway a model.

The limits are set without a feature's most extreme 4% of values at either end. Where a lone training value lies beyond
one, that limit is drawn in to the edge of the others. A feature that has one value in all the rest is held within its
whole range, coarsely rounded.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from sievelab.arrays import Indices, Matrix, Vector
from sievelab.pipeline.step import FEWEST_SAMPLES, Description, Progress, Step, round_to

REACH = 1.5
"""Beyond the range of all but a few values, in widths of that range: about seven standard deviations from the mean."""

NEAR = 0.2
"""The reach on a side where a lone value lies beyond `REACH`. Held that far out, it could still undo a small model."""

FEWEST_TO_TELL = 10
UNLIMITED = 1e150


@dataclass(frozen=True)
class Limits(Step):
    name = "limits"
    order = 25
    before_tests = False
    saturates = True

    lowest: Vector
    highest: Vector
    batches: tuple[str, ...] | None
    """If there are batches, those to which the limits apply. Another may lie beyond them until it is adjusted."""

    @classmethod
    def wanted(cls, options: Any, batched: bool) -> bool:
        return options.normalize == "auto"

    @classmethod
    def fit(cls, training: Progress) -> Self | None:
        X = training.values
        if len(X) < FEWEST_TO_TELL:
            return None
        low, *_, high = training.quantiles
        width = high - low
        lone = max(len(X) // 100, 1)
        below = _reach(np.count_nonzero(low - REACH * width > X, axis=0), lone)
        above = _reach(np.count_nonzero(high + REACH * width < X, axis=0), lone)
        least, most = np.fmin.reduce(X), np.fmax.reduce(X)
        low, high = np.where(width > 0, [low - below * width, high + above * width], [least, most])
        grid = np.where(width > 0, width / 8, most - least)
        lowest = np.where(grid > 0, round_to(low, grid, np.floor), -UNLIMITED)
        highest = np.where(grid > 0, round_to(high, grid, np.ceil), UNLIMITED)
        if training.batches is None:
            return cls(lowest, highest, None)
        names, batch, sizes = np.unique(training.batches, return_inverse=True, return_counts=True)
        beyond = np.bincount(batch, np.count_nonzero((lowest > X) | (highest < X), axis=1)) / sizes
        return cls(lowest, highest, tuple(names[(sizes >= FEWEST_SAMPLES) & (beyond <= 1 + X.shape[1] / 20)].tolist()))

    def transform(self, X: Matrix, batches: Sequence[str] | None) -> Matrix:
        held = np.maximum(X, self.lowest)
        np.minimum(held, self.highest, out=held)
        if self.batches is not None and batches is not None:
            others = ~np.isin(batches, self.batches)
            held[others] = X[others]
        return held

    def describe(self) -> Description:
        return Description(
            "Each feature was held within limits beyond its usual range.", reason="one wild value can sway a model"
        )

    def equation(self, shown: dict[int, str]) -> list[str]:
        where = "" if self.batches is None else f"In the batches {', '.join(map(repr, self.batches))}: "
        limits = [
            f"{self.lowest[j]:.10g} <= {name} <= {self.highest[j]:.10g}"
            for j, name in shown.items()
            if self.highest[j] < UNLIMITED
        ]
        return [f"{where}A value beyond a limit becomes that limit: {'; '.join(limits)}"] * bool(
            limits and self.batches != ()
        )


def _reach(beyond: Indices, lone: int) -> Vector:
    return np.where((beyond > 0) & (beyond <= lone), NEAR, REACH)
