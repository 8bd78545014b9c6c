"""A labelled cohort: its outcome, its independent units and its subgroups."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from sievelab.arrays import Indices
from sievelab.datasets.dataset import Dataset
from sievelab.design.columns import undeclared_columns
from sievelab.pipeline.tasks import sample_column
from sievelab.task.outcomes import Continuous, Outcome
from sievelab.task.task import Task

FEWEST, MOST_LEVELS, MOST_COLUMNS = 10, 6, 4
"""Unasked, subgroups are those of a few columns with few levels, two of which have this many samples."""


@dataclass(frozen=True)
class Cohort:
    data: Dataset
    """Every sample, as `predict` would read it."""
    rows: Indices
    """Those that have an outcome. `outcome`, `units` and `subgroups` are of these."""
    outcome: Outcome
    units: Indices
    """Equal for the samples of one patient."""
    subgroups: Mapping[str, np.ndarray]
    """By column, each sample's level, or '' where it is not known."""
    batches: Sequence[str] | None = None
    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    """Why it is no independent test, if it is known not to be."""


def find_subgroups(data: Dataset, rows: Indices, task: Task, named: Sequence[str] = ()) -> dict[str, np.ndarray]:
    """`task` has these rows of the data. A column that is named and has many numbers is cut into thirds."""
    found = {}
    for name in named or [*task.covariates, *(column.name for column in undeclared_columns(task))]:
        levels = np.array(sample_column(data, "--subgroups", name, rows, complete=False), object)
        counts, column = np.unique(levels[levels != ""], return_counts=True)[1], data.column(name).take(rows)
        if named and counts.size > MOST_LEVELS and not column.is_text.any():
            levels = _thirds(column.numbers())
        if named or (counts.size <= MOST_LEVELS and np.count_nonzero(counts >= FEWEST) >= 2):
            found[column.name] = levels
    return found if named else dict(list(found.items())[:MOST_COLUMNS])


def _thirds(values: np.ndarray) -> np.ndarray:
    known, levels = ~np.isnan(values), np.full(values.size, "", object)
    codes, names = Continuous(values[known]).bands
    levels[known] = np.array(names, object)[codes]
    return levels
