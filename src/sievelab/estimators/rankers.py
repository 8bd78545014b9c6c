"""Selectors that rank every feature and keep the best."""

from abc import abstractmethod
from dataclasses import KW_ONLY, dataclass
from functools import partial
from numbers import Integral, Real
from typing import Any, get_args

import numpy as np

from sievelab.arrays import Data, Labels
from sievelab.errors import SievelabError, positive_number
from sievelab.estimators.base import Selector
from sievelab.estimators.inputs import on_one_scale
from sievelab.loading import load
from sievelab.methods.pc import score_by_correlation
from sievelab.methods.registry import SCORES
from sievelab.methods.results import Method
from sievelab.methods.rfe import rank_by_elimination
from sievelab.methods.selection import Selection, select
from sievelab.methods.size import SizeRule
from sievelab.methods.wr import score_by_weight
from sievelab.solvers.outcome import TOLERANCE


def named_score(score_name: str) -> Method:
    if not isinstance(score_name, str) or score_name not in SCORES:
        raise SievelabError(f"score_name must be one of {', '.join(SCORES)}, not {score_name!r}")
    return load(SCORES[score_name].use)


def feature_count(wanted: Any, n: int, name: str = "n_features_to_select") -> int:
    """The parameter `name` as a count: it is one already, or a fraction of the n features."""
    if isinstance(wanted, Integral) and not isinstance(wanted, bool) and int(wanted) >= 1:
        return min(int(wanted), n)
    if isinstance(wanted, Real) and not isinstance(wanted, Integral) and 0 < float(wanted) <= 1:
        return max(1, int(float(wanted) * n + 1e-9))
    raise SievelabError(f"{name} must be a count from 1, or a fraction up to 1.0, not {wanted!r}")


def wanted_size(n_features_to_select: Any, size_rule: SizeRule, n: int) -> SizeRule | int:
    if size_rule not in get_args(SizeRule):
        raise SievelabError(f"size_rule must be one of {', '.join(get_args(SizeRule))}, not {size_rule!r}")
    return size_rule if n_features_to_select is None else feature_count(n_features_to_select, n)


class Ranker(Selector):
    """Keeps `n_features_to_select` features or, if that is None, as many as `size_rule` says."""

    n_features_to_select: float | None
    size_rule: SizeRule

    @abstractmethod
    def _method(self) -> Method: ...

    def _select(self, X: Data, y: Labels) -> Selection:
        size, method = wanted_size(self.n_features_to_select, self.size_rule, X.shape[1]), self._method()
        svm = self._svm_options() if hasattr(self, "C") else {}
        svm.pop("tol", None)
        # A score of each feature alone has no unit, but the SVM by which a rule cuts its ranking has.
        X = on_one_scale(X, getattr(self, "rescale", isinstance(size, str)))[0]
        return select(method, X, y, rng=np.random.default_rng(0), size=size, **svm)


@dataclass(eq=False, repr=False)
class PearsonSelector(Ranker):
    """Ranks by absolute correlation with the label: the method `pc`. More than two classes take turns.

    Parameters
    ----------
    n_features_to_select : int, float or None, default=None
        A count, or a float up to 1.0 for a fraction. None leaves it to `size_rule`.
    size_rule : {"auto", "radius_margin", "cv"}, default="cv"
        By the radius-margin bound, by cross-validation, or ("auto") by the bound where some size separates two classes.

    Attributes
    ----------
    ranking_ : ndarray of shape (n_features,)
        1 is best.
    scores_ : ndarray of shape (n_features,)
        For two classes only.

    Examples
    --------
    >>> PearsonSelector(1).fit([[5, 0], [1, 1], [4, 8], [2, 9]], ["a", "a", "b", "b"]).ranking_
    array([2, 1])
    """

    _multi_class = True

    n_features_to_select: float | None = None
    _: KW_ONLY
    size_rule: SizeRule = "cv"

    def _method(self) -> Method:
        return score_by_correlation


@dataclass(eq=False, repr=False)
class ScoreSelector(Ranker):
    """Ranks by a score of each feature alone, for two classes.

    Parameters
    ----------
    score_name : {"fisher", "fscore", "snr", "ttest", "odds", "bns", "mi", "ber"}, default="bns"
        `odds` is one-sided, and favours `classes_[1]`.
    n_features_to_select, size_rule
        As in `PearsonSelector`.

    Attributes
    ----------
    ranking_ : ndarray of shape (n_features,)
        1 is best.
    scores_ : ndarray of shape (n_features,)
        Higher is better.

    Examples
    --------
    >>> ScoreSelector("ber").fit([[1, 0], [0, 0], [1, 1], [0, 1]], [0, 0, 1, 1]).scores_
    array([0.5, 1. ])
    """

    score_name: str = "bns"
    n_features_to_select: float | None = None
    _: KW_ONLY
    size_rule: SizeRule = "cv"

    def _method(self) -> Method:
        return named_score(self.score_name)


@dataclass(eq=False, repr=False)
class WeightSelector(Ranker):
    """Ranks by the absolute weights of one `LinearSVM`: the method `wr`. More than two classes take turns.

    Parameters
    ----------
    n_features_to_select, size_rule
        As in `PearsonSelector`.
    C, tol, class_weight
        As in `LinearSVM`.
    rescale : bool, default=True
        Whether to give the features unit variance first, if their standard deviations differ more than tenfold.

    Attributes
    ----------
    ranking_ : ndarray of shape (n_features,)
        1 is best.
    scores_ : ndarray of shape (n_features,)
        For two classes only.

    Examples
    --------
    >>> X, y = [[5, 0], [1, 1], [4, 8], [2, 9]], ["a", "a", "b", "b"]
    >>> WeightSelector(1).fit(X, y).support_
    array([False,  True])
    """

    _multi_class = True

    n_features_to_select: float | None = None
    _: KW_ONLY
    size_rule: SizeRule = "cv"
    C: float = 1.0
    tol: float = TOLERANCE
    class_weight: Any = None
    rescale: bool = True

    def _method(self) -> Method:
        return partial(score_by_weight, **self._svm_options())


@dataclass(eq=False, repr=False)
class RFESelector(Ranker):
    """Ranks by SVM-RFE, the method `rfe`: refit a `LinearSVM`, drop the smallest weights, repeat.

    More than two classes have an SVM each, and take turns.

    Parameters
    ----------
    step : float or int, default=0.2
        How many to drop in a round: under 1 a fraction of those that remain, and otherwise a count.
    n_features_to_select, size_rule
        As in `PearsonSelector`.
    C, tol, class_weight
        As in `LinearSVM`.
    rescale : bool, default=True
        Whether to give the features unit variance first, if their standard deviations differ more than tenfold.

    Attributes
    ----------
    ranking_ : ndarray of shape (n_features,)
        1 is best. Elimination runs to the last feature whatever is kept, so there are no ties.

    Examples
    --------
    >>> X, y = [[5, 0], [1, 1], [4, 8], [2, 9]], ["a", "a", "b", "b"]
    >>> RFESelector(step=1, n_features_to_select=1).fit(X, y).ranking_
    array([2, 1])
    """

    _multi_class = True

    step: float = 0.2
    n_features_to_select: float | None = None
    _: KW_ONLY
    size_rule: SizeRule = "cv"
    C: float = 1.0
    tol: float = TOLERANCE
    class_weight: Any = None
    rescale: bool = True

    def _method(self) -> Method:
        return partial(rank_by_elimination, step=positive_number("step", self.step), **self._svm_options())
