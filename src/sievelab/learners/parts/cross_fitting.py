"""Scores of the training samples by models that were fitted without them."""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from sievelab.arrays import Indices
from sievelab.task.outcomes import Outcome
from sievelab.task.splitting import inner_folds

Folds: TypeAlias = list[tuple[Indices, Indices]]


def check_learnable(y: Outcome, groups: Indices | None) -> None:
    y.check_learnable(*((np.arange(len(y.target)), "samples") if groups is None else (groups, "groups")))


def tuning_folds(y: Outcome, rng: np.random.Generator, groups: Indices | None) -> Folds:
    check_learnable(y, groups)
    return inner_folds(y, rng, groups)


def out_of_fold(score: Callable[[Indices, Indices], np.ndarray], folds: Folds, shape: tuple[int, ...]) -> np.ndarray:
    """Gather `score(train, test)`. A sample that no fold tests gets the mean score, which says nothing about it."""
    scores, tested = np.zeros(shape), np.zeros(shape[0], bool)
    for train, test in folds:
        scores[test], tested[test] = score(train, test), True
    if folds:
        scores[~tested] = scores[tested].mean(axis=0)
    return scores
