"""Sequential minimal optimisation for the programme stated in `qp`."""

import numpy as np

from sievelab.arrays import Matrix, Vector
from sievelab.solvers.compiled import kernel
from sievelab.solvers.outcome import BELOW_FLOOR, OPTIMAL, UNFINISHED

BARRED = 1e300


@kernel
def objective(beta: Vector, gradient: Vector, p: Vector) -> float:
    total = 0.0
    for i in range(beta.size):
        total += beta[i] * (gradient[i] - p[i])
    return 0.5 * total


@kernel
def smo(
    K: Matrix, p: Vector, lo: Vector, hi: Vector, beta: Vector, gradient: Vector, tol: float, floor: float, steps: int
) -> int:
    """Move weight between two variables at a time, choosing them by second-order gain (Fan, Chen and Lin 2005).

    Invariants: beta is feasible, gradient = K beta - p, and the objective falls at every step.
    Each search is a branch-free reduction followed by a look-up, because that vectorises and an argmin does not.
    """
    l = beta.size
    diagonal, gain, no_rise, no_fall = np.empty(l), np.empty(l), np.empty(l), np.empty(l)
    flat = 1e-300
    for k in range(l):
        diagonal[k] = K[k, k]
        flat = max(flat, 1e-14 * K[k, k])
        no_rise[k] = 0.0 if beta[k] < hi[k] else BARRED
        no_fall[k] = 0.0 if beta[k] > lo[k] else BARRED

    for step in range(steps):
        lowest, highest = BARRED, -BARRED
        for k in range(l):
            up, down = gradient[k] + no_rise[k], gradient[k] - no_fall[k]
            lowest = up if up < lowest else lowest
            highest = down if down > highest else highest
        if highest - lowest <= tol:
            return OPTIMAL
        if step % 16 == 0 and objective(beta, gradient, p) < floor:
            return BELOW_FLOOR
        i = 0
        while i < l - 1 and gradient[i] + no_rise[i] != lowest:
            i += 1

        best, own = 0.0, diagonal[i]
        for k in range(l):
            slope, curvature = gradient[k] - no_fall[k] - lowest, own + diagonal[k] - 2.0 * K[i, k]
            slope = slope if slope > 0.0 else 0.0
            value = slope * slope / (curvature if curvature > flat else flat)
            gain[k] = value
            best = value if value > best else best
        j = 0
        while j < l - 1 and gain[j] != best:
            j += 1

        rise, fall = hi[i] - beta[i], beta[j] - lo[j]
        move = min((gradient[j] - lowest) / max(own + diagonal[j] - 2.0 * K[i, j], flat), rise, fall)
        if not 0.0 < move < 1e150:
            return UNFINISHED
        beta[i] = hi[i] if move == rise else beta[i] + move
        beta[j] = lo[j] if move == fall else beta[j] - move
        for k in (i, j):
            no_rise[k] = 0.0 if beta[k] < hi[k] else BARRED
            no_fall[k] = 0.0 if beta[k] > lo[k] else BARRED
        for k in range(l):
            gradient[k] += move * (K[i, k] - K[j, k])
    return UNFINISHED
