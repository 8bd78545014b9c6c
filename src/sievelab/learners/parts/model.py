"""A fitted model: linear scores, and a link from them to predictions."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from sievelab.arrays import Data, Matrix, dense
from sievelab.task.outcomes import Outcome
from sievelab.task.predictions import Link, Predictions


@dataclass(frozen=True)
class Model:
    weights: np.ndarray
    """A row for each feature and then each covariate; with more than two classes, a column for each."""
    offset: Any
    link: Link | None = None
    """None where the scores are decisions and no more, as the paper's SVM's are."""
    basis: Callable[[Matrix], Matrix] | None = None
    """Of a model that is not linear: what the weights are applied to, from the features and covariates."""
    held_out: tuple[np.ndarray, Outcome] | None = None
    """The scores that it was calibrated on, on its own scale, and their outcome. A pipeline drops them when done."""

    def scores(self, X: Data, covariates: Matrix | None = None) -> np.ndarray:
        X = X if covariates is None else np.hstack([dense(X), covariates])
        return (X if self.basis is None else self.basis(dense(X))) @ self.weights + self.offset

    def predict(self, X: Data, covariates: Matrix | None = None) -> Predictions:
        scores = self.scores(X, covariates)
        return self.link.predict(scores) if self.link else Predictions(scores)
