"""How alike the sets are that a method picks in different splits."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from sievelab.arrays import Indices, Vector

TOPS = (10, 50, 200)


@dataclass
class Tally:
    """How many of the sets hold each feature."""

    counts: Vector
    sets: int = 0

    def add(self, features: Indices) -> None:
        self.counts[features] += 1
        self.sets += 1

    @property
    def frequency(self) -> Vector:
        return self.counts / self.sets

    def stability(self, offered: int) -> float:
        """The index of Nogueira, Sechidis and Brown (2018): 1 for equal sets, and 0 on average for random ones.

        `offered` counts the features that could be picked. The index is undefined where every set has all or none.
        """
        if self.sets < 2 or not 0 < (share := self.counts.sum() / self.sets / offered) < 1:
            return math.nan
        variance = self.sets / (self.sets - 1) * float(self.frequency @ (1 - self.frequency)) / offered
        return 1 - variance / (share * (1 - share))


def stability_of(sets: Sequence[Indices], offered: int) -> float:
    return Tally(np.bincount(np.concatenate(sets)).astype(float), len(sets)).stability(offered)
