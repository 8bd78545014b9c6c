"""The distribution of the paper's study: blocks of four features, of which the Bayes rule uses two."""

from functools import cached_property
from math import sqrt

import numpy as np

from sievelab.arrays import Indices, Labels, Matrix, Vector
from sievelab.simulation.scenario import GaussianScenario


class Blocks(GaussianScenario):
    """m/4 independent blocks, then standard normal noise. With independent standard normal e1 to e4, a block is

        x1 = delta·y + e1                    optimal
        x2 = rho·e1 + sqrt(1 - rho²)·e2      optimal, though on its own independent of y
        x3 = x1 + noise·e3                   relevant, but redundant given x1
        x4 = x1 + noise·e4                   likewise

    >>> round(Blocks(m=8, n=20).bayes_risk(), 3)
    0.278
    """

    def __init__(self, m: int, n: int, *, delta: float = 0.25, rho: float = 0.8, noise: float = 1.0) -> None:
        super().__init__(m, n)
        if m % 4:
            raise ValueError(f"m must be a multiple of 4, not {m}")
        if not (0 < abs(rho) < 1 and noise > 0 and delta > 0):
            raise ValueError("delta and noise must be positive, and rho between -1 and 1 but not 0")
        self.delta, self.rho, self.noise = delta, rho, noise

    @property
    def optimal(self) -> Indices:
        return np.flatnonzero(np.arange(self.m) % 4 < 2)

    @cached_property
    def mean(self) -> Vector:
        return np.concatenate(
            [np.tile([self.delta, 0, self.delta, self.delta], self.m // 4), np.zeros(self.n - self.m)]
        )

    def draw(self, y: Labels, rng: np.random.Generator) -> Matrix:
        X = rng.standard_normal((y.size, self.n))
        x1, x2, x3, x4 = (X[:, k : self.m : 4] for k in range(4))
        x2[:] = self.rho * x1 + sqrt(1 - self.rho**2) * x2
        x1 += self.delta * y[:, None]
        x3[:] = x1 + self.noise * x3
        x4[:] = x1 + self.noise * x4
        return X

    def variance(self, weights: Vector) -> float:
        w1, w2, w3, w4 = weights[: self.m].reshape(-1, 4).T
        on_e1, rest = w1 + self.rho * w2 + w3 + w4, weights[self.m :]
        return float(on_e1 @ on_e1 + (1 - self.rho**2) * (w2 @ w2) + self.noise**2 * (w3 @ w3 + w4 @ w4) + rest @ rest)

    def separation(self) -> float:
        return self.delta * sqrt(self.m / 4 / (1 - self.rho**2))
