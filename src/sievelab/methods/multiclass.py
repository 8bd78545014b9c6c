"""More than two classes: each class against the rest, and a ranking in which the classes take turns.

Each feature stands for the one class in which it is strongest. The size rule is always `cv`, with an SVM for each
class.
"""

import numpy as np

from sievelab.arrays import Indices, Matrix
from sievelab.methods.results import best_first
from sievelab.task.outcomes import Kind, outcome_of

CLASSES: tuple[Kind, ...] = ("binary", "multiclass")


def against_rest(y: np.ndarray) -> Matrix:
    """Rows of ±1: one for each class that occurs, or a single one for two classes.

    >>> against_rest(np.array([0, 2, 1, 2])).tolist()
    [[1.0, -1.0, -1.0, -1.0], [-1.0, -1.0, 1.0, -1.0], [-1.0, 1.0, -1.0, 1.0]]
    """
    if (outcome := outcome_of(y)).kind == "binary":
        return np.array([outcome.target])
    return np.where(y == np.unique(y)[:, None], 1.0, -1.0)


def in_turns(strengths: Matrix) -> Indices:
    """Every feature, best first, from one row of strengths for each class: a round robin (Forman 2004).

    A feature stands only for the class in which it is strongest. The marker of an easy class also tells each other
    class from the rest, often better than that class's own markers do, and would otherwise take its turns too.

    >>> in_turns(np.array([[0.9, 0.8, 0.7, 0.1], [0.4, 0.4, 0.4, 0.3]])).tolist()
    [0, 3, 1, 2]
    """
    strongest = strengths.max(axis=0)
    order = best_first(strongest)
    if len(strengths) == 1:
        return order
    owner, turn = strengths.argmax(axis=0)[order], np.empty(order.size, np.intp)
    for row in range(len(strengths)):
        owned = np.flatnonzero(owner == row)
        turn[owned] = np.arange(owned.size)
    turn[strongest[order] == 0] = order.size
    return order[np.argsort(turn, kind="stable")]


def by_weight(weights: Matrix) -> Indices:
    """Every feature, best first, from one row of weights for each class.

    Rows are scaled to one length, since a hard class has a narrow margin and so large weights. A row that is a
    million times shorter than another is that of a constant classifier, and its rounding errors stay small.
    """
    if len(weights) == 1:
        return best_first(np.abs(weights[0]))
    lengths = np.linalg.norm(weights, axis=1, keepdims=True)
    return in_turns(np.abs(weights) / np.maximum(lengths, max(1e-6 * lengths.max(), 1e-300)))
