"""The tasks at 100 x 5,000. Ours run through the public estimators."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from sklearn.feature_selection import RFE
from sklearn.svm import SVC, LinearSVC

from benchmarks import exactness, peers
from sievelab import AROMSelector, LinearSVM, LPSVMSelector, PearsonSelector, RFESelector, WeightSelector
from sievelab.arrays import Indices, Labels, Matrix
from sievelab.solvers import reference

OURS = "sievelab"
TOL = peers.TOLERANCE
EVERY_C = [10.0**power for power in range(-4, 5)]


@dataclass(frozen=True)
class Task:
    name: str
    contenders: Mapping[str, Callable[[], Any]]
    """Ours, then the usual peer, then the others."""
    measure: str
    """What `disagreement` means."""
    disagreement: Callable[[Any, Any], float]
    """From our answer and a peer's."""
    allowed: float
    """The benchmark fails if we disagree with a peer by more."""
    error: Callable[[], float] | None = None
    """Our distance from the reference at the default tolerance, which must be under 1e-6."""
    incomparable: tuple[str, ...] = ()
    """Contenders that answer another question."""


def unshared(ours: Indices, theirs: Indices) -> float:
    return 1 - np.intersect1d(ours, theirs).size / max(ours.size, theirs.size)


def elimination(X: Matrix, y: Labels) -> Task:
    def ours(**options: float) -> Indices:
        return np.argsort(RFESelector(step=1, n_features_to_select=1, **options).fit(X, y).ranking_)

    def theirs(kind: type) -> Indices:
        return np.argsort(RFE(kind(kernel="linear", tol=TOL), n_features_to_select=1).fit(X, y).ranking_)

    contenders = {
        OURS: partial(ours, tol=TOL),
        "RFE(SVC)": partial(theirs, SVC),
        "precomputed SVC": partial(peers.precomputed_rfe, X, y),
    }
    if fast := peers.intelex_svc():
        contenders["scikit-learn-intelex"] = partial(theirs, fast)
    # Elimination is chaotic at a loose tolerance, so the top of the ranking is left to the replay.
    return Task(
        "RFE, one at a time",
        contenders,
        "share of the better half that differs",
        lambda a, b: unshared(a[: a.size // 2], b[: b.size // 2]),
        0.1,
        lambda: exactness.replay(ours(), X, y),
    )


def l1_svm(X: Matrix, y: Labels) -> Task:
    def ours(**options: float) -> Any:
        return LPSVMSelector(**options).fit(X, y).coef_[0]

    by_cvxpy = partial(reference.l1_svm, X, y, np.ones(y.size))
    contenders: dict[str, Callable[[], Any]] = {
        OURS: partial(ours, tol=peers.LP_TOLERANCE),
        "linprog": partial(peers.linprog_weights, X, y),
        "cvxpy": by_cvxpy,
        "liblinear (squared hinge)": lambda: LinearSVC(penalty="l1", dual=False, tol=TOL).fit(X, y),
    }
    excess = partial(exactness.excess, X=X, y=y, norm=1)
    return Task(
        "exact L1 SVM",
        contenders,
        "our objective over theirs, less 1",
        excess,
        1e-6,
        lambda: abs(excess(ours(), by_cvxpy())),
        incomparable=("liblinear (squared hinge)",),
    )


def distance(ours: Any, theirs: Any) -> float:
    return float(np.linalg.norm(ours - theirs) / np.linalg.norm(ours))


def one_svm(X: Matrix, y: Labels) -> Task:
    contenders = {OURS: lambda: LinearSVM(tol=TOL).fit(X, y).coef_[0]}
    contenders |= {name: partial(weights, X, y) for name, weights in peers.svm_solvers().items()}
    contenders["Gram product alone"] = lambda: X @ X.T
    return Task(
        "one SVM",
        contenders,
        "relative distance between the weights",
        distance,
        0.01,
        lambda: exactness.reference_excess(LinearSVM().fit(X, y).coef_[0], X, y),
        incomparable=("Gram product alone",),
    )


def sweep(X: Matrix, y: Labels) -> Task:
    def ours(**options: float) -> list[Any]:
        return [svm.coef_[0] for svm in LinearSVM(**options).fit_path(X, y, EVERY_C)]

    def theirs(weights: peers.Weights) -> list[Any]:
        if weights is peers.precomputed_weights:
            weights = partial(weights, K=X @ X.T)
        return [weights(X, y, C) for C in EVERY_C]

    def worst_excess(a: list[Any], b: list[Any]) -> float:
        return max(exactness.excess(v, w, X, y, C) for v, w, C in zip(a, b, EVERY_C, strict=True))

    contenders = {OURS: partial(ours, tol=TOL)} | {name: partial(theirs, f) for name, f in peers.svm_solvers().items()}
    return Task(
        f"nine values of C, n = {X.shape[1]:,}",
        contenders,
        "our objective over theirs, less 1",
        worst_excess,
        0.01,
        lambda: max(exactness.reference_excess(w, X, y, C) for w, C in zip(ours(), EVERY_C, strict=True)),
    )


def replicate(X: Matrix, y: Labels) -> Task:
    def ours() -> list[Indices]:
        rule: dict[str, Any] = {"size_rule": "auto"}
        selectors = [PearsonSelector(**rule), WeightSelector(tol=TOL, **rule), RFESelector(tol=TOL, **rule)]
        selectors += [LPSVMSelector(tol=peers.LP_TOLERANCE), AROMSelector()]
        sets = [selector.fit(X, y).get_support(indices=True) for selector in selectors]
        for features in sets:
            LinearSVM(tol=TOL).fit(X[:, features], y)
        return sets

    contenders = {OURS: ours} | {name: partial(peers.replicate, X, y, f) for name, f in peers.svm_solvers().items()}
    return Task(
        "one replicate, five selectors",
        contenders,
        "mean share of the selected sets that differs",
        lambda a, b: float(np.mean([unshared(s, t) for s, t in zip(a, b, strict=True)])),
        0.2,
    )


def tasks(X: Matrix, y: Labels) -> Iterator[Task]:
    yield from (elimination(X, y), l1_svm(X, y), one_svm(X, y))
    yield from (sweep(X[:, :20].copy(), y), sweep(X, y), replicate(X, y))
