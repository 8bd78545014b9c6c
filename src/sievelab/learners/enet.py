"""The elastic net (Zou and Hastie 2005), with the best of 100 penalties by cross-validation.

`l1_ratio` (0.5) is glmnet's `alpha`, and the choice is its `lambda.min`. The loss is logistic, multinomial, squared or
Cox's. Calibration multiplies all weights by one factor. A ridge of 1e-8 keeps a covariate's weight finite where it
alone separates the samples. Unlike `cv.glmnet`, it does not standardise again in each inner fold.
"""

from dataclasses import dataclass, replace
from numbers import Real
from typing import Any

import numpy as np

from sievelab.arrays import Data, Indices, Matrix, dense
from sievelab.errors import SievelabError
from sievelab.learners.parts.calibration import calibrate
from sievelab.learners.parts.cross_fitting import tuning_folds
from sievelab.learners.parts.model import Model
from sievelab.methods.costs import ClassWeight
from sievelab.solvers.enet import Design, cross_validate, enet_path, penalty_grid
from sievelab.task.declarations import Takes
from sievelab.task.outcomes import KINDS, Outcome


@Takes(tuple(KINDS))
@dataclass(frozen=True)
class Learner:
    l1_ratio: float = 0.5
    """The L1 norm's share of the penalty: 1 is the lasso."""
    class_weight: ClassWeight = None

    def __post_init__(self) -> None:
        if not (isinstance(self.l1_ratio, Real) and 0 < self.l1_ratio <= 1):
            raise SievelabError(f"l1_ratio must be above 0 and at most 1, not {self.l1_ratio!r}")

    def fit(
        self, X: Data, y: Outcome, *, covariates: Matrix | None, groups: Indices | None, rng: np.random.Generator
    ) -> Model:
        """Samples that are too few for any fold cannot vouch for a feature, and so get a model without any."""
        folds, design, loss = tuning_folds(y, rng, groups), Design.of(dense(X), covariates), y.loss()
        options: dict[str, Any] = {"l1_ratio": self.l1_ratio, "sample_weights": y.weights(self.class_weight)}
        penalties = penalty_grid(design, loss, **options)[: None if X.shape[1] else 1]
        errors, held_out = cross_validate(design, loss, [test for _, test in folds], penalties, **options)
        best = int(errors.argmin())
        path = enet_path(design, loss, penalties=penalties[: best + 1], **options)
        coefficients = np.zeros((X.shape[1], len(loss.target)))
        coefficients[path.features] = path.weights[-1]
        each = 0 if len(loss.target) == 1 else slice(None)
        model = Model(np.vstack([coefficients, path.covariate_weights[-1]])[:, each], 0.0)
        centred = replace(model, offset=-model.scores(X, covariates).mean(axis=0))
        return calibrate(centred, held_out[best, each].T, y, self.class_weight)
