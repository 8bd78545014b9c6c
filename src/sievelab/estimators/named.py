"""Any built-in method for classes as a selector."""

from dataclasses import KW_ONLY, dataclass
from functools import partial
from inspect import signature
from typing import Any

import numpy as np

from sievelab.arrays import Data, Labels, dense
from sievelab.errors import SievelabError
from sievelab.estimators.base import Selector
from sievelab.estimators.inputs import on_one_scale
from sievelab.estimators.rankers import wanted_size
from sievelab.loading import load
from sievelab.methods.registry import BUILT_IN
from sievelab.methods.selection import Selection, select
from sievelab.methods.size import SizeRule
from sievelab.task.declarations import takes_of


@dataclass(eq=False, repr=False)
class MethodSelector(Selector):
    """A built-in method, by the name that `--method` takes. It is for independent samples in classes.

    Parameters
    ----------
    method : str, default="mrmr"
        Such as "mrmr", "relieff", "moderated" or "stability_lasso". Do not standardise the features for "moderated",
        which draws on their variances.
    n_features_to_select, size_rule
        As in `PearsonSelector`, for a method that ranks. "moderated" keeps its discoveries unless it is given a size.
    params : dict or None, default=None
        The method's own parameters, as in `{"neighbors": 5}`.
    random_state : int, Generator or None, default=0
        Seeds what the method draws, and the folds of the size rule.
    rescale : bool, default=True
        As in `RFESelector`. "moderated" always gets the features as they are.

    Attributes
    ----------
    ranking_, scores_ : ndarray of shape (n_features,)
        Where the method ranks, and where it scores. The best rank is 1.

    Examples
    --------
    >>> X, y = [[5, 0], [1, 1], [4, 8], [2, 9]], ["a", "a", "b", "b"]
    >>> MethodSelector("relieff", 1, params={"neighbors": 1}).fit(X, y).support_
    array([False,  True])
    """

    method: str = "mrmr"
    n_features_to_select: float | None = None
    _: KW_ONLY
    size_rule: SizeRule = "cv"
    params: dict[str, Any] | None = None
    random_state: Any = 0
    rescale: bool = True

    @property
    def _multi_class(self) -> bool:  # type: ignore[override]
        return self.method in BUILT_IN and "multiclass" in takes_of(load(BUILT_IN[self.method].use)).outcomes

    def _select(self, X: Data, y: Labels) -> Selection:
        if self.method not in BUILT_IN:
            raise SievelabError(f"method must be one of {', '.join(BUILT_IN)}, not {self.method!r}")
        method, params = load(BUILT_IN[self.method].use), self.params or {}
        if "binary" not in takes_of(method).outcomes:
            raise SievelabError(f"the method {self.method} does not take classes")
        if unknown := params.keys() - signature(method).parameters.keys():
            raise SievelabError(f"params: the method {self.method} has no parameter {min(unknown)!r}")
        X, rng = X if takes_of(method).sparse else dense(X), np.random.default_rng(self.random_state)
        X = on_one_scale(X, self.rescale and "values" not in takes_of(method).keywords)[0]
        size = wanted_size(self.n_features_to_select, self.size_rule, X.shape[1])
        selection = select(partial(method, **params), X, y, rng=rng, size=size)
        if selection.size_by == "method" and self.n_features_to_select is not None:
            raise SievelabError(f"n_features_to_select must be None, as the method {self.method} sets its own size")
        return selection
