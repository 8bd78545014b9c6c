"""Linear-TSVM-RFE as a selector."""

from dataclasses import KW_ONLY, dataclass, replace
from functools import partial
from typing import Any, Self

import numpy as np

from sievelab.arrays import Data, Labels, Vector, scale_columns
from sievelab.errors import positive_number
from sievelab.estimators.base import Selector
from sievelab.estimators.inputs import training_data
from sievelab.estimators.rankers import feature_count, named_score
from sievelab.estimators.scaling import checked_power
from sievelab.estimators.transductive import Transductive
from sievelab.methods.results import Ranking, Scores
from sievelab.methods.rfe import drop_count
from sievelab.methods.selection import Selection, select
from sievelab.methods.tsvm import TOLERANCE
from sievelab.methods.tsvm_rfe import eliminate


@dataclass(eq=False, repr=False)
class TransductiveRFESelector(Transductive, Selector):
    """Wu and Li's Linear-TSVM-RFE. Without `X_unlabeled` in `fit`, it is the same elimination around a plain SVM.

    It prunes and scales the features by a score. Then it repeats: scale the rows to a total variance of 1, fit a
    linear `TransductiveSVC`, drop the smallest weights, and scale the rest by theirs.

    Parameters
    ----------
    n_features_to_select : int, float or None, default=None
        A count, or a float up to 1.0 for a fraction. None means the size with the least radius-margin bound, or every
        feature if no size separates the labelled rows.
    step : float or int, default=0.2
        How many to drop in a round: under 1 a fraction of those that remain, and otherwise a count.
    score_name : str, default="fscore"
        As in `ScoreSelector`.
    prune_to : int or float, default=0.5
        How many features the score keeps: a count or a fraction.
    score_power : float, default=0.5
        Each of those is multiplied by its score to this power.
    weight_power : float, default=0.25
        In each round, a feature is multiplied by its absolute weight to this power. The factors accumulate: at 1, a few
        features soon carry all the weight.
    rescale : bool, default=False
        Whether `transform` applies `scale_` as well as selecting.
    C, C_unlabeled, positive_fraction, class_weight, tol
        As in `TransductiveSVC`.

    Attributes
    ----------
    ranking_ : ndarray of shape (n_features,)
        1 is best.
    scores_ : ndarray of shape (n_features,)
        The scores that pruned.
    scale_ : ndarray of shape (n_features,)
        Each feature's final factor, and 0 for one that was dropped.

    Examples
    --------
    >>> X, y = [[0, 1, 5], [1, 0, 5], [4, 1, 5], [5, 0, 5]], [0, 0, 1, 1]
    >>> TransductiveRFESelector(1).fit(X, y, X_unlabeled=[[0.5, 0, 5], [4.5, 1, 5]]).ranking_
    array([1, 2, 3])
    """

    n_features_to_select: float | None = None
    _: KW_ONLY
    step: float = 0.2
    score_name: str = "fscore"
    prune_to: float = 0.5
    score_power: float = 0.5
    weight_power: float = 0.25
    rescale: bool = False
    C: float = 1.0
    C_unlabeled: float | None = None
    positive_fraction: float | None = None
    class_weight: Any = None
    tol: float = TOLERANCE

    def fit(self, X: Any, y: Any, X_unlabeled: Any = None) -> Self:
        """`X_unlabeled` holds further rows, whose labels are not known."""
        X, y = training_data(self, X, y)
        return self._keep(self._select(X, y, self._unlabeled(X_unlabeled, X)))

    def _select(self, X: Data, y: Labels, unlabeled: Data | None = None) -> Selection:
        n, wanted = X.shape[1], self.n_features_to_select
        drop_count(positive_number("step", self.step), n)
        scores = named_score(self.score_name)(X, y)
        assert isinstance(scores, Scores)
        down_to = partial(
            eliminate,
            X,
            y,
            unlabeled,
            scores,
            prune_to=feature_count(self.prune_to, n, "prune_to"),
            step=self.step,
            score_power=checked_power("score_power", self.score_power),
            weight_power=checked_power("weight_power", self.weight_power),
            search=self._search(),
        )
        keep = 1 if wanted is None else feature_count(wanted, n)
        found = down_to(keep=keep)
        selection = select(
            lambda X, y, rng: Ranking(found.order),
            X,
            y,
            rng=np.random.default_rng(0),
            size="radius_margin" if wanted is None else keep,
        )
        size = selection.features.size
        self.scale_ = (found if size == keep else down_to(keep=size)).scales
        return replace(selection, scores=scores.values)

    def transform(self, X: Any) -> Data:
        """The selected columns, times their `scale_` if `rescale` is true."""
        selected = super().transform(X)
        return _times(selected, self.scale_[self.support_]) if self.rescale else selected

    def inverse_transform(self, X: Any) -> Data:
        """Undo any rescaling and put zeros in place of the dropped features."""
        restored = super().inverse_transform(X)
        if not self.rescale:
            return restored
        return _times(restored, np.divide(1, self.scale_, out=np.zeros_like(self.scale_), where=self.scale_ > 0))


def _times(X: Any, factors: Vector) -> Data:
    """X is a data frame if `set_output` asked for one."""
    return X * factors if hasattr(X, "iloc") else scale_columns(X if hasattr(X, "tocsc") else np.asarray(X), factors)
