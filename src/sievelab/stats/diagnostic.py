"""The accuracy of a test for two classes: DeLong's interval for its AUC, and its predictive values."""

import numpy as np
from scipy.special import expit, logit, ndtri

from sievelab.arrays import Mask, Vector
from sievelab.stats.intervals import Estimate


def delong_interval(scores: Vector, positive: Mask, level: float = 0.95) -> Estimate:
    """The AUC, with the normal interval of DeLong, DeLong and Clarke-Pearson (1988). It is not cut off at 0 or 1."""
    cases, controls = np.sort(scores[positive]), np.sort(scores[~positive])
    beaten, beating = (
        (others.searchsorted(own, "left") + others.searchsorted(own, "right")) / (2 * others.size)
        for own, others in ((cases, controls), (controls, cases))
    )
    value, variance = float(beaten.mean()), beaten.var(ddof=1) / cases.size + beating.var(ddof=1) / controls.size
    half_width = float(ndtri((1 + level) / 2) * np.sqrt(variance))
    return Estimate(value, value - half_width, value + half_width)


def predictive_values(sensitivity: Estimate, specificity: Estimate, prevalence: float) -> dict[str, Estimate]:
    """By Bayes's rule: the shares of positive results (`ppv`) and of negative ones (`npv`) that are right.

    >>> rate = Estimate(0.9, 0.8, 0.95)
    >>> round(predictive_values(rate, rate, 0.1)["ppv"].value, 3)
    0.5
    """
    return {
        "ppv": _posterior(sensitivity, specificity, prevalence),
        "npv": _posterior(specificity, sensitivity, 1 - prevalence),
    }


def _posterior(own: Estimate, other: Estimate, prior: float) -> Estimate:
    """The two intervals are joined by square-and-add on the log scale or, where a rate is 0, end to end."""
    with np.errstate(divide="ignore", invalid="ignore"):
        right, wrong = np.log([own.value, own.low, own.high]), np.log1p(-np.array([other.value, other.low, other.high]))
        ratios = right - wrong
        joined = ratios[0] + np.array([0, -1, 1]) * np.hypot(right - right[0], wrong - wrong[0])
    return Estimate(*expit(logit(prior) + np.where(np.isfinite(joined), joined, ratios)).tolist())
