"""Minimum redundancy, maximum relevance.

It takes the feature with the highest F statistic over its mean absolute correlation with those already taken. After
`greedy` (100) features, the rest follow by F.
"""

from numbers import Integral

import numpy as np

from sievelab.arrays import Data
from sievelab.errors import SievelabError
from sievelab.methods.association import unit_columns
from sievelab.methods.multiclass import CLASSES
from sievelab.methods.pc import explained_shares
from sievelab.methods.results import Ranking, best_first
from sievelab.task.declarations import Takes

LEAST_REDUNDANCY = 1e-3
"""A floor under each correlation, so that a feature does not win by a chance correlation of almost zero."""


@Takes((*CLASSES, "continuous"))
def rank_by_mrmr(X: Data, y: np.ndarray, *, rng: np.random.Generator | None = None, greedy: int = 100) -> Ranking:
    """Ding and Peng's (2005) quotient: take the highest F statistic over mean absolute correlation with those taken.

    After `greedy` features, the rest follow by their F statistics.
    """
    if isinstance(greedy, bool) or not isinstance(greedy, Integral) or greedy < 1:
        raise SievelabError(f"greedy must be a whole number of at least 1, not {greedy!r}")
    explained = explained_shares(X, y)[0]
    relevance = explained / np.maximum(1 - explained, 1e-12)  # F, but for a common factor.
    Z = np.ascontiguousarray(unit_columns(X).T, np.float32)  # Each step is bound by reading it.
    redundancy, taken = np.full(relevance.size, 1e-12), []
    for _ in range(min(greedy, np.count_nonzero(relevance))):
        taken.append(best := int(np.argmax(relevance / redundancy)))
        relevance[best] = -1
        redundancy += np.maximum(np.abs(Z @ Z[best]), LEAST_REDUNDANCY)
    return Ranking(np.concatenate([np.array(taken, np.intp), best_first(relevance)[: relevance.size - len(taken)]]))
