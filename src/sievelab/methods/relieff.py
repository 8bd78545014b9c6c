"""ReliefF.

A feature's score is its mean difference from a sample's `neighbors` (10) nearest misses, less that from its nearest
hits.
"""

from numbers import Integral

import numpy as np
from scipy.spatial.distance import pdist, squareform

from sievelab.arrays import Data, Indices, Matrix, dense, weighted_sums
from sievelab.errors import SievelabError
from sievelab.methods.multiclass import CLASSES
from sievelab.methods.results import Scores
from sievelab.task.declarations import Takes


@Takes(CLASSES, keywords=("groups",))
def score_by_relieff(
    X: Data,
    y: np.ndarray,
    *,
    rng: np.random.Generator | None = None,
    neighbors: int = 10,
    groups: Indices | None = None,
) -> Scores:
    """How much more a feature differs from a sample's nearest misses than from its nearest hits (Kononenko 1994).

    Each feature is scaled to a range of 1, and distances are sums of absolute differences. Every sample is visited.
    Samples of one group are not each other's neighbours, since a replicate is a hit that differs in nothing.
    """
    if isinstance(neighbors, bool) or not isinstance(neighbors, Integral) or neighbors < 1:
        raise SievelabError(f"neighbors must be a whole number of at least 1, not {neighbors!r}")
    ranges = np.ptp(X := dense(X), axis=0)
    scaled = np.divide(X - X[0], np.where(ranges > 0, ranges, 1.0), order="C")
    distances, units = squareform(pdist(scaled, "cityblock")), np.arange(y.size) if groups is None else groups
    distances[units[:, None] == units] = np.inf
    weights = _pair_weights(distances, y, neighbors)
    pairs, scores = np.triu(weights + weights.T), np.zeros(X.shape[1])
    for sample, row in enumerate(pairs):
        differences = scaled[others := np.flatnonzero(row)]
        differences -= scaled[sample]
        scores += weighted_sums(row[others], np.abs(differences, out=differences))
    return Scores(scores / y.size)


def _pair_weights(distances: Matrix, y: np.ndarray, neighbors: int) -> Matrix:
    """In each row the nearest hits sum to -1, and the nearest misses to 1, shared among classes by their sizes."""
    _, codes, counts = np.unique(y, return_inverse=True, return_counts=True)
    weights, rows = np.zeros_like(distances), np.arange(y.size)[:, None]
    for code, count in enumerate(counts):
        members = np.flatnonzero(codes == code)
        nearest = members[np.argsort(distances[:, members], axis=1, kind="stable")[:, :neighbors]]
        allowed = np.isfinite(distances[rows, nearest])
        total = np.where(codes == code, -1.0, count / np.maximum(y.size - counts[codes], 1))
        weights[rows, nearest] = allowed * (total / np.maximum(allowed.sum(axis=1), 1))[:, None]
    return weights
