"""A Gram matrix, and an SVM, on a set of features that only shrinks."""

import numpy as np

from sievelab.arrays import Data, Indices, Labels, Matrix, Vector, columns, gram
from sievelab.solvers.outcome import TOLERANCE, Hyperplane
from sievelab.solvers.svm import is_tall, solve_linear

REFRESH_RATIO = 100
"""Subtraction keeps the rounding errors of the larger matrix, so K is formed anew when its trace falls this much."""


class ShrinkingGram:
    """Keeps K = X[:, kept] X[:, kept]ᵀ by subtracting the features that leave."""

    def __init__(self, X: Data) -> None:
        self.K: Matrix = gram(X)
        self._fresh_trace = self.K.trace()

    def shrink(self, X: Data, kept: Indices, dropped: Indices) -> None:
        if dropped.size < kept.size:
            self.K -= gram(columns(X, dropped))
            if self.K.trace() * REFRESH_RATIO > self._fresh_trace:
                return
        self.K = gram(columns(X, kept))
        self._fresh_trace = self.K.trace()


class ShrinkingSVM:
    """A linear SVM that is refitted, from its last solution, as features are dropped."""

    def __init__(self, X: Data, y: Labels, costs: Vector, features: Indices, tol: float = TOLERANCE) -> None:
        self.features = features
        self._y, self._costs, self._tol = y, costs, tol
        # Dropped columns stay in `_X` until they are half of it: copying costs more than multiplying by them.
        self._X, self._live = X, features
        if features.size < X.shape[1]:
            self._compact()
        self._gram = None if is_tall(self._X) else ShrinkingGram(self._X)
        self._beta: Vector | None = None

    def fit(self) -> Hyperplane:
        """The SVM on the remaining `features`, with weights in their order."""
        if self._gram is None:
            return solve_linear(columns(self._X, self._live), self._y, self._costs, tol=self._tol)[0]
        plane, self._beta = solve_linear(
            self._X, self._y, self._costs, K=self._gram.K, features=self._live, start=self._beta, tol=self._tol
        )
        return plane

    def drop(self, positions: Indices) -> None:
        """Drop `features[positions]`; the others keep their order."""
        stays = np.ones(self.features.size, bool)
        stays[positions] = False
        if self._gram is not None:
            self._gram.shrink(self._X, self._live[stays], self._live[~stays])
        self.features, self._live = self.features[stays], self._live[stays]
        if 2 * self._live.size < self._X.shape[1]:
            self._compact()

    def _compact(self) -> None:
        self._X, self._live = columns(self._X, self._live), np.arange(self._live.size)
