"""Regression of an outcome on held-out scores, with one slope between 0 and `steepest`."""

import numpy as np

from sievelab.arrays import Indices, Matrix, Vector
from sievelab.solvers.losses import MULTINOMIAL, Loss
from sievelab.solvers.newton import minimise

BARRIER = 0.1
"""Times the logarithm of the slope, it is added to the log-likelihood. Scores that were unlucky in the folds then keep
their order, with a slope well inside its standard error."""


def fit_platt(scores: np.ndarray, codes: Indices, counts: Vector, steepest: float) -> Vector:
    """The slope, and an intercept for each class but the first. Of two classes, the scores are the second's alone."""
    n_samples, identity = len(scores), np.eye(counts.size)
    # Two samples' worth of doubt keeps the slope finite on separable scores, and leaves the prevalence as it is.
    doubt = 2 / (n_samples + 2)
    targets = ((1 - doubt) * identity + doubt / counts.sum() * counts[:, None]).take(codes, axis=1)
    design = identity.repeat(n_samples, axis=1)
    design[0] = 0
    design[0, -scores.size :] = scores.T.ravel()
    return fit_slope(Loss(MULTINOMIAL, targets, np.empty(0, np.intp)), design, np.log(counts / counts[0]), steepest)


def fit_slope(loss: Loss, design: Matrix, start: Vector, steepest: float, penalty: float = 0.0) -> Vector:
    """The scores are the design's first row. `start` is a slope of 0, and the others' best coefficients for it."""
    if not steepest:
        return start
    start[0] = 0.5
    if (theta := minimise(loss, design, start, penalty, BARRIER, False))[0] <= steepest:
        return theta
    start[0] = steepest
    return minimise(loss, design, start, penalty, BARRIER, True)
