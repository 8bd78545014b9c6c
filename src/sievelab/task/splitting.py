"""Every division of samples into parts. A group of samples is never divided."""

from operator import lt

import numpy as np

from sievelab.arrays import Indices, Mask
from sievelab.errors import SievelabError
from sievelab.task.outcomes import Outcome
from sievelab.task.task import Task

FOLDS = 5
FEWEST_UNITS = 3
"""Of each class: two to train on and one to test."""


def assign_folds(strata: np.ndarray, rng: np.random.Generator, groups: Indices | None = None) -> Indices:
    """A fold for each sample. The strata are dealt out evenly."""
    unit = np.arange(strata.size) if groups is None else np.unique(groups).searchsorted(groups)
    mix = _means(strata, unit)
    return (_shuffled_by(rng, np.arange(mix.size), mix).argsort() % FOLDS)[unit]


def training_sets(y: Outcome, rng: np.random.Generator, groups: Indices | None = None) -> Mask:
    """Folds x samples: each fold's training rows, but for a fold that leaves no training sample of some stratum."""
    strata = y.strata
    folds, totals = assign_folds(strata, rng, groups), np.bincount(strata)
    tested = np.bincount(folds * totals.size + strata, minlength=FOLDS * totals.size).reshape(FOLDS, -1).tolist()
    needed = [total or 1 for total in totals.tolist()]
    usable = [fold for fold, counts in enumerate(tested) if any(counts) and all(map(lt, counts, needed))]
    return folds != np.array(usable)[:, None]


def inner_folds(y: Outcome, rng: np.random.Generator, groups: Indices | None = None) -> list[tuple[Indices, Indices]]:
    """The training and test rows of each of the `training_sets`."""
    return [(np.flatnonzero(train), np.flatnonzero(~train)) for train in training_sets(y, rng, groups)]


def holdout(task: Task, fraction: float, rng: np.random.Generator) -> Mask:
    """The test samples: a fixed number of the units that hold the rarest class, of the others that hold the next, etc.

    They are taken at even steps from a shuffle that is sorted by class mix and batch, which spreads those as well.
    """
    unit, strata = task.units, np.unique(task.outcome.strata, return_inverse=True)[1]
    batch = np.unique(task.batches, return_inverse=True)[1] if task.batches else np.zeros(unit.size)
    mix, place = _means(strata, unit), _means(batch, unit)
    holds = np.array([np.bincount(unit, strata == stratum) > 0 for stratum in range(strata.max(), -1, -1)])
    rarest = holds[np.argsort(holds.sum(axis=1), kind="stable")].argmax(axis=0)
    for _ in range(1000):  # Only groups that hold several classes can leave a side short of one.
        tested = np.zeros(mix.size, bool)
        for stratum in np.unique(rarest):
            order = _shuffled_by(rng, np.flatnonzero(rarest == stratum), place, mix)
            count = max(1, min(round(fraction * order.size), order.size - 2))
            tested[order[((np.arange(count) + rng.random()) * order.size / count).astype(int)]] = True
        if holds[:, tested].any(axis=1).all() and holds[:, ~tested].any(axis=1).all():
            return tested[unit]
    raise SievelabError(f"{task.name}: its groups cannot be split so that both sides hold every class.")


def check_splittable(task: Task) -> None:
    if not task.classes and (units := np.unique(task.units).size) < 2 * FOLDS:
        raise SievelabError(f"{task.name}: has too few {'groups' if task.groups else 'samples'} to split: {units}.")
    for name, count in zip(task.classes, task.units_by_class, strict=False):
        if count < FEWEST_UNITS:
            raise SievelabError(
                f"{task.name}: class {name!r} has too few {'groups' if task.groups else 'samples'} to split: {count}."
                f" It takes {FEWEST_UNITS} to run at all, and many more for an error rate worth trusting."
            )


def _means(values: np.ndarray, unit: Indices) -> np.ndarray:
    return np.bincount(unit, values) / np.bincount(unit)


def _shuffled_by(rng: np.random.Generator, units: Indices, *keys: np.ndarray) -> Indices:
    """The units sorted by the last key first, and in random order among equals."""
    order = rng.permutation(units)
    return order[np.lexsort([key[order] for key in keys])]
