"""Giving every batch the same mean and variance in each feature.

Labels are not used: protecting the class difference, as ComBat can, would write the labels into the values.

A batch's variances are shrunk toward its level over all features, with the weight of four samples. Inner folds keep a
batch of up to three together, since its centred samples mirror each other. On noise in such small batches the held-out
AUC stays at chance, but probabilities are overconfident, because held-out samples vary more than training ones. In
batches of one case and one control (60 x 300), `adaptive`'s Brier score is 0.32, against 0.27 without adjustment.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from sievelab.arrays import Indices, Mask, Matrix, Vector
from sievelab.errors import SievelabError
from sievelab.pipeline.step import FEWEST_SAMPLES, Description, Moments, Progress, Step, signed

SMALLEST_BATCH = 3
"""Fewer new samples say too little about a batch that training did not have, and are left as they are."""

PRIOR_SAMPLES = 4
"""The weight, in samples, with which a batch's variance of one feature is drawn to its level over all features."""

DESCRIPTION = Description(
    "Batches were brought to a common mean and variance without the labels.",
    needs=f"Those of a training batch of at least {FEWEST_SAMPLES} samples get its adjustment. Others get none, unless"
    " `predict --adjust` asks.",
    reason="the samples were measured in batches",
)


@dataclass(frozen=True)
class KnownBatches(Step):
    """Adjusts the samples of the batches that it names, and leaves others as they are."""

    name = "batches"
    before_tests = False

    mean: Vector
    names: tuple[str, ...]
    centres: Matrix
    """Like the factors, a row for each of the names."""
    factors: Matrix
    sizes: tuple[int, ...] = ()
    """Of the training batches, if they are known."""

    def __post_init__(self) -> None:
        if not len(self.names) == len(self.centres) == len(self.factors) == len(self.sizes or self.names):
            raise ValueError("a batch lacks its centres, factors or size")

    def transform(self, X: Matrix, batches: Sequence[str] | None) -> Matrix:
        adjusted = X.copy()
        for name, rows in _rows_by_batch(batches or ()).items():
            if name in self.names:
                place = self.names.index(name)
                adjusted[rows] = (X[rows] - self.centres[place]) * self.factors[place] + self.mean
        return adjusted

    def describe(self) -> Description:
        return DESCRIPTION

    def equation(self, shown: dict[int, str]) -> list[str]:
        return [
            f"In batch {batch!r}: "
            + "; ".join(
                f"{name} = ({name} {signed(-centres[j])}) * {factors[j]:.10g} {signed(self.mean[j])}"
                for j, name in shown.items()
            )
            for batch, centres, factors in zip(self.names, self.centres, self.factors, strict=True)
        ]


@dataclass(frozen=True)
class AllBatches(Step):
    """Also adjusts a batch that training did not have, such as a new cohort, by its own rows.

    Every training batch is centred, however small. A held-out sample, less the training mean of its batch, is then
    uncorrelated with every training row. A batch left as it is would show its class to the learner.
    """

    order = 30
    across_blocks = True
    before_tests = False

    mean: Vector
    variance: Vector
    """Within batches, pooled."""
    batches: Mapping[str, Moments]

    @classmethod
    def wanted(cls, options: Any, batched: bool) -> bool:
        return batched

    @classmethod
    def fit(cls, training: Progress) -> Self:
        X = training.values
        moments = {name: Moments.of(X[rows]) for name, rows in _rows_by_batch(training.batches or ()).items()}
        if len(moments) == len(X):
            raise SievelabError("--batch: no two training samples share a batch, so adjusting would leave nothing")
        parts = moments.values()
        freedom = sum(np.maximum(part.count - 1, 0) for part in parts)
        variance = sum(part.squares for part in parts) / np.maximum(freedom, 1)
        return cls(_common_mean(training.moments, list(parts)), variance, moments)

    def transform(self, X: Matrix, batches: Sequence[str] | None) -> Matrix:
        adjusted = X.copy()
        for name, rows in _rows_by_batch(batches or ()).items():
            if name in self.batches or rows.sum() >= SMALLEST_BATCH:
                batch = self.batches.get(name) or Moments.of(X[rows])
                centre = np.where(batch.count > 0, batch.mean, self.mean)
                adjusted[rows] = (X[rows] - centre) * self._factor(batch) + self.mean
        return adjusted

    def inputs(self, features: Indices, width: int) -> Indices:
        return np.arange(width)

    def lock(self) -> KnownBatches:
        large = {name: batch for name, batch in self.batches.items() if batch.count.max() >= FEWEST_SAMPLES}
        centres = [np.where(batch.count >= FEWEST_SAMPLES, batch.mean, self.mean) for batch in large.values()]
        factors, shape = [self._factor(batch) for batch in large.values()], (len(large), self.mean.size)
        sizes = tuple(int(batch.count.max()) for batch in large.values())
        return KnownBatches(self.mean, tuple(large), np.reshape(centres, shape), np.reshape(factors, shape), sizes)

    def describe(self) -> Description:
        return DESCRIPTION

    def _factor(self, batch: Moments) -> Vector:
        freedom = np.maximum(batch.count - 1, 0)
        varies = self.variance > 0
        relative = np.divide(batch.squares, self.variance, out=np.zeros_like(self.variance), where=varies)
        if not (informative := relative > 0).any():
            return varies.astype(float)
        level = np.median(relative[informative] / freedom[informative])
        return varies * np.sqrt((freedom + PRIOR_SAMPLES) / (relative + PRIOR_SAMPLES * level))


def _common_mean(whole: Moments, batches: Sequence[Moments]) -> Vector:
    """Of all the samples, unless taking away the batches that `lock` keeps would leave the values of one or two."""
    counts = [np.where(batch.count >= FEWEST_SAMPLES, batch.count, 0) for batch in batches]
    kept = np.sum(counts, axis=0)
    exposed = (kept > 0) & (kept < whole.count) & (whole.count - kept < FEWEST_SAMPLES)
    gaps = sum(count * (batch.mean - whole.mean) for count, batch in zip(counts, batches, strict=True))
    return whole.mean + exposed * gaps / np.maximum(kept, 1)


def _rows_by_batch(batches: Sequence[str]) -> dict[str, Mask]:
    names = np.asarray(batches)
    return {name: names == name for name in dict.fromkeys(batches)}
