"""Tests of Cox's model, one feature at a time.

The score test equals that of R's `coxph(ties = "exact")`. Alone it is far too liberal for rare or skewed features, so
`bh` takes the larger of its p-value and the likelihood ratio test's. On five real sets with shuffled outcomes, 3 to 11%
of lists at a rate of 10% are then not empty, against 8 to 32% by the score test alone.
"""

from collections.abc import Callable

import numpy as np
from scipy.special import ndtr

from sievelab.arrays import Data, Matrix, Vector, dense
from sievelab.methods.association import unit_columns
from sievelab.methods.results import Scores
from sievelab.solvers.losses import cox
from sievelab.solvers.newton import minimise
from sievelab.solvers.partial_likelihood import RiskSets
from sievelab.task.declarations import Takes

CHUNK = 1024
"""Features at a time."""
PENALTY = 0.01


@Takes(("survival",), sparse=True)
def score_by_cox(X: Data, y: np.ndarray, *, rng: np.random.Generator | None = None) -> Scores:
    """The absolute z of each feature; 0 for a constant one. For a feature of two values it is the log-rank test."""
    return Scores(np.abs(_each(RiskSets(y["event"], y["time"]).score_tests, X)))


def cox_p_values(X: Data, y: np.ndarray) -> Vector:
    """The larger of the score test's and the likelihood ratio test's.

    The score test alone finds far too much in rare or skewed features: one early event can give it any z.
    """
    ratios = _each(RiskSets(y["event"], y["time"]).likelihood_ratios, X)
    return 2 * ndtr(-np.minimum(score_by_cox(X, y).values, np.sqrt(ratios)))


def martingale_residuals(y: np.ndarray, covariates: Matrix) -> Vector:
    """Each sample's events less those that Cox's model on the covariates expects.

    A slight penalty keeps the model finite where a batch has no events.
    """
    risk_sets, scores = RiskSets(y["event"], y["time"]), np.zeros(y.size)
    if covariates.size:
        design = np.ascontiguousarray(unit_columns(covariates).T * np.sqrt(y.size))
        loss = cox(np.ascontiguousarray(y["event"]), y["time"])
        scores = minimise(loss, design, np.zeros(len(design)), PENALTY, 0.0, False) @ design
    hazard = np.append(0, risk_sets.cumulative_hazard(scores))[risk_sets.times.searchsorted(y["time"], "right")]
    return y["event"] - hazard * np.exp(scores)


def _each(statistic: Callable[[Matrix], Vector], X: Data) -> Vector:
    values = np.zeros(X.shape[1])
    for start in range(0, values.size, CHUNK):
        values[start : start + CHUNK] = statistic(dense(X[:, start : start + CHUNK]))
    return values
