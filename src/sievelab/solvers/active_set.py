"""An exact active-set method for the programme stated in `qp`. It does not mind a singular K.

The *basis* lists the variables that are free to move; the others rest, mostly at a bound. R is the Cholesky factor of
H = K[basis, basis] + shift·11ᵀ. Moves keep Σβ fixed, so the shift changes no objective, and H is positive definite
exactly when the problem on the basis has one solution.

Invariants: beta is feasible, gradient = K beta - p, and the objective never rises. A variable joins the basis only
after a step that ended at a minimum, which proves that its direction has curvature: so H stays positive definite.
"""

import numpy as np

from sievelab.arrays import Indices, Matrix, Vector
from sievelab.solvers import cholesky
from sievelab.solvers.compiled import kernel, signed
from sievelab.solvers.outcome import BELOW_FLOOR, OPTIMAL, UNFINISHED
from sievelab.solvers.smo import objective


@kernel
def dot(a: Vector, b: Vector, size: int) -> float:
    total = 0.0
    for i in range(size):
        total += a[i] * b[i]
    return total


@kernel
def border(K: Matrix, shift: float, basis: Indices, R: Matrix, size: int, j: int, z: Vector, u: Vector) -> float:
    """Set z = R⁻ᵀH[basis, j] and u = R⁻ᵀ1, and return the pivot with which j would join."""
    for k in range(size):
        z[k], u[k] = K[j, basis[k]] + shift, 1.0
    cholesky.solve_forward(R, size, z, u)
    return K[j, j] + shift - dot(z, z, size)


@kernel
def start_basis(
    K: Matrix, shift: float, lo: Vector, hi: Vector, beta: Vector, basis: Indices, R: Matrix, work: Matrix
) -> int:
    """Fill the basis with the variables that are strictly inside their bounds and independent; return its size."""
    size = signed(0)
    for j in range(beta.size):
        if lo[j] < beta[j] < hi[j]:
            pivot = border(K, shift, basis, R, size, j, work[0], work[1])
            if pivot > 1e-7 * (K[j, j] + shift):
                cholesky.append(R, size, work[0], pivot)
                basis[size] = j
                size += 1
    return size


