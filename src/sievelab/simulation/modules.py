"""Co-regulated modules, in which a feature's partners only repeat what it says."""

from math import sqrt

import numpy as np

from sievelab.arrays import Indices, Labels, Matrix, Vector
from sievelab.simulation.independent import Independent


class Modules(Independent):
    """Standard normal features in modules of `size`, in which every pair has the same `correlation`.

    The first m features, which fill whole modules, are all shifted by delta·y.
    """

    def __init__(self, m: int, n: int, *, delta: float = 0.25, size: int = 20, correlation: float = 0.7) -> None:
        super().__init__(m, n, delta=delta)
        if not (isinstance(size, int) and size >= 1 and 0 <= correlation < 1):
            raise ValueError("size must be a whole number from 1, and correlation from 0 to below 1")
        if m % size:
            raise ValueError(f"m must be a multiple of size = {size}, not {m}")
        self.size, self.correlation = size, correlation

    @property
    def groups(self) -> Indices:
        return np.arange(self.n) // self.size

    def draw(self, y: Labels, rng: np.random.Generator) -> Matrix:
        X = sqrt(1 - self.correlation) * rng.standard_normal((y.size, self.n))
        X += sqrt(self.correlation) * rng.standard_normal((y.size, self.groups[-1] + 1))[:, self.groups]
        X[:, : self.m] += self.delta * y[:, None]
        return X

    def variance(self, weights: Vector) -> float:
        shared = np.bincount(self.groups, weights)
        return float((1 - self.correlation) * (weights @ weights) + self.correlation * (shared @ shared))

    def separation(self) -> float:
        return self.delta * sqrt(self.m / (1 + (self.size - 1) * self.correlation))
