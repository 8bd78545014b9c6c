"""Ridge regression, or Cox's, in the SVM's place where the outcome is continuous or a survival time.

A penalty is a multiple of the number of features, at which the prior variance of a prediction is the same for any
number of standardised features.
"""

from collections.abc import Sequence

import numpy as np

from sievelab.arrays import Data, Indices, Vector, columns, dense, weighted_sums
from sievelab.solvers.cox import CoxRegression
from sievelab.solvers.losses import cox
from sievelab.solvers.ridge import Columns, Design, Regression

PENALTIES = np.array([0.1, 1.0, 10.0])
"""For each feature. Cross-validation judges a size by the best of them."""


def ridge_weights(X: Data, y: np.ndarray, features: Indices, C: float) -> Vector:
    """Of some features, at a penalty of their number over C."""
    kept = Columns(np.asarray(dense(columns(X, features)), float))
    (design,) = kept.designs(np.arange(features.size), [features.size])
    solved = _solve(_regression(y, np.arange(y.size)), design, np.array([features.size / C]))[0, 0, 0]
    return weighted_sums(solved - solved.mean(), kept.X) if design.dual else solved


def held_out_losses(
    X: Data, y: np.ndarray, folds: Sequence[tuple[Indices, Indices, Indices]], sizes: Sequence[int]
) -> Vector:
    """For each of the rising `sizes`, the squared error or Cox's loss of the folds' held-out predictions together.

    A fold is its training rows, its test rows, which are all the others, and its ranking.
    """
    shared, scores = Columns(np.asarray(dense(X), float)), np.zeros((len(sizes), PENALTIES.size, 1, y.size))
    for train, _, order in folds:
        regression = _regression(y, train)
        for size, design, held_out in zip(sizes, shared.designs(order, sizes), scores, strict=True):
            regression.predict(design, _solve(regression, design, size * PENALTIES), held_out)
    tested = np.concatenate([test for _, test, _ in folds])
    if y.dtype.names:
        stack = scores[..., tested].reshape(-1, 1, tested.size)
        losses = cox(y["event"][tested], y["time"][tested]).values(stack, np.ones(tested.size))
    else:
        residuals = np.concatenate([y[test] - y[train].mean() for train, test, _ in folds])
        losses = np.square(residuals - scores[..., tested]).sum(axis=-1) / (y.var() or 1.0)
    return losses.reshape(len(sizes), -1).min(axis=1)


def _regression(y: np.ndarray, train: Indices) -> Regression:
    U, training = np.ones((y.size, 1)), np.bincount(train, minlength=y.size)[None] > 0
    return CoxRegression(U, training, y["event"], y["time"]) if y.dtype.names else Regression(U, training, y[None])


def _solve(regression: Regression, design: Design, penalties: Vector) -> np.ndarray:
    if isinstance(regression, CoxRegression):
        return regression.penalised(design, penalties, 1e-6)
    return regression.least_squares(design, penalties)
