"""A Cholesky factor that follows a changing matrix: H = RᵀR, with R upper triangular in R[:size, :size]."""

import math

from sievelab.arrays import Matrix, Vector
from sievelab.solvers.compiled import kernel, unsigned


@kernel
def solve_forward(R: Matrix, size: int, a: Vector, b: Vector) -> None:
    """Overwrite a and b with R⁻ᵀa and R⁻ᵀb, in one pass over R."""
    for i in range(size):
        inverse = 1.0 / R[i, i]
        first, second = a[i] * inverse, b[i] * inverse
        a[i], b[i] = first, second
        for j in range(unsigned(i + 1), unsigned(size)):
            a[j] -= first * R[i, j]
            b[j] -= second * R[i, j]


@kernel
def solve_backward(R: Matrix, size: int, a: Vector) -> None:
    """Overwrite a with R⁻¹a."""
    for i in range(size - 1, -1, -1):
        total = 0.0
        for j in range(unsigned(i + 1), unsigned(size)):
            total += R[i, j] * a[j]
        a[i] = (a[i] - total) / R[i, i]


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
    """Subtract x xᵀ from H, destroying x. Return False, with R spoilt, if that would lose too many digits."""
    for i in range(size):
        sin = x[i] / R[i, i]
        if not sin * sin < 0.99:
            return False
        cos = math.sqrt(1.0 - sin * sin)
        secant = 1.0 / cos
        R[i, i] *= cos
        for j in range(unsigned(i + 1), unsigned(size)):
            entry = (R[i, j] - sin * x[j]) * secant
            R[i, j], x[j] = entry, cos * x[j] - sin * entry
    return True
