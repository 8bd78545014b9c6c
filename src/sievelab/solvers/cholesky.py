"""A Cholesky factor that follows a changing matrix: H = RᵀR, with R upper triangular in R[:size, :size].

The solves and the downdate take four rows at a time: rows are short, and starting a vector loop costs as much as
running it.
"""

import math

import numpy as np

from sievelab.arrays import Matrix, Vector
from sievelab.solvers.compiled import kernel, unsigned


@kernel
def solve_forward(R: Matrix, size: int, a: Vector, b: Vector) -> None:
    """Overwrite a and b with R⁻ᵀa and R⁻ᵀb, in one pass over R."""
    for top in range(0, size, 4):
        end = min(top + 4, size)
        for i in range(unsigned(top), unsigned(end)):
            first, second = a[i], b[i]
            for k in range(unsigned(top), i):
                first -= R[k, i] * a[k]
                second -= R[k, i] * b[k]
            a[i], b[i] = first / R[i, i], second / R[i, i]
        if end < size:
            a0, a1, a2, a3 = a[top], a[top + 1], a[top + 2], a[top + 3]
            b0, b1, b2, b3 = b[top], b[top + 1], b[top + 2], b[top + 3]
            for j in range(unsigned(end), unsigned(size)):
                r0, r1, r2, r3 = R[top, j], R[top + 1, j], R[top + 2, j], R[top + 3, j]
                a[j] -= a0 * r0 + a1 * r1 + a2 * r2 + a3 * r3
                b[j] -= b0 * r0 + b1 * r1 + b2 * r2 + b3 * r3


@kernel
def solve_backward(R: Matrix, size: int, a: Vector) -> None:
    """Overwrite a with R⁻¹a."""
    for top in range((size - 1) // 4 * 4, -1, -4):
        end = min(top + 4, size)
        if end < size:
            t0, t1, t2, t3 = a[top], a[top + 1], a[top + 2], a[top + 3]
            for j in range(unsigned(end), unsigned(size)):
                t0 -= R[top, j] * a[j]
                t1 -= R[top + 1, j] * a[j]
                t2 -= R[top + 2, j] * a[j]
                t3 -= R[top + 3, j] * a[j]
            a[top], a[top + 1], a[top + 2], a[top + 3] = t0, t1, t2, t3
        for i in range(end - 1, top - 1, -1):
            total = a[i]
            for k in range(unsigned(i + 1), unsigned(end)):
                total -= R[i, k] * a[k]
            a[i] = total / R[i, i]


@kernel
def append(R: Matrix, size: int, column: Vector, pivot: float) -> None:
    """Border H with a row h and a corner c, given column = R⁻ᵀh and pivot = c - |column|² > 0."""
    for i in range(size):
        R[i, size] = column[i]
    R[size, size] = math.sqrt(pivot)


@kernel
def remove(R: Matrix, size: int, position: int) -> None:
    """Delete a row and column of H: close the gap in R, and rotate the entries below the diagonal away."""
    for i in range(size):
        for j in range(unsigned(max(position, i - 1)), unsigned(size - 1)):
            R[i, j] = R[i, j + unsigned(1)]
    for i in range(position, size - 1):
        length = math.sqrt(R[i, i] ** 2 + R[i + 1, i] ** 2)
        cos, sin = R[i, i] / length, R[i + 1, i] / length
        for j in range(unsigned(i), unsigned(size - 1)):
            upper, lower = R[i, j], R[i + 1, j]
            R[i, j], R[i + 1, j] = cos * upper + sin * lower, cos * lower - sin * upper


@kernel
def downdate(R: Matrix, size: int, x: Vector) -> bool:
    """Subtract x xᵀ from H, destroying x. Return False, with R spoilt, if that would lose too many digits.

    It runs along a forward solve p = R⁻ᵀx. With tᵢ = 1 - p₀² - ... - pᵢ², row i becomes cos·row - pull·x, where
    cos² = tᵢ / tᵢ₋₁ and pull = pᵢ / (tᵢ₋₁·cos). No row then waits for the square root of the one before.
    """
    p, cos, pull, t = np.empty(4), np.empty(4), np.empty(4), 1.0
    for top in range(0, size, 4):
        end = min(top + 4, size)
        for i in range(top, end):
            k = i - top
            p[k] = x[i] / R[i, i]
            if not p[k] * p[k] < 0.99 * t:
                return False
            cos[k] = math.sqrt(1.0 - p[k] * p[k] / t)
            pull[k], t = p[k] / (t * cos[k]), t - p[k] * p[k]
            R[i, i] *= cos[k]
            for j in range(unsigned(i + 1), unsigned(end)):
                x[j] -= p[k] * R[i, j]
                R[i, j] = cos[k] * R[i, j] - pull[k] * x[j]
        p0, p1, p2, p3 = p[0], p[1], p[2], p[3]
        c0, c1, c2, c3 = cos[0], cos[1], cos[2], cos[3]
        q0, q1, q2, q3 = pull[0], pull[1], pull[2], pull[3]
        for j in range(unsigned(end), unsigned(size)):
            r0, r1, r2, r3 = R[top, j], R[top + 1, j], R[top + 2, j], R[top + 3, j]
            x0 = x[j] - p0 * r0
            x1 = x0 - p1 * r1
            x2 = x1 - p2 * r2
            x[j] = x3 = x2 - p3 * r3
            R[top, j], R[top + 1, j] = c0 * r0 - q0 * x0, c1 * r1 - q1 * x1
            R[top + 2, j], R[top + 3, j] = c2 * r2 - q2 * x2, c3 * r3 - q3 * x3
    return True
