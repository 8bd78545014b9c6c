"""From what scikit-learn users pass to what methods take: float64 data, dense or CSC, and labels of ±1."""

from typing import Any

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator
from sklearn.utils import assert_all_finite, check_consistent_length, column_or_1d
from sklearn.utils.multiclass import type_of_target
from sklearn.utils.validation import validate_data

from sievelab.arrays import Data, Vector, scale_columns
from sievelab.errors import SievelabError
from sievelab.methods.standardize import standardize

UNEVEN = 10
"""Where one feature spreads this many times as widely as another, an SVM's weights reflect the units."""


def checked_data(estimator: BaseEstimator, X: Any, *, reset: bool = False) -> Data:
    """X as finite float64, copied only if need be. `reset` records its width and names; otherwise they must match."""
    if reset and type(X) is np.ndarray and X.dtype == np.float64 and X.ndim == 2 and X.size and _surely_finite(X):
        # scikit-learn's general checks would take longer than a small SVM.
        estimator.n_features_in_ = X.shape[1]
        vars(estimator).pop("feature_names_in_", None)
        return X
    X = validate_data(estimator, X, reset=reset, accept_sparse="csc", dtype=np.float64)
    if not sparse.issparse(X):
        return X
    X = sparse.csc_array(X)
    if not X.has_canonical_format:
        X = X.copy()
        X.sum_duplicates()
    return X


def on_one_scale(X: Data, wanted: bool = True) -> tuple[Data, Vector]:
    """X with unit variances if its features' scales are uneven, and each feature's factor. Zeros stay zero."""
    factors = standardize(X)[1].scale if wanted else np.ones(1)
    if factors.max() <= UNEVEN * factors[factors > 0].min(initial=np.inf):
        return X, np.ones(X.shape[1])
    return scale_columns(X, factors), factors


def _surely_finite(X: np.ndarray) -> bool:
    flat = X.ravel(order="K")
    return bool(np.vdot(flat, flat) < np.inf)


def training_data(estimator: BaseEstimator, X: Any, y: Any, *, multi_class: bool = False) -> tuple[Data, np.ndarray]:
    """Checked data and labels. Sets `n_features_in_`, `feature_names_in_` and `classes_`.

    Of two classes the second is +1. More are numbered from 0.
    """
    if y is None:
        raise SievelabError(f"{type(estimator).__name__} requires y to be passed, but the target y is None.")
    X = checked_data(estimator, X, reset=True)
    if not (type(y) is np.ndarray and y.ndim == 1 and y.dtype.kind in "biufU"):
        y = column_or_1d(y, warn=True)
    if y.size != X.shape[0]:
        check_consistent_length(X, y)
    estimator.classes_ = _classes(y, multi_class)
    if estimator.classes_.size > 2:
        return X, np.searchsorted(estimator.classes_, y)
    return X, np.where(y == estimator.classes_[1], 1.0, -1.0)


def _classes(y: np.ndarray, multi_class: bool) -> np.ndarray:
    try:
        classes = np.unique(y)
    except TypeError:
        raise SievelabError("Unknown label type: y has missing labels, or mixes text with numbers.") from None
    if classes.dtype.kind == "O" or (classes.dtype.kind == "f" and not np.isfinite(classes).all()):
        assert_all_finite(classes, input_name="y")
    if classes.size < 2:
        raise SievelabError(f"y must hold two classes, but it has one class: {classes.tolist()[0]!r}.")
    if classes.size > 2:
        kind = type_of_target(y, input_name="y", raise_unknown=True)
        found = f"y is {kind}, with {classes.size} values."
        if not multi_class:
            raise SievelabError(f"Only binary classification is supported, but {found}")
        if kind != "multiclass":
            raise SievelabError(f"Unknown label type: it takes classes, but {found}")
    return classes
