"""The linear-programming SVM.

It keeps the features with |w| > 1e-6·max|w| in the exact minimiser of ‖w‖₁ + C·Σξ, with a free offset.
"""

import numpy as np

from sievelab.arrays import Data, Indices
from sievelab.methods.costs import ClassWeight, sample_costs
from sievelab.methods.multiclass import CLASSES, against_rest
from sievelab.methods.results import Subset
from sievelab.solvers.l1 import solve_l1
from sievelab.solvers.outcome import TOLERANCE, Hyperplane
from sievelab.task.declarations import Takes


def support(weights: np.ndarray) -> Indices:
    """The features with a weight, in any row if there are several."""
    sizes = np.abs(np.atleast_2d(weights))
    return np.flatnonzero((sizes > 1e-6 * sizes.max(initial=0)).any(axis=0))


def fit_l1(X: Data, y: np.ndarray, C: float, class_weight: ClassWeight, tol: float) -> list[Hyperplane]:
    return [solve_l1(X, signs, sample_costs(y, C, class_weight), tol=tol) for signs in against_rest(y)]


@Takes(CLASSES, sparse=True, keywords=("class_weight",))
def select_by_l1(
    X: Data,
    y: np.ndarray,
    *,
    rng: np.random.Generator | None = None,
    C: float = 1.0,
    class_weight: ClassWeight = None,
    tol: float = TOLERANCE,
) -> Subset:
    """The support of the hyperplane that minimises ‖w‖₁ + C·Σξ (Fung and Mangasarian 2004).

    More than two classes have a hyperplane each, against the rest, and the supports are joined.
    """
    return Subset(support(np.array([plane.weights for plane in fit_l1(X, y, C, class_weight, tol)])))
