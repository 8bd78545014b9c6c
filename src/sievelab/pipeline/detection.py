"""Telling whether a table has a limit of detection, and which features reach it.

There is a limit if the lowest features have most of the gaps or, as with Ct values, the highest. A feature is near it
if its most extreme value is at the level of the features that hold nine tenths of the gaps.
"""

import numpy as np

from sievelab.arrays import Mask, Matrix
from sievelab.pipeline.step import Moments
from sievelab.pipeline.steps.normalize import ranks

FEWEST_GAPS = 0.01
"""As a share of the cells."""


def find_limit(X: Matrix, moments: Moments) -> tuple[int, Mask]:
    """-1 for a limit below the values, 1 for one above them, or 0; and the features that are near it."""
    measured, none = moments.count > 0, np.zeros(X.shape[1], bool)
    gaps, means = len(X) - moments.count[measured], moments.mean[measured]
    if gaps.size < 2 or gaps.mean() < FEWEST_GAPS * len(X) or not (np.ptp(gaps) and np.ptp(means)):
        return 0, none
    correlation = np.corrcoef(ranks(means[None])[0], gaps)[0, 1]
    if abs(correlation) <= max(0.2, 3.5 / np.sqrt(means.size)):
        return 0, none
    side = int(np.sign(correlation))
    return side, np.fmax.reduce(side * X, axis=0) >= np.quantile(np.repeat(side * means, gaps.astype(int)), 0.1)


def find_piles(X: Matrix, side: int) -> Mask:
    """The cells that share their feature's lowest (-1) or highest (1) value, or have the table's."""
    ends = (np.fmax if side > 0 else np.fmin).reduce(X, axis=0)
    piles = ends == X
    return piles & ((piles.sum(axis=0) > 1) | (side * ends == np.fmax.reduce(side * ends)))
