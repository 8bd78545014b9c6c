"""An exact test for features that mostly take one value: binary ones, word counts, genes that are rarely expressed."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.special import gammaln

from sievelab.arrays import Data, Indices, Labels, Vector, dense

BATCH = 2048


@dataclass(frozen=True)
class TiedFeatures:
    """The features that vary, but have the same value, their median, in at least half of the samples."""

    features: Indices
    marks: sparse.csr_array
    """One row for each: 1 for the samples above that value, or for those below it if they are more."""

    @classmethod
    def of(cls, X: Data) -> "TiedFeatures":
        l, n = X.shape
        features, marks = [np.empty(0, np.intp)], [sparse.csr_array((0, l), dtype=bool)]
        for start in range(0, n, BATCH):
            rows = np.ascontiguousarray(dense(X[:, start : start + BATCH]).T)
            middle = np.sort(rows, axis=1)[:, [(l - 1) // 2, l // 2]]
            counts = np.count_nonzero(rows[:, None, :] == middle[:, :, None], axis=2)
            tied = np.flatnonzero((2 * counts.max(axis=1) >= l) & (counts.max(axis=1) < l))
            usual = middle[tied, counts[tied].argmax(axis=1), None]
            above, below = rows[tied] > usual, rows[tied] < usual
            features.append(start + tied)
            marks.append(sparse.csr_array(np.where((above.sum(axis=1) >= below.sum(axis=1))[:, None], above, below)))
        return cls(np.concatenate(features), sparse.vstack(marks, format="csr"))

    def p_values(self, y: Labels) -> Vector:
        """Fisher's exact two-sided test of the marks against the label."""
        marked, hits = np.diff(self.marks.indptr), self.marks @ (y > 0).astype(np.intp)
        positives, p = np.count_nonzero(y > 0), np.empty(marked.size)
        for count in np.unique(marked):
            possible, chance = hypergeometric(y.size, positives, count)
            rising = np.sort(chance)
            as_rare = np.cumsum(rising)[np.searchsorted(rising, chance * (1 + 1e-7), side="right") - 1] / chance.sum()
            p[marked == count] = as_rare[hits[marked == count] - possible[0]]
        return np.minimum(p, 1)


def hypergeometric(total: int, marked: int | np.integer, drawn: int) -> tuple[Indices, Vector]:
    """How many of those drawn can be marked, and the chance of each count relative to the likeliest."""
    possible = np.arange(max(0, drawn + marked - total), min(drawn, int(marked)) + 1)
    ways = _log_choose(marked, possible) + _log_choose(total - marked, drawn - possible)
    return possible, np.exp(ways - ways.max())


def _log_choose(total: int | np.integer, chosen: Indices) -> Vector:
    return gammaln(total + 1) - gammaln(chosen + 1) - gammaln(total - chosen + 1)
