"""Who was studied: the samples' characteristics by outcome, and their way from the file to the analysis."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from sievelab.arrays import Mask
from sievelab.design.columns import Column, determines
from sievelab.design.nonfeatures import as_cells
from sievelab.evaluation.results import Results
from sievelab.reporting.page import number
from sievelab.task.task import Task, taken

MOST_LEVELS = 12
"""A column of text with more holds names or remarks."""

MOST_COLUMNS = 20


class Flow(NamedTuple):
    title: str
    read: int
    left_out: list[str]
    """As in "2 samples without a time"."""
    task: Task


def trace_samples(results: Results) -> Iterator[Flow]:
    own, theirs = results.task.own(), results.task.cohort()
    if theirs and (read := results.labelled):  # The task describes its own samples alone.
        shared = {name: read.data.sample_info[name] for name in own.sample_info if name in read.data.sample_info}
        theirs = replace(theirs, sample_info={name: taken(cells, read.rows) for name, cells in shared.items()})
    for title, part, cohort in (("Development", own, False), ("Independent cohort", theirs, True)):
        if part:
            left_out = results.account.left_out(cohort)
            yield Flow(
                title, part.y.size + sum(int(own.split()[0].replace(",", "")) for own in left_out), left_out, part
            )


def describe_participants(task: Task) -> pd.DataFrame:
    """A column for each class or range of the outcome. A number has its median and quartiles, a level its count."""
    codes, names = task.outcome.bands
    parts = [np.ones(codes.size, bool), *(codes == code for code in range(len(names)))]
    rows = [["Samples", *(f"{part.sum():,}" for part in parts)]]
    if np.unique(task.units).size < codes.size:
        rows.append(["Independent groups", *(f"{np.unique(task.units[part]).size:,}" for part in parts)])
    for column in _characteristics(task)[:MOST_COLUMNS]:
        if column.is_quantity:
            rows.append([column.name, *(_quartiles(np.asarray(column.numbers)[part & column.known]) for part in parts)])
        for code, level in () if column.is_quantity else enumerate(column.labels):
            rows.append([f"{column.name}: {level}", *(_count(column.codes == code, part) for part in parts)])
        if not column.known.all():
            rows.append([f"{column.name}: unknown", *(_count(~column.known, part) for part in parts)])
    lacking = {f"Without {name}": ~task.has_block(name) for name in task.blocks}
    lacking["With any missing measurement"] = np.isnan(task.X).any(axis=1)
    rows += [[name, *(_count(own, part) for part in parts)] for name, own in lacking.items() if own.any()]
    return pd.DataFrame(rows, columns=["Characteristic", "All", *names])


def _characteristics(task: Task) -> list[Column]:
    """The outcome's own numbers, the covariates, and then the other columns. None just restates the table's heading."""
    values = {**task.outcome.as_table()[0], **task.covariates}
    cells = {name: own.tolist() if own.dtype.kind == "U" else as_cells(1.0 * own) for name, own in values.items()}
    cells |= {name: own for name, own in task.sample_info.items() if name not in cells}
    bands, found = task.outcome.bands[0], list[Column]()
    for column in (Column.of(name, own) for name, own in cells.items()):
        restates = determines(bands, column.codes + 1) and determines(column.codes + 1, bands)
        repeats = any(np.array_equal(column.codes, other.codes) for other in found)
        fits = column.is_quantity or (column.role != "subject" and 0 < column.levels <= MOST_LEVELS)
        found += [column] * (fits and not restates and not repeats)
    return found


def _quartiles(values: np.ndarray) -> str:
    if not values.size:
        return "–"
    low, median, high = (
        number(own, ",.0f" if abs(own) >= 100 else ".3g") for own in np.percentile(values, [25, 50, 75])
    )
    return f"{median} ({low} to {high})"


def _count(members: Mask, part: Mask) -> str:
    return f"{members[part].sum():,} ({members[part].mean():.0%})" if part.any() else "–"
