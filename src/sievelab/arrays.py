"""Names for the array types that every layer passes around."""

from collections.abc import Iterator
from functools import reduce
from operator import iadd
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

BLOCK = 2_500_000
"""Values copied at a time. The allocator recycles a block of this size, and asks the system for a larger one afresh."""


def dense(X: Data) -> Matrix:
    return X if isinstance(X, np.ndarray) else X.toarray()


def columns(X: Data, features: Indices) -> Data:
    """A copy of some columns. Dense copies are in C order, so that sums over them do not depend on X's layout."""
    return X.take(features, axis=1) if isinstance(X, np.ndarray) else X[:, features]


def column_blocks(X: Data, features: Indices | None = None) -> Iterator[Data]:
    """Some columns, or all, a few at a time. Of all, a dense X gives views."""
    width = max(BLOCK // max(X.shape[0], 1), 1) if isinstance(X, np.ndarray) else max(X.shape[1], 1)
    for start in range(0, max(X.shape[1] if features is None else features.size, 1), width):
        yield X[:, start : start + width] if features is None else columns(X, features[start : start + width])


def scale_columns(X: Data, factors: Vector) -> Data:
    return X * factors if isinstance(X, np.ndarray) else X.multiply(factors).tocsc()


def scaled_columns(X: Data, features: Indices, factors: Vector) -> Data:
    """A copy of some columns, each times its factor."""
    part = columns(X, features)
    return np.multiply(part, factors, out=part) if isinstance(X, np.ndarray) else scale_columns(part, factors)


def gram(X: Data, features: Indices | None = None) -> Matrix:
    """The inner products between samples, X Xᵀ, or those of some columns."""
    if features is None:
        return np.ascontiguousarray(dense(X @ X.T))
    # Columns in rising order are gathered several times as fast.
    blocks = column_blocks(X, np.sort(features) if features.size * X.shape[0] > BLOCK else features)
    return reduce(iadd, map(gram, blocks))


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
    constant[suspects] = np.concatenate([(block == block[0]).all(axis=0) for block in column_blocks(X, suspects)])
    return constant


def mid_ranks(values: Vector) -> Vector:
    """Tied values share the mean of their ranks."""
    _, level, counts = np.unique(values, return_inverse=True, return_counts=True)
    return (np.cumsum(counts) - (counts - 1) / 2)[level]
