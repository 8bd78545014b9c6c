"""The paper's blocks with effects of many sizes."""

import numpy as np

from sievelab.arrays import Vector
from sievelab.simulation.blocks import Blocks


class Unequal(Blocks):
    """The blocks' effects are spread evenly between 0 and 2·delta, so their mean is delta.

    >>> Unequal(m=16, n=20, delta=1).effects
    array([0.25, 0.75, 1.25, 1.75])
    """

    @property
    def effects(self) -> Vector:
        blocks = self.m // 4
        return self.delta * (2 * np.arange(blocks) + 1) / max(blocks, 1)
