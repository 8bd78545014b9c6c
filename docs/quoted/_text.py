"""How the pages write numbers, lists and tables."""

import re
from collections.abc import Callable, Iterable, Iterator

import pandas as pd

from sievelab.reporting.page import number
from sievelab.reporting.summaries import where

Read = Callable[[str], pd.DataFrame]
Passages = Iterator[tuple[str, str]]
README, PAGE = "README.md", "docs/evidence.md"
INTERVAL = re.compile(r"(\S+) \[(\S+), (\S+)\]")


def one(frame: pd.DataFrame, **values: object) -> pd.Series:
    """The only row with these values."""
    if len(rows := where(frame, **values)) != 1:
        raise LookupError(f"{len(rows)} rows have {values}")
    return rows.iloc[0]


def points(fraction: float, spec: str = ".1f") -> str:
    return number(100 * fraction, spec)


def interval(value: float, low: float, high: float, spec: str = ".1f", scale: float = 100) -> str:
    return "{} [{}, {}]".format(*(number(scale * each, spec) for each in (value, low, high)))


def listed(items: Iterable[object]) -> str:
    """As in "a, b and c", or "none"."""
    *first, last = [str(item) for item in items] or ["none"]
    return f"{', '.join(first)} and {last}" if first else last


def table(name: str, header: Iterable[object], rows: Iterable[Iterable[object]]) -> tuple[str, str]:
    """The file docs/tables/NAME.csv and its text. A column of intervals becomes three columns of numbers."""
    cells = [[str(cell).replace("−", "-") for cell in row] for row in rows]
    columns = {}
    for heading, column in pd.DataFrame(cells, columns=list(header)).items():
        parts = column.str.extract(INTERVAL)
        columns[heading] = parts[0].fillna(column)
        if parts[0].notna().any():
            columns |= {f"{heading}, low": parts[1], f"{heading}, high": parts[2]}
    return f"docs/tables/{name}.csv", pd.DataFrame(columns).to_csv(index=False, lineterminator="\n")
