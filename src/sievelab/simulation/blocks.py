"""The distribution of the paper's study: blocks of four features, of which the Bayes rule uses two.

A block is x1 = δ·y + e1, x2 = ρ·e1 + √(1 − ρ²)·e2, x3 = x1 + s·e3 and x4 = x1 + s·e4, with standard normal e. The
defaults are δ = 0.25, ρ = 0.8 and s = 1. The Bayes risk is Φ(−δ·√(m/4) / √(1 − ρ²)).
"""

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
    def blocked(self) -> int:
        """How many features stand in blocks."""
        return self.m

    @property
    def effects(self) -> Vector:
        """The delta of each relevant block."""
        return np.full(self.m // 4, self.delta)

    @property
    def optimal(self) -> Indices:
        return np.flatnonzero(np.arange(self.m) % 4 < 2)

    @property
    def groups(self) -> Indices:
        return np.concatenate([np.arange(self.blocked) // 4, self.blocked // 4 + np.arange(self.n - self.blocked)])

    @cached_property
    def mean(self) -> Vector:
        return np.concatenate([np.outer(self.effects, [1, 0, 1, 1]).ravel(), np.zeros(self.n - self.m)])

    def draw(self, y: Labels, rng: np.random.Generator) -> Matrix:
        return self.mix(rng.standard_normal((y.size, self.n)), y)

    def mix(self, X: Matrix, y: Labels) -> Matrix:
        """Turn the independent terms e into features, in place."""
        x1, x2, x3, x4 = (X[:, k : self.blocked : 4] for k in range(4))
        x2[:] = self.rho * x1 + sqrt(1 - self.rho**2) * x2
        x1[:, : self.m // 4] += self.effects * y[:, None]
        x3[:] = x1 + self.noise * x3
        x4[:] = x1 + self.noise * x4
        return X

    def loadings(self, weights: Vector) -> Vector:
        """The coefficient of each independent term e in w·x."""
        w1, w2, w3, w4 = weights[: self.blocked].reshape(-1, 4).T
        on_blocks = [w1 + self.rho * w2 + w3 + w4, sqrt(1 - self.rho**2) * w2, self.noise * w3, self.noise * w4]
        return np.concatenate([np.column_stack(on_blocks).ravel(), weights[self.blocked :]])

    def variance(self, weights: Vector) -> float:
        loadings = self.loadings(weights)
        return float(loadings @ loadings)

    def separation(self) -> float:
        return sqrt(self.effects @ self.effects / (1 - self.rho**2))
