"""Numbers that stand for a missing value, such as -999.

A code is repeated, is ±9 or a whole number of size 99 or more, and lies further from all other values than those lie
from each other. Among values that are otherwise never negative, any such negative number is a code, and among counts
and intensities or fractions -1 too. A floor never is. Among logarithms that are all 5 or more, a 0 in under a third of
the cells becomes a gap too, but one that always means "not detected". `--impute mean` takes no number as a code.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from sievelab.arrays import Matrix
from sievelab.names import counted
from sievelab.pipeline.assay import LARGEST_LOG, some_columns
from sievelab.pipeline.step import Description, Progress, Step

LEAST_LOG = 5
"""No logarithm of a small count is this large."""

MOST_CODES = 3
"""At either end of the values."""


@dataclass(frozen=True)
class Sentinels(Step):
    name = "sentinels"
    order = 1

    codes: tuple[float, ...]

    @classmethod
    def wanted(cls, options: Any, batched: bool) -> bool:
        return options.impute == "auto"

    @classmethod
    def fit(cls, training: Progress) -> Self | None:
        X = training.values
        if not (codes := find_sentinels(X)):
            return None
        cells = counted(int(np.isin(X, codes).sum()), "cell")
        training.reasons[cls.name] = f"{cells} hold just that, and no other value is near"
        return cls(codes)

    def transform(self, X: Matrix, batches: Sequence[str] | None) -> Matrix:
        return np.where(np.isin(X, self.codes), np.nan, X)

    def describe(self) -> Description:
        return Description(f"We took {self._listed} for a missing value.")

    def equation(self, shown: dict[int, str]) -> list[str]:
        return [f"A value of {self._listed} is missing."]

    @property
    def _listed(self) -> str:
        return " or ".join(f"{code:.0f}" for code in self.codes)


def find_sentinels(X: Matrix) -> tuple[float, ...]:
    """Repeated whole numbers that are further from all other values than those are from each other.

    Among values that are otherwise never negative, a negative code need not be far. A floor, as of logarithms of zero,
    is no code: those are nines, or have at least three digits.
    """
    if zeros := _marks_unquantified(X):
        X = np.where(X == 0, np.nan, X)
    below, least = _spikes(X, np.fmin)
    above, largest = _spikes(X, np.fmax)
    if not least < largest:
        return ()
    width = largest - least
    codes = [code for code in below if code < 0 and (least - code > width or least >= 0)]
    codes += [code for code in above if code - largest > width]
    # -1 marks a gap among counts, intensities or fractions, but is a measurement among other small numbers.
    apart = least >= 0 and (largest > LARGEST_LOG or (largest <= 1 and bool((some_columns(X) % 1 > 0).any())))
    return tuple(code for code in [*codes, *[0.0] * zeros] if code != -1 or apart)


def _marks_unquantified(X: Matrix) -> bool:
    """Whether 0 stands apart from logarithms of intensities."""
    some = some_columns(X)
    if not 0 < np.mean(some == 0) < 1 / 3 or not (some % 1 > 0).any():
        return False
    return bool(np.nanmax(X) <= 2 * LARGEST_LOG and not ((X != 0) & (X < LEAST_LOG)).any())


def _spikes(X: Matrix, end: np.ufunc) -> tuple[list[float], float]:
    """The most extreme values while they are repeated and could be codes, and the most extreme of the rest."""
    spikes: list[float] = []
    while _could_be_code(extreme := float(end.reduce(X, axis=None))) and len(spikes) < MOST_CODES:
        if np.count_nonzero(cells := extreme == X) < 2:
            break
        spikes.append(extreme)
        X = np.where(cells, np.nan, X)
    return spikes, extreme


def _could_be_code(value: float) -> bool:
    return value in (-1, -9, 9) or (abs(value) >= 99 and value % 1 == 0)
