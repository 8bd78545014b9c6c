"""Real genes, with their correlations and outliers, under labels whose effects are known."""

from functools import cached_property

import numpy as np

from sievelab.arrays import Labels, Matrix
from sievelab.errors import SievelabError
from sievelab.methods.standardize import standardize
from sievelab.simulation.scenario import Scenario


class Planted(Scenario):
    """Each replicate draws n prostate genes, deals arrays out to the labels at random, and shifts m genes by delta·y.

    Genes are standardised within each laboratory, so delta is in standard deviations. True groups are not known, nor
    is S_OPT or S_REL: the planted genes stand in for both. The risk is measured on the arrays that were not drawn.
    """

    dataset = "prostate"
    scored_by_shift = True

    def __init__(self, m: int, n: int, *, delta: float = 0.25) -> None:
        super().__init__(m, n)
        if not delta > 0:
            raise ValueError("delta must be positive")
        self.delta = delta

    def draw(self, y: Labels, rng: np.random.Generator) -> Matrix:
        return self._planted(self._dealt(y.size, rng)[: y.size], y)

    def unseen(self, l: int, rng: np.random.Generator) -> tuple[Matrix, Labels]:
        """Each remaining array under both labels."""
        rest = self._dealt(l, rng)[l:]
        y = np.repeat([1.0, -1.0], len(rest))
        return self._planted(np.vstack([rest, rest]), y), y

    @cached_property
    def _arrays(self) -> Matrix:
        X, laboratory = self.data.X.copy(), np.array(self.data.batches or [""] * self.data.y.size)
        for name in np.unique(laboratory):
            X[laboratory == name] = standardize(X[laboratory == name])[0]
        return X

    def _dealt(self, l: int, rng: np.random.Generator) -> Matrix:
        arrays, genes = self._arrays.shape
        if l >= arrays or self.n > genes:
            raise SievelabError(
                f"{self.data.name}: its {arrays} samples of {genes} features allow planted effects up to"
                f" l = {arrays - 1} and n = {genes}, not l = {l} and n = {self.n}"
            )
        return self._arrays.take(rng.choice(genes, self.n, replace=False), axis=1)[rng.permutation(arrays)]

    def _planted(self, X: Matrix, y: Labels) -> Matrix:
        X[:, : self.m] += self.delta * y[:, None]
        return X
