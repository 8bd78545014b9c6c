"""Operations for kernels, where a call of BLAS would cost more than the few dozen numbers that it is given."""

import numpy as np

from sievelab.arrays import Matrix, Vector
from sievelab.solvers.compiled import kernel_part, unsigned


@kernel_part
def dot(a: Vector, b: Vector) -> float:
    """Over the length of a."""
    total = 0.0
    for i in range(a.size):
        total += a[i] * b[i]
    return total


@kernel_part
def add_multiple(a: Vector, factor: float, b: Vector) -> None:
    """a += factor·b, over the length of a."""
    for i in range(a.size):
        a[i] += factor * b[i]


@kernel_part
def combine(factors: Vector, A: Matrix) -> Vector:
    """factors @ A."""
    total = np.zeros(A.shape[1])
    for i in range(factors.size):
        add_multiple(total, factors[i], A[i])
    return total


@kernel_part
def factorise(H: Matrix, shift: float) -> np.ndarray:
    """The lower triangle L with L Lᵀ = H + shift·I."""
    shifted = H.copy()
    for i in range(len(H)):
        shifted[i, i] += shift
    return np.linalg.cholesky(shifted)


@kernel_part
def solve(L: Matrix, right: Vector) -> Vector:
    """(L Lᵀ)⁻¹ right."""
    x = right.copy()
    for i in range(x.size):
        total = x[i]
        for j in range(unsigned(i)):
            total -= L[i, j] * x[j]
        x[i] = total / L[i, i]
    for i in range(x.size - 1, -1, -1):
        x[i] = known = x[i] / L[i, i]
        for j in range(unsigned(i)):
            x[j] -= known * L[i, j]
    return x
