"""The linear SVM of the paper. Of more than two classes, each is set against the rest."""

from dataclasses import dataclass, replace

import numpy as np

from sievelab.arrays import Data, Indices, Labels, Matrix, dense, gram
from sievelab.learners.parts.calibration import calibrate
from sievelab.learners.parts.cross_fitting import out_of_fold, tuning_folds
from sievelab.learners.parts.model import Model
from sievelab.methods.costs import ClassWeight, sample_costs
from sievelab.solvers.svm import is_tall, solve_dual, solve_linear
from sievelab.task.declarations import Takes
from sievelab.task.outcomes import Outcome

STRETCH = 100.0
"""Covariates are multiplied by this, which leaves them a ten-thousandth of a feature's penalty."""


@Takes(outcomes=("binary", "multiclass"), sparse=True)
@dataclass(frozen=True)
class Learner:
    C: float = 1.0
    class_weight: ClassWeight = None
    calibrates: bool = False
    """Whether the threshold and probabilities come from inner folds. Otherwise the SVM keeps its own offset."""

    def fit(
        self, X: Data, y: Outcome, *, covariates: Matrix | None, groups: Indices | None, rng: np.random.Generator
    ) -> Model:
        n_features = X.shape[1]
        folds = tuning_folds(y, rng, groups) if self.calibrates else []
        X = X if covariates is None else np.hstack([dense(X), STRETCH * covariates])
        K = gram(X) if (folds or y.kind == "multiclass") and not is_tall(X) else None

        def score(train: Indices, test: Indices) -> np.ndarray:
            if K is None or X.shape[1] <= max(train.size, 1000):
                own = None if K is None else K[np.ix_(train, train)]
                return self._fit(X[train], y.take(train), own).scores(X[test])
            # Inner products stand for the weights, which spares copying the rows.
            own, part = K[np.ix_(train, train)], y.take(train)
            costs = sample_costs(part.target, self.C, self.class_weight)
            betas = np.column_stack([solve_dual(own, signs, costs).beta for signs in _signs(part)])
            scores = (K[np.ix_(test, train)] - own.mean(axis=0)) @ betas
            return scores[:, 0] if y.kind == "binary" else scores

        model = self._fit(X, y, K)
        if self.calibrates:
            scores = out_of_fold(score, folds, (X.shape[0], *model.weights.shape[1:]))
            model = calibrate(model, scores, y, self.class_weight)
        stretches = np.where(np.arange(X.shape[1]) < n_features, 1.0, STRETCH)
        return replace(model, weights=(model.weights.T * stretches).T)

    def _fit(self, X: Data, y: Outcome, K: Matrix | None) -> Model:
        costs = sample_costs(y.target, self.C, self.class_weight)
        planes = [solve_linear(X, signs, costs, K=K)[0] for signs in _signs(y)]
        if y.kind == "binary":
            model = Model(planes[0].weights, planes[0].offset)
        else:
            model = Model(np.column_stack([p.weights for p in planes]), np.array([p.offset for p in planes]))
        # The SVM's own offset jumps from fold to fold, so scores to be calibrated start from the mean sample.
        return (
            replace(model, offset=-(np.ones(len(costs)) @ X) @ model.weights / len(costs)) if self.calibrates else model
        )


def _signs(y: Outcome) -> list[Labels]:
    if y.kind == "binary":
        return [y.target]
    return [np.where(y.target == code, 1.0, -1.0) for code in range(y.target.max() + 1)]
