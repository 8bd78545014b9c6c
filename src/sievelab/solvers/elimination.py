"""SVM-RFE one feature at a time, in O(l²) a step and not O(l·n).

*Refitting.* Dropping feature x takes x xᵀ from K and from the active set's Cholesky factor, so one Newton step is
usually the whole refit.

*Rescoring.* Weights w₀ are known at an earlier β₀. Write β = c·β₀ + r. Then |wⱼ| ≥ |c·w₀ⱼ| - ‖xⱼ‖·‖r‖, so only features
whose bound is under the least weight found so far need theirs computed. The bound is exact: no step is approximated.

Invariants: the first `live` rows of `features` are the features that remain, K is their Gram matrix, and beta is
feasible; it is the SVM on them whenever a feature is chosen.
"""

import numpy as np

from sievelab.arrays import Indices, Labels, Matrix, Vector
from sievelab.solvers import active_set, cholesky, qp
from sievelab.solvers.compiled import kernel, signed, unsigned
from sievelab.solvers.outcome import OPTIMAL

STEPS_BETWEEN_FACTORINGS = 128


@kernel
def weight(features: Matrix, j: int, beta: Vector) -> float:
    total = 0.0
    for i in range(beta.size):
        total += features[j, i] * beta[i]
    return total


@kernel
def weakest(
    features: Matrix,
    ids: Indices,
    lengths: Vector,
    live: int,
    beta: Vector,
    beta0: Vector,
    w0: Vector,
    guess: int,
    suspects: Indices,
) -> tuple[int, int, int]:
    """The row of least absolute weight (the highest id among equals), a guess at the next, and the weights computed."""
    l = beta.size
    c = active_set.dot(beta, beta0, l) / max(active_set.dot(beta0, beta0, l), 1e-300)
    drift = 0.0
    for i in range(l):
        drift += (beta[i] - c * beta0[i]) ** 2
    drift = np.sqrt(drift) + 1e-13 * np.sqrt(active_set.dot(beta, beta, l))

    first, least = guess, abs(weight(features, guess, beta))
    count = unsigned(0)
    for j in range(live):
        suspects[count] = j
        count += unsigned(abs(c) * w0[j] - lengths[j] * drift <= least)
    second, next_least = 0, np.inf
    for k in range(count):
        j = suspects[k]
        value = abs(weight(features, j, beta))
        if value <= next_least and j != guess:
            if value < least or (value == least and ids[j] > ids[first]):
                first, least, second, next_least = j, value, first, least
            else:
                second, next_least = j, value
    return first, second, signed(count)


@kernel
def eliminate(
    features: Matrix,
    ids: Indices,
    K: Matrix,
    y: Labels,
    lo: Vector,
    hi: Vector,
    beta: Vector,
    tol: float,
    most_noise: float,
    least_scale: float,
) -> int:
    """Drop the weakest of the `features` (one in each row) and refit, repeatedly. Return how many remain.

    The dropped `ids` collect at the end, the first dropped last. It stops early, with beta feasible, when K's scale
    falls to `least_scale`, when rounding errors exceed `most_noise`, or when a refit fails.
    """
    live, l = features.shape
    gradient, x, beta0 = np.empty(l), np.empty(l), np.empty(l)
    basis, R, work = np.empty(l + 1, np.intp), np.empty((l, l)), np.empty((3, l + 1))
    lengths, w0, suspects = np.empty(live), np.empty(live), np.empty(live, np.intp)
    for j in range(live):
        lengths[j] = np.sqrt(weight(features, j, features[j]))
    size, shift, noise, guess = signed(0), 0.0, 0.0, live - 1
    steps_since_factoring, computed_since_rescoring = STEPS_BETWEEN_FACTORINGS, live

    while live > 1:
        scale = qp.mean_diagonal(K)
        if scale <= least_scale:
            break
        if steps_since_factoring >= STEPS_BETWEEN_FACTORINGS or scale < 0.5 * shift:
            shift, noise, steps_since_factoring = scale, qp.refresh_gradient(K, y, beta, gradient), 0
            size = active_set.start_basis(K, shift, lo, hi, beta, basis, R, work)
        outcome, size = active_set.optimise(
            K, shift, y, lo, hi, beta, gradient, basis, R, size, work, tol + noise, -np.inf
        )
        if outcome != OPTIMAL or noise > most_noise:
            break

        # Rescoring everything pays once the loose bounds have cost as much; scattered rows cost about double.
        if 2 * computed_since_rescoring >= live:
            for i in range(l):
                beta0[i] = beta[i]
            for j in range(live):
                w0[j] = abs(weight(features, j, beta))
            computed_since_rescoring = 0
        j, guess, computed = weakest(features, ids, lengths, live, beta, beta0, w0, guess, suspects)
        computed_since_rescoring += computed

        w, live = weight(features, j, beta), live - 1
        for i in range(l):
            x[i], features[j, i] = features[j, i], features[live, i]
        ids[j], ids[live] = ids[live], ids[j]
        lengths[j], w0[j] = lengths[live], w0[live]
        if guess == live:
            guess = min(j, live - 1)

        for i in range(l):
            factor = x[i]
            gradient[i] -= w * factor
            for k in range(l):
                K[i, k] -= factor * x[k]
        for k in range(size):
            work[0, k] = x[basis[k]]
        steps_since_factoring += 1
        if not cholesky.downdate(R, size, work[0]):
            steps_since_factoring = STEPS_BETWEEN_FACTORINGS
    return live
