"""Names for the array types that every layer passes around."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Matrix: TypeAlias = NDArray[np.float64]
"""Samples in rows, features in columns."""

Vector: TypeAlias = NDArray[np.float64]

Labels: TypeAlias = NDArray[np.float64]
"""-1.0 or +1.0 for each sample."""

Indices: TypeAlias = NDArray[np.intp]

Mask: TypeAlias = NDArray[np.bool_]

Data: TypeAlias = Any
"""A `Matrix`, or a SciPy sparse matrix of the same shape (CSC is the quickest)."""


def dense(X: Data) -> Matrix:
    return X if isinstance(X, np.ndarray) else X.toarray()


def columns(X: Data, features: Indices) -> Data:
    """A copy of some columns. Dense copies are in C order, so that sums over them do not depend on X's layout."""
    return X.take(features, axis=1) if isinstance(X, np.ndarray) else X[:, features]


def scale_columns(X: Data, factors: Vector) -> Data:
    return X * factors if isinstance(X, np.ndarray) else X.multiply(factors).tocsc()


def scaled_columns(X: Data, features: Indices, factors: Vector) -> Data:
    """A copy of some columns, each times its factor."""
    part = columns(X, features)
    return np.multiply(part, factors, out=part) if isinstance(X, np.ndarray) else scale_columns(part, factors)


def gram(X: Data) -> Matrix:
    """The inner products between samples, X Xᵀ."""
    return np.ascontiguousarray(dense(X @ X.T))


def weighted_sums(weights: Vector, X: Data) -> Vector:
    """weights @ X, with equal results for equal columns. BLAS rounds a column by its position, and so breaks ties."""
    return np.einsum("i,ij->j", weights, X) if isinstance(X, np.ndarray) else weights @ X


def squared_norms(X: Data) -> Vector:
    """The sum of squares of each column."""
    return np.einsum("ij,ij->j", X, X) if isinstance(X, np.ndarray) else np.asarray(X.multiply(X).sum(axis=0)).ravel()


def constant_columns(X: Data) -> Mask:
    if not isinstance(X, np.ndarray):
        return dense(X.max(axis=0)).ravel() == dense(X.min(axis=0)).ravel()
    constant = X[0] == X[-1]
    suspects = np.flatnonzero(constant)
    constant[suspects] = (columns(X, suspects) == X[0, suspects]).all(axis=0)
    return constant
