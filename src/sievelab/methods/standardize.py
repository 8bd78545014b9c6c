"""Standardisation, and the way back from it."""

from dataclasses import dataclass

import numpy as np

from sievelab.arrays import Indices, Matrix, Vector, constant_columns, squared_norms
from sievelab.solvers.outcome import Hyperplane


@dataclass(frozen=True)
class Standardization:
    mean: Vector
    scale: Vector

    def apply(self, X: Matrix) -> Matrix:
        return (X - self.mean) * self.scale

    def undo(self, plane: Hyperplane, features: Indices) -> Hyperplane:
        """The hyperplane on the raw `features` that decides as `plane` does on the standardised ones."""
        weights = plane.weights * self.scale[features]
        return Hyperplane(weights, plane.offset - float(weights @ self.mean[features]))


def standardize(X: Matrix) -> tuple[Matrix, Standardization]:
    """A read-only copy with zero mean and unit variance (divisor l) in every column; constant columns become 0."""
    X = np.ascontiguousarray(X, dtype=float)  # Means differ in the last bit between C and Fortran order.
    mean = X.mean(axis=0)
    Z = X - mean
    deviation = np.sqrt(squared_norms(Z) / X.shape[0])
    scale = np.divide(1.0, deviation, out=np.zeros_like(mean), where=(deviation > 0) & ~constant_columns(X))
    Z *= scale
    Z.flags.writeable = False
    return Z, Standardization(mean, scale)
