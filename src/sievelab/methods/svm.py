"""The linear SVM that is fitted after every selector."""

from collections.abc import Sequence

import numpy as np

from sievelab.arrays import Data, Labels
from sievelab.methods.costs import ClassWeight, sample_costs
from sievelab.solvers.outcome import TOLERANCE, Hyperplane
from sievelab.solvers.svm import solve_linear, solve_path


def fit_svm(
    X: Data, y: Labels, *, C: float = 1.0, class_weight: ClassWeight = None, tol: float = TOLERANCE
) -> Hyperplane:
    """Hinge loss and an unpenalised offset. Without features it predicts the heavier class; a decision of 0 is -1."""
    return solve_linear(X, y, sample_costs(y, C, class_weight), tol=tol)[0]


def fit_svm_path(
    X: Data, y: Labels, Cs: Sequence[float], *, class_weight: ClassWeight = None, tol: float = TOLERANCE
) -> list[Hyperplane]:
    """One SVM for each C, each started from the one before."""
    sample_costs(y, np.min(Cs))
    return solve_path(X, y, sample_costs(y, 1.0, class_weight), Cs, tol=tol)
