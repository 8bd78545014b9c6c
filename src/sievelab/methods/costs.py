"""Class weights, and the cost of each sample's slack."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from sievelab.arrays import Vector
from sievelab.errors import SievelabError, positive_number
from sievelab.task.outcomes.classes import sample_weights
from sievelab.task.outcomes.outcome import ClassWeight


def by_label(class_weight: Any, classes: Sequence[Any] = ()) -> Any:
    """Restore the whole-number labels of which JSON has made text. Text that is one of the `classes` stays.

    >>> by_label({"-1": 2, "ill": 3}), by_label({"1": 2}, ["0", "1"])
    ({-1: 2, 'ill': 3}, {'1': 2})
    """
    if not isinstance(class_weight, Mapping):
        return class_weight
    return {
        int(label) if label not in classes and re.fullmatch(r"[-+]?\d+", str(label)) else label: weight
        for label, weight in class_weight.items()
    }


def class_weights(class_weight: Any, classes: np.ndarray) -> ClassWeight:
    """scikit-learn's `class_weight` (None, "balanced", or weights by label) as methods take it.

    >>> class_weights({"b": 3}, np.array(["a", "b", "c"]))
    (1.0, 3.0, 1.0)
    """
    if class_weight is None or (isinstance(class_weight, str) and class_weight == "balanced"):
        return None if class_weight is None else "balanced"
    if not isinstance(class_weight, Mapping):
        raise SievelabError(f"class_weight must be None, 'balanced' or a dict of labels, not {class_weight!r}")
    weights = by_label(class_weight, labels := classes.tolist())
    if unknown := [label for label in weights if label not in labels]:
        raise SievelabError(f"class_weight names {unknown[0]!r}, but the classes are {labels}")
    return tuple(positive_number(f"class_weight[{label!r}]", weights.get(label, 1)) for label in labels)


def sample_costs(y: np.ndarray, C: float, class_weight: ClassWeight = None) -> Vector:
    """For labels of ±1, or the codes of more classes."""
    if not 0 < C < np.inf:
        raise SievelabError(f"C must be a positive number, not {C!r}")
    if class_weight is None:
        return np.full(y.size, float(C))
    if y.max() > 1:
        return C * sample_weights(y, int(y.max()) + 1, class_weight)
    return C * sample_weights((y > 0).astype(np.intp), 2, class_weight)
