"""The paper's blocks with outliers."""

from math import sqrt

import numpy as np

from sievelab.arrays import Indices, Labels, Matrix, Vector
from sievelab.simulation.blocks import Blocks
from sievelab.simulation.scenario import Scenario

STEP = 0.1
NODES = STEP * (np.arange(200) + 0.5)
REACH = 30
"""The sum over `NODES` is periodic in z, with period 2π/STEP, so z is clipped to under half of that."""


class HeavyTails(Scenario):
    """`Blocks` whose independent terms follow Student's t with 3 degrees of freedom, scaled to variance 1.

    The risk of a hyperplane is computed to within 2e-5. The Bayes rule is not linear, and its risk is not known.
    """

    def __init__(self, m: int, n: int, *, delta: float = 0.25, rho: float = 0.8, noise: float = 1.0) -> None:
        super().__init__(m, n)
        self.delta, self.blocks = delta, Blocks(m, n, delta=delta, rho=rho, noise=noise)

    @property
    def optimal(self) -> Indices:
        return self.blocks.optimal

    @property
    def shifted(self) -> Indices:
        return self.blocks.shifted

    @property
    def groups(self) -> Indices:
        return self.blocks.groups

    def draw(self, y: Labels, rng: np.random.Generator) -> Matrix:
        return self.blocks.mix(rng.standard_t(3, (y.size, self.n)) / sqrt(3), y)

    def class_errors(self, weights: Vector, offset: float) -> tuple[float, float]:
        """By Gil-Pelaez's inversion of the characteristic function, which is (1 + |t|)·exp(-|t|) for each term."""
        loadings, shift = np.abs(self.blocks.loadings(weights)), weights @ self.blocks.mean
        if (deviation := sqrt(loadings @ loadings)) == 0:
            return self.blocks.class_errors(weights, offset)
        scaled = np.outer(NODES, loadings[loadings > 0] / deviation)
        characteristic = np.exp((np.log1p(scaled) - scaled).sum(axis=1))
        z = np.clip(np.array([shift - offset, shift + offset]) / deviation, -REACH, REACH)
        tails = np.clip(0.5 - STEP / np.pi * np.sin(np.outer(z, NODES)) @ (characteristic / NODES), 0, 1)
        return float(tails[0]), float(tails[1])
