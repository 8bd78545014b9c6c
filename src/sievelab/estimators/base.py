"""What the estimators share: two classes, sparse input, and a selector's fitted state."""

from abc import abstractmethod
from typing import Any, Self

import numpy as np
from sklearn import exceptions
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.feature_selection import SelectorMixin
from sklearn.utils import ClassifierTags, Tags
from sklearn.utils.validation import check_is_fitted

from sievelab.arrays import Data, Labels, Mask, Vector
from sievelab.errors import positive_number
from sievelab.estimators.inputs import training_data
from sievelab.methods.costs import class_weights
from sievelab.methods.selection import Selection
from sievelab.solvers import outcome


class ConvergenceWarning(outcome.ConvergenceWarning, exceptions.ConvergenceWarning):
    """A solver's shortfall, which filters for scikit-learn's warning of the same name catch too."""


# The solvers may not import scikit-learn, and catching and reissuing their warning in each fit is not thread-safe.
outcome.ConvergenceWarning = ConvergenceWarning  # type: ignore[misc]


class TwoClassEstimator(BaseEstimator):
    """Is fitted on dense or sparse data with two classes."""

    classes_: np.ndarray

    def _svm_options(self) -> dict[str, Any]:
        """The checked `C`, `class_weight` and `tol` of an estimator that has them, as methods take them."""
        return {
            "C": positive_number("C", self.C),
            "class_weight": class_weights(self.class_weight, self.classes_),
            "tol": positive_number("tol", self.tol),
        }

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        tags.target_tags.required = True
        tags.classifier_tags = ClassifierTags(multi_class=False)
        return tags


class Classifier(ClassifierMixin, TwoClassEstimator):
    """Predicts `classes_[1]` where the decision is above zero."""

    @abstractmethod
    def decision_function(self, X: Any) -> Vector: ...

    def predict(self, X: Any) -> np.ndarray:
        positive = self.decision_function(X) > 0
        return self.classes_[positive.astype(np.intp)]

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        return tags


class Selector(SelectorMixin, TwoClassEstimator):
    """Sets `support_` and `n_features_`; if the method ranks, `ranking_` and `size_by_`; if it scores, `scores_`."""

    _multi_class = False

    @abstractmethod
    def _select(self, X: Data, y: Labels) -> Selection: ...

    def fit(self, X: Any, y: Any) -> Self:
        return self._keep(self._select(*training_data(self, X, y, multi_class=self._multi_class)))

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = self._multi_class
        return tags

    def _keep(self, selection: Selection) -> Self:
        self.support_ = np.zeros(self.n_features_in_, bool)
        self.support_[selection.features] = True
        self.n_features_ = selection.features.size
        for stale in ("ranking_", "size_by_", "scores_"):
            self.__dict__.pop(stale, None)
        if selection.order is not None:
            self.ranking_ = np.empty(self.n_features_in_, np.intp)
            self.ranking_[selection.order] = np.arange(1, self.n_features_in_ + 1)
            self.size_by_ = selection.size_by
        if selection.scores is not None:
            self.scores_ = selection.scores
        return self

    def _get_support_mask(self) -> Mask:
        check_is_fitted(self, "support_")
        return self.support_
