"""Learners as scikit-learn estimators: they standardise the features, and report weights in the features' own units."""

from abc import abstractmethod
from dataclasses import replace
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags, check_consistent_length, check_random_state, column_or_1d
from sklearn.utils.validation import check_is_fitted

from sievelab.arrays import Data, Matrix, dense
from sievelab.estimators.inputs import checked_data, training_data
from sievelab.learners.parts.contract import Learner
from sievelab.learners.parts.model import Predictions
from sievelab.methods.standardize import standardize
from sievelab.task.outcomes import Classes, Outcome


class LearnedEstimator(BaseEstimator):
    """A subclass has `random_state`, and names a linear learner. Sparse input is made dense."""

    @abstractmethod
    def _learner(self) -> Learner: ...

    def _learn(self, X: Data, y: Outcome, groups: Any) -> Self:
        check_consistent_length(X, y.target, groups)
        units = None if groups is None else np.unique(column_or_1d(groups), return_inverse=True)[1]
        rng = np.random.default_rng(check_random_state(self.random_state).randint(2**31 - 1))
        Z, standardization = standardize(dense(X))
        model = self._learner().fit(Z, y, covariates=None, groups=units, rng=rng)
        weights = (model.weights.T * standardization.scale).T
        self._model = replace(model, weights=weights, offset=model.offset - standardization.mean @ weights)
        self.coef_, self.intercept_ = weights.T, self._model.offset
        return self

    def _predictions(self, X: Any) -> Predictions:
        check_is_fitted(self, "coef_")
        return self._model.predict(checked_data(self, X))

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        tags.target_tags.required = True
        return tags


class LearnedClassifier(ClassifierMixin, LearnedEstimator):
    classes_: np.ndarray

    def fit(self, X: Any, y: Any, groups: Any = None) -> Self:
        """Samples with the same entry in `groups`, such as those of one patient, stay in one inner fold."""
        X, target = training_data(self, X, y, multi_class=True)
        self._learn(X, Classes(target.clip(0).astype(np.intp), tuple(map(str, self.classes_))), groups)
        self.coef_, self.intercept_ = np.atleast_2d(self.coef_), np.atleast_1d(self.intercept_)
        return self

    def decision_function(self, X: Any) -> np.ndarray:
        """The log-odds, or a logit for each of more classes, moved by the logarithms of the class weights."""
        return self._predictions(X).decisions

    def predict(self, X: Any) -> np.ndarray:
        """The class with the largest product of probability and class weight."""
        codes = self._predictions(X).codes
        return self.classes_[codes]

    def predict_proba(self, X: Any) -> Matrix:
        """Probabilities at the training prevalence, whatever the class weights."""
        return np.asarray(self._predictions(X).probabilities)
