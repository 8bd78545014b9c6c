"""Each optimisation problem as cvxpy states it, solved by Clarabel. Tests compare the fast solvers against these."""

import warnings

import cvxpy as cp
import numpy as np

from sievelab.arrays import Data, Labels, Matrix, Vector
from sievelab.solvers.outcome import report_shortfall


def _solve(name: str, objective: cp.Expression, constraints: list[cp.Constraint]) -> None:
    """Solve to the tightest tolerance that Clarabel certifies."""
    problem = cp.Problem(cp.Minimize(objective), constraints)
    for tol in (1e-12, 1e-10, 1e-8):
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            try:
                problem.solve(solver=cp.CLARABEL, tol_gap_abs=tol, tol_gap_rel=tol, tol_feas=tol, warm_start=False)
            except cp.SolverError:
                continue
        if problem.status == cp.OPTIMAL:
            return
    report_shortfall(name, f"Clarabel ended with status {problem.status}")


def _coordinates(K: Matrix) -> Matrix:
    """Points whose inner products are K."""
    values, vectors = np.linalg.eigh(K)
    kept = values >= 1e-13 * values[-1]
    return vectors[:, kept] * np.sqrt(values[kept])


def svm_primal(X: Data, y: Labels, costs: Vector) -> tuple[Vector, Vector]:
    """The soft-margin SVM's weights, and its multipliers α."""
    w, b, slack = cp.Variable(X.shape[1]), cp.Variable(), cp.Variable(y.size, nonneg=True)
    margins = cp.multiply(y, X @ w + b) >= 1 - slack
    unit = min(1.0, costs.mean())
    _solve("The SVM", (cp.sum_squares(w) / 2 + costs @ slack) / unit, [margins])
    return np.asarray(w.value), np.asarray(margins.dual_value) * unit


def svm_dual(K: Matrix, y: Labels, costs: Vector) -> Vector:
    """The soft-margin SVM's β = y·α for a kernel matrix."""
    return y * svm_primal(_coordinates(K), y, costs)[1]


def hull_distance(K: Matrix, y: Labels) -> Vector:
    """The nearest points of the two classes' convex hulls, as β. The hard-margin solution is a multiple of it."""
    alpha = cp.Variable(y.size, nonneg=True)
    constraints = [cp.sum(alpha[y > 0]) == 1, cp.sum(alpha[y < 0]) == 1]
    _solve("The hard-margin SVM", cp.sum_squares(_coordinates(K).T @ cp.multiply(y, alpha)), constraints)
    return y * np.asarray(alpha.value)


def enclosing_ball(K: Matrix) -> Vector:
    """The centre of the smallest enclosing ball, as a convex combination of the samples."""
    beta = cp.Variable(K.shape[0], nonneg=True)
    variance = K.diagonal() @ beta - cp.sum_squares(_coordinates(K).T @ beta)
    _solve("The enclosing ball", -variance, [cp.sum(beta) == 1])
    return np.asarray(beta.value)


def l1_svm(X: Data, y: Labels, costs: Vector) -> Vector:
    """The L1 SVM's weights. An interior point is never exactly zero, so weights that move no decision are cleared."""
    w, b, slack = cp.Variable(X.shape[1]), cp.Variable(), cp.Variable(y.size, nonneg=True)
    margins = cp.multiply(y, X @ w + b) >= 1 - slack
    _solve("The L1 SVM", (cp.norm1(w) + costs @ slack) / min(1.0, costs.mean()), [margins])
    weights = np.asarray(w.value)
    return np.where(np.abs(weights) * abs(X).max() > 1e-8, weights, 0.0)
