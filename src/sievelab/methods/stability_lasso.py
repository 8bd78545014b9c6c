"""Stability selection with the lasso.

The score is a feature's highest frequency of use in 25 complementary pairs of half-samples, over 10 penalties down to
`least_penalty` (0.25) of the least that keeps every feature out. It bounds no error rate.
"""

import numpy as np

from sievelab.arrays import Data, Indices, dense
from sievelab.errors import SievelabError
from sievelab.methods.multiclass import CLASSES
from sievelab.methods.pc import explained_shares
from sievelab.methods.results import Scores
from sievelab.methods.stability import complementary_halves
from sievelab.solvers.enet import Design, enet_path, penalty_grid
from sievelab.solvers.losses import logistic
from sievelab.task.declarations import Takes

N_PENALTIES = 10
TOLERANCE = 1e-4
"""Only which weights are zero matters here."""


@Takes(CLASSES, keywords=("groups",))
def score_by_lasso_stability(
    X: Data, y: np.ndarray, *, rng: np.random.Generator, least_penalty: float = 0.25, groups: Indices | None = None
) -> Scores:
    """The highest share of 50 half-samples in which the logistic lasso uses a feature (Meinshausen and Bühlmann 2010).

    It is the highest over penalties from the least that keeps every feature out down to `least_penalty` of it. Equal
    shares, such as the many of 0, are ordered by the F statistic. Groups stay whole.
    """
    if not 0 < least_penalty < 1:
        raise SievelabError(f"least_penalty must be between 0 and 1, not {least_penalty!r}")
    classes, codes = np.unique(y, return_inverse=True)
    design, loss = Design.of(dense(X)), logistic(codes, classes.size)
    penalties = penalty_grid(design, loss, l1_ratio=1.0)[0] * np.geomspace(1, least_penalty, N_PENALTIES)
    _, first, unit = np.unique(np.arange(y.size) if groups is None else groups, return_index=True, return_inverse=True)
    halves, votes = complementary_halves(codes[first], rng)[:, unit], np.zeros((N_PENALTIES, X.shape[1]))
    for half in halves:
        absent = np.bincount(codes, half) == 0  # A class that cannot be halved is in every half.
        weights = half + absent[codes]
        path = enet_path(design, loss, l1_ratio=1.0, penalties=penalties, sample_weights=weights, tolerance=TOLERANCE)
        votes[:, path.features] += path.weights.any(axis=2)
    return Scores(votes.max(axis=0) / len(halves) + 1e-9 * explained_shares(X, y)[0])
