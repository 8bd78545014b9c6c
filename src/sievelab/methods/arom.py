"""Approximate minimisation of the zero-norm."""

import numpy as np

from sievelab.arrays import Data, Labels, columns, constant_columns, scale_columns
from sievelab.methods.costs import ClassWeight, sample_costs
from sievelab.methods.results import Subset
from sievelab.solvers.radius_margin import separate
from sievelab.solvers.svm import solve_linear


def select_by_zero_norm(
    X: Data,
    y: Labels,
    *,
    rng: np.random.Generator | None = None,
    C: float | None = None,
    class_weight: ClassWeight = None,
    rounds: int = 50,
) -> Subset:
    """AROM (Weston et al. 2003): refit, multiply each feature's scale by its weight, and drop what fades.

    With `C=None` the SVM has a hard margin, unless all the features together fail to separate the samples; then C = 1.
    The scales are divided by their maximum each round, without which a soft margin collapses to the empty set.
    """
    features = np.flatnonzero(~constant_columns(X))
    scales, X = np.ones(features.size), columns(X, features)
    hard = separate(X, y) if C is None and features.size else None
    costs = sample_costs(y, 1.0 if C is None else C, class_weight)
    plane, beta = hard or solve_linear(X, y, costs)
    for _ in range(rounds):
        updated = scales * np.abs(plane.weights)
        if np.ptp(X @ (scales * plane.weights)) < 1e-7:
            return Subset(features[:0])  # The SVM is a constant, and its weights are rounding errors.
        updated /= updated.max()
        kept = np.flatnonzero(updated > 1e-3)
        if np.abs(updated - scales).max() < 1e-4:
            break
        X, scales = columns(X, kept), updated[kept]
        scaled = scale_columns(X, scales)
        refit = separate(scaled, y, limit=1e10, start=beta) if hard else solve_linear(scaled, y, costs, start=beta)
        if refit is None:
            break  # What faded was still needed to separate the samples, so it stays.
        features, (plane, beta) = features[kept], refit
    return Subset(features)
