"""Recursive feature elimination.

Each round drops `step` (0.2) of the features that remain, rounded down and at least one; a whole number is a count. For
a continuous outcome or survival, ridge or Cox regression takes the SVM's place, with a penalty of the number of
remaining features over `C`.
"""

import numpy as np

from sievelab.arrays import Data, Indices, constant_columns
from sievelab.errors import SievelabError, positive_number
from sievelab.methods.costs import ClassWeight, sample_costs
from sievelab.methods.multiclass import CLASSES, against_rest, by_weight
from sievelab.methods.results import Ranking, best_first
from sievelab.solvers.outcome import TOLERANCE
from sievelab.solvers.shrinking import ShrinkingSVM
from sievelab.task.declarations import Takes
from sievelab.task.outcomes import KINDS, outcome_of


def drop_count(step: float, remaining: int) -> int:
    """How many features a step drops: an integer is a count, a fraction is of those that remain."""
    if not (0 < step < 1 or (step >= 1 and step == int(step))):
        raise SievelabError(f"step must be a fraction between 0 and 1 or a whole number, not {step!r}")
    return min(remaining, max(1, int(step * remaining + 1e-9) if step < 1 else int(step)))


@Takes(tuple(KINDS), sparse=True, keywords=("class_weight",))
def rank_by_elimination(
    X: Data,
    y: np.ndarray,
    *,
    rng: np.random.Generator | None = None,
    C: float = 1.0,
    step: float = 0.2,
    class_weight: ClassWeight = None,
    tol: float = TOLERANCE,
) -> Ranking:
    """Rank features by SVM-RFE (Guyon et al. 2002): refit, drop the smallest weights, repeat.

    Features that are dropped together rank by their last weights. More than two classes have an SVM each, and take
    turns to keep a feature. For a continuous outcome or survival, ridge regression takes the SVM's place.
    """
    constant = constant_columns(X)
    order = np.argsort(constant, kind="stable")
    if outcome_of(y).kind not in CLASSES:
        return Ranking(_by_ridge(X, y, order, int(np.count_nonzero(~constant)), positive_number("C", C), step))
    svm = ShrinkingSVM(X, against_rest(y), sample_costs(y, C, class_weight), np.flatnonzero(~constant), tol)
    while (remaining := svm.features.size) > 1:
        weights = np.array([plane.weights for plane in svm.fit_all()])
        dropped = by_weight(weights)[remaining - drop_count(step, remaining) :]
        order[remaining - dropped.size : remaining] = svm.features[dropped]
        svm.drop(dropped)
        if step == 1:
            dropped = svm.drop_weakest_repeatedly()
            order[svm.features.size : remaining - 1] = dropped
    order[:remaining] = svm.features
    return Ranking(order)


def _by_ridge(X: Data, y: np.ndarray, order: Indices, remaining: int, C: float, step: float) -> Indices:
    from sievelab.methods.ridge import ridge_weights  # Jobs on classes need not load SciPy's linear algebra.

    while remaining > 1:
        features = np.sort(order[:remaining])
        order[:remaining] = features[best_first(np.abs(ridge_weights(X, y, features, C)))]
        remaining -= drop_count(step, remaining)
    return order
