"""Approximate minimisation of the zero-norm.

Start from scales z = 1 and repeat: fit the SVM on the columns scaled by z, multiply z by |w|, divide by max z, and drop
z ≤ 0.001. Stop when no z moves by 1e-4, after `rounds` (50), or before a drop that would end the separation.

The SVM has a hard margin, as in Weston et al. (2003). That choice matters: with C = 1 throughout, the mean risk is
0.380 in place of 0.419 in simulation at (m, n) = (8, 80), and 0.214 in place of 0.149 on 2,000 prostate genes.
"""

import numpy as np

from sievelab.arrays import Data, Labels, columns, constant_columns, scaled_columns
from sievelab.methods.costs import ClassWeight, sample_costs
from sievelab.methods.results import Subset
from sievelab.solvers.radius_margin import separate, separate_again
from sievelab.solvers.svm import solve_linear
from sievelab.task.declarations import Takes


@Takes(sparse=True, keywords=("class_weight",))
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
    scaled, scales = X if features.size == X.shape[1] else columns(X, features), np.ones(features.size)
    costs = sample_costs(y, 1.0 if C is None else C, class_weight)
    beta = separate(scaled, y) if C is None and features.size else None
    hard, guess = beta is not None, None
    for _ in range(rounds):
        if hard:
            weights = beta @ scaled
        else:
            plane, beta = solve_linear(scaled, y, costs, start=beta, guess=guess)
            weights = plane.weights
            if np.ptp(scaled @ weights) < 1e-7:
                return Subset(features[:0])  # The SVM is a constant, and its weights are rounding errors.
        updated = scales * np.abs(weights)
        updated /= updated.max()
        if np.abs(updated - scales).max() < 1e-4:
            break
        kept = np.flatnonzero(updated > 1e-3)
        factors = updated[kept] / scales[kept]
        scaled, scales, guess = scaled_columns(scaled, kept, factors), updated[kept], weights[kept] / factors
        if hard and beta is not None and (beta := separate_again(scaled, y, beta)) is None:
            break  # What faded is still needed to separate the samples, so it stays.
        features = features[kept]
    return Subset(features)
