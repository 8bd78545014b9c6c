"""The two factors of the radius-margin bound R²‖w‖²: the smallest enclosing ball and the hard-margin SVM."""

from dataclasses import dataclass

import numpy as np

from sievelab.arrays import Labels, Matrix, Vector
from sievelab.solvers import qp
from sievelab.solvers.active_set import dot
from sievelab.solvers.backend import chosen_reference
from sievelab.solvers.compiled import kernel
from sievelab.solvers.outcome import BELOW_FLOOR, TOLERANCE, UNFINISHED, report_shortfall
from sievelab.solvers.svm import box


@dataclass(frozen=True)
class Ball:
    beta: Vector
    """The centre, as a convex combination of the samples."""
    squared_radius: float


@dataclass(frozen=True)
class Margin:
    beta: Vector
    """A feasible dual point, the optimal one if the samples are `separated`."""
    squared_norm: float
    """‖w‖² if the samples are `separated`, otherwise a lower bound on it."""
    separated: bool


@kernel
def spread(K: Matrix, beta: Vector) -> float:
    """The variance of the samples under weights β, Σβᵢ Kᵢᵢ - βᵀKβ."""
    total = 0.0
    for i in range(beta.size):
        if beta[i] != 0.0:
            total += beta[i] * (K[i, i] - dot(K[i], beta, beta.size))
    return max(total, 0.0)


def enclosing_ball(K: Matrix, *, start: Vector | None = None) -> Ball:
    """Maximise the `spread`, whose maximum is R²."""
    l, diagonal = K.shape[0], K.diagonal()
    if reference := chosen_reference():
        beta = reference.enclosing_ball(K)
    else:
        beta = np.full(l, 1 / l) if start is None else start.copy()
        tol = TOLERANCE * qp.mean_diagonal(K)
        if qp.minimise(K, diagonal / 2, np.zeros(l), np.full(l, np.inf), beta, np.empty(l), tol, -np.inf)[0]:
            report_shortfall("The enclosing ball", "it reached its iteration limit")
    return Ball(beta, spread(K, beta))


def hard_margin(K: Matrix, y: Labels, limit: float, *, start: Vector | None = None) -> Margin:
    """Solve the hard-margin SVM, giving up as soon as ‖w‖² is known to exceed `limit`.

    Every feasible β proves that ‖w‖² ≥ (yᵀβ)² / βᵀKβ, so giving up is exact. It is also how inseparable samples end.
    """
    if reference := chosen_reference():
        beta, abandoned = reference.hull_distance(K, y), False
    else:
        beta = np.zeros(y.size) if start is None else start
        beta, bound = best_multiple(K, y, beta)
        if bound > limit:
            return Margin(beta, bound, False)
        lo, hi = box(y, np.full(y.size, np.inf))
        outcome, _ = qp.minimise(K, y.astype(float), lo, hi, beta, np.empty(y.size), TOLERANCE, -limit / 2)
        abandoned = outcome == BELOW_FLOOR
        if outcome == UNFINISHED:
            report_shortfall("The hard-margin SVM", "it reached its iteration limit")
    beta, bound = best_multiple(K, y, beta)
    return Margin(beta, max(bound, limit) if abandoned else bound, not abandoned and bound <= limit)


@kernel
def shares(X: Matrix, centre: Vector, beta: Vector) -> tuple[Vector, Vector]:
    """What each column of X adds to the `spread` about `centre`, and to βᵀKβ. Neither needs K."""
    l, n = X.shape
    mean, square, weight = np.zeros(n), np.zeros(n), np.zeros(n)
    for i in range(l):
        c, b = centre[i], beta[i]
        for j in range(n):
            x = X[i, j]
            mean[j] += c * x
            square[j] += c * x * x
            weight[j] += b * x
    for j in range(n):
        square[j], weight[j] = square[j] - mean[j] * mean[j], weight[j] * weight[j]
    return square, weight


@kernel
def best_multiple(K: Matrix, y: Labels, beta: Vector) -> tuple[Vector, float]:
    """The multiple of β with the best dual objective, and the lower bound on ‖w‖² that it proves."""
    l, length = beta.size, 0.0
    for i in range(l):
        if beta[i] != 0.0:
            length += beta[i] * dot(K[i], beta, l)
    mass = dot(y, beta, l)
    if mass == 0:
        return beta.copy(), 0.0
    length = max(length, 1e-15 * qp.mean_diagonal(K) * dot(beta, beta, l))  # Less than this is rounding.
    return beta * (mass / length), mass * mass / length
