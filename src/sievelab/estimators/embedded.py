"""Selectors whose fit decides how many features stay."""

from typing import Any

import numpy as np

from sievelab.arrays import Data, Labels
from sievelab.errors import positive_number
from sievelab.estimators.base import Selector
from sievelab.estimators.inputs import on_one_scale
from sievelab.methods.arom import select_by_zero_norm
from sievelab.methods.costs import class_weights
from sievelab.methods.lpsvm import fit_l1, support
from sievelab.methods.selection import Selection
from sievelab.solvers.outcome import TOLERANCE


class LPSVMSelector(Selector):
    """Keeps the support of the hyperplane that minimises ‖w‖₁ + C·Σξ: the method `lpsvm`.

    Parameters
    ----------
    C : float, default=1.0
        The cost of slack. Smaller values tend to keep fewer features.
    tol : float, default=1e-9
        The solver's tolerance.
    class_weight : None, "balanced" or dict, default=None
        Multiplies `C`, by label.
    rescale : bool, default=True
        Whether to give the features unit variance first, if their standard deviations differ more than tenfold.

    Attributes
    ----------
    coef_ : ndarray of shape (1, n_features) or (n_classes, n_features)
        More than two classes have a hyperplane each, against the rest.
    intercept_ : ndarray of shape (1,) or (n_classes,)

    Examples
    --------
    >>> LPSVMSelector(C=10).fit([[0, 0], [1, 2]], [0, 1]).coef_
    array([[0., 1.]])
    """

    _multi_class = True

    def __init__(
        self, C: float = 1.0, *, tol: float = TOLERANCE, class_weight: Any = None, rescale: bool = True
    ) -> None:
        self.C = C
        self.tol = tol
        self.class_weight = class_weight
        self.rescale = rescale

    def _select(self, X: Data, y: Labels) -> Selection:
        X, factors = on_one_scale(X, self.rescale)
        planes = fit_l1(X, y, **self._svm_options())
        weights = np.array([plane.weights for plane in planes])
        self.coef_ = weights * factors
        self.intercept_ = np.array([plane.offset for plane in planes])
        return Selection(support(weights), "method")


class AROMSelector(Selector):
    """Approximately minimises the zero-norm, for two classes: the method `arom`.

    It refits an SVM, multiplies each feature by its weight, and drops what fades.

    Parameters
    ----------
    C : float or None, default=None
        The cost of slack. With None the margin is hard, or C = 1 where the features do not separate the samples.
    class_weight : None, "balanced" or dict, default=None
        Multiplies `C`, by label.
    rescale : bool, default=True
        Whether to give the features unit variance first, if their standard deviations differ more than tenfold.

    Examples
    --------
    >>> X, y = [[5, 0], [1, 1], [4, 8], [2, 9]], ["a", "a", "b", "b"]
    >>> AROMSelector().fit(X, y).support_
    array([False,  True])
    """

    def __init__(self, C: float | None = None, *, class_weight: Any = None, rescale: bool = True) -> None:
        self.C = C
        self.class_weight = class_weight
        self.rescale = rescale

    def _select(self, X: Data, y: Labels) -> Selection:
        C = None if self.C is None else positive_number("C", self.C)
        X = on_one_scale(X, self.rescale)[0]
        subset = select_by_zero_norm(X, y, C=C, class_weight=class_weights(self.class_weight, self.classes_))
        return Selection(subset.features, "method")
