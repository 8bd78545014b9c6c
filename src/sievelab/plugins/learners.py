"""Any estimator with scikit-learn's interface as a learner, calibrated on inner folds."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, ClassVar

import numpy as np

from sievelab.arrays import Data, Indices, Matrix, dense
from sievelab.errors import SievelabError
from sievelab.learners.parts.black_box import fit_black_box, log_odds
from sievelab.learners.parts.cross_fitting import out_of_fold, tuning_folds
from sievelab.learners.parts.model import Model
from sievelab.methods.costs import ClassWeight
from sievelab.methods.multiclass import CLASSES
from sievelab.plugins.building import build, declared, global_seeds, located_errors, seeded
from sievelab.task.declarations import Takes
from sievelab.task.outcomes import Outcome


@dataclass(frozen=True)
class Learner:
    """The estimator is given classes as codes from 0, and survival times as a structured array (event, time)."""

    use: str
    params: Mapping[str, Any] = field(default_factory=dict)
    class_weight: ClassWeight = None
    """Moves the threshold. To weight the estimator's own loss, set that among its `params`."""
    linear: ClassVar[bool] = False

    @cached_property
    def sievelab_takes(self) -> Takes:
        if takes := declared(self.use):
            return Takes(takes.outcomes, keywords=takes.keywords)
        from sklearn.utils import get_tags

        estimator = build(self.use, self.params)
        kind = get_tags(estimator).estimator_type if hasattr(estimator, "__sklearn_tags__") else None
        return Takes(CLASSES) if kind == "classifier" else Takes(("continuous",)) if kind == "regressor" else Takes()

    def fit(
        self, X: Data, y: Outcome, *, covariates: Matrix | None, groups: Indices | None, rng: np.random.Generator
    ) -> Model:
        seed = int(rng.integers(2**31))

        def train(table: Matrix, rows: Indices) -> _Scorer:
            together = groups is not None and "groups" in self.sievelab_takes.keywords
            keywords = {"groups": np.take(groups, rows)} if groups is not None and together else {}
            with located_errors(self.use), global_seeds(seed):
                estimator = seeded(build(self.use, self.params), seed)
                estimator.fit(table[rows], (y.strata if y.names else y.target)[rows], **keywords)
            return _Scorer(self.use, estimator, len(y.names), y.score_shape)

        def cross_fit(table: Matrix) -> tuple[_Scorer, np.ndarray]:
            folds = tuning_folds(y, rng, groups)
            held_out = out_of_fold(
                lambda rows, test: train(table, rows)(table[test]), folds, (len(table), *y.score_shape)
            )
            return train(table, np.arange(len(table))), held_out

        return fit_black_box(
            cross_fit, dense(X), y, covariates=covariates, groups=groups, class_weight=self.class_weight, rng=rng
        )


@dataclass(frozen=True)
class _Scorer:
    use: str
    estimator: Any
    n_classes: int
    """0 for another outcome."""
    shape: tuple[int, ...]
    """Of one sample's scores."""

    def __call__(self, X: Matrix) -> np.ndarray:
        with located_errors(self.use):
            scores = np.asarray(self._scores(X), float)
        if scores.shape not in [(len(X), *self.shape), (len(X), *self.shape, 1)]:
            raise SievelabError(f"{self.use} gave scores of shape {scores.shape}, not {(len(X), *self.shape)}")
        if not np.isfinite(scores).all():
            raise SievelabError(f"{self.use} gave scores that are not finite")
        return scores.reshape(len(X), *self.shape)

    def _scores(self, X: Matrix) -> np.ndarray:
        if not self.n_classes:
            return self.estimator.predict(X)
        if hasattr(self.estimator, "decision_function"):
            return self.estimator.decision_function(X)
        if hasattr(self.estimator, "predict_proba"):
            return log_odds(self.estimator.predict_proba(X))
        return log_odds(np.eye(self.n_classes)[np.asarray(self.estimator.predict(X), np.intp)])
