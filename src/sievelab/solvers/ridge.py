"""Ridge regression on nested sets of columns:  minimise ‖targets - Xw - Uγ‖² + penalty·‖w‖²,  with γ free.

It is fitted on several training sets in one call, each a row of the mask `training`, because a fit on a few dozen
samples takes less time than a call from Python. Samples are on the last axis of everything but X and U.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from sievelab.arrays import Indices, Mask, Matrix, Vector, column_blocks, gram, squared_norms
from sievelab.solvers.compiled import kernel, kernel_part
from sievelab.solvers.linear_algebra import add_multiple, combine, dot, factorise, solve

ALL = slice(None)


class Design(NamedTuple):
    """Some columns Z, by whichever of ZᵀZ and ZZᵀ is the smaller."""

    dual: bool
    rows: Matrix
    """For every sample: its row of Z or, in the dual, its inner products with all samples."""
    gram: Matrix


@dataclass(frozen=True)
class Columns:
    """X, with what all its training sets share."""

    X: Matrix

    def designs(self, order: Indices, sizes: Sequence[int]) -> Iterator[Design]:
        """Of the first columns of `order`, for each of the rising `sizes`."""
        K, done = np.zeros(()), 0
        for size in sizes:
            if size < 0.8 * len(self.X):  # About the size of a training set.
                Z = self.X.take(order[:size], axis=1)
                yield Design(False, Z, Z.T @ Z)
            else:
                K, done = self._gram if size == self.X.shape[1] else K + gram(self.X, np.sort(order[done:size])), size
                yield Design(True, K, K)

    def products(self, values: Matrix, features: Indices | None = None) -> Matrix:
        """values @ X[:, features]."""
        if features is None:
            # A product of matrices first packs X, which costs more than two passes over it.
            return np.array([row @ self.X for row in values]) if len(values) < 3 else values @ self.X
        if 8 * features.size > self.X.shape[1]:
            return self.products(values).take(features, axis=1)
        return np.hstack([values @ block for block in column_blocks(self.X, features)])

    def squares(self, train: Mask) -> Vector:
        """Each column's sum of squares over the training rows."""
        return self._squares - squared_norms(self.X[~train])

    @cached_property
    def _gram(self) -> Matrix:
        return gram(self.X)

    @cached_property
    def _squares(self) -> Vector:
        return squared_norms(self.X)


class Regression:
    """Least squares of targets x samples on the unpenalised columns U, the first all ones, and ridge models beyond."""

    training_basis: np.ndarray
    """Sets x vectors x samples: they span U, are orthonormal or 0, and are 0 outside the training set."""
    coefficients: np.ndarray
    """Of U: sets x targets x columns, for scores with a mean of 0 over the training set."""
    residuals: np.ndarray
    """Sets x targets x samples: what U leaves, and 0 outside the training set."""

    def __init__(self, U: Matrix, training: Mask, targets: Matrix) -> None:
        self.U, self.training, self.targets = U, training, targets
        counts = training.sum(axis=1)[:, None, None]
        self._rotation = counts**-0.5 if U.shape[1] == 1 else _orthonormalise(U * training[:, :, None])
        self._basis = self._rotation @ U.T
        self.training_basis = self._basis * training[:, None]
        self.coefficients, self.residuals = self._fit_unpenalised()
        # A fold's mean target is high where its test rows' is low, and would predict them backwards: it is left out.
        self.coefficients[:, :, 0] = 0
        if U.shape[1] > 1:
            self.coefficients[:, :, :1] = -self.coefficients @ (training @ U)[:, :, None] / counts

    def _fit_unpenalised(self) -> tuple[np.ndarray, np.ndarray]:
        return self.regress(self.targets)

    def regress(self, values: np.ndarray, sets: slice = ALL) -> tuple[np.ndarray, np.ndarray]:
        """The least squares coefficients of U and the residuals, for each of these training sets."""
        parts = values @ self.training_basis[sets].mT
        return parts @ self._rotation[sets], (values - parts @ self._basis[sets]) * self.training[sets, None]

    def held_out(self) -> Matrix:
        """Targets x samples: the scores of U alone, each from the set that leaves the sample out, or else 0."""
        return (self.coefficients @ self.U.T * ~self.training[:, None]).sum(axis=0)

    def left_by(self, scores: Matrix) -> Matrix:
        """What the scores leave to be explained, in their own units."""
        return self.targets - scores

    def least_squares(self, design: Design, penalties: Vector, sets: slice = ALL) -> np.ndarray:
        """Coefficients of the design's `rows`: sets x penalties x targets x columns."""
        return _least_squares(*design, penalties, self.training[sets], self.training_basis[sets], self.residuals[sets])

    ridge = least_squares
    """With this regression's own loss."""

    def predict(self, design: Design, solutions: np.ndarray, scores: np.ndarray, sets: slice = ALL) -> None:
        """Write what the solutions add to U's scores into penalties x targets x samples, where a set leaves one out."""
        _predict(design.rows, solutions, self.training[sets], self.training_basis[sets], self._basis[sets], scores)


