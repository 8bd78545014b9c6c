"""Whether new samples resemble those that a model was fitted on, judged from a summary of the latter.

They are judged on the model's features, without the limits and quantiles, which would hide a difference.

- Another scale: the median sample's root mean square is over three times that in training, or under a third.
- Shifted: the mean of three or more samples lies over half a standard deviation, and 3.3 standard errors, from every
  mix of the training classes.
- Outside the range: a sample has values beyond the training range by over half its width, and they move its score by
  half a standard deviation or are over a quarter of its values.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from sievelab.arrays import Data, Indices, Matrix, Vector, dense, squared_norms
from sievelab.names import counted, listing
from sievelab.pipeline.step import FEWEST_SAMPLES, round_to
from sievelab.task.task import taken

OTHER_SCALE = 3
"""New samples whose values are this many times larger, or smaller, were probably not normalised alike."""

SHIFT = 0.5
"""In standard deviations of the training samples, the least difference that is worth a warning."""

STANDARD_ERRORS = 3.3
"""A shift must also exceed chance: of like cohorts, about one in a thousand does."""

PLAIN = 2
"""A shift of this many times what is worth a warning is plain, and stops `predict`."""

COHORT = 3
"""The fewest samples whose mean is compared."""

MANY = 10
"""Fewer features or samples can differ much by chance."""


@dataclass(frozen=True)
class Drift:
    warning: str = ""
    plain: bool = False
    """Whether it is so great that the predictions cannot hold."""


@dataclass(frozen=True)
class Reference:
    """The training samples' finished values of a model's features, before any quantiles.

    Extremes are single samples' values, and the mean of a class could reveal the rest, so those are rounded.
    """

    samples: int
    minimum: Vector
    maximum: Vector
    mean: Vector
    sd: Vector
    stratum_means: Matrix
    """A row for each class, or each stratum of another outcome."""
    magnitudes: Vector
    """The least, the median and the largest of the samples' root mean squares."""
    score_sd: Vector
    """Of each column of the scores, without the covariates' part."""
    missing: Vector | None = None
    """The share of the samples that had no value. None if that is unknown."""
    sd_within_sites: Vector | None = None
    """If there were sites."""

    @classmethod
    def of(cls, values: Data, strata: Indices, weights: np.ndarray | None) -> Self:
        samples = values.shape[0]
        mean = np.ones(samples) @ values / samples
        if isinstance(values, np.ndarray):
            sd = values.std(axis=0)
        else:
            sd = np.sqrt(np.maximum(squared_norms(values) / samples - mean**2, 0))
        low, high = (dense(end(axis=0)).ravel() for end in (values.min, values.max)) if mean.size else (mean, mean)
        members = [rows for code in np.unique(strata) if (rows := strata == code).sum() >= FEWEST_SAMPLES]
        means = np.array([rows / rows.sum() @ values for rows in members] or [mean])
        magnitudes = _magnitudes(values)
        least, largest = rounded_range(magnitudes)
        return cls(
            samples,
            round_to(low, sd / 2, np.floor),
            round_to(high, sd / 2, np.ceil),
            mean,
            sd,
            round_to(means, sd / 8),
            np.array([least, round_to(typical := np.median(magnitudes), typical / 8), largest]),
            (values @ _columns(weights, sd)).std(axis=0),
        )

    def compare(
        self, values: Data, weights: np.ndarray | None, samples: Sequence[str], features: Sequence[str]
    ) -> Drift:
        """Only the gravest: another scale is also a shift, and a shift also leaves the range.

        `weights` are None for a model that is not linear, whose features then count equally.
        """
        if not (values.shape[0] and self.sd.any()):
            return Drift()
        if scale := self._other_scale(values):
            return Drift(scale, plain=True)
        columns = _columns(weights, self.sd)
        shift, outside = self._shift(values, columns), self._outside(values, columns, samples, features)
        return Drift(shift.warning or outside.warning, shift.plain or outside.plain)

    def _other_scale(self, values: Data) -> str:
        least, typical, largest = self.magnitudes
        theirs = float(np.median(_magnitudes(values)))
        alike = max(theirs, typical) <= OTHER_SCALE * min(theirs, typical)
        if alike or (min(values.shape) < MANY and least / OTHER_SCALE <= theirs <= largest * 2):
            return ""
        return (
            f"The new samples are on another scale: their values' root mean square is {theirs:.3g}, against"
            f" {typical:.3g} in training, so their predictions do not hold."
        )

    def _shift(self, values: Data, weights: Matrix) -> Drift:
        """The distance from the nearest mix of the training classes, as a cohort may well hold a single class."""
        count = values.shape[0]
        if count < COHORT:
            return Drift()
        low, high = self._bounds if count >= MANY else (self.minimum, self.maximum)
        if isinstance(values, np.ndarray):
            values = np.clip(values, low, high)
        else:
            values = values.tocoo(copy=True)
            values.data = np.clip(values.data, low[values.col], high[values.col])
        mean = np.ones(count) @ values / count
        # In the features that weigh most, a shift can pass for one class. The others then show it.
        in_values = max(self._from_mixes(mean, way) for way in (weights, _columns(None, self.sd)))
        ends, score = self.stratum_means @ weights, mean @ weights
        beyond = np.abs(score - np.clip(score, ends.min(axis=0), ends.max(axis=0)))
        distance = max(in_values, (beyond / self._score_units).max())
        chance = STANDARD_ERRORS * np.sqrt(1 / count + 1 / self.samples)
        if distance <= max(SHIFT, chance):
            return Drift()
        warning = (
            f"The new samples are shifted: their mean lies {distance:.1f} standard deviations from any mix of the"
            " training samples' outcomes. They may be put in the right order, and yet all be predicted too high or low."
        )
        return Drift(warning, bool(distance > max(PLAIN * SHIFT, SHIFT + chance) + PLAIN * self._between_sites))

    @property
    def _between_sites(self) -> float:
        """How far the training sites lay from their mean, in standard deviations. A model expects that of a new one."""
        if self.sd_within_sites is None:
            return 0.0
        varies = self.sd > 0
        return float(np.sqrt(max(1 - np.mean((self.sd_within_sites[varies] / self.sd[varies]) ** 2), 0)))

    def _from_mixes(self, mean: Vector, weights: Matrix) -> float:
        from scipy.optimize import nnls

        influence = np.linalg.norm(weights, axis=1)
        influence /= np.linalg.norm(influence * self.sd) or 1
        gaps = ((self.stratum_means - mean) * influence).T
        # The point of the gaps' convex hull that is nearest to 0 (Lawson and Hanson's least-distance programming).
        mix = nnls(np.vstack([gaps, np.ones(gaps.shape[1])]), np.r_[np.zeros(len(gaps)), 1])[0]
        return float(np.linalg.norm(gaps @ mix) / mix.sum()) if mix.any() else np.inf

    def _outside(self, values: Data, weights: Matrix, samples: Sequence[str], features: Sequence[str]) -> Drift:
        """Values beyond the range by half its width, which are many or move the score. Lesser ones are expected.

        It is plain where most of the samples have most of their values out of range.
        """
        (low, high), influence = self._bounds, np.abs(weights / self._score_units).max(axis=1)
        rows, worst, astray = [], [], 0
        by_row = values if isinstance(values, np.ndarray) else values.tocsr()
        for row in range(values.shape[0]):
            x = dense(by_row[row : row + 1])[0]
            effects = np.abs(x - np.clip(x, low, high)) * influence
            far = np.linalg.norm(effects) > SHIFT or np.count_nonzero(effects) > max(x.size / 4, 2)
            lesser = np.abs(x - np.clip(x, self.minimum, self.maximum)) * influence
            mostly = np.count_nonzero(lesser) > max(x.size / 2, 3)
            astray += bool(np.count_nonzero(effects) > max(x.size / 2, 1) or (mostly and x.size >= MANY))
            if not far and mostly:
                effects, far = lesser, True
            if far:
                rows.append(row)
                worst.append((effects.max(), row, int(effects.argmax()), x[effects.argmax()]))
        if not rows:
            return Drift()
        _, row, column, value = max(worst)
        warning = (
            f"Values lie well outside the training range in {counted(len(rows), 'sample')}:"
            f" {listing(taken(samples, np.array(rows)))}. After preprocessing, {features[column]!r} is {value:.4g} in"
            f" {samples[row]!r}, and lay within {self.minimum[column]:.4g} to {self.maximum[column]:.4g} in training."
        )
        return Drift(warning, bool(2 * astray > values.shape[0]))

    @property
    def _bounds(self) -> tuple[Vector, Vector]:
        margin = (self.maximum - self.minimum) / 2
        return self.minimum - margin, self.maximum + margin

    @property
    def _score_units(self) -> Vector:
        return np.where(self.score_sd > 0, self.score_sd, np.inf)


def rounded_range(values: Vector) -> tuple[float, float]:
    """Round numbers below and above them all."""
    step = np.nanstd(values) / 2
    return float(round_to(np.nanmin(values), step, np.floor)), float(round_to(np.nanmax(values), step, np.ceil))


def _columns(weights: np.ndarray | None, sd: Vector) -> Matrix:
    if weights is None:
        weights = np.divide(1, sd, out=np.zeros_like(sd), where=sd > 0)
    return weights[:, None] if weights.ndim == 1 else weights


def _magnitudes(values: Data) -> Vector:
    return np.sqrt(squared_norms(values.T) / max(values.shape[1], 1))
