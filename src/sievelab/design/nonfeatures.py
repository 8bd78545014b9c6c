"""Columns among the features that are no measurement: the outcome once more, or a fact about the sample.

A copy has one value in each class, correlates above 0.999 with the value, time or event (or with its ranks), or is that
value cut into ranges. A marker that separates the classes but varies within them stays, as do three or more with one
value in each class where the whole table has few values.

A fact has a name like `age`, `os_time` or `CRP (mg/L)`. Or it holds whole numbers among the first or last ten columns,
and is either named like a patient or a batch, or stands in a table of fractions. If such columns are half of the table,
they are its subject, and stay.
"""

import math

import numpy as np

from sievelab.arrays import Matrix, Vector, column_blocks, constant_columns, mid_ranks
from sievelab.datasets.clinical import EDGE, clinical_features
from sievelab.design.columns import Column, determines
from sievelab.pipeline.assay import some_columns
from sievelab.task.task import Task

COPY = 0.999
"""A correlation with the outcome that rounding leaves a copy, and that the noise of no assay allows."""

FEWEST_SAMPLES = 12
"""Among fewer, one of many features may order the samples as the outcome does by chance."""


def outcome_copies(task: Task) -> list[str]:
    """The outcome in another unit or code."""
    if not isinstance(task.X, np.ndarray):
        return []
    found = {column for values in task.outcome.quantities for column in _copies_of(task.X, values.astype(float))}
    return [task.feature_names[column] for column in sorted(found | set(_codes_of_the_class(task)))]


def sample_facts(task: Task) -> list[str]:
    """Clinical numbers, and numbered subjects and batches. Where they are half of the table, they are its subject."""
    names, width = task.feature_names, task.X.shape[1]
    found = set(clinical_features(task.X, names))
    for place in (
        {*range(min(EDGE, width)), *range(max(width - EDGE, 0), width)} if isinstance(task.X, np.ndarray) else ()
    ):
        # In capitals, such a word may be a gene's symbol.
        if not (names[place].isupper() or (task.X[:, place] % 1 > 0).any()):
            column = Column.of(names[place], as_cells(task.X[:, place]))
            found |= {names[place]} if column.role == "subject" or column.is_technical else set()
    return [name for name in names if name in found] if 2 * len(found) < width else []


def as_cells(values: Vector) -> tuple[str, ...]:
    return tuple("" if np.isnan(value) else f"{value:.15g}" for value in values)


def _codes_of_the_class(task: Task) -> list[int]:
    """One value in each class. Among few samples a 0/1 feature can be so by chance."""
    X, members = task.X, [task.outcome.strata == code for code in range(len(task.classes))]
    if not members or 200 * X.shape[1] > math.comb(len(X), int(max(map(np.sum, members)))):
        return []
    within = np.all([constant_columns(X[rows]) for rows in members if rows.any()], axis=0)
    found = np.flatnonzero(within & ~constant_columns(X))
    # Among copy numbers or mutations, several neighbours may well follow the class to the letter.
    return [] if found.size > 2 and np.unique(some_columns(X)).size <= 10 else found.tolist()


def _copies_of(X: Matrix, values: Vector) -> list[int]:
    if values.size < FEWEST_SAMPLES or not np.ptp(values):
        return []
    ranks = mid_ranks(values)
    rough = np.concatenate([_correlations(block, ranks) for block in column_blocks(X)])
    closest = np.argsort(-rough, kind="stable")[:50]
    return [int(column) for column in closest if rough[column] > 0.3 and _is_copy(X[:, column], values)]


def _is_copy(feature: Vector, values: Vector) -> bool:
    """Where it is known: the same numbers on another scale, in the same order, or cut into ranges."""
    feature, values = feature[~np.isnan(feature)], values[~np.isnan(feature)]
    if feature.size < FEWEST_SAMPLES:
        return False
    if (
        max(
            _correlations(feature[:, None], values)[0], _correlations(mid_ranks(feature)[:, None], mid_ranks(values))[0]
        )
        > COPY
    ):
        return True
    own, theirs = (np.unique(part, return_inverse=True)[1] for part in (feature, values))
    steps = np.diff(own[np.argsort(values, kind="stable")])
    by_chance = math.comb(own.size, int(np.bincount(own).max())) < 1e9
    return determines(theirs, own) and np.count_nonzero(steps) == own.max() and not by_chance


def _correlations(X: Matrix, values: Vector) -> Vector:
    """Their sizes. A missing value stands at the mean."""
    known, centred = ~np.isnan(X), values - values.mean()
    X = np.where(known, X - np.nansum(X, axis=0) / np.maximum(known.sum(axis=0), 1), 0)
    norms = np.linalg.norm(X, axis=0) * np.linalg.norm(centred)
    return np.abs(centred @ X) / np.where(norms > 0, norms, np.inf)