def _orthonormalise(matrices: np.ndarray) -> np.ndarray:
    """Rows of factors that combine each matrix's columns to orthonormal vectors, and rows of 0 beyond its rank."""
    _, singular, right = np.linalg.svd(matrices, full_matrices=False)
    return right / np.where(singular > 1e-9 * singular[:, :1], singular, np.inf)[:, :, None]


@kernel_part
def take_rows(A: Matrix, rows: Indices) -> Matrix:
    part = np.zeros((rows.size, A.shape[1]))
    for i in range(rows.size):
        add_multiple(part[i], 1.0, A[rows[i]])
    return part


@kernel_part
def adjusted_gram(dual: bool, rows: Matrix, gram: Matrix, training: Mask, train: Indices, basis: Matrix) -> Matrix:
    """A design's Gram matrix on the rows `train`, which `training` marks, with the `basis` regressed out."""
    if not dual:
        test, G = take_rows(rows, np.flatnonzero(~training)), gram.copy()
        if test.size:
            add_multiple(G.ravel(), -1.0, np.dot(test.T, test).ravel())
        for k in range(len(basis)):
            a = combine(basis[k], rows)
            for j in range(a.size):
                add_multiple(G[j], -a[j], a)
        return G
    G = np.empty((train.size, train.size))
    for i in range(train.size):
        for j in range(train.size):
            G[i, j] = gram[train[i], train[j]]
    for k in range(len(basis)):  # (I - qqᵀ) G (I - qqᵀ) = G - qaᵀ - aqᵀ,  with a = Gq - q·qᵀGq/2.
        q = basis[k][train]
        a = combine(q, G)
        add_multiple(a, -dot(a, q) / 2, q)
        for i in range(train.size):
            add_multiple(G[i], -q[i], a)
            add_multiple(G[i], -a[i], q)
    return G


@kernel
def _least_squares(
    dual: bool, rows: Matrix, gram: Matrix, penalties: Vector, training: Mask, basis: np.ndarray, residuals: np.ndarray
) -> np.ndarray:
    n_sets, n_targets, _ = residuals.shape
    solutions = np.zeros((n_sets, penalties.size, n_targets, len(gram)))
    for s in range(n_sets):
        train = np.flatnonzero(training[s])
        G = adjusted_gram(dual, rows, gram, training[s], train, basis[s])
        right = [residuals[s, t][train] if dual else combine(residuals[s, t], rows) for t in range(n_targets)]
        for p in range(penalties.size):
            L = factorise(G, penalties[p])
            for t in range(n_targets):
                x = solve(L, right[t])
                for j in range(x.size):
                    solutions[s, p, t, train[j] if dual else j] = x[j]
    return solutions


@kernel
def _predict(
    rows: Matrix, solutions: np.ndarray, training: Mask, inside: np.ndarray, basis: np.ndarray, scores: np.ndarray
) -> None:
    for s in range(len(training)):
        test = np.flatnonzero(~training[s])
        adjusted = take_rows(rows, test)
        for j in range(basis.shape[1] if test.size else 0):
            a = combine(inside[s, j], rows)
            for i in range(test.size):
                add_multiple(adjusted[i], -basis[s, j, test[i]], a)
        for i in range(test.size):
            for p in range(len(scores)):
                for t in range(scores.shape[1]):
                    scores[p, t, test[i]] = dot(adjusted[i], solutions[s, p, t])
