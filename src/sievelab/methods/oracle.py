"""The selector that knows the answer: a yardstick for simulated data."""

import numpy as np

from sievelab.arrays import Data, Indices, Labels
from sievelab.methods.results import Subset


def keep_optimal(X: Data, y: Labels, *, optimal: Indices, rng: np.random.Generator | None = None) -> Subset:
    """S_OPT, as told."""
    return Subset(optimal)
