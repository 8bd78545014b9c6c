"""Kernels, with the formulas and parameter names of LIBSVM."""

from dataclasses import dataclass

import numpy as np

from sievelab.arrays import Data, Matrix, Vector, dense, squared_norms
from sievelab.errors import SievelabError
from sievelab.solvers.sparse_products import sparse_products

BLOCK = 1024
"""Rows decided at a time, which bounds the memory that a prediction takes."""


@dataclass(frozen=True)
class Kernel:
    """`linear`: a·b. `poly`: (gamma·a·b + coef0)^degree. `rbf`: exp(-gamma·‖a - b‖²)."""

    name: str = "linear"
    gamma: float = 1.0
    degree: int = 3
    coef0: float = 0.0

    def between(self, A: Data, B: Data) -> Matrix:
        """The kernel of each row of A with each row of B, built in place."""
        with np.errstate(over="ignore", invalid="ignore"):
            if self.name == "rbf":
                K = _squared_distances(A, B)
                K *= -self.gamma
                np.exp(K, out=K)
            else:
                K = _inner_products(A, B)
            if self.name == "poly":
                K *= self.gamma
                K += self.coef0
                K **= self.degree
            if not np.isfinite(K.sum()):
                raise SievelabError(f"the {self.name} kernel overflows; standardise the features")
        return K

    def expand(self, X: Data, support: Data, beta: Vector) -> Vector:
        """Σ beta·kernel(support row, x) for each row x of X."""
        return np.concatenate([self.between(X[i : i + BLOCK], support) @ beta for i in range(0, X.shape[0], BLOCK)])


def scale_gamma(X: Data) -> float:
    """1 / (features · variance of all entries), or 1 if they are all equal."""
    size = X.shape[0] * X.shape[1]
    variance = X.var() if isinstance(X, np.ndarray) else squared_norms(X).sum() / size - (X.sum() / size) ** 2
    return float(1 / (X.shape[1] * variance)) if variance > 0 else 1.0


def spread(X: Data) -> float:
    """The root of the rows' mean squared distance from their centre, or 1 if they are all equal.

    Dividing by it gives C the same meaning whatever the number and the scale of the features.
    """
    if isinstance(X, np.ndarray):
        variance = X.var(axis=0).sum()
    else:
        variance = squared_norms(X).sum() / X.shape[0] - np.square(X.mean(axis=0)).sum()
    return float(np.sqrt(variance)) if variance > 0 else 1.0


def _inner_products(A: Data, B: Data) -> Matrix:
    if isinstance(A, np.ndarray) or isinstance(B, np.ndarray):
        return np.ascontiguousarray(A @ B.T)
    return sparse_products(A, B)


def _squared_distances(A: Data, B: Data) -> Matrix:
    if isinstance(B, np.ndarray) and B.size:
        # Far from the origin, ‖a‖² + ‖b‖² - 2a·b cancels to noise.
        centre = B.mean(axis=0)
        A, B = (B - centre,) * 2 if A is B else (dense(A) - centre, B - centre)
    K = _inner_products(A, B)
    K *= -2.0
    K += squared_norms(A.T)[:, None]
    K += squared_norms(B.T)
    return np.maximum(K, 0.0, out=K)
