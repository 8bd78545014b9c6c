"""The ranking of a panel: forward selection as far as it pays, and then the correlations.

Each step adds most to a least-squares fit, and must pass a likelihood ratio test at 5%, with Bonferroni's correction
for the number of features. The test counts groups, not samples. With more than two classes, the first three steps for
each class but one need no test. There are at most 20 steps.
"""

import numpy as np
from scipy.special import chdtri

from sievelab.arrays import Data, Indices, Matrix, dense, squared_norms
from sievelab.methods.cox_score import martingale_residuals
from sievelab.methods.pc import score_by_correlation
from sievelab.methods.results import Ranking, Scores, ranking_of
from sievelab.task.declarations import Takes
from sievelab.task.outcomes import KINDS, outcome_of

MOST_STEPS = 20
STEPS_FOR_A_CLASS = 3
"""With more than two classes, each but the first earns this many steps without a test."""
LEVEL = 0.05
PENALTY = 0.01
"""Added to each feature's variance of 1, so that the rounding in a near copy does not pass for news."""


@Takes(tuple(KINDS), sparse=True, keywords=("groups", "covariates"))
def rank_forward(
    X: Data,
    y: np.ndarray,
    *,
    rng: np.random.Generator | None = None,
    groups: Indices | None = None,
    covariates: Matrix | None = None,
) -> Scores | Ranking:
    """Take the feature that adds most to those taken, while it adds more than the best of so many would by chance.

    The rest follow as in `pc`, and so do all for survival. A feature counts by what it adds to any covariates.
    """
    kind = outcome_of(y).kind
    if covariates is not None:
        X, y = _beyond(dense(X), covariates), martingale_residuals(y, covariates) if kind == "survival" else y
    by_correlation = score_by_correlation(X, y)
    if kind == "survival":
        return by_correlation
    targets = y[:, None] == np.unique(y)[1:] if kind == "multiclass" else y[:, None]
    targets = targets if covariates is None else _beyond(1.0 * targets, covariates)
    units = y.size if groups is None else np.unique(groups).size
    taken = _step_forward(X, np.linalg.qr(targets - targets.mean(axis=0))[0].T, units) if np.ptp(y) else []
    if len(taken) < 2:
        return by_correlation
    rest = ranking_of(by_correlation, X)
    return Ranking(np.append(taken, rest[~np.isin(rest, taken)]))


def _beyond(X: Matrix, covariates: Matrix) -> Matrix:
    """The residuals of each column, which are 0 if the covariates leave only rounding."""
    U = np.column_stack([np.ones(len(X)), covariates])
    residuals = X - U @ (np.linalg.pinv(U) @ X)
    return residuals * (squared_norms(residuals) > 1e-10 * squared_norms(X))


def _step_forward(X: Data, targets: Matrix, units: int) -> list[int]:
    """Least squares on orthonormal rows of `targets`, by a Cholesky factor that gains a row at each step.

    A step is tested by the likelihood ratio, with Bonferroni's correction for the number of features.
    """
    (samples, width), terms = X.shape, len(targets)
    means, squares = np.ones(samples) @ X / samples, squared_norms(X)
    spread = squares - samples * means**2
    scale = np.where(spread > 1e-10 * squares, spread, np.inf) ** -0.5
    covariances, variances, unexplained = targets @ X * scale, np.full(width, 1 + PENALTY), np.eye(terms)
    untested, critical = STEPS_FOR_A_CLASS * terms if terms > 1 else 1, chdtri(terms, LEVEL / width)
    factor, taken = np.empty((MOST_STEPS, width)), []
    for step in range(min(MOST_STEPS, width)):
        gains = squared_norms(covariances) / variances
        best = int(gains.argmax())
        share = covariances[:, best] / np.sqrt(variances[best])
        chi_square = -(units - step - 2) * np.log1p(-share @ np.linalg.solve(unexplained, share))
        if not gains[best] or (step >= untested and chi_square < critical):
            break
        taken.append(best)
        correlations = (dense(X[:, [best]])[:, 0] - means[best]) * scale[best] @ X * scale
        factor[step] = (correlations - factor[:step, best] @ factor[:step]) / np.sqrt(variances[best])
        covariances -= np.outer(share, factor[step])
        covariances[:, taken] = 0
        unexplained -= np.outer(share, share)
        variances -= factor[step] ** 2
    return taken
