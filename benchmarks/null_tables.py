"""Simulated tables on which a plain test loses its error rate. They hold no effect until one is planted."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Self

import numpy as np

from sievelab.arrays import Matrix, Vector
from sievelab.methods.strata import Design
from sievelab.task.outcomes import Survival

Rng = np.random.Generator
Noise = Callable[[Rng, tuple[int, int]], Matrix]

PLANTED = 0.05
"""The share of the features, from the first, that can be given an effect."""


@dataclass(frozen=True)
class Table:
    values: Matrix
    design: Design
    signal: Vector
    """What a true feature follows."""

    def plant(self, z: float = 4.5) -> Self:
        """Each effect, up or down, is about `z` standard errors."""
        values, signal = self.values.copy(), self.signal - self.signal.mean()
        true = values[:, : int(PLANTED * values.shape[1])]
        true += z * np.outer(
            signal / np.linalg.norm(signal), np.nanstd(true, axis=0) * (-1) ** np.arange(true.shape[1])
        )
        return replace(self, values=values)


def gaussian(rng: Rng, shape: tuple[int, int]) -> Matrix:
    """With variances that differ as genes' do."""
    return rng.standard_normal(shape) * np.sqrt(4 / rng.chisquare(4, shape[1]))


def skewed(rng: Rng, shape: tuple[int, int]) -> Matrix:
    return np.exp(rng.standard_normal(shape) * rng.uniform(0.3, 1.5, shape[1]))


def rare(rng: Rng, shape: tuple[int, int]) -> Matrix:
    return present(rng, shape) * rng.lognormal(size=shape)


def present(rng: Rng, shape: tuple[int, int]) -> Matrix:
    return (rng.random(shape) < np.exp(rng.uniform(np.log(0.02), np.log(0.5), shape[1]))).astype(float)


def heavy(rng: Rng, shape: tuple[int, int]) -> Matrix:
    return rng.standard_t(3, shape)


def partly_rare(rng: Rng, shape: tuple[int, int]) -> Matrix:
    return np.where(rng.random(shape[1]) < 0.1, rare(rng, shape), gaussian(rng, shape))


def gappy(rng: Rng, shape: tuple[int, int]) -> Matrix:
    return np.where(present(rng, shape), np.nan, gaussian(rng, shape))


def classes(sizes: tuple[int, ...], noise: Noise, rng: Rng, n: int, spread: float = 1, share: float = 1) -> Table:
    """In a `share` of the features, the last class has `spread` times the others' deviation."""
    y = np.repeat(np.arange(len(sizes)), sizes)
    last = y == y.max()
    return Table(noise(rng, (y.size, n)) * spread ** np.outer(last, rng.random(n) < share), Design(y), 1.0 * last)


def quantity(noise: Noise, rng: Rng, n: int, fanning: float = 0) -> Table:
    """The outcome is skewed, and the features' spread may grow with it."""
    y = rng.lognormal(sigma=0.8, size=60)
    return Table(noise(rng, (y.size, n)) * y[:, None] ** fanning, Design(y), y)


def survival(noise: Noise, rng: Rng, n: int, cause: str = "") -> Table:
    """A `cause` of the hazard, which is a covariate, a batch or a group, also drives a fifth of the features."""
    unit = np.arange(120) // {"batches": 15, "groups": 3}.get(cause, 1)
    known, hidden = rng.standard_normal((2, 120))
    patient = unit if cause == "groups" else np.arange(120)
    values, driver = noise(rng, (120, n)), known[unit] * bool(cause)
    time, end = rng.exponential([[1], [2]], (2, 120))[:, patient]
    time /= np.exp(driver + hidden[patient])
    if cause == "groups":
        values += noise(rng, (120, n))[unit]
    else:
        values[:, ::5] += driver[:, None]
    given: dict[str, Any] = {cause: driver[:, None] if cause == "covariates" else unit} if cause else {}
    return Table(values, Design(Survival(time < end, np.minimum(time, end)).target, **given), 2 * hidden[patient])


TABLES: dict[str, Callable[[Rng, int], Table]] = {
    "Gaussian, 50 and 50": partial(classes, (50, 50), gaussian),
    "Gaussian, 80 and 20": partial(classes, (80, 20), gaussian),
    "Gaussian, 12 and 4": partial(classes, (12, 4), gaussian),
    "Gaussian, 3 and 3": partial(classes, (3, 3), gaussian),
    "Gaussian with gaps, 80 and 20": partial(classes, (80, 20), gappy),
    "twice the spread in 20 of 100": partial(classes, (80, 20), gaussian, spread=2),
    "thrice the spread in 5 of 35": partial(classes, (30, 5), gaussian, spread=3),
    "thrice the spread in 20 of 100, in a twentieth": partial(classes, (80, 20), gaussian, spread=3, share=0.05),
    "thrice the spread in 6 of 12": partial(classes, (6, 6), gaussian, spread=3),
    "twice the spread in the least of 50, 30 and 10": partial(classes, (50, 30, 10), gaussian, spread=2),
    "skewed, 90 and 10": partial(classes, (90, 10), skewed),
    "skewed, 20 and 5": partial(classes, (20, 5), skewed),
    "heavy tails, 90 and 10": partial(classes, (90, 10), heavy),
    "rare, 90 and 10": partial(classes, (90, 10), rare),
    "rare, 50, 30 and 10": partial(classes, (50, 30, 10), rare),
    "a tenth are rare, 90 and 10": partial(classes, (90, 10), partly_rare),
    "0 or 1, 90 and 10": partial(classes, (90, 10), present),
    "0 or 1, 6 and 6": partial(classes, (6, 6), present),
    "skewed quantity, Gaussian": partial(quantity, gaussian),
    "skewed quantity, skewed": partial(quantity, skewed),
    "skewed quantity, rare": partial(quantity, rare),
    "skewed quantity, spread grows with it": partial(quantity, gaussian, fanning=0.5),
    "survival, Gaussian": partial(survival, gaussian),
    "survival, rare": partial(survival, rare),
    "survival, a covariate": partial(survival, gaussian, cause="covariates"),
    "survival, a covariate, skewed": partial(survival, skewed, cause="covariates"),
    "survival, batches": partial(survival, gaussian, cause="batches"),
    "survival, replicates": partial(survival, gaussian, cause="groups"),
}
