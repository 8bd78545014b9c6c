"""Tests of one column at a time by Cox's partial likelihood, and the baseline hazard. Tied times are as Breslow's."""

import numpy as np

from sievelab.arrays import Mask, Matrix, Vector
from sievelab.solvers.compiled import kernel
from sievelab.solvers.losses import Loss, cox
from sievelab.solvers.newton import expand

STEPS, LONGEST_STEP = 8, 3.0
"""Of the fit of one column: Newton's steps, and how far one may move two samples' scores apart."""


class RiskSets:
    """The samples latest first, so that those at risk at any time come before all others."""

    def __init__(self, event: Mask, time: Vector) -> None:
        self.rows = (-time).argsort(kind="stable")
        self.event, self.time = event[self.rows], time[self.rows]
        self.deaths = np.bincount((-self.time).searchsorted(-self.time, "right") - 1, self.event)
        """The number of events at each time, at the last of its samples."""

    @property
    def times(self) -> Vector:
        """Of the events, rising."""
        return self.time[self.deaths > 0][::-1].copy()

    def cumulative_hazard(self, scores: Vector) -> Vector:
        """Breslow's estimate for a score of 0, at each of `times`."""
        died = self.deaths > 0
        return np.cumsum((self.deaths[died] / np.cumsum(np.exp(scores[self.rows]))[died])[::-1])

    def score_tests(self, X: Matrix) -> Vector:
        """For each column alone, the score at a coefficient of 0 over its standard deviation; 0 where it has none.

        The variance is that of drawing tied events without replacement, as in the log-rank test.
        """
        score, variance = _score_tests(np.ascontiguousarray(X[self.rows], float), self.event, self.deaths)
        return score / np.sqrt(np.where(variance > 0, variance, np.inf))

    def likelihood_ratios(self, X: Matrix) -> Vector:
        """For each column alone, twice the rise in the log likelihood from a coefficient of 0 to the best one.

        Newton's steps are bounded and few, so a column that orders the events perfectly gets less than its limit.
        """
        columns = np.ascontiguousarray((X - X.mean(axis=0))[self.rows].T)
        longest = LONGEST_STEP / np.maximum(np.ptp(columns, axis=1), 1e-300)
        return np.maximum(2 * _gains(cox(self.event, self.time), columns, longest), 0)


@kernel
def _score_tests(X: Matrix, event: Mask, deaths: np.ndarray) -> tuple[Vector, Vector]:
    width = X.shape[1]
    sums, squares, score, variance = np.zeros(width), np.zeros(width), np.zeros(width), np.zeros(width)
    for i in range(1, len(X)):
        died, tied, share = 1.0 * event[i], deaths[i], 1 / (i + 1)
        draws = tied * (i + 1 - tied) / i
        for j in range(width):
            x = X[i, j] - X[0, j]  # Exact zeros for a column that is constant among those at risk.
            sums[j] += x
            squares[j] += x * x
            score[j] += died * x - tied * share * sums[j]
            variance[j] += draws * (share * squares[j] - (share * sums[j]) ** 2)
    return score, variance


@kernel
def _gains(loss: Loss, columns: Matrix, longest: Vector) -> Vector:
    gains = np.empty(len(columns))
    for j in range(len(columns)):
        beta = np.zeros(1)
        value, gradient, hessian = expand(loss, columns[j : j + 1], beta, 0.0)
        gains[j] = value
        for _ in range(STEPS):
            if hessian[0, 0] > 0:
                beta[0] -= min(max(gradient[0] / hessian[0, 0], -longest[j]), longest[j])
            value, gradient, hessian = expand(loss, columns[j : j + 1], beta, 0.0)
        gains[j] -= value
    return gains
