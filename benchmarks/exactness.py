"""How far our answers are from an independent reference's, at the default tolerance."""

import numpy as np
from sklearn.svm import SVC

from sievelab.arrays import Indices, Labels, Matrix, Vector
from sievelab.solvers import reference


def objective(weights: Vector, X: Matrix, y: Labels, C: float = 1.0, norm: int = 2) -> float:
    """The SVM's objective at the best offset, which is at one of the kinks."""
    decisions = X @ weights
    loss = np.maximum(0, 1 - y * (decisions + (y - decisions)[:, None])).sum(axis=1).min()
    return float((weights @ weights / 2 if norm == 2 else np.abs(weights).sum()) + C * loss)


def excess(ours: Vector, theirs: Vector, X: Matrix, y: Labels, C: float = 1.0, norm: int = 2) -> float:
    """Our objective over theirs, less 1."""
    return objective(ours, X, y, C, norm) / objective(theirs, X, y, C, norm) - 1


def reference_excess(ours: Vector, X: Matrix, y: Labels, C: float = 1.0) -> float:
    """Our objective over the reference's dual objective, less 1.

    That is a lower bound on the optimum. The reference's own primal objective is less exact: a large C magnifies the
    error in its weights.
    """
    K = X @ X.T
    beta = reference.svm_dual(K, y, np.full(y.size, C))
    return abs(objective(ours, X, y, C) / float(y @ beta - beta @ K @ beta / 2) - 1)


def _reference_beta(K: Matrix, y: Labels) -> Vector:
    """libsvm's solution, polished on its own support because its kernel is single precision; failing that, cvxpy's."""
    svc = SVC(kernel="precomputed", tol=1e-7, max_iter=100_000).fit(K, y)
    beta = np.zeros(y.size)
    beta[svc.support_] = svc.dual_coef_[0]
    free = (beta != 0) & (np.abs(beta) < 1)
    beta[free] = 0
    system = np.pad(K[np.ix_(free, free)], (0, 1), constant_values=1.0)
    system[-1, -1] = 0
    if free.any():
        *beta[free], offset = np.linalg.lstsq(system, np.append((y - K @ beta)[free], -beta.sum()))[0]
        alpha, slack = y * beta, 1 - y * (K @ beta + offset)
        violations = np.concatenate([-alpha, alpha - 1, -slack[alpha > 0], slack[alpha < 1]])
        if violations.max() < 1e-9:
            return beta
    return reference.svm_dual(K, y, np.ones(y.size))


def replay(order: Indices, X: Matrix, y: Labels) -> float:
    """The most by which any dropped weight exceeds the reference's smallest, relative to its largest, at C = 1."""
    ranked = np.asfortranarray(X[:, order])
    K, worst = np.outer(ranked[:, 0], ranked[:, 0]), 0.0
    for size in range(2, order.size + 1):
        K += np.outer(ranked[:, size - 1], ranked[:, size - 1])
        weights = np.abs(_reference_beta(K, y) @ ranked[:, :size])
        worst = max(worst, (weights[-1] - weights.min()) / weights.max())
    return worst
