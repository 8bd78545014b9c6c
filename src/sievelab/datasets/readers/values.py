"""The cells that should be numbers, and the message where some are not."""

import re
from collections.abc import Sequence

import numpy as np

from sievelab.arrays import Indices, Mask, Matrix
from sievelab.columns import bounds_note
from sievelab.datasets.read_options import ReadOptions
from sievelab.datasets.readers.table import Table, block
from sievelab.names import counted, flags, listing

DRESSED_NUMBER = re.compile(r"[-+−<>≤≥~($€£'\s]*\d[\d.,'\s]*([eE][-+]?\d+)?[-%)$€£*\s]*")
MOST_NAMED = 6


def checked_values(table: Table, columns: Indices, options: ReadOptions, row_names: Sequence[str] = ()) -> Matrix:
    """With `row_names`, a refusal advises leaving out rows, where those are fewer than the offending columns."""
    if not columns.size:
        raise table.grid.source.error(
            "holds no column of values. If it was split wrongly, give --delimiter or --decimal."
        )
    values = block(table.grid.values, table.rows, columns)
    bad = np.isinf(values)
    bad[bad] = ~np.isin(values[bad], options.notation.codes)
    bad |= block(table.grid.text, table.rows, columns)
    if bad.any():
        raise _not_numbers(table, columns, bad, row_names)
    if (bounds := block(table.grid.bounds, table.rows, columns)).any():
        row, column = np.unravel_index(bounds.argmax(), bounds.shape)
        example = listing(table.grid.cells(table.rows[row], [columns[column]]))
        table.grid.source.notes.append(f"Read {bounds_note(int(bounds.sum()), f'such as {example}')}")
    return values


def is_spoilt(table: Table, cells: Sequence[str], rows: Indices | int, columns: Indices | int) -> bool:
    """Whether text is measurements such as 12% or <0.1, which must not pass for a description and so drop out."""
    text = np.flatnonzero(table.grid.text[rows, columns])
    values = table.grid.values[rows, columns]
    words = {cells[place] for place in text[:200]}
    dressed = all(map(DRESSED_NUMBER.fullmatch, words)) and len(words) > min(text.size, 200) / 2
    censored = len(words) <= 3 and ((values % 1 > 0).any() or np.unique(values[~np.isnan(values)]).size > 5)
    return bool(text.size and (dressed or censored))


def _not_numbers(table: Table, columns: Indices, bad: Mask, row_names: Sequence[str]) -> Exception:
    rows, spoilt = np.flatnonzero(bad.any(axis=1)), columns[bad.any(axis=0)]
    words: dict[str, None] = {}
    for row in rows:
        if len(words) <= MOST_NAMED:
            words |= dict.fromkeys(table.grid.cells(table.rows[row], columns[bad[row]].tolist()))
    by_row = row_names and (rows.size < spoilt.size or spoilt.size == columns.size)
    kind, names = (
        ("row", [row_names[row] for row in rows.tolist()]) if by_row else ("column", list(map(table.name, spoilt)))
    )
    names = list(dict.fromkeys(names))
    column, count = int(columns[bad[rows[0]].argmax()]), int(bad.sum())
    where = f"column {column + 1}" + (f" ({table.header[column]!r})" if table.header and table.header[column] else "")
    said = f"{listing([next(iter(words))])} in {where} is not a finite number."
    if count > 1:
        said += f" There are {count:,} such cells, in {counted(len(names), kind)}: {listing(names, MOST_NAMED)}."
    remedies = ["Correct the file"]
    if all(re.fullmatch(r"[-+]?[0-9.,]+", word) for word in words):
        remedies.append("name the decimal mark with --decimal point or --decimal comma")
    elif re.search("[>≥]", "".join(words)):
        remedies = ["Write the limit in such a cell, as in >2000"]
    elif len(words) <= MOST_NAMED and max(map(len, words)) <= 20 and not re.search("[1-9]", "".join(words)):
        low = " (and --impute detection_limit when fitting)" * bool(re.search("[<≤]", "".join(words)))
        remedies.append(f"give {flags('--missing', words)} to read them as missing{low}")
    if len(names) <= MOST_NAMED and all(names) and (rows.size < len(bad) if by_row else spoilt.size < columns.size):
        remedies.append(f"give {flags('--ignore', names)} to leave them out")
    return table.grid.source.error(f"{said} {', or '.join(remedies)}.", table.grid.lines[table.rows[rows[0]]])
