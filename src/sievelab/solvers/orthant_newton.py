"""The elastic net on a working set of coefficients, by Newton's method within an orthant.

While no coefficient changes its sign the objective is smooth. Conjugate gradients find each Newton step, and stop a
coefficient at 0 when it gets there. They need only products with the Hessian, so every loss is solved with its exact
one, and an iteration takes two passes over the columns that are in use.

A coefficient belongs to a row of the scores and to a column of the design, and coefficients are sorted by that row.
"""

import numpy as np

from sievelab.arrays import Indices, Matrix, Vector
from sievelab.solvers.compiled import kernel, kernel_part, unsigned
from sievelab.solvers.losses import evaluate, multiply_hessian

MOST_STEPS = 200
FLATTEST = 0.002
"""The least curvature of the loss in any direction is taken to be this share of that along a coordinate."""
VAGUE = 1e-8
"""The ridge on covariates. Its only effect is to keep a weight finite where a covariate alone separates samples."""
FORCING = 1e-4
"""A Newton step need not cut the estimated excess of the objective to less than this share."""


@kernel_part
def _combine(design: Matrix, row: Indices, column: Indices, size: int, values: Vector, scores: Matrix) -> None:
    """The scores that some coefficients give, from four columns at a time."""
    n = scores.shape[1]
    for k in range(scores.shape[0]):
        for i in range(n):
            scores[k, i] = 0.0
    j = 0
    while j < size:
        k, a, u = unsigned(row[j]), unsigned(column[j]), values[j]
        if j + 3 < size and row[j + 3] == row[j]:
            b, c, d = unsigned(column[j + 1]), unsigned(column[j + 2]), unsigned(column[j + 3])
            v, w, x = values[j + 1], values[j + 2], values[j + 3]
            for i in range(n):
                scores[k, i] += u * design[a, i] + v * design[b, i] + w * design[c, i] + x * design[d, i]
            j += 4
        else:
            for i in range(n):
                scores[k, i] += u * design[a, i]
            j += 1


@kernel_part
def _project(design: Matrix, row: Indices, column: Indices, size: int, by_sample: Matrix, out: Vector) -> None:
    """The transpose of `_combine`."""
    n, j = by_sample.shape[1], 0
    while j < size:
        k, a = unsigned(row[j]), unsigned(column[j])
        u = v = w = x = 0.0
        if j + 3 < size and row[j + 3] == row[j]:
            b, c, d = unsigned(column[j + 1]), unsigned(column[j + 2]), unsigned(column[j + 3])
            for i in range(n):
                u += design[a, i] * by_sample[k, i]
                v += design[b, i] * by_sample[k, i]
                w += design[c, i] * by_sample[k, i]
                x += design[d, i] * by_sample[k, i]
            out[j], out[j + 1], out[j + 2], out[j + 3] = u, v, w, x
            j += 4
        else:
            for i in range(n):
                u += design[a, i] * by_sample[k, i]
            out[j] = u
            j += 1


