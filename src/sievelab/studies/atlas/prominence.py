"""How far a table's strongest features stand out from the rest, which can be known before any model is fitted."""

import numpy as np
from scipy.special import ndtri

from sievelab.arrays import Labels, Matrix

STRONGEST = 10


def prominence(X: Matrix, y: Labels) -> float:
    """The mean t² of the ten strongest features over that of all, as a multiple of the same ratio in pure noise.

    It is about 1 without signal, less where most features carry some, and more where a few carry it all.
    """
    X, y = X - X.mean(axis=0), y - y.mean()
    squares = np.einsum("ij,ij->j", X, X)
    explained = (y @ X)[squares > 0] ** 2 / (y @ y * squares[squares > 0])
    ratios = np.sort(explained / np.maximum(1 - explained, 1e-12))[::-1]
    in_noise = ndtri((np.arange(ratios.size) + 0.5) / (2 * ratios.size)) ** 2
    return float(ratios[:STRONGEST].mean() / ratios.mean() / (in_noise[:STRONGEST].mean() / in_noise.mean()))
