"""Making features look Gaussian without the labels, so that tests for Gaussian data apply to them."""

import numpy as np
from scipy.special import ndtri

from sievelab.arrays import Matrix, Vector, columns

STRICTNESS = 0.02
"""The share of Gaussian features that are taken for non-Gaussian."""
BATCH = 4096


def replace_non_gaussian(Z: Matrix) -> None:
    """In place, give each unit column that fails the Shapiro–Francia test the normal scores of its ranks.

    Ranks cost the joint test of closely correlated features some power, so the columns that pass keep their values.
    Tied values share their mean score. That leaves the column shorter than 1, and it is not stretched: a few untied
    values would then carry all the weight, and their chance agreement with the label would look significant.
    """
    l, n = Z.shape
    scores = ndtri((np.arange(1, l + 1) - 0.375) / (l + 0.25))
    scores /= np.linalg.norm(scores) or 1.0
    for start in range(0, n, BATCH):
        fit = np.sort(Z[:, start : start + BATCH].T, axis=1) @ scores
        failing = start + np.flatnonzero((fit > 0) & (fit**2 < least_fit(l)))
        Z[:, failing] = _by_rank(np.ascontiguousarray(columns(Z, failing).T), scores).T


def least_fit(l: int) -> float:
    """The critical value of the Shapiro–Francia statistic, by Royston's (1993) approximation."""
    u = np.log(np.clip(l, 5, 5000))
    mean, deviation = -1.2725 + 1.0521 * (np.log(u) - u), 1.0308 - 0.26758 * (np.log(u) + 2 / u)
    return float(1 - np.exp(mean - deviation * ndtri(STRICTNESS)))


def _by_rank(rows: Matrix, scores: Vector) -> Matrix:
    order = np.argsort(rows, axis=1)
    rising = np.take_along_axis(rows, order, axis=1)
    run = np.cumsum(np.diff(rising, axis=1, prepend=-np.inf) > 0) - 1
    shared = np.bincount(run, np.tile(scores, len(rows))) / np.bincount(run)
    np.put_along_axis(rows, order, shared[run].reshape(rows.shape), axis=1)
    return rows
