"""Independent features: correlation carries no information."""

from functools import cached_property
from math import sqrt

import numpy as np

from sievelab.arrays import Labels, Matrix, Vector
from sievelab.simulation.scenario import GaussianScenario


class Independent(GaussianScenario):
    """Standard normal features, the first m of them shifted by delta·y."""

    def __init__(self, m: int, n: int, *, delta: float = 0.25) -> None:
        super().__init__(m, n)
        if not delta > 0:
            raise ValueError("delta must be positive")
        self.delta = delta

    @cached_property
    def mean(self) -> Vector:
        return self.delta * (np.arange(self.n) < self.m).astype(float)

    def draw(self, y: Labels, rng: np.random.Generator) -> Matrix:
        X = rng.standard_normal((y.size, self.n))
        X[:, : self.m] += self.delta * y[:, None]
        return X

    def variance(self, weights: Vector) -> float:
        return float(weights @ weights)

    def separation(self) -> float:
        return self.delta * sqrt(self.m)
