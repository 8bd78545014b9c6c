"""The cost of each sample's slack."""

from typing import Literal, TypeAlias

import numpy as np

from sievelab.arrays import Labels, Vector
from sievelab.errors import SievelabError

ClassWeight: TypeAlias = Literal["balanced"] | tuple[float, float] | None
"""Equal weights, equal totals for the two classes, or the weights of the negative and the positive class."""


def sample_costs(y: Labels, C: float, class_weight: ClassWeight = None) -> Vector:
    if not 0 < C < np.inf:
        raise SievelabError(f"C must be a positive number, not {C!r}")
    if class_weight is None:
        return np.full(y.size, float(C))
    if class_weight == "balanced":
        class_weight = (y.size / 2 / np.sum(y < 0), y.size / 2 / np.sum(y > 0))
    negative, positive = class_weight
    return C * np.where(y > 0, float(positive), float(negative))
