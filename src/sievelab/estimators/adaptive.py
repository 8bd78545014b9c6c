"""The `adaptive` learner, for classes, a continuous outcome and survival times."""

from typing import Any, Self

import numpy as np
from sklearn.base import RegressorMixin
from sklearn.utils.validation import validate_data

from sievelab.arrays import Matrix, Vector
from sievelab.errors import SievelabError
from sievelab.estimators.inputs import checked_data
from sievelab.estimators.learned import LearnedClassifier, LearnedEstimator
from sievelab.learners import adaptive
from sievelab.methods.costs import class_weights
from sievelab.task.outcomes import Continuous
from sievelab.task.outcomes.survival import survival_of


class AdaptiveClassifier(LearnedClassifier):
    """A linear classifier that suits sparse and dense signals alike, for any number of classes.

    It averages ridge models on the best few, the best many and all features, by how well each predicts in five inner
    folds. It standardises the features itself, and its probabilities are calibrated on the same folds.

    Parameters
    ----------
    class_weight : None, "balanced" or dict, default=None
        Moves the threshold and the tuning loss. The probabilities stay those at the training prevalence.
    random_state : int, RandomState or None, default=0
        Deals the samples into the inner folds.

    Attributes
    ----------
    classes_ : ndarray of shape (n_classes,)
    coef_ : ndarray of shape (1, n_features) or (n_classes, n_features)
        Of the log-odds or the logits, in the units of X.
    intercept_ : ndarray of shape (1,) or (n_classes,)

    Examples
    --------
    >>> import numpy as np
    >>> X = np.random.default_rng(0).normal(size=(100, 500))
    >>> y = np.where(X[:, 7] > 0, "ill", "healthy")
    >>> model = AdaptiveClassifier().fit(X[:80], y[:80])
    >>> int(np.abs(model.coef_).argmax()), model.score(X[80:], y[80:]) > 0.8
    (7, True)
    """

    def __init__(self, class_weight: Any = None, *, random_state: Any = 0) -> None:
        self.class_weight = class_weight
        self.random_state = random_state

    def _learner(self) -> adaptive.Learner:
        return adaptive.Learner(class_weights(self.class_weight, self.classes_))


class _Adaptive(LearnedEstimator):
    def __init__(self, *, random_state: Any = 0) -> None:
        self.random_state = random_state

    def _learner(self) -> adaptive.Learner:
        return adaptive.Learner()


class AdaptiveRegressor(RegressorMixin, _Adaptive):
    """`AdaptiveClassifier` for a continuous outcome, with prediction intervals.

    Parameters
    ----------
    random_state : int, RandomState or None, default=0
        Deals the samples into the inner folds.

    Attributes
    ----------
    coef_ : ndarray of shape (n_features,)
        In the units of X and y.
    intercept_ : float

    Examples
    --------
    >>> import numpy as np
    >>> X = np.random.default_rng(0).normal(size=(100, 500))
    >>> model = AdaptiveRegressor().fit(X, 3 * X[:, 7] + 10)
    >>> round(float(model.coef_[7]), 1), model.predict_interval(X).shape
    (3.0, (100, 2))
    """

    def fit(self, X: Any, y: Any, groups: Any = None) -> Self:
        """Samples with the same entry in `groups`, such as those of one patient, stay in one inner fold."""
        X, y = validate_data(self, X, y, accept_sparse="csc", dtype=np.float64, y_numeric=True, ensure_min_samples=2)
        return self._learn(X, Continuous(y.astype(float)), groups)

    def predict(self, X: Any) -> Vector:
        return self._predictions(X).decisions

    def predict_interval(self, X: Any) -> Matrix:
        """For each sample, the ends of a 95% prediction interval. Its width comes from the errors in inner folds."""
        return np.asarray(self._predictions(X).intervals)


class AdaptiveCox(_Adaptive):
    """`AdaptiveClassifier` for survival times: an average of ridge Cox models, with Breslow's treatment of ties.

    Parameters
    ----------
    random_state : int, RandomState or None, default=0
        Deals the samples into the inner folds.

    Attributes
    ----------
    coef_ : ndarray of shape (n_features,)
        Logarithms of hazard ratios, in the units of X.
    intercept_ : float
        Sets the risk score of the mean training sample near 0.

    Examples
    --------
    >>> import numpy as np
    >>> rng = np.random.default_rng(0)
    >>> X = rng.normal(size=(100, 500))
    >>> time = rng.exponential(np.exp(-2 * X[:, 7]))
    >>> y = np.rec.fromarrays([time < 3, np.minimum(time, 3)], names="event,time")
    >>> model = AdaptiveCox().fit(X, y)
    >>> int(model.coef_.argmax()), model.predict_survival(X, horizon=1).shape
    (7, (100,))
    """

    def fit(self, X: Any, y: Any, groups: Any = None) -> Self:
        """`y` is a structured array of two fields, as in scikit-survival: whether the event was seen, and the time."""
        return self._learn(checked_data(self, X, reset=True), survival_of(np.asarray(y)), groups)

    def predict(self, X: Any) -> Vector:
        """The risk score, which is the logarithm of the relative hazard: higher is riskier."""
        return self._predictions(X).decisions

    def predict_survival(self, X: Any, horizon: float) -> Vector:
        """The probability of no event up to `horizon`. It stops falling at the last event of the training samples."""
        if not horizon >= 0:
            raise SievelabError(f"horizon must be a time of at least 0, not {horizon!r}")
        return self._predictions(X).survival(horizon)
