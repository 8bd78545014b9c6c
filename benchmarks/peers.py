"""The same tasks, written with scikit-learn and SciPy as a careful user would."""

from collections.abc import Callable
from functools import partial
from typing import TypeAlias

import numpy as np
from scipy import linalg, optimize, sparse
from sklearn.feature_selection import r_regression
from sklearn.svm import SVC

from sievelab.arrays import Indices, Labels, Matrix, Vector
from sievelab.methods.size import candidate_sizes

TOLERANCE = 1e-3
"""scikit-learn's default, given to both sides."""

LP_TOLERANCE = 1e-7
"""HiGHS's default, given to both sides."""

Weights: TypeAlias = Callable[..., Vector]
"""`f(X, y, C=1)`, the weights of a linear SVM."""


def svc_weights(X: Matrix, y: Labels, C: float = 1.0, kind: type = SVC) -> Vector:
    return np.asarray(kind(kernel="linear", C=C, tol=TOLERANCE).fit(X, y).coef_).ravel()


def precomputed_weights(X: Matrix, y: Labels, C: float = 1.0, K: Matrix | None = None) -> Vector:
    svc = SVC(kernel="precomputed", C=C, tol=TOLERANCE).fit(X @ X.T if K is None else K, y)
    beta = np.zeros(y.size)
    beta[svc.support_] = svc.dual_coef_[0]
    return beta @ X


def intelex_svc() -> type | None:
    """scikit-learn-intelex's SVC on one thread, where it is installed."""
    try:
        import daal4py
        from sklearnex.svm import SVC as FastSVC
    except ImportError:
        return None
    daal4py.daalinit(1)
    return FastSVC


def svm_solvers() -> dict[str, Weights]:
    solvers: dict[str, Weights] = {"SVC": svc_weights, "precomputed SVC": precomputed_weights}
    if fast := intelex_svc():
        solvers["scikit-learn-intelex"] = partial(svc_weights, kind=fast)
    return solvers


def precomputed_rfe(X: Matrix, y: Labels) -> Indices:
    """One feature at a time, best first, downdating the Gram matrix."""
    K, gone, order = X @ X.T, np.zeros(X.shape[1]), []
    for _ in range(X.shape[1]):
        weakest = int(np.argmin(np.abs(precomputed_weights(X, y, K=K)) + gone))
        K -= np.outer(X[:, weakest], X[:, weakest])
        gone[weakest] = np.inf
        order.append(weakest)
    return np.array(order[::-1])


def fractional_rfe(X: Matrix, y: Labels, weights: Weights = svc_weights) -> Indices:
    """A fifth of the remaining features at a time, which scikit-learn's RFE cannot do."""
    order, size = np.arange(X.shape[1]), X.shape[1]
    while size > 1:
        order[:size] = order[:size][np.argsort(-np.abs(weights(X[:, order[:size]], y)))]
        size -= max(1, size // 5)
    return order


def linprog_weights(X: Matrix, y: Labels) -> Vector:
    """The L1 SVM at C = 1, in the variables (w₊, w₋, b, ξ)."""
    l, n = X.shape
    A = sparse.csc_array(X * y[:, None])
    rows = sparse.hstack([-A, A, sparse.csc_array(-y[:, None]), -sparse.eye_array(l)], format="csc")
    costs, bounds = np.ones(2 * n + 1 + l), np.tile([0, np.inf], (2 * n + 1 + l, 1))
    costs[2 * n], bounds[2 * n, 0] = 0, -np.inf
    x = optimize.linprog(costs, rows, -np.ones(l), bounds=bounds, method="highs").x
    return x[:n] - x[n : 2 * n]


def arom(X: Matrix, y: Labels, weights: Weights = svc_weights, C: float = 1e6) -> Indices:
    features, scales = np.arange(X.shape[1]), np.ones(X.shape[1])
    for _ in range(50):
        updated = scales * np.abs(weights(X[:, features] * scales, y, C))
        updated /= updated.max()
        if np.abs(updated - scales).max() < 1e-4:
            break
        features, scales = features[updated > 1e-3], updated[updated > 1e-3]
    return features


def squared_radius(K: Matrix) -> float:
    """The enclosing ball by non-negative least squares, with Σβ = 1 as a stiff penalty."""
    scale = K.diagonal().mean()
    factor = linalg.cholesky(K + 1e4 * scale + 1e-8 * scale * np.eye(len(K)))
    beta = optimize.nnls(factor, linalg.solve_triangular(factor, K.diagonal() / 2 + 1e4 * scale, trans="T"))[0]
    beta /= beta.sum()
    return float(beta @ K.diagonal() - beta @ K @ beta)


def separable(X: Matrix, y: Labels) -> bool:
    if X.shape[1] >= y.size:
        return True
    rows = -y[:, None] * np.column_stack([X, np.ones(y.size)])
    return bool(optimize.linprog(np.zeros(rows.shape[1]), rows, -np.ones(y.size), bounds=(None, None)).success)


def cut_by_bound(X: Matrix, y: Labels, order: Indices, weights: Weights) -> Indices:
    """The radius-margin rule. It stops at the first inseparable size, on which SVC would crawl."""
    best, least = order.size, 100.0 * y.size
    for size in candidate_sizes(order.size):
        kept = X[:, order[:size]]
        if not separable(kept, y):
            break
        radius = squared_radius(kept @ kept.T)
        w = weights(kept, y, 100.0 * y.size / radius)
        if (bound := radius * float(w @ w)) <= least:
            best, least = size, bound
    return order[:best]


def replicate(X: Matrix, y: Labels, weights: Weights) -> list[Indices]:
    """The five selectors, each followed by its SVM."""
    scores = (r_regression(X, y), weights(X, y))
    rankings = [*(np.argsort(-np.abs(score)) for score in scores), fractional_rfe(X, y, weights)]
    sets = [cut_by_bound(X, y, order, weights) for order in rankings]
    sets += [np.flatnonzero(np.abs(linprog_weights(X, y)) > 1e-9), arom(X, y, weights)]
    for features in sets:
        weights(X[:, features], y)
    return sets
