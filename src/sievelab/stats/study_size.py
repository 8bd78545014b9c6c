"""How many samples a validation needs, for a 95% interval of a given half-width. Variances are of one sample."""

import math

import numpy as np
from scipy.special import expit, ndtri

from sievelab.arrays import Vector
from sievelab.stats.intervals import Z_95, Estimate


def samples_for(variance: float, half_width: float) -> int | None:
    """`variance` is that of an estimate from n samples, times n.

    >>> samples_for(0.5 * 0.5, 0.05)
    385
    """
    return math.ceil(variance * (Z_95 / half_width) ** 2) if 0 < variance < math.inf else None


def auc_variance(auc: float, share: float) -> float:
    """Newcombe's, as Riley et al. (2021) use it, in the limit of many samples. `share` of them are positive."""
    return auc * (1 - auc) * ((1 - auc) / (2 - auc) + auc / (1 + auc)) / (2 * share * (1 - share))


def ratio_variance(share: float) -> float:
    """Of the log of observed over expected events (Riley et al. 2021)."""
    return (1 - share) / share


def slope_variance(log_odds: Vector) -> float:
    """Of the calibration slope, from Fisher's information where the model is calibrated (Riley et al. 2021)."""
    weights = expit(log_odds) * expit(-log_odds)
    information = np.mean(weights * np.square(log_odds - np.average(log_odds, weights=weights)))
    return 1 / float(information) if information else math.inf


def samples_to_tell(estimate: Estimate, null: float, samples: int, level: float = 0.95) -> int | None:
    """About how many would put the whole interval past `null` four times in five, if the truth is as estimated.

    None unless the interval holds `null`, and the estimate is a standard error from it: nearer, it is mostly noise.

    >>> samples_to_tell(Estimate(0.65, 0.454, 0.846), 0.5, 60), samples_to_tell(Estimate(0.55, 0.35, 0.75), 0.5, 60)
    (210, None)
    """
    z, distance = ndtri((1 + level) / 2), abs(estimate.value - null)
    error = (estimate.value - estimate.low if estimate.value > null else estimate.high - estimate.value) / z
    if not 0 < error <= distance <= z * error:
        return None
    return int(float(f"{samples * ((z + ndtri(0.8)) * error / distance) ** 2:.2g}"))
