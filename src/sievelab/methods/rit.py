"""The recursive independence test.

Our form of Nilsson et al. (2007). Starting from `bh`, each round adds the features that correlate with one already
found, at Bonferroni's level. One false start brings in its whole cluster.
"""

import numpy as np

from sievelab.arrays import Data, Labels, columns
from sievelab.methods.association import critical_correlation, unit_columns
from sievelab.methods.bh import select_by_bh
from sievelab.methods.results import Subset
from sievelab.task.declarations import Takes

BATCH = 256
"""Found features compared with the rest at a time, which bounds memory."""


@Takes(sparse=True, independent_samples=True)
def select_by_rit(X: Data, y: Labels, *, rng: np.random.Generator | None = None, fdr: float = 0.1) -> Subset:
    """Start from `bh`, and keep adding the features that are correlated with one already found (Nilsson et al. 2007).

    Each round tests its pairs at the level `fdr` with Bonferroni's correction. That does not bound the false discovery
    rate: one false start brings in everything that is correlated with it.
    """
    found = newest = select_by_bh(X, y, fdr=fdr).features
    Z = unit_columns(X)
    rest = np.setdiff1d(np.arange(X.shape[1]), found)
    while newest.size and rest.size:
        cut, others = critical_correlation(fdr / (newest.size * rest.size), y.size), columns(Z, rest)
        linked = np.zeros(rest.size, bool)
        for start in range(0, newest.size, BATCH):
            linked |= np.abs(columns(Z, newest[start : start + BATCH]).T @ others).max(axis=0) > cut
        newest, rest = rest[linked], rest[~linked]
        found = np.union1d(found, newest)
    return Subset(found)
