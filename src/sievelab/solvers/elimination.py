"""SVM-RFE one feature at a time, in O(l²) a step and not O(l·n).

*Refitting.* Dropping feature x takes x xᵀ from K and from the active set's Cholesky factor, so one Newton step is
usually the whole refit.

*Rescoring.* Weights w₀ are known at an earlier β₀. Write β = c·β₀ + r. Then |wⱼ| ≥ |c·w₀ⱼ| - ‖xⱼ‖·‖r‖, so only features
whose bound is under the least weight found so far are suspects. Reading them from memory is most of the cost, so w₀ and
the suspects' weights are first estimated from single-precision copies. Every bound allows for that rounding, and the
choice is made in double precision: no step is approximated.

Invariants: the first `live` rows of `features` are the features that remain, K is their Gram matrix, and beta is
feasible; it is the SVM on them whenever a feature is chosen.
"""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from sievelab.arrays import Indices, Labels, Matrix, Vector
from sievelab.solvers import active_set, cholesky, qp
from sievelab.solvers.compiled import kernel, signed, trailing_zeros, unsigned
from sievelab.solvers.outcome import OPTIMAL

STEPS_BETWEEN_FACTORINGS = 128
SINGLE_ROUNDING = 2.0**-23

Directions: TypeAlias = NDArray[np.float32]
"""Features of unit length, one in each row."""


@kernel
def weight(features: Matrix, j: int, beta: Vector) -> float:
    total = 0.0
    for i in range(beta.size):
        total += features[j, i] * beta[i]
    return total


@kernel
def estimate(directions: Directions, rows: Indices, count: int, beta: Vector, out: Vector) -> float:
    """Set out[:count] to about |directions[rows[:count]] @ beta|, and return a bound on the error.

    Rows go four at a time, so that their loads from memory overlap.
    """
    l = beta.size
    norm = max(np.sqrt(active_set.dot(beta, beta, l)), 1e-300)
    unit = np.empty(l, np.float32)
    for i in range(l):
        unit[i] = beta[i] / norm
    for k in range(0, count, 4):
        k1, k2, k3 = min(k + 1, count - 1), min(k + 2, count - 1), min(k + 3, count - 1)
        j0, j1, j2, j3 = rows[k], rows[k1], rows[k2], rows[k3]
        t0 = t1 = t2 = t3 = np.float32(0.0)
        for i in range(l):
            t0 += directions[j0, i] * unit[i]
            t1 += directions[j1, i] * unit[i]
            t2 += directions[j2, i] * unit[i]
            t3 += directions[j3, i] * unit[i]
        out[k], out[k1], out[k2], out[k3] = norm * abs(t0), norm * abs(t1), norm * abs(t2), norm * abs(t3)
    return (l + 3) * SINGLE_ROUNDING * norm


@kernel
def find_suspects(
    lengths: Vector, live: int, beta: Vector, beta0: Vector, w0: Vector, error0: float, least: float, suspects: Indices
) -> int:
    """List the rows whose absolute weight may be `least` or under, and return their number."""
    l = beta.size
    c = active_set.dot(beta, beta0, l) / max(active_set.dot(beta0, beta0, l), 1e-300)
    drift = 0.0
    for i in range(l):
        drift += (beta[i] - c * beta0[i]) ** 2
    drift = np.sqrt(drift) + abs(c) * error0
    count = 0
    for top in range(0, live, 64):  # A bit for each row, since that vectorises and appending to a list does not.
        bits = unsigned(0)
        for j in range(unsigned(top), unsigned(min(top + 64, live))):
            bits |= unsigned(lengths[j] * (abs(c) * w0[j] - drift) <= least) << (j - unsigned(top))
        while bits:
            suspects[count] = top + signed(trailing_zeros(bits))
            count, bits = count + 1, bits & (bits - unsigned(1))
    return count


@kernel
def weakest(
    features: Matrix,
    ids: Indices,
    lengths: Vector,
    beta: Vector,
    guess: int,
    suspects: Indices,
    estimates: Vector,
    error: float,
) -> tuple[int, int]:
    """The row of least absolute weight (the highest id among equals), and a guess at the next."""
    first, least = guess, abs(weight(features, guess, beta))
    second, next_least = 0, np.inf
    for k in range(suspects.size):
        j = suspects[k]
        if lengths[j] * (estimates[k] - error) <= next_least and j != guess:
            value = abs(weight(features, j, beta))
            if value < least or (value == least and ids[j] > ids[first]):
                first, least, second, next_least = j, value, first, least
            elif value <= next_least:
                second, next_least = j, value
    return first, second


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
    lengths, w0, estimates = np.empty(live), np.empty(live), np.empty(live)
    every, suspects, directions = np.arange(live), np.empty(live, np.intp), np.empty((live, l), np.float32)
    for j in range(live):
        lengths[j] = np.sqrt(weight(features, j, features[j]))
        for i in range(l):
            directions[j, i] = features[j, i] / max(lengths[j], 1e-300)
    size, shift, noise, error0, guess = signed(0), 0.0, 0.0, 0.0, live - 1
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
            error0 = estimate(directions, every, live, beta, w0)
            computed_since_rescoring = 0
        count = find_suspects(lengths, live, beta, beta0, w0, error0, abs(weight(features, guess, beta)), suspects)
        error = estimate(directions, suspects, count, beta, estimates)
        j, guess = weakest(features, ids, lengths, beta, guess, suspects[:count], estimates, error)
        computed_since_rescoring += count

        w, live = weight(features, j, beta), live - 1
        for i in range(l):
            x[i], features[j, i], directions[j, i] = features[j, i], features[live, i], directions[live, i]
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