@kernel
def add_rows(K: Matrix, rows: Indices, count: int, step: float, d: Vector, total: Vector) -> None:
    """total += step · d @ K[rows], four rows at a time."""
    for k in range(0, count - 3, 4):
        i0, i1, i2, i3 = rows[k], rows[k + 1], rows[k + 2], rows[k + 3]
        d0, d1, d2, d3 = step * d[k], step * d[k + 1], step * d[k + 2], step * d[k + 3]
        for j in range(total.size):
            total[j] += d0 * K[i0, j] + d1 * K[i1, j] + d2 * K[i2, j] + d3 * K[i3, j]
    for k in range(count // 4 * 4, count):
        i0, d0 = rows[k], step * d[k]
        for j in range(total.size):
            total[j] += d0 * K[i0, j]


@kernel
def advance(
    K: Matrix,
    lo: Vector,
    hi: Vector,
    beta: Vector,
    gradient: Vector,
    moving: Indices,
    count: int,
    d: Vector,
    step: float,
) -> int:
    """Move beta[moving] by step·d, or until a bound blocks. Return its position, -1 for none, -2 for no end."""
    blocker = -1
    for k in range(count):
        i = moving[k]
        room = hi[i] - beta[i] if d[k] > 0.0 else beta[i] - lo[i]
        if d[k] != 0.0 and room < step * abs(d[k]):
            step, blocker = max(room, 0.0) / abs(d[k]), k
    if step == np.inf:
        return -2
    for k in range(count):
        i = moving[k]
        beta[i] = min(max(beta[i] + step * d[k], lo[i]), hi[i])
    add_rows(K, moving, count, step, d, gradient)
    if blocker >= 0:
        i = moving[blocker]
        beta[i] = hi[i] if d[blocker] > 0.0 else lo[i]
    return blocker


@kernel
def leave(basis: Indices, R: Matrix, size: int, position: int) -> int:
    cholesky.remove(R, size, position)
    for k in range(position, size - 1):
        basis[k] = basis[k + 1]
    return size - 1


@kernel
def level_basis(
    K: Matrix,
    lo: Vector,
    hi: Vector,
    beta: Vector,
    gradient: Vector,
    basis: Indices,
    R: Matrix,
    size: int,
    work: Matrix,
) -> int:
    """Take Newton steps until the gradient is level across the basis, shedding what hits a bound. Return the size."""
    d, u = work[0], work[1]
    while size > 1:
        for k in range(size):
            d[k], u[k] = gradient[basis[0]] - gradient[basis[k]], 1.0
        cholesky.solve_forward(R, size, d, u)
        excess = dot(d, u, size) / dot(u, u, size)
        for k in range(size):
            d[k] -= excess * u[k]
        cholesky.solve_backward(R, size, d)
        blocker = advance(K, lo, hi, beta, gradient, basis, size, d, 1.0)
        if blocker < 0:
            break
        size = leave(basis, R, size, blocker)
    return size


@kernel
def worst_violator(lo: Vector, hi: Vector, beta: Vector, gradient: Vector, level: float, tol: float) -> int:
    """The variable that most wants to move and can, or -1 if none does by more than tol."""
    worst = -1
    for i in range(beta.size):
        slope = gradient[i] - level
        if abs(slope) > tol and (beta[i] > lo[i] if slope > 0.0 else beta[i] < hi[i]):
            worst, tol = i, abs(slope)
    return worst


@kernel
def optimise(
    K: Matrix,
    shift: float,
    p: Vector,
    lo: Vector,
    hi: Vector,
    beta: Vector,
    gradient: Vector,
    basis: Indices,
    R: Matrix,
    size: int,
    work: Matrix,
    tol: float,
    floor: float,
) -> tuple[int, int]:
    """Bring in one violator at a time, keeping the gradient level on the basis. Return the outcome and the size."""
    size = level_basis(K, lo, hi, beta, gradient, basis, R, size, work)
    d, u, z = work[0], work[1], work[2]
    j = -1
    for _ in range(1000 + 50 * beta.size):
        if size == 0:
            basis[0], size, j = max(j, 0), size + 1, -1
            R[0, 0] = np.sqrt(K[basis[0], basis[0]] + shift)
        if j < 0:
            j = worst_violator(lo, hi, beta, gradient, gradient[basis[0]], 0.5 * tol)
            if j < 0:
                return OPTIMAL, size
            for k in range(size):
                if basis[k] == j:  # Rounding has tilted the basis itself: the caller factors afresh.
                    return UNFINISHED, size
        if objective(beta, gradient, p) < floor:
            return BELOW_FLOOR, size

        # The direction of least curvature that moves j by one unit downhill and keeps the sum.
        pivot = border(K, shift, basis, R, size, j, z, u)
        slope = gradient[j] - gradient[basis[0]]
        sign = 1.0 if slope < 0.0 else -1.0
        shortfall, norm = 1.0 - dot(u, z, size), dot(u, u, size)
        for k in range(size):
            d[k] = -sign * (z[k] + shortfall / norm * u[k])
        cholesky.solve_backward(R, size, d)
        basis[size], d[size] = j, sign
        curvature = pivot + shortfall * shortfall / norm
        noise = 1e-15 * (K[j, j] + shift) * dot(d, d, size + 1)
        step = abs(slope) / curvature if curvature > 10.0 * noise else np.inf

        blocker = advance(K, lo, hi, beta, gradient, basis, size + 1, d, step)
        if blocker == -2:
            return BELOW_FLOOR, size
        if blocker == -1:
            cholesky.append(R, size, z, max(pivot, noise))
            size, j = size + 1, -1
        elif blocker == size:
            j = -1
        else:
            size = leave(basis, R, size, blocker)
    return UNFINISHED, size
