"""The transductive SVM (Joachims 1999): choose the unlabelled rows' labels together with the hyperplane.

    minimise ½‖w‖² + C·Σξ (labelled rows) + C*·Σξ (unlabelled rows),  with a fixed number of unlabelled rows positive

It is a local search. It labels the unlabelled rows by the plain SVM, then raises their cost from almost nothing to C*,
and at each cost switches pairs of labels and refits until no switch lowers the objective.

The first cost is 1e-5, which is small only for features of moderate scale, and each round doubles it. Three things are
ours: all qualifying pairs are switched at once, each refit starts from the last, and the switching runs once more at
the final costs. On 20 problems of 4 labelled and 8 unlabelled rows it found the best of all labellings in 18. From a
poor first SVM it does not recover curved clusters.
"""

import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from sievelab.arrays import Data, Indices, Labels, Matrix, Vector
from sievelab.errors import SievelabError
from sievelab.methods.costs import ClassWeight, sample_costs
from sievelab.methods.kernels import Kernel
from sievelab.methods.results import best_first
from sievelab.solvers.outcome import Hyperplane, report_shortfall
from sievelab.solvers.svm import is_tall, solve_dual, solve_linear

FIRST_COST = 1e-5

TOLERANCE = 1e-3
"""The default of each refit, in units of the margin. A pair's slacks must also exceed 2 by this much."""


@dataclass(frozen=True)
class Fit:
    """An SVM on the labelled rows followed by the unlabelled ones."""

    decisions: Vector
    offset: float
    beta: Vector | None = None
    """One coefficient for each row, unless the primal was solved."""
    weights: Vector | None = None
    """One weight for each feature, if the kernel is linear."""


Refit = Callable[[Labels, Vector, Vector | None], Fit]
"""Given labels, costs and a feasible β or None, fit the first `labels.size` rows and decide on all of them."""


@dataclass(frozen=True)
class Transduction:
    fit: Fit
    labels: Labels
    """Of the unlabelled rows. The number of positives is fixed, so they may differ from the signs of the decisions."""
    refits: int


@dataclass(frozen=True)
class Search:
    """The settings of the search. `class_weight` multiplies both C and `C_unlabeled`."""

    C: float = 1.0
    C_unlabeled: float | None = None
    class_weight: ClassWeight = None
    positive_fraction: float | None = None
    max_switches: int | None = None
    tol: float = TOLERANCE


def fit_tsvm(X: Data, y: Labels, unlabeled: Data | None, kernel: Kernel, search: Search) -> tuple[Transduction, Data]:
    """Fit the TSVM; without unlabelled rows, the SVM. Return it and the rows, labelled first, that its β refers to."""
    rows = X if unlabeled is None else stack(X, unlabeled)
    if kernel.name == "linear" and is_tall(rows) and rows.shape[0] > 20 * rows.shape[1]:
        return transduce(primal_refit(rows, search.tol), y, rows.shape[0] - y.size, search), rows
    _require_memory(rows.shape[0])
    found = transduce(dual_refit(kernel.between(rows, rows), search.tol), y, rows.shape[0] - y.size, search)
    if kernel.name == "linear":
        fit = Fit(found.fit.decisions, found.fit.offset, found.fit.beta, found.fit.beta @ rows)
        found = Transduction(fit, found.labels, found.refits)
    return found, rows


def stack(X: Data, unlabeled: Data) -> Data:
    if sparse.issparse(X) or sparse.issparse(unlabeled):
        return sparse.vstack([sparse.csr_array(X), sparse.csr_array(unlabeled)], format="csr")
    return np.vstack([X, unlabeled])


def dual_refit(K: Matrix, tol: float) -> Refit:
    def refit(y: Labels, costs: Vector, start: Vector | None) -> Fit:
        l = y.size
        dual = solve_dual(np.ascontiguousarray(K[:l, :l]), y, costs, start=start, tol=tol)
        decisions = np.concatenate([dual.decisions, K[l:, :l] @ dual.beta + dual.offset])
        return Fit(decisions, dual.offset, np.pad(dual.beta, (0, len(K) - l)))

    return refit


def primal_refit(rows: Data, tol: float) -> Refit:
    """For many rows of few features, where the kernel matrix would be large and of low rank."""

    def refit(y: Labels, costs: Vector, start: Vector | None) -> Fit:
        plane: Hyperplane = solve_linear(rows[: y.size], y, costs, tol=min(tol, 1e-7))[0]
        return Fit(plane.decide(rows), plane.offset, weights=plane.weights)

    return refit


