"""The paper's blocks among clusters of correlated noise."""

from math import sqrt

import numpy as np

from sievelab.arrays import Indices, Labels, Matrix, Vector
from sievelab.simulation.blocks import Blocks


class Clusters(Blocks):
    """The irrelevant features come in clusters of `size`, in which every pair has the same `correlation`."""

    def __init__(
        self,
        m: int,
        n: int,
        *,
        delta: float = 0.25,
        rho: float = 0.8,
        noise: float = 1.0,
        size: int = 20,
        correlation: float = 0.7,
    ) -> None:
        super().__init__(m, n, delta=delta, rho=rho, noise=noise)
        if not (isinstance(size, int) and size >= 1 and 0 <= correlation < 1):
            raise ValueError("size must be a whole number from 1, and correlation at least 0 and below 1")
        self.cluster, self.correlation = np.arange(n - m) // size, correlation

    @property
    def groups(self) -> Indices:
        return np.concatenate([super().groups[: self.m], self.m // 4 + self.cluster])

    def draw(self, y: Labels, rng: np.random.Generator) -> Matrix:
        X = super().draw(y, rng)
        shared = rng.standard_normal((y.size, self.cluster.max(initial=0) + 1))
        X[:, self.m :] *= sqrt(1 - self.correlation)
        X[:, self.m :] += sqrt(self.correlation) * shared[:, self.cluster]
        return X

    def loadings(self, weights: Vector) -> Vector:
        own = super().loadings(weights)
        own[self.m :] *= sqrt(1 - self.correlation)
        return np.concatenate([own, sqrt(self.correlation) * np.bincount(self.cluster, weights[self.m :])])
