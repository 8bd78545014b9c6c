"""The linear SVM in the primal, by Mehrotra's predictor-corrector method. A step costs l·n², so it suits tall data.

With A = y∘[X, 1] and v = (w, b), the conditions of optimality are

    (w, 0) = Aᵀα,    Av + ξ - s = 1,    α + γ = costs,    α∘s = 0,    γ∘ξ = 0,    α, γ, s, ξ ≥ 0.

Invariant: α, γ, s and ξ stay strictly positive while their products shrink together.
"""

import numpy as np

from sievelab.arrays import Data, Labels, Matrix, Vector, dense
from sievelab.solvers.outcome import report_shortfall

STEP_LIMIT = 200


def solve_primal(X: Data, y: Labels, costs: Vector, tol: float) -> Vector:
    """The optimal weights."""
    l, n = X.shape
    A = np.ones((l, n + 1))
    A[:, :n] = dense(X)
    A[:, :n] -= A[:, :n].mean(axis=0)  # The offset is free, so centring leaves w as it is.
    A *= y[:, None]
    penalised = np.append(np.ones(n), 0.0)
    v = np.zeros(n + 1)
    point = np.stack([costs / 2, costs / 2, np.ones(l), np.full(l, 2.0)])
    best, best_gap = v, np.inf

    for _ in range(STEP_LIMIT):
        alpha, gamma, s, xi = point
        margins, pull = A @ v, alpha @ A
        primal = v[:n] @ v[:n] / 2 + costs @ np.maximum(1 - margins, 0)
        dual = alpha.sum() - pull[:n] @ pull[:n] / 2 - abs(pull[n] * v[n])
        gap = (primal - dual) / primal
        if gap < best_gap:
            best, best_gap = v, gap
        slack = alpha @ s + gamma @ xi
        # The gap bounds only the square of the error in w, so it is driven well under the tolerance.
        if gap < 1e-3 * tol or slack < 1e-15 * primal:
            break

        weight = 1 / (xi / gamma + s / alpha)
        rooted = A * np.sqrt(weight)[:, None]
        system = rooted.T @ rooted + np.diag(penalised)
        residuals = (pull - penalised * v, 1 - margins - xi + s)
        try:
            _, guess = _newton_step(A, system, weight, point, residuals, -point[:2] * point[2:])
            ahead = point + _longest_step(point, guess) * guess
            target = (np.sum(ahead[:2] * ahead[2:]) / slack) ** 3 * slack / (2 * l)
            products = target - point[:2] * point[2:] - guess[:2] * guess[2:]
            dv, move = _newton_step(A, system, weight, point, residuals, products)
        except np.linalg.LinAlgError:
            break
        length = 0.995 * _longest_step(point, move)
        v, point = v + length * dv, point + length * move

    if not best_gap <= max(tol, 1e-7):
        report_shortfall("The SVM", f"its relative duality gap is {best_gap:.0e}; standardise the features or lower C")
    return best[:n]


def _newton_step(
    A: Matrix, system: Matrix, weight: Vector, point: Matrix, residuals: tuple[Vector, Vector], products: Matrix
) -> tuple[Vector, Matrix]:
    """The changes in v and in (α, γ, s, ξ) that clear the residuals and change (α∘s, γ∘ξ) by `products`."""
    alpha, gamma, s, xi = point
    wanted = residuals[1] + products[0] / alpha - products[1] / gamma
    dv = np.linalg.solve(system, residuals[0] + (weight * wanted) @ A)
    change = weight * (wanted - A @ dv)
    return dv, np.stack([change, -change, (products[0] - s * change) / alpha, (products[1] + xi * change) / gamma])


def _longest_step(point: Matrix, move: Matrix) -> float:
    return 1 / max(1.0, float(np.max(-move / point)))
