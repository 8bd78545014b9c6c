"""The quadratic programme behind the SVM and the enclosing ball.

    minimise ½ βᵀKβ - pᵀβ    subject to    lo ≤ β ≤ hi,  Σβ fixed

β is optimal when no variable that can rise has a lower gradient than one that can fall. SMO gets there soonest when K
is well conditioned, but crawls on data that are barely or not separable. So it has a budget, and the active-set method
finishes what it leaves.
"""

import numpy as np

from sievelab.arrays import Matrix, Vector
from sievelab.solvers import active_set
from sievelab.solvers.compiled import kernel
from sievelab.solvers.outcome import BELOW_FLOOR, OPTIMAL, UNFINISHED
from sievelab.solvers.smo import smo


@kernel
def smo_budget(l: int) -> int:
    """About as many steps, at O(l) each, as cost the same as the active-set method's first factorisation."""
    return min(max(l // 2, l * l // 130), 40 * l)


@kernel
def rounding_error(K: Matrix, beta: Vector) -> float:
    """About how far rounding moves an entry of K beta."""
    longest, mass = 0.0, 0.0
    for i in range(beta.size):
        length = np.sqrt(abs(K[i, i]))
        longest, mass = max(longest, length), mass + length * abs(beta[i])
    return 4e-16 * longest * mass


@kernel
def refresh_gradient(K: Matrix, p: Vector, beta: Vector, gradient: Vector) -> float:
    """Set gradient = K beta - p from scratch, and return the size of its rounding error."""
    l = beta.size
    # Beyond the cache the time goes in reading K: either its rows with beta != 0, or one triangle.
    by_triangle = l > 500 and 2 * np.count_nonzero(beta) > l
    for i in range(l):
        gradient[i] = -p[i]
    for i in range(l):
        weight = beta[i]
        if by_triangle:
            total = weight * K[i, i]
            for j in range(i):
                total += beta[j] * K[i, j]
                gradient[j] += weight * K[i, j]
            gradient[i] += total
        elif weight != 0.0:
            for j in range(l):
                gradient[j] += weight * K[i, j]
    return rounding_error(K, beta)


@kernel
def violation(lo: Vector, hi: Vector, beta: Vector, gradient: Vector) -> float:
    lowest, highest = np.inf, -np.inf
    for i in range(beta.size):
        if beta[i] < hi[i]:
            lowest = min(lowest, gradient[i])
        if beta[i] > lo[i]:
            highest = max(highest, gradient[i])
    return highest - lowest


@kernel
def mean_diagonal(K: Matrix) -> float:
    """K's scale: the mean of its diagonal, or 1 for a zero matrix."""
    total = 0.0
    for i in range(K.shape[0]):
        total += K[i, i]
    return total / K.shape[0] if total > 0.0 else 1.0


@kernel
def minimise(
    K: Matrix, p: Vector, lo: Vector, hi: Vector, beta: Vector, gradient: Vector, tol: float, floor: float
) -> tuple[int, float]:
    """Take the feasible beta to the optimum in place, or until the objective is under `floor`; fill in the gradient.

    Return the outcome and the tolerance that was met, which exceeds `tol` by the gradient's rounding error.
    """
    l = beta.size
    noise = refresh_gradient(K, p, beta, gradient)
    outcome = smo(K, p, lo, hi, beta, gradient, tol + noise, floor, smo_budget(l))
    # At a loose tolerance, all the rounding that SMO's steps can have gathered is too small to be worth a refresh.
    drift = smo_budget(l) * (4e-16 + max(noise, rounding_error(K, beta)))
    if outcome == OPTIMAL and drift < 1e-3 * tol:
        return OPTIMAL, tol + noise + drift
    for _ in range(30):
        noise = refresh_gradient(K, p, beta, gradient)
        if outcome == BELOW_FLOOR:
            return BELOW_FLOOR, tol + noise
        if violation(lo, hi, beta, gradient) <= tol + 2.0 * noise:
            return OPTIMAL, tol + 2.0 * noise
        basis, R, work = np.empty(l + 1, np.intp), np.empty((l, l)), np.empty((3, l + 1))
        shift = mean_diagonal(K)
        size = active_set.start_basis(K, shift, lo, hi, beta, basis, R, work)
        outcome, size = active_set.optimise(
            K, shift, p, lo, hi, beta, gradient, basis, R, size, work, tol + noise, floor
        )
    return UNFINISHED, tol + noise
