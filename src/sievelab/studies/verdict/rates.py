"""What counts as a false answer, and how often each is given.

The truth is a pipeline's expected measure when it is trained on as many samples as a split trains on. Every split's
training part is such a sample, so the truth is the mean over a cell's tables of their models' exact measures.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from sievelab.evaluation.judging import LEAST_SKILL
from sievelab.stats.intervals import Estimate, mean_interval, proportion_interval
from sievelab.stats.verdict import Side, direction, verdict
from sievelab.studies.verdict.settings import Cell
from sievelab.studies.verdict.trials import INTERVALS

LARGE_GAIN = (0.09, 0.11)
"""A true gain of 10 points of error, to within one."""


@dataclass(frozen=True)
class Claim:
    side: Side
    bound: float


RARE, POWERFUL, COVERING = Claim("below", 0.05), Claim("at_least", 0.75), Claim("at_least", 0.93)

Rate = tuple[str, Estimate, Claim | None]


def rate_table(tables: pd.DataFrame, cells: Mapping[str, Cell], margin: float) -> pd.DataFrame:
    """A row for each cell and quantity that applies to it. `margin` is the least gain worth having."""
    rows = []
    for name, cell in cells.items():
        own = tables[tables["cell"] == name]
        for quantity, estimate, claim in (*_answers(own, cell, margin), *_intervals(own), *_panels(own, cell)):
            row = {"cell": name, "tables": len(own), "quantity": quantity, **vars(estimate)}
            rows.append(row | ({**vars(claim), "verdict": verdict(estimate, claim.side, claim.bound)} if claim else {}))
    return pd.DataFrame(rows)


def _answers(tables: pd.DataFrame, cell: Cell, margin: float) -> Iterator[Rate]:
    """Where the interval of the truth leaves it open whether an answer is false, it counts as false."""
    gain, skill = mean_interval(tables["gain_exact"]), mean_interval(tables["skill_exact"])

    def said(question: str, answer: str) -> Estimate:
        return _share(tables[question] == answer)

    yield "true_error", mean_interval(tables["error_exact"]), None
    yield "true_gain", gain, None
    yield ("signal", said("signal", "yes"), None) if cell.m else ("false_signal", said("signal", "yes"), RARE)
    if direction(skill, LEAST_SKILL) != "below":
        yield "false_no_signal", said("signal", "no"), RARE
    if cell.m and direction(gain) == "above":
        large = cell.outcome == "classes" and LARGE_GAIN[0] <= gain.value <= LARGE_GAIN[1]
        yield "helps", said("selection", "helps"), POWERFUL if large else None
    else:
        yield "false_helps", said("selection", "helps"), RARE
    if cell.m and direction(gain) == "below":
        yield "hurts", said("selection", "hurts"), None
    else:
        yield "false_hurts", said("selection", "hurts"), RARE
    if direction(gain, margin) == "below":
        yield "no_gain", said("selection", "no_gain"), None
    else:
        yield "false_no_gain", said("selection", "no_gain"), RARE
    yield "cannot_tell", said("selection", "cannot_tell"), None


def _intervals(tables: pd.DataFrame) -> Iterator[Rate]:
    """`coverage_own` is of each table's own models instead of the truth, and is no claim."""
    for name in INTERVALS:
        exact = tables[f"{name}_exact"].to_numpy()
        yield f"coverage_{name}", _coverage(tables, name, exact.mean()), COVERING
        yield f"coverage_own_{name}", _coverage(tables, name, exact), None


def _panels(tables: pd.DataFrame, cell: Cell) -> Iterator[Rate]:
    """The truth is that of the size which each table chose. `bias_own` is against that table's own models instead."""
    if not cell.panels:
        return
    exact, choice = np.stack(tables["candidates_exact"].tolist()), tables["choice"].to_numpy(int)
    truth, own = exact.mean(axis=0)[choice], exact[np.arange(choice.size), choice]
    for name in ("naive", "quoted"):
        yield f"bias_{name}", mean_interval(tables[name] - truth), None
        yield f"bias_own_{name}", mean_interval(tables[name] - own), None
        yield f"coverage_{name}", _coverage(tables, name, truth), COVERING if name == "quoted" else None


def _coverage(tables: pd.DataFrame, name: str, truth: float | np.ndarray) -> Estimate:
    return _share((tables[f"{name}_low"] <= truth) & (truth <= tables[f"{name}_high"]))


def _share(marks: pd.Series) -> Estimate:
    return proportion_interval(float(marks.mean()), len(marks))