@kernel
def solve_penalties(
    family: int,
    target: Matrix,
    risk_sets: Indices,
    weights: Vector,
    state: Matrix,
    design: Matrix,
    n_unpenalized: int,
    rows: Indices,
    columns: Indices,
    penalties: Vector,
    l1_ratio: float,
    tolerance: float,
    path: Matrix,
    gradients: np.ndarray,
) -> bool:
    """Fill `path[2:]` with the solutions at `penalties`, and `gradients` with those of the loss in the scores.

    The first two rows of `path` are the solutions before. Return whether every penalty converged.
    """
    m, shape = rows.size, target.shape
    scores, curvature, change = np.empty(shape), np.empty(shape), np.empty(shape)
    free, row, column = np.empty(m, np.intp), np.empty(m, np.intp), np.empty(m, np.intp)
    slopes, start, values, sign, ridge = np.empty(m), np.empty(m), np.empty(m), np.empty(m), np.empty(m)
    residual, direction, product = np.empty(m), np.empty(m), np.empty(m)
    diagonal, scaling, importance = np.empty(m), np.empty(m), np.empty(m)
    converged = True
    for t in range(penalties.size):
        l1, l2 = penalties[t] * l1_ratio, penalties[t] * (1.0 - l1_ratio)
        solution, gradient, size = path[t + 2], gradients[t], 0
        for j in range(m):
            guess = 2.0 * path[t + 1, j] - path[t, j]
            solution[j] = guess if guess * path[t + 1, j] > 0.0 else 0.0
            diagonal[j] = -1.0
            if solution[j] != 0.0:
                free[size], row[size], column[size], values[size] = j, rows[j], columns[j], solution[j]
                size += 1
        before, steps = np.inf, 0
        while True:
            steps += 1
            _combine(design, row, column, size, values, scores)
            objective = evaluate(family, target, risk_sets, weights, scores, gradient, curvature, state)
            for a in range(size):
                solution[free[a]] = values[a]
                if column[a] >= n_unpenalized:
                    objective += l1 * abs(values[a]) + 0.5 * l2 * values[a] * values[a]
                elif column[a] > 0:
                    objective += 0.5 * VAGUE * values[a] * values[a]
            enough = tolerance * objective + 1e-14
            if objective > before * (1.0 + 1e-13) + 1e-15 and steps < MOST_STEPS:
                for a in range(size):
                    values[a] = 0.5 * (values[a] + start[a])
                continue
            before = objective

            # Free the coefficients that are not 0 or should not be, and estimate the objective's excess.
            _project(design, rows, columns, m, gradient, slopes)
            size, excess = 0, 0.0
            for j in range(m):
                penalized, value = columns[j] >= n_unpenalized, solution[j]
                if penalized and value == 0.0 and abs(slopes[j]) <= l1:
                    continue
                if diagonal[j] < 0.0 or not penalized:
                    k, c, total = unsigned(rows[j]), unsigned(columns[j]), 1e-30
                    for i in range(shape[1]):
                        total += curvature[k, i] * design[c, i] * design[c, i]
                    diagonal[j] = total
                side = 1.0 if (value if value != 0.0 else -slopes[j]) > 0.0 else -1.0
                sign[size] = side if penalized and l1 > 0.0 else 0.0
                ridge[size] = l2 if penalized else VAGUE if columns[j] > 0 else 0.0
                free[size], row[size], column[size], values[size], start[size] = j, rows[j], columns[j], value, value
                residual[size] = -slopes[j] - l1 * sign[size] - ridge[size] * value
                scaling[size] = 1.0 / (diagonal[j] + ridge[size])
                importance[size] = 0.5 / (FLATTEST * diagonal[j] + ridge[size])
                excess += importance[size] * residual[size] * residual[size]
                direction[size] = 0.0
                size += 1
            if excess <= enough or steps >= MOST_STEPS:
                converged = converged and steps < MOST_STEPS
                break

            goal = 0.5 * enough if 0.5 * enough > FORCING * excess else FORCING * excess
            previous = np.inf
            for _ in range(4 * size + 10):
                norm = excess = descent = 0.0
                for a in range(size):
                    norm += scaling[a] * residual[a] * residual[a]
                    excess += importance[a] * residual[a] * residual[a]
                if excess <= goal:
                    break
                for a in range(size):
                    direction[a] = scaling[a] * residual[a] + norm / previous * direction[a]
                    descent += direction[a] * residual[a]
                _combine(design, row, column, size, direction, change)
                multiply_hessian(family, risk_sets, curvature, state, change)
                _project(design, row, column, size, change, product)
                bend = 1e-12 * norm
                for a in range(size):
                    product[a] += ridge[a] * direction[a]
                    bend += product[a] * direction[a]
                length, blocked, crossings = descent / bend, -1, 0
                for a in range(size):
                    crossings += sign[a] * (values[a] + length * direction[a]) < 0.0
                if crossings:
                    for a in range(size):
                        if sign[a] * (values[a] + length * direction[a]) < 0.0:
                            length, blocked = -values[a] / direction[a], a
                for a in range(size):
                    values[a] += length * direction[a]
                    residual[a] -= length * product[a]
                previous = norm
                if blocked >= 0:
                    values[blocked] = scaling[blocked] = importance[blocked] = direction[blocked] = 0.0
                    previous = np.inf
    return converged
