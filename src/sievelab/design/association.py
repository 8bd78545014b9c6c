"""How closely a column about the samples follows the outcome."""

from dataclasses import dataclass

import numpy as np
from scipy.special import chdtrc

from sievelab.arrays import Indices, Matrix, Vector, mid_ranks
from sievelab.design.columns import Column
from sievelab.task.task import Task

PERMUTATIONS = 4000
MOST_PERMUTED = 4_000_000
"""Samples times permutations."""


@dataclass(frozen=True)
class Association:
    share: float = 0.0
    """Of the variance in belonging to a class, what the column explains beyond chance, for the class where that is
    most. For two classes it is about the square of Cramér's V, or of the rank correlation."""
    p_value: float = 1.0
    stratum: int = 0
    """That class."""


def independent_rows(task: Task) -> Indices:
    """One sample for each group and stratum."""
    strata = task.outcome.strata
    return np.sort(np.unique(task.units * (strata.max() + 1) + strata, return_index=True)[1])


def association(task: Task, column: Column) -> Association:
    """By one statistic, which is Pearson's, Spearman's, Kruskal and Wallis's or a log-rank test, as the case may be."""
    rows = independent_rows(task)
    rows = rows[column.known[rows]]
    strata, codes = task.outcome.strata[rows], np.unique(column.codes[rows], return_inverse=True)[1]
    if rows.size < 4 or not codes.any():
        return Association()
    scores = task.outcome.take(rows).rank_scores
    varies, terms = np.flatnonzero(np.ptp(scores, axis=0)), 1 if column.is_quantity else int(codes.max())
    if not varies.size or terms > rows.size - 2:
        return Association()
    scores = (scores[:, varies] - scores[:, varies].mean(axis=0)) / scores[:, varies].std(axis=0)
    axes, lengths, _ = np.linalg.svd(scores, full_matrices=False)
    outcome = axes[:, lengths > 1e-6 * lengths[0]] * np.sqrt(rows.size)
    ranks = mid_ranks(column.numbers[rows]) if column.is_quantity and column.numbers is not None else None

    def explained(targets: Matrix) -> Vector:
        if ranks is not None:
            return ((ranks - ranks.mean()) / ranks.std() @ targets / rows.size) ** 2
        return between_share(targets, codes)

    shares, total = explained(scores), explained(outcome).sum()
    p_value = float(chdtrc(terms * outcome.shape[1], (rows.size - 1) * total))
    # The approximation fails where few samples are expected in some cell of the table.
    fewest = np.bincount(codes).min() * np.unique(strata, return_counts=True)[1].min() / rows.size
    if ranks is None and fewest < 5 and p_value < 0.2:
        draws = int(np.clip(MOST_PERMUTED // outcome.size, 1, PERMUTATIONS))
        order = np.random.default_rng(0).permuted(np.tile(np.arange(rows.size), (draws, 1)), axis=1).T
        chance = explained(outcome[order].reshape(rows.size, -1)).reshape(draws, -1).sum(axis=1)
        p_value = float(np.mean(chance >= total - 1e-9)) or min(p_value, 1 / draws)
    beyond_chance = 1 - (1 - shares.max()) * (rows.size - 1) / (rows.size - 1 - terms)
    return Association(max(float(beyond_chance), 0), p_value, int(varies[shares.argmax()]))


def between_share(Z: Matrix, codes: Indices) -> Vector:
    """For each standardised column, the share of its variance that lies between the levels 0, 1, ... of a code."""
    sizes = np.bincount(codes)
    sums = np.add.reduceat(Z[np.argsort(codes, kind="stable")], np.cumsum(sizes) - sizes)
    return 1 / sizes @ sums**2 / codes.size