def transduce(refit: Refit, y: Labels, k: int, search: Search) -> Transduction:
    """Label k further rows."""
    l, labelled_costs = y.size, sample_costs(y, search.C, search.class_weight)
    fit, refits = refit(y, labelled_costs, None), 1
    if k == 0:
        return Transduction(fit, np.empty(0), refits)

    positives = round(k * (float(np.mean(y > 0)) if search.positive_fraction is None else search.positive_fraction))
    labels = np.concatenate([y, np.full(k, -1.0)])
    guesses = labels[l:]
    guesses[best_first(fit.decisions[l:])[:positives]] = 1.0

    weights = sample_costs(y, search.C if search.C_unlabeled is None else search.C_unlabeled, search.class_weight)
    costs = np.concatenate([labelled_costs, np.zeros(k)])
    for negative, positive in rising_costs(weights[y.argmin()], weights[y.argmax()], positives, k):
        before, costs = costs, np.concatenate([labelled_costs, np.where(guesses > 0, positive, negative)])
        start = None if fit.beta is None else _follow_costs(fit.beta, labels * fit.decisions, labels, before, costs)
        seen = set()
        while True:
            fit, refits = refit(labels, costs, start), refits + 1
            pairs = l + qualifying_pairs(guesses, fit.decisions[l:], search.tol)[: search.max_switches]
            if not pairs.size:
                break
            if (state := np.packbits(guesses > 0).tobytes()) in seen:  # Exact refits never return to a labelling.
                report_shortfall("The transductive SVM", "its switches went round in a circle; lower tol")
                break
            seen.add(state)
            # The two rows trade places in the dual too, which keeps β within its bounds and its sum at zero.
            start = None if fit.beta is None else fit.beta.copy()
            for values in (labels, costs) if start is None else (labels, costs, start):
                values[pairs] = values[pairs[:, ::-1]]
    return Transduction(fit, guesses, refits)


def rising_costs(negative: float, positive: float, positives: int, k: int) -> Iterator[tuple[float, float]]:
    """The costs of a negative and of a positive unlabelled row, doubling up to and including the given ones."""
    if 0 < positives < k:  # Otherwise there is no pair to switch, and so nothing to approach slowly.
        costs = FIRST_COST, FIRST_COST * positives / (k - positives)
        while costs[0] < negative or costs[1] < positive:
            yield min(costs[0], negative), min(costs[1], positive)
            costs = 2 * costs[0], 2 * costs[1]
    yield negative, positive


def qualifying_pairs(labels: Labels, decisions: Vector, tol: float) -> Indices:
    """Disjoint (positive, negative) pairs whose slacks are above 0 and sum to over 2 + tol, the largest sum first.

    Switching any of them lowers the objective at the same hyperplane, whatever the two classes' costs.
    """
    slack = 1 - labels * decisions
    sides = [np.flatnonzero((labels == sign) & (slack > 0)) for sign in (1, -1)]
    count = min(side.size for side in sides)
    pairs = np.column_stack([side[best_first(slack[side])[:count]] for side in sides])
    return pairs[slack[pairs].sum(axis=1) > 2 + tol]


def _follow_costs(beta: Vector, margins: Vector, y: Labels, before: Vector, costs: Vector) -> Vector:
    """A feasible start under higher costs: rows inside the margin move with their bound, then the sum is restored."""
    alpha = np.abs(beta)
    alpha = np.where((alpha >= before) & (margins < 1), costs, alpha)
    excess = float(alpha @ y)
    heavier = np.flatnonzero(y * excess > 0)
    heavier = heavier[best_first(margins[heavier])]
    alpha[heavier] = np.clip(alpha[heavier].cumsum() - abs(excess), 0.0, alpha[heavier])
    return alpha * y


def _require_memory(rows: int) -> None:
    if not hasattr(os, "sysconf"):
        return
    needed, present = 8 * rows**2, os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")
    if needed > present:
        raise SievelabError(
            f"the kernel matrix of {rows:,} rows takes {needed / 1e9:,.0f} GB and this machine has"
            f" {present / 1e9:,.0f} GB; use a sample of the unlabelled rows"
        )
