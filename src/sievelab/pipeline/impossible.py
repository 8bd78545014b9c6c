"""Values of an outcome or a covariate that no measurement explains: codes for a missing one, and typing errors.

Such a value is a code like -9, 99 or 888 that is further from the others than those span, or is the only negative
value. So is any value three times as far that does not just continue a long upper tail.
"""

import numpy as np

from sievelab.arrays import Mask, Vector

FEWEST = 12
"""Among fewer values a wide gap can be chance."""

GAP = 3
"""In widths of the range of all the other values."""

MISSING_CODES = [sign * (10**digits - 1) for sign in (1, -1) for digits in range(1, 8)] + [777, 888, 7777, 8888]


def find_impossible(values: Vector) -> Mask:
    """
    >>> find_impossible(np.r_[20:35, -9, 350.0]).nonzero()[0].tolist(), bool(find_impossible(5.0 ** np.r_[:16]).any())
    ([15, 16], False)
    """
    plain = np.where(np.isin(values, MISSING_CODES), np.nan, values)
    plain = plain[~np.isnan(plain) & ~_find_isolated(plain)]
    if np.unique(plain).size < 2:
        return np.zeros(values.size, bool)
    codes = find_codes(values, plain.min(), plain.max())
    return codes | _find_isolated(np.where(codes, np.nan, values))


def find_codes(values: Vector, low: float, high: float) -> Mask:
    """Those such as 999 that are further from this range than it is wide, or negative where it is not."""
    far = (np.abs(values - (low + high) / 2) > 1.5 * (high - low)) | ((values < 0) & (low >= 0))
    return np.isin(values, MISSING_CODES) & far


def _find_isolated(values: Vector) -> Mask:
    """The few at either end that a wide gap parts from the rest, unless they only continue a long upper tail."""
    rising = np.sort(values[~np.isnan(values)])
    few = max(rising.size // 20, 1)
    if rising.size < FEWEST or rising[few] == rising[-1 - few]:
        return np.zeros(values.size, bool)
    low, high = few, rising.size - 1 - few
    while True:
        reach = GAP * (rising[high] - rising[low])
        if low > 0 and rising[low] - rising[low - 1] <= reach:
            low -= 1
        elif high + 1 < rising.size and (
            rising[high + 1] - rising[high] <= reach or _continues_tail(rising[low : high + 1], rising[high + 1])
        ):
            high += 1
        else:
            return (values < rising[low]) | (values > rising[high])


def _continues_tail(rising: Vector, value: float) -> bool:
    """Whether, as a logarithm, it is no further from the largest than that is from the lower quartile."""
    positive = rising[rising > 0]
    return bool(rising[0] >= 0 and value / positive[-1] <= positive[-1] / positive[positive.size // 4])
