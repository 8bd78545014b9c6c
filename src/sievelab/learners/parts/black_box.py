"""A model from code that only gives scores, such as a forest."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TypeAlias

import numpy as np

from sievelab.arrays import Indices, Matrix
from sievelab.learners.parts.averaging import Sizes, fit_average
from sievelab.learners.parts.calibration import calibrate
from sievelab.learners.parts.model import Model
from sievelab.methods.costs import ClassWeight
from sievelab.methods.standardize import Standardization, standardize
from sievelab.task.outcomes import Outcome

Scorer: TypeAlias = Callable[[Matrix], np.ndarray]


def fit_black_box(
    cross_fit: Callable[[Matrix], tuple[Scorer, np.ndarray]],
    X: Matrix,
    y: Outcome,
    *,
    covariates: Matrix | None,
    groups: Indices | None,
    class_weight: ClassWeight,
    rng: np.random.Generator,
) -> Model:
    """`cross_fit` gives a scorer that is fitted on all of a table, and held-out scores of its rows.

    Among thousands of features a covariate would be lost, so the covariates also stand beside the scores in a linear
    model. Without features, that model is all there is.
    """

    def linear(columns: Matrix | None) -> Model:
        return fit_average(
            X[:, :0], y, lambda _: Sizes(), covariates=columns, groups=groups, class_weight=class_weight, rng=rng
        )

    if not X.shape[1]:
        return linear(covariates)
    if covariates is None:
        scorer, scores = cross_fit(X)
        weights = np.ones(1) if scores.ndim == 1 else np.eye(scores.shape[1])
        return calibrate(Model(weights, 0.0, basis=_Basis(scorer, X.shape[1])), scores, y, class_weight)
    scorer, scores = cross_fit(np.hstack([X, covariates]))
    standard, standardization = standardize(scores.reshape(len(X), -1))
    return replace(linear(np.hstack([standard, covariates])), basis=_Basis(scorer, X.shape[1], standardization))


def log_odds(probabilities: Matrix) -> np.ndarray:
    """Scores from shares of votes, which may be 0: one for two classes, and otherwise one for each."""
    logs = np.log(np.asarray(probabilities) + 0.02)
    return logs[:, 1] - logs[:, 0] if logs.shape[1] == 2 else logs - logs.mean(axis=1, keepdims=True)


@dataclass(frozen=True)
class _Basis:
    """The scores, and then the covariates."""

    scorer: Scorer
    n_features: int
    standardization: Standardization | None = None

    def __call__(self, table: Matrix) -> Matrix:
        scores = self.scorer(table).reshape(len(table), -1)
        scores = self.standardization.apply(scores) if self.standardization else scores
        return np.hstack([scores, table[:, self.n_features :]])
