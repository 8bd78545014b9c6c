"""How many features of a ranking to keep.

The bound is R²‖w‖² of the hard-margin SVM, where R is the radius of the smallest ball around the samples. A set whose
bound exceeds 100 times the number of samples counts as not separating them. A continuous outcome and survival always
take `cv`, with the best of three ridge penalties.
"""

from collections.abc import Sequence
from typing import Literal, NamedTuple, TypeAlias

import numpy as np

from sievelab.arrays import Data, Indices, Labels, Vector
from sievelab.methods.costs import ClassWeight, sample_costs
from sievelab.methods.multiclass import CLASSES, against_rest
from sievelab.solvers.radius_margin import best_prefix
from sievelab.solvers.shrinking import prefix_decisions
from sievelab.task.outcomes import outcome_of

SizeRule: TypeAlias = Literal["radius_margin", "cv", "auto"]
"""The bound (keeping everything if no size separates the samples); cross-validation; or the bound, failing that cv."""


class Fold(NamedTuple):
    train: Indices
    test: Indices
    order: Indices
    """The method's ranking on the training rows, or its subset if it does not rank."""
    features: Indices
    """Those that are kept, in rising order."""


def candidate_sizes(n: int) -> list[int]:
    """The distinct values of floor(n·0.8^k), from n down to 1."""
    sizes, k = {n}, 1
    while size := n * 4**k // 5**k:
        sizes.add(size)
        k += 1
    return sorted(sizes, reverse=True)


def size_by_bound(X: Data, y: Labels, order: Indices) -> int | None:
    """The candidate size with the least hard-margin radius-margin bound, or None if none separates the samples."""
    return best_prefix(X, y, order, candidate_sizes(order.size))


def size_by_cross_validation(
    X: Data, y: np.ndarray, folds: Sequence[Fold], *, C: float = 1.0, class_weight: ClassWeight = None
) -> int:
    """The largest candidate size with the fewest (class-weighted) errors, by each fold's own ranking.

    More than two classes have an SVM each, against the rest, and the highest decision wins. Other outcomes have
    ridge regression, and its loss for the errors.
    """
    sizes = candidate_sizes(X.shape[1])
    if not folds:
        return sizes[0]
    if outcome_of(y).kind not in CLASSES:
        from sievelab.methods.ridge import held_out_losses  # Jobs on classes need not load SciPy's linear algebra.

        return _largest_best(sizes, held_out_losses(X, y, [fold[:3] for fold in folds], sizes[::-1])[::-1])
    errors, penalty = np.zeros(len(sizes)), sample_costs(y, 1.0, class_weight)
    for train, test, order, _ in folds:
        classes, costs = np.unique(y[train]), sample_costs(y[train], C, class_weight)
        for size, decisions in prefix_decisions(X, against_rest(y[train]), costs, train, test, order, sizes):
            if len(decisions) == 1:
                wrong = (decisions[0] > 0) != (y[test] > 0)
            else:
                wrong = classes[decisions.argmax(axis=0)] != y[test]
            errors[sizes.index(size)] += penalty[test] @ wrong
    return _largest_best(sizes, errors)


def _largest_best(sizes: Sequence[int], losses: Vector) -> int:
    return sizes[int(np.argmax(losses <= losses.min() + 1e-9))]
