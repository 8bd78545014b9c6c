"""Chains of decaying correlation, which have no sharp border between a group and the rest."""

from functools import cached_property
from math import sqrt

import numpy as np

from sievelab.arrays import Indices, Labels, Matrix, Vector
from sievelab.simulation.scenario import GaussianScenario


class Chains(GaussianScenario):
    """Independent chains of `length` standard normal features, correlated by rho^k at distance k.

    m features, evenly spaced among the n, are shifted by delta·y. Every chain that holds one is wholly relevant, and
    the Bayes rule uses the shifted features and their neighbours.
    """

    scored_by_shift = True

    def __init__(self, m: int, n: int, *, delta: float = 0.25, rho: float = 0.8, length: int = 20) -> None:
        super().__init__(m, n)
        if not (delta > 0 and 0 < abs(rho) < 1 and isinstance(length, int) and length >= 1):
            raise ValueError("delta must be positive, rho between -1 and 1 but not 0, and length a whole number from 1")
        self.delta, self.length = delta, length
        # x[j] = link[j]·x[j - 1] + fresh[j]·e[j], with independent standard normal e.
        self.link = np.where(np.arange(n) % length == 0, 0, rho)
        self.fresh = np.sqrt(1 - self.link**2)

    @cached_property
    def mean(self) -> Vector:
        mean = np.zeros(self.n)
        mean[(2 * np.arange(self.m) + 1) * self.n // max(2 * self.m, 1)] = self.delta
        return mean

    @property
    def groups(self) -> Indices:
        return np.arange(self.n) // self.length

    @property
    def relevant(self) -> Indices:
        return np.flatnonzero(np.isin(self.groups, self.groups[self.shifted]))

    @property
    def optimal(self) -> Indices:
        scaled = self._whitened_mean() / self.fresh
        return np.flatnonzero(np.abs(scaled - np.roll(self.link * scaled, -1)) > 1e-9 * self.delta)

    def draw(self, y: Labels, rng: np.random.Generator) -> Matrix:
        X = rng.standard_normal((y.size, self.n)) * self.fresh
        for place in range(1, min(self.length, self.n)):
            X[:, place :: self.length] += self.link[place] * X[:, place - 1 : -1 : self.length]
        X[:, self.shifted] += self.delta * y[:, None]
        return X

    def variance(self, weights: Vector) -> float:
        onward = np.array(weights, float)
        for place in range(min(self.length, self.n) - 1, 0, -1):
            onward[place - 1 : -1 : self.length] += self.link[place] * onward[place :: self.length]
        return float(np.sum((onward * self.fresh) ** 2))

    def separation(self) -> float:
        return sqrt(np.sum(self._whitened_mean() ** 2))

    def _whitened_mean(self) -> Vector:
        return (self.mean - self.link * np.roll(self.mean, 1)) / self.fresh
