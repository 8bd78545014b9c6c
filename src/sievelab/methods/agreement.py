"""Whether features go with the outcome in the same way at several sites.

A feature agrees if it differs within the sites taken together, still differs when any one site is left out, and is
clearly reversed at none. The false discovery rate is split between the first two tests, and the second is corrected
only for the features that pass the first, after Bogomolov and Heller's procedure for replicated findings.
"""

from collections.abc import Callable
from contextlib import suppress

import numpy as np
from scipy.special import chdtrc, ndtri

from sievelab.arrays import Indices, Matrix, Vector, squared_norms
from sievelab.errors import SievelabError
from sievelab.stats.multiplicity import q_values
from sievelab.task.outcomes import Outcome
from sievelab.task.sites import centre_within

AGREEMENT = ("sites_tested", "sites_agreeing", "heterogeneity", "heterogeneity_p_value")

REVERSED = 0.01
"""The chance that a feature with no effect anywhere looks clearly reversed at some site."""


def site_effects(X: Matrix, y: Outcome, sites: Indices, groups: Indices | None) -> tuple[Matrix, Matrix]:
    """Sites x features: standardised slopes, above 0 in the pooled direction, and precisions, 0 where untested."""
    R, X = (centre_within(part, sites) - part.mean(axis=0) for part in (y.rank_scores, X))
    pooled = np.linalg.lstsq(R, X, rcond=1e-8)[0]
    pooled /= np.sqrt(np.maximum((pooled * (R.T @ R @ pooled)).sum(axis=0) / len(X), 1e-300))
    effects, precisions = [], []
    for rows in (sites == site for site in np.unique(sites)):
        count = int(rows.sum())
        units = count if groups is None else np.unique(groups[rows]).size
        spread, product = ((pooled * (R[rows].T @ part)).sum(axis=0) for part in (R[rows] @ pooled, X[rows]))
        tested = (spread > 1e-8) & (np.ptp(X[rows], axis=0) > 0) & (units > 3)
        spread, squares = np.where(tested, spread, 1), np.where(tested, squared_norms(X[rows]), 1)
        left = np.maximum(squares - product**2 / spread, 1e-6 * squares) / max(count - 2, 1)
        effects.append(tested * product / spread / np.sqrt(left))
        precisions.append(tested * units / (count / spread + effects[-1] ** 2 / 2))
    return np.array(effects), np.array(precisions)


def heterogeneity(effects: Matrix, precisions: Matrix) -> dict[str, np.ndarray]:
    """The columns `AGREEMENT`. I² is the share of the effects' variation that is beyond chance, by Cochran's Q."""
    tested = np.count_nonzero(precisions, axis=0)
    mean = (precisions * effects).sum(axis=0) / np.maximum(precisions.sum(axis=0), 1e-300)
    Q, freedom = (precisions * (effects - mean) ** 2).sum(axis=0), np.where(tested > 1, tested - 1, np.nan)
    columns = tested, (effects > 0).sum(axis=0), 1 - freedom / np.maximum(Q, freedom), chdtrc(freedom, Q)
    return dict(zip(AGREEMENT, columns, strict=True))


def agreement_q_values(
    pooled: Vector, test: Callable[[Indices], Vector], sites: Indices, effects: Matrix, precisions: Matrix, fdr: float
) -> Vector:
    """From the p-values within all the sites, and a `test` that gives them for some rows.

    Where the outcome varies at one site alone there is nothing to agree with, and the pooled test stands.
    """
    informative, q = precisions.any(axis=1), q_values(pooled)
    if informative.sum() < 2 or not (found := np.count_nonzero(q <= fdr)):
        return q
    weakest = np.zeros(pooled.size)
    for site in np.unique(sites)[informative]:
        with suppress(SievelabError):  # The other sites cannot compare all the classes.
            weakest = np.maximum(weakest, np.nan_to_num(test(np.flatnonzero(sites != site)), nan=1))
    weighted = effects * precisions
    reverses = (effects * np.sqrt(precisions)).min(axis=0) < ndtri(REVERSED / informative.sum())
    reverses |= weighted.sum(axis=0) <= weighted.max(axis=0)
    both = 2 * np.maximum(pooled, weakest * found / np.isfinite(pooled).sum())
    return q_values(np.minimum(both + reverses, 1))
