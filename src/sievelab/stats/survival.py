"""Kaplan and Meier's estimate, and the measures of predictions of censored times."""

import numpy as np
from scipy.special import betaincinv

from sievelab.arrays import Mask, Vector
from sievelab.stats.intervals import Estimate


def kaplan_meier(time: Vector, event: Mask, at: Vector, *, censoring: bool = False, before: bool = False) -> Vector:
    """The probability of no event, or of no `censoring`, up to each time or just `before` it.

    At equal times, events come before censoring.
    """
    times, which = np.unique(time, return_inverse=True)
    leaving, events = np.bincount(which), np.bincount(which, event)
    at_risk = time.size - np.cumsum(leaving) + leaving
    hazard = (leaving - events) / np.maximum(at_risk - events, 1) if censoring else events / at_risk
    return np.append(1.0, np.cumprod(1 - hazard))[times.searchsorted(at, "left" if before else "right")]


def survival_interval(time: Vector, event: Mask, horizon: float) -> Estimate:
    """Kaplan and Meier's estimate, with the exact binomial 95% interval for Peto's effective number of samples.

    Unlike Greenwood's, it has a width where there was no event, or nothing else.
    """
    survival = float(kaplan_meier(time, event, np.array([horizon]))[0])
    effective = np.count_nonzero(time > horizon) / survival if survival else np.count_nonzero(event)
    free, failed = effective * survival, effective * (1 - survival)
    low = betaincinv(free, failed + 1, 0.025) if free else 0
    return Estimate(survival, float(low), float(betaincinv(free + 1, failed, 0.975) if failed else 1))


def concordance(time: Vector, event: Mask, risk: Vector, *, weighted: bool = False) -> float | None:
    """Harrell's C or, `weighted` against censoring, Uno's. None if no two samples can be compared."""
    from sievelab.solvers.concordance import concordant_pairs  # Numba is slow to load, and only survival needs it.

    order = np.lexsort((~event, time))
    pairs, right = concordant_pairs(time[order], event[order], np.unique(risk, return_inverse=True)[1][order])
    weights = kaplan_meier(time, event, time[order], censoring=True, before=True) ** -2.0 if weighted else 1.0
    return float(np.sum(weights * right) / np.sum(weights * pairs)) if pairs.any() else None


def brier_at(time: Vector, event: Mask, event_free: Vector, horizon: float) -> float | None:
    """The squared error of the probabilities of no event by the horizon, weighted against censoring (Graf et al. 1999).

    None if follow-up ends before the horizon, with samples still free of the event.
    """
    died, survived = event & (time <= horizon), time > horizon
    followed = kaplan_meier(time, event, np.array([horizon]), censoring=True)[0]
    if not followed:
        return None
    weights = 1 / kaplan_meier(time, event, time[died], censoring=True, before=True)
    return float((event_free[died] ** 2 @ weights + np.sum((1 - event_free[survived]) ** 2) / followed) / time.size)
