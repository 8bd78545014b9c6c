"""The one rule for a hyperplane's offset, shared by every solver."""

import numpy as np

from sievelab.arrays import Labels, Vector


def best_offset(decisions: Vector, y: Labels, costs: Vector) -> float:
    """The midpoint of the offsets b that minimise Σ costs·max(0, 1 - y·(decisions + b)).

    The loss is piecewise linear. Its slope starts at minus the cost of the positive class, and each sample adds its own
    cost at b = y - decision. At small C the slope is zero over a whole interval, across which the risk varies widely.
    """
    kinks = y - decisions
    order = kinks.argsort()
    climbed = costs[order].cumsum()
    level = costs @ (y > 0)
    first, last = np.minimum(climbed.searchsorted((level * (1 - 1e-12), level * (1 + 1e-12))), y.size - 1)
    return float(kinks[order[first]] + kinks[order[last]]) / 2
