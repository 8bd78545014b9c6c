"""The cells that should be numbers, and the message where one is not."""

import re
from collections.abc import Sequence

import numpy as np

from sievelab.arrays import Indices, Matrix
from sievelab.datasets.names import counted, listing
from sievelab.datasets.readers.table import Table, block

DRESSED_NUMBER = re.compile(r"[-+−<>≤≥~($€£'\s]*\d[\d.,'\s]*([eE][-+]?\d+)?[-%)$€£*\s]*")


def checked_values(table: Table, rows: Indices, columns: Indices) -> Matrix:
    if not columns.size:
        raise table.grid.source.error(
            "holds no column of values. If it was split wrongly, give --delimiter or --decimal."
        )
    values = block(table.grid.values, rows, columns)
    bad = block(table.grid.text, rows, columns) | np.isinf(values)
    if bad.any():
        row, column = np.unravel_index(bad.argmax(), bad.shape)
        raise _not_a_number(table, int(rows[row]), int(columns[column]), int(bad.sum()))
    return values


def refuse_spoilt_numbers(table: Table, cells: Sequence[str], rows: Indices, columns: Indices) -> None:
    """Measurements such as 12% or <0.1 must not pass for a description, and so drop out of the data."""
    text = np.flatnonzero(table.grid.text[rows, columns])
    values = table.grid.values[rows, columns]
    words = {cells[place] for place in text[:200]}
    dressed = all(map(DRESSED_NUMBER.fullmatch, words)) and len(words) > min(text.size, 200) / 2
    censored = len(words) <= 2 and ((values % 1 > 0).any() or np.unique(values[~np.isnan(values)]).size > 5)
    if text.size and (dressed or censored):
        raise _not_a_number(table, rows[text[0]], columns[text[0]], text.size)


def _not_a_number(table: Table, row: int, column: int, count: int) -> Exception:
    cell = table.grid.cells(row, [column])[0]
    where = f"column {column + 1}" + (f" ({table.header[column]!r})" if table.header and table.header[column] else "")
    others = f", nor {'is' if count == 2 else 'are'} {counted(count - 1, 'other cell')}" if count > 1 else ""
    if re.fullmatch(r"[-+]?[0-9.,]+", cell):
        advice = "Name the decimal mark with --decimal point or --decimal comma, or correct the cell."
    else:
        advice = "Correct it, or give --missing WORD if it marks a missing value, or --ignore NAME to leave it out."
    return table.grid.source.error(
        f"{listing([cell])} in {where} is not a finite number{others}. {advice}", table.grid.lines[row]
    )
