"""What counts as a false answer, how often each is given, and how often the intervals hold.

An interval is of the model that its table delivers, so each table has a truth of its own. A verdict on selection is of
the method, so its truth is the mean over a cell's tables.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from sievelab.evaluation.judging import LEAST_SKILL
from sievelab.stats.intervals import Estimate, mean_interval, proportion_interval
from sievelab.stats.verdict import Side, direction, verdict
from sievelab.studies.verdict.settings import ALL, Cell
from sievelab.studies.verdict.trials import INTERVALS

LARGE_GAIN = (0.08, 0.12)
"""A true gain of about 10 points of error."""


@dataclass(frozen=True)
class Claim:
    side: Side
    bound: float


RARE, POWERFUL, COVERING = Claim("below", 0.05), Claim("at_least", 0.75), Claim("at_least", 0.93)
SELDOM_WITHHELD, FEW_FALSE_FEATURES = Claim("below", 0.02), Claim("below", 0.1)

Rate = tuple[str, Estimate, Claim | None]


def rate_table(tables: pd.DataFrame, cells: Mapping[str, Cell], margin: float) -> pd.DataFrame:
    """A row for each cell and quantity that applies to it. `margin` is the least gain worth having."""
    rows = []
    for name, own in [*tables.groupby("cell", sort=False), (ALL, tables)]:
        answered = own[own["signal"] != "withheld"]
        if name == ALL:
            rates = list(_overall(own, cells))
        else:
            rates = [
                ("withheld", _share(own["signal"] == "withheld"), SELDOM_WITHHELD if cells[name].is_clean else None)
            ]
            rates += _answers(answered, cells[name], margin) if len(answered) > 1 else ()
        for quantity, estimate, claim in (*rates, *_intervals(answered)):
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
    yield "bias_quoted", mean_interval(tables["error"] - tables["error_exact"]), None
    yield "bias_naive", mean_interval(tables["naive"] - tables["error_exact"]), None
    yield ("signal", said("signal", "yes"), None) if cell.has_signal else ("false_signal", said("signal", "yes"), RARE)
    if direction(skill, LEAST_SKILL) != "below":
        yield "false_no_signal", said("signal", "no"), RARE
    if cell.has_signal and direction(gain) == "above":
        large = cell.outcome == "classes" and LARGE_GAIN[0] <= gain.value <= LARGE_GAIN[1]
        yield "helps", said("selection", "helps"), POWERFUL if large else None
    else:
        yield "false_helps", said("selection", "helps"), RARE
    if cell.has_signal and direction(gain) == "below":
        yield "hurts", said("selection", "hurts"), None
    else:
        yield "false_hurts", said("selection", "hurts"), RARE
    if direction(gain, margin) == "below":
        yield "no_gain", said("selection", "no_gain"), None
    else:
        yield "false_no_gain", said("selection", "no_gain"), RARE
    yield "cannot_tell", said("selection", "cannot_tell"), None
    if not cell.set:
        share = mean_interval(tables["false_features"])
        low, high = np.clip([share.low, share.high], 0, 1).tolist()
        yield "listed_falsely", Estimate(share.value, low, high), FEW_FALSE_FEATURES


def _overall(tables: pd.DataFrame, cells: Mapping[str, Cell]) -> Iterator[Rate]:
    clean = tables[tables["cell"].isin([name for name, cell in cells.items() if cell.is_clean])]
    noise = tables[tables["cell"].isin([name for name, cell in cells.items() if not cell.has_signal])]
    if len(clean):
        yield "withheld", _share(clean["signal"] == "withheld"), SELDOM_WITHHELD
    if len(noise):
        yield "false_signal", _share(noise["signal"] == "yes"), RARE


def _intervals(tables: pd.DataFrame) -> Iterator[Rate]:
    """`excess` is how many times as wide the intervals are as they need be, if shrunk alike, to hold in 95%."""
    for name in INTERVALS:
        columns = tables[[f"{name}{part}" for part in ("", "_low", "_high", "_exact")]].dropna()
        if len(columns) > 1:
            value, low, high, exact = columns.to_numpy(float).T
            reach = np.where(exact > value, high - value, value - low)
            needed = np.quantile(np.abs(exact - value) / np.maximum(reach, 1e-12), 0.95)
            yield f"coverage_{name}", _share(pd.Series((low <= exact) & (exact <= high))), COVERING
            yield f"width_{name}", mean_interval(high - low), None
            yield f"excess_{name}", Estimate(1 / needed if needed else np.nan, np.nan, np.nan), None


def _share(marks: pd.Series) -> Estimate:
    return proportion_interval(float(marks.mean()), len(marks))
