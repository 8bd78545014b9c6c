"""The two rescalings of Wu and Li (2003). Sparse input stays sparse."""

from typing import Any, ClassVar, Self

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator, OneToOneFeatureMixin, TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, check_non_negative

from sievelab.arrays import Data, Vector
from sievelab.errors import positive_number
from sievelab.estimators.base import TwoClassEstimator
from sievelab.estimators.inputs import checked_data, training_data
from sievelab.estimators.rankers import named_score
from sievelab.methods.results import Scores


def checked_power(name: str, value: Any) -> float:
    return 0.0 if value == 0 else positive_number(f"{name}, unless it is 0,", value)


def _inverse_root(sums: Vector) -> Vector:
    return np.divide(1.0, np.sqrt(sums), out=np.zeros_like(sums), where=sums > 0)


def _scaled(X: Data, factors: Vector) -> Data:
    """X times a row or a column of factors; CSR if it is sparse, as most estimators prefer."""
    return X.multiply(factors).tocsr() if sparse.issparse(X) else X * factors


class RowColumnNormalizer(OneToOneFeatureMixin, TransformerMixin, BaseEstimator):
    """Divides each count by sqrt(its row's sum · its column's training sum). Negative values are refused.

    It has no parameters.

    Attributes
    ----------
    column_sums_ : ndarray of shape (n_features,)
        A column that is empty in `fit` becomes 0 in `transform`.

    Examples
    --------
    >>> RowColumnNormalizer().fit_transform([[1, 3], [0, 0], [3, 6]])[0]
    array([0.25, 0.5 ])
    """

    __metadata_request__fit: ClassVar = {"X_unlabeled": True}

    def fit(self, X: Any, y: Any = None, X_unlabeled: Any = None) -> Self:
        """`y` is not used, and the rows of `X_unlabeled` count in the column sums too."""
        self.column_sums_ = self._counts(X, reset=True).sum(axis=0)
        if X_unlabeled is not None and np.shape(X_unlabeled)[0]:
            self.column_sums_ += self._counts(X_unlabeled).sum(axis=0)
        return self

    def transform(self, X: Any) -> Data:
        check_is_fitted(self, "column_sums_")
        X = self._counts(X)
        return _scaled(_scaled(X, _inverse_root(X.sum(axis=1))[:, None]), _inverse_root(self.column_sums_))

    def _counts(self, X: Any, reset: bool = False) -> Data:
        X = checked_data(self, X, reset=reset)
        check_non_negative(X, type(self).__name__)
        return X

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = tags.input_tags.positive_only = True
        return tags


class ScoreScaler(OneToOneFeatureMixin, TransformerMixin, TwoClassEstimator):
    """Multiplies each feature by a power of its score, for two classes.

    Parameters
    ----------
    score_name : str, default="fscore"
        As in `ScoreSelector`.
    power : float, default=1.0
        From 0 up.

    Attributes
    ----------
    scores_ : ndarray of shape (n_features,)
    scale_ : ndarray of shape (n_features,)
        The factors: `scores_` to the `power`.

    Examples
    --------
    >>> ScoreScaler("ber", power=2).fit([[1, 0], [0, 0], [1, 1], [0, 1]], [0, 0, 1, 1]).transform([[8, 8]])
    array([[2., 8.]])
    """

    def __init__(self, score_name: str = "fscore", power: float = 1.0) -> None:
        self.score_name = score_name
        self.power = power

    def fit(self, X: Any, y: Any) -> Self:
        power = checked_power("power", self.power)
        scores = named_score(self.score_name)(*training_data(self, X, y))
        assert isinstance(scores, Scores)
        self.scores_, self.scale_ = scores.values, scores.values**power
        return self

    def transform(self, X: Any) -> Data:
        check_is_fitted(self, "scale_")
        return _scaled(checked_data(self, X), self.scale_)
