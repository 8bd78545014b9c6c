"""Confidence intervals for a mean over replicates or over random splits, for a proportion, and for a balanced error."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import ndtr, ndtri, stdtrit

from sievelab.arrays import Labels, Mask

Z_95 = 1.959964


@dataclass(frozen=True)
class Estimate:
    """A value and its interval. The bounds are NaN with fewer than two observations, and the value too with none."""

    value: float
    low: float
    high: float

    def columns(self, name: str) -> dict[str, float]:
        return {name: self.value, f"{name}_low": self.low, f"{name}_high": self.high}

    def stretch(self, below: float, above: float) -> "Estimate":
        """With each end that many times as far from the value."""
        value = self.value
        return Estimate(value, value - below * (value - self.low), value + above * (self.high - value))


def mean_interval(values: ArrayLike, level: float = 0.95) -> Estimate:
    """Student's t interval for the mean of independent replicates. Missing values (NaN) are left out.

    >>> estimate = mean_interval([1.0, 2.0, 3.0])
    >>> estimate.value, round(estimate.high, 2)
    (2.0, 4.48)
    """
    return overlap_interval(values, 0.0, level)


def overlap_interval(values: ArrayLike, test_to_train_ratio: float, level: float = 0.95) -> Estimate:
    """The t interval for a mean over J random splits of one data set. Missing values (NaN) are left out.

    The splits share samples, so the variance of their mean is taken as (1/J + test size / training size)·s² instead
    of s²/J (Nadeau and Bengio 2003). More splits therefore narrow the interval only up to a point.
    """
    if not 0 < level < 1:
        raise ValueError(f"level must be between 0 and 1, not {level}")
    if test_to_train_ratio < 0:
        raise ValueError(f"test_to_train_ratio must not be negative, but is {test_to_train_ratio}")
    sample = np.asarray(values, dtype=float)
    sample = sample[~np.isnan(sample)]
    mean = float(sample.mean()) if sample.size else math.nan
    if sample.size < 2:
        return Estimate(mean, math.nan, math.nan)
    error = math.sqrt((1 / sample.size + test_to_train_ratio) * sample.var(ddof=1))
    half_width = float(stdtrit(sample.size - 1, (1 + level) / 2)) * error
    return Estimate(mean, mean - half_width, mean + half_width)


def proportion_interval(share: float, trials: float, level: float = 0.95) -> Estimate:
    """Wilson's interval, which has a width even where the share is 0 or 1.

    >>> round(proportion_interval(0.0, 20).high, 3)
    0.161
    """
    weight = float(ndtri((1 + level) / 2)) ** 2 / trials
    centre = (share + weight / 2) / (1 + weight)
    half_width = math.sqrt(weight * share * (1 - share) + weight**2 / 4) / (1 + weight)
    return Estimate(share, max(centre - half_width, 0.0), min(centre + half_width, 1.0))


def balanced_error_interval(wrong: Mask, y: Labels) -> Estimate:
    """A 95% interval over the sampling of one test set, with the classifier taken as given.

    It is Wilson's interval for each class's error rate, joined by Newcombe's square-and-add rule.
    """
    classes = [wrong[y == label] for label in np.unique(y)]
    rates = [proportion_interval(part.mean(), part.size, 2 * ndtr(Z_95) - 1) for part in classes]
    value = float(np.mean([rate.value for rate in rates]))
    below = math.hypot(*(rate.value - rate.low for rate in rates)) / len(rates)
    above = math.hypot(*(rate.high - rate.value for rate in rates)) / len(rates)
    return Estimate(value, max(0.0, value - below), min(1.0, value + above))


def change_interval(wrong_before: Mask, wrong_after: Mask, y: Labels) -> Estimate:
    """A 95% interval for the paired rise in balanced error from one classifier to another, on one test set.

    It is Wald's interval after half a row is added to each kind of disagreement in each class (after Bonett and Price
    2012), so that few disagreements, or none, do not give a falsely narrow one.
    """
    change = wrong_after.astype(float) - wrong_before
    classes = [change[y == label] for label in np.unique(y)]
    n = np.array([part.size + 1 for part in classes])
    shift = np.array([part.sum() for part in classes]) / n
    disagreement = np.array([np.count_nonzero(part) + 1 for part in classes]) / n
    centre, half_width = float(shift.mean()), float(Z_95 * np.sqrt(((disagreement - shift**2) / n).sum()) / n.size)
    value = float(np.mean([part.mean() for part in classes]))
    return Estimate(value, max(-1.0, centre - half_width), min(1.0, centre + half_width))
