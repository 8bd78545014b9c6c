"""Telling what kind of measurement a table holds, from its values alone.

- Counts are whole numbers from 5 or less, with a long upper tail. Shares add up to 1 or 100 in each sample.
- Either is taken to be of microbes if under 30 features are in nine tenths of the samples, or there are under 50
  shares.
- Intensities have a long upper tail, and no large negative values.
- Logarithms lie from about 2 to 50, in features that differ more than samples do.
- Methylation fractions lie from 0 to 1, with features near either end.

A tail is long if the 99th percentile of the positive values is four times their upper quartile, or if it is over 25 and
the features are skewed or vary more where they are larger.

The logarithm is log2(x + offset), mirrored below zero. For counts the offset is about 8 reads at the median depth.
Otherwise it is at the level of the noise: the upper quartile of the negative values' sizes, the lower quartile of the
positive values if there are zeros, or else half of the first percentile. A sparse matrix that needs a logarithm is made
dense if the memory allows, and otherwise gets no automatic step.
"""

from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np

from sievelab.arrays import Data, Matrix, Vector, columns, dense

Kind: TypeAlias = Literal["counts", "shares", "intensities", "fractions", "logs", "other"]

FEATURES_SEEN = 400
"""Evenly spaced columns that stand for the table."""

LARGEST_LOG = 25
"""What the 99th percentile of logarithms stays below, unless they all lie close together."""

REASONS: dict[Kind, str] = {
    "counts": "the values look like read counts (whole numbers from near zero, with a long upper tail)",
    "shares": "the values look like relative abundances (each sample's add up to the same total)",
    "intensities": "the values look like unlogged intensities (with a long upper tail)",
    "fractions": "the values look like methylation fractions (from 0 to 1, with features near either end)",
    "logs": "the values look like logarithms of intensities",
    "other": "the values do not look like counts, shares, unlogged intensities or fractions",
}


@dataclass(frozen=True)
class Assay:
    kind: Kind
    reason: str

    @property
    def unlogged(self) -> bool:
        return self.kind in ("counts", "shares", "intensities")


def recognise_assay(X: Data) -> Assay:
    kind = _kind(X)
    return Assay(kind, REASONS[kind])


def some_columns(X: Data) -> Matrix:
    return dense(columns(X, np.arange(0, X.shape[1], -(-X.shape[1] // FEATURES_SEEN))))


def column_quantiles(X: Matrix, shares: Vector) -> Matrix:
    """A row for each share: the nearest of each column's known values, or 0 if it has none."""
    rising = X.T.copy()
    rising.sort()
    if not np.isnan(rising[:, -1]).any():
        return rising.T[np.rint(shares * (len(X) - 1)).astype(int)]
    places = np.rint(np.outer(shares, np.maximum(np.count_nonzero(rising == rising, axis=1) - 1, 0))).astype(int)
    return np.nan_to_num(np.take_along_axis(rising.T, places, axis=0))


def _kind(X: Data) -> Kind:
    some = some_columns(X)
    values = np.sort(some[~np.isnan(some)])
    positive = values[values.searchsorted(0, "right") :]
    if positive.size < 10 or np.count_nonzero(np.diff(values)) < 10:  # Genotypes, grades, yes and no.
        return "other"
    low, median, high = column_quantiles(some, np.array([0.1, 0.5, 0.9]))
    least, upper, top = positive[(np.array([0.01, 0.75, 0.99]) * positive.size).astype(int)]
    if values[0] >= 0 and X.shape[1] >= 5 and _add_up_alike(X, top):
        return "shares"
    if values[0] >= 0 and values[-1] <= 1 and min(np.mean(median < 0.3), np.mean(median > 0.7)) >= 0.02:
        return "fractions"
    whole = values[0] >= 0 and not (positive % 1).any()
    long_tail = top > 4 * upper or (top > LARGEST_LOG and _widen_upwards(low, median, high, len(some)))
    if whole and least <= 5 and long_tail:
        return "counts"
    # Subtracting a background leaves negative values, but small ones.
    if long_tail and top > -3 * values[values.size // 100]:
        return "intensities"
    spread_out = np.std(median) > np.median(high - low) / 2.56
    return "logs" if np.median(median) >= 2 and top <= 2 * LARGEST_LOG and spread_out and not whole else "other"


def _add_up_alike(X: Data, top: float) -> bool:
    """To 1 or 100, less what may have been left unassigned."""
    if top > 100:
        return False
    low, high = np.quantile(np.nansum(dense(X[:: -(-X.shape[0] // 20)]), axis=1), [0.1, 0.9])
    return any(0.9 * whole <= low and abs(high / whole - 1) < 0.002 for whole in (1, 100))


def _widen_upwards(low: Vector, median: Vector, high: Vector, samples: int) -> bool:
    """Whether the typical feature is skewed to the right, or the larger features are the more variable."""
    if not (varies := high > low).any():
        return False
    skew = (high + low - 2 * median)[varies] / (high - low)[varies]
    if np.median(skew) > max(0.1, 4 / np.sqrt(samples * skew.size)):
        return True
    if np.count_nonzero(usable := varies & (median > 0)) < 20:
        return False
    level, spread = np.log2(median[usable]), np.log2((high - low)[usable])
    return bool(level.std() > 0.7 and np.cov(level, spread)[0, 1] > 0.5 * level.var())
