"""Combining candidate models, by their scores on held-out samples.

Each combination is also made once for every fold without that fold's samples, and applied to them. Calibration then
sees scores that did not help to choose their own weights, and on noise stays near the prevalence.
"""

import math

import numpy as np

from sievelab.arrays import Mask, Matrix, Vector
from sievelab.solvers.compiled import kernel_in_order
from sievelab.solvers.linear_algebra import add_multiple, dot, factorise, solve

TEMPER = 0.25
"""The power to which a candidate's likelihood is raised. Folds share their training samples, so it overstates."""

STACKING_PENALTY = 15.0
"""In units of the residual variance over the number of samples."""

LEAST_CORRELATION = 0.01
"""A candidate that predicts backwards has had bad luck in the folds, and keeps a little of its direction."""


@kernel_in_order
def weigh(table: np.ndarray, training: Mask, prior: Vector, shares: Vector, n_units: int) -> tuple[Vector, Matrix]:
    """Each candidate's factor in the sum that best predicts some residuals, and that sum's held-out scores.

    The table is candidates x targets x samples, and the residuals follow the last candidate's scores. The last of the
    `training` sets has all the samples, and their `shares` add up to 1.
    """
    size, n_targets, n_samples = table.shape
    centred = np.empty((n_samples, n_targets, size))
    for c in range(size):
        for t in range(n_targets):
            mean = dot(shares, table[c, t])
            for i in range(n_samples):
                centred[i, t, c] = (table[c, t, i] - mean) * math.sqrt(shares[i])
    total, factors, held_out = np.zeros((size, size)), prior, np.zeros((n_targets, n_samples))
    for i in range(n_samples):
        _add_products(total, 1.0, centred[i])
    for s in range(len(training)):
        products = total.copy()
        for i in range(n_samples):
            if not training[s, i]:
                _add_products(products, -1.0, centred[i])
        factors = _factors(products, total, prior, n_units, max(n_targets - 1, 1))
        for i in range(n_samples):
            for t in range(0 if training[s, i] else n_targets):
                for c in range(size - 1):
                    held_out[t, i] += factors[c] * table[c, t, i]
    return factors, held_out


@kernel_in_order
def _add_products(products: Matrix, sign: float, rows: Matrix) -> None:
    for t in range(len(rows)):
        for a in range(len(products)):
            for b in range(len(products)):
                products[a, b] += sign * rows[t, a] * rows[t, b]


@kernel_in_order
def _factors(products: Matrix, total: Matrix, prior: Vector, n_units: int, n_targets: int) -> Vector:
    """The mean of two sets of factors, from the inner products between the table's rows, which are overwritten.

    Exponential weights are steady where one candidate is right. Stacking (Breiman 1996) adds up candidates that
    complete each other.
    """
    count, spread = prior.size, math.sqrt(max(products[-1, -1], 0.0))
    scales, positive, weights = np.zeros(count + 1), np.empty(count), np.empty(count)
    for c in range(count + 1):
        # Rounding alone is left of a row that is 0 but in the fold, or of a feature that repeats a covariate.
        if products[c, c] > max(1e-12 * total[c, c], 1e-30 * total[-1, -1]):
            scales[c] = 1 / math.sqrt(products[c, c])
    least, mass = 1.0, 0.0
    for c in range(count):
        for k in range(count + 1):
            products[k, c] = products[k, c] * scales[k] * scales[c]
        positive[c] = min(max(products[count, c], LEAST_CORRELATION), 1 - 1e-9)
        least = min(least, 1 - positive[c] ** 2)
    for c in range(count):
        weights[c] = prior[c] * (least / (1 - positive[c] ** 2)) ** (TEMPER * n_units * n_targets / 2)
        mass += weights[c]
    factors = stack(products, products[count, :count], max(STACKING_PENALTY * least / n_units, 1e-8))
    for c in range(count):
        factors[c] = (factors[c] + weights[c] / mass * positive[c]) / 2 * spread * scales[c]
    return factors


@kernel_in_order
def stack(between: Matrix, correlations: Vector, penalty: float) -> Vector:
    """Ridge regression with coefficients of at least 0, by Lawson and Hanson's active set on the normal equations."""
    count = correlations.size
    x, free, optimal = np.zeros(count), np.zeros(count, np.bool_), True
    for _ in range(30 * count):
        if optimal:  # On the free coefficients, so free the one that would gain most.
            entering = -1
            steepest = 1e-14
            for c in range(count):
                slope = correlations[c] - dot(x, between[c])
                if not free[c] and slope > steepest:
                    entering = c
                    steepest = slope
            if entering < 0:
                break
            free[entering] = True
        chosen: np.ndarray = np.flatnonzero(free)
        system = np.zeros((chosen.size, chosen.size))
        for j in range(chosen.size):
            add_multiple(system[j], 1.0, between[chosen[j]][chosen])
        goal, leaving, length = solve(factorise(system, penalty), correlations[chosen]), -1, 1.0
        for j, c in enumerate(chosen):
            if goal[j] < 0 and x[c] < length * (x[c] - goal[j]):
                leaving, length = c, x[c] / (x[c] - goal[j])
        for j, c in enumerate(chosen):
            x[c] += length * (goal[j] - x[c])
        optimal = leaving < 0
        if not optimal:
            x[leaving], free[leaving] = 0.0, False
    return x
