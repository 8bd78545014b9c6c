"""A dense simplex method for sums of V-shaped costs under linear equations.

Every variable is free, and costs left·x below zero and right·x above it (left ≤ right). Those outside the basis rest at
the kink, x = 0. Row j of the tableau says how the basic variables fall when resting variable j rises by one.

Invariants: `values` solves the equations, `slopes[k]` is the slope of the cost at `values[k]`, and the objective falls
at every pivot. A step passes through as many kinks as pay (Barrodale and Roberts 1973).
"""

import numpy as np

from sievelab.arrays import Indices, Matrix, Vector
from sievelab.solvers.compiled import kernel, signed


@kernel
def exchange(tableau: Matrix, column: Vector, position: int, slopes: Vector, prices: Vector, lengths: Vector) -> None:
    """Subtract from each row its entry at `position` times `column`, and price it in the same pass.

    Rows go in pairs, which share their loads. An odd last row is its own partner.
    """
    p, l = tableau.shape
    for i in range(0, p, 2):
        j = min(i + 1, p - 1)
        first, second = tableau[i, position], tableau[j, position]
        price, length, other_price, other_length = 0.0, 1.0, 0.0, 1.0
        for k in range(l):
            a, b = tableau[i, k] - first * column[k], tableau[j, k] - second * column[k]
            tableau[i, k], tableau[j, k] = a, b
            price, other_price = price + a * slopes[k], other_price + b * slopes[k]
            length, other_length = length + a * a, other_length + b * b
        prices[i], lengths[i], prices[j], lengths[j] = price, length, other_price, other_length


@kernel
def pivot_until_optimal(
    tableau: Matrix,
    values: Vector,
    slopes: Vector,
    basic: Indices,
    resting: Indices,
    left: Vector,
    right: Vector,
    noise: float,
    limit: int,
) -> int:
    """Pivot along the steepest edge until none descends or `limit` is reached. Return the number of pivots."""
    p, l = tableau.shape
    prices, lengths, column = np.empty(p), np.empty(p), np.zeros(l)
    distances, ahead = np.empty(l), np.empty(l, np.intp)
    exchange(tableau, column, signed(0), slopes, prices, lengths)

    for pivots in range(limit):
        entering, steepest, descent = -1, 0.0, 0.0
        for j in range(p):
            low, high = left[resting[j]], right[resting[j]]
            gain = max(prices[j] - high, low - prices[j])
            if gain > noise and gain * gain > steepest * lengths[j]:
                entering, steepest, descent = j, gain * gain / lengths[j], gain
        if entering < 0:
            return pivots
        variable = resting[entering]
        sign = 1.0 if prices[entering] > right[variable] else -1.0

        count, tiny = 0, 1e-12 * np.sqrt(lengths[entering])
        for k in range(l):
            column[k] = tableau[entering, k]
            falling = sign * column[k]
            if falling > tiny if slopes[k] == right[basic[k]] else falling < -tiny:
                distances[count], ahead[count] = max(values[k] / falling, 0.0), k
                count += 1
        leaving, step = -1, 0.0
        for remaining in range(count, 0, -1):  # Few kinks are passed, so sorting them all would be a waste.
            nearest = np.argmin(distances[:remaining])
            k, distance = ahead[nearest], distances[nearest]
            ahead[nearest], distances[nearest] = ahead[remaining - 1], distances[remaining - 1]
            low, high = left[basic[k]], right[basic[k]]
            if high > low:
                leaving, step = k, distance
                descent -= abs(column[k]) * (high - low)
                if descent <= noise:
                    break
                slopes[k] = low if slopes[k] == high else high
        if leaving < 0:
            return pivots

        pivot = column[leaving]
        for k in range(l):
            values[k] -= step * sign * column[k]
            column[k] /= pivot
            tableau[entering, k] = 0.0
        column[leaving] = 1.0 - 1.0 / pivot
        tableau[entering, leaving] = 1.0
        values[leaving], slopes[leaving] = step * sign, right[variable] if sign > 0 else left[variable]
        resting[entering], basic[leaving] = basic[leaving], variable
        exchange(tableau, column, leaving, slopes, prices, lengths)
    return limit
