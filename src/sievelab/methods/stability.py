"""Stability selection.

It keeps the features that are among the k most correlated with the label in `threshold` (0.6) of 50 half-samples. k is
set for an expected number of `false_positives` (1), and not for a rate.
"""

import numpy as np

from sievelab.arrays import Data, Labels, Matrix, dense
from sievelab.errors import SievelabError
from sievelab.methods.association import unit_columns
from sievelab.methods.results import Subset
from sievelab.task.declarations import Takes

PAIRS = 25


@Takes(sparse=True, independent_samples=True)
def select_by_stability(
    X: Data, y: Labels, *, rng: np.random.Generator, false_positives: float = 1.0, threshold: float = 0.6
) -> Subset:
    """The features that are among the k most correlated with the label in `threshold` of 50 half-samples.

    k is the largest at which Meinshausen and Bühlmann's (2010) bound on the expected number of false discoveries,
    k² / ((2·threshold − 1)·n), is at most `false_positives`.
    """
    if not (0.5 < threshold <= 1 and 0 < false_positives < np.inf):
        raise SievelabError(
            f"threshold must be above 0.5 and at most 1, and false_positives positive, not {threshold!r} and "
            f"{false_positives!r}"
        )
    Z = unit_columns(dense(X))
    n = int(np.count_nonzero(Z.any(axis=0)))
    k = min(int(np.sqrt(false_positives * (2 * threshold - 1) * n) + 1e-9), n)
    votes = np.zeros(X.shape[1], int)
    if k:
        strength = _squared_correlations(Z, y, complementary_halves(y, rng))
        best = np.argpartition(-strength, k - 1, axis=1)[:, :k]
        votes = np.bincount(best[np.take_along_axis(strength, best, axis=1) > 0], minlength=X.shape[1])
    frequency = votes / (2 * PAIRS)
    found = np.flatnonzero(frequency >= threshold)
    return Subset(found, {"frequency": frequency[found]})


def complementary_halves(y: np.ndarray, rng: np.random.Generator) -> Matrix:
    """Rows of 0 and 1 that mark half of each class, in complementary pairs."""
    first = np.zeros((PAIRS, y.size))
    for members in (np.flatnonzero(y == label) for label in np.unique(y)[::-1]):
        first[:, members] = rng.permuted(np.tile(np.arange(members.size) % 2, (PAIRS, 1)), axis=1)
    return np.vstack([first, 1 - first])


def _squared_correlations(Z: Matrix, y: Labels, halves: Matrix) -> Matrix:
    """With the label, in each half, up to a factor for each half."""
    sizes = np.maximum(halves.sum(axis=1, keepdims=True), 1)
    labels = halves * (y - (halves @ y)[:, None] / sizes)
    spread = halves @ Z**2 - (halves @ Z) ** 2 / sizes
    return np.divide((labels @ Z) ** 2, spread, out=np.zeros_like(spread), where=spread > 1e-12)
