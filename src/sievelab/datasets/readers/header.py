"""Finding the header of a table of numbers."""

from dataclasses import replace

import numpy as np

from sievelab.arrays import Indices
from sievelab.datasets.readers import vocabulary
from sievelab.datasets.readers.grid import Grid
from sievelab.datasets.readers.request import Request
from sievelab.datasets.readers.table import Table
from sievelab.datasets.readers.trimming import note_skipped, split_header, trim
from sievelab.names import class_key, listing

TOP = 200
"""A header ends within so many rows."""


def find_table(grid: Grid, request: Request) -> Table:
    """A table of numbers, whose header stands out from them."""
    if not grid.named and request.options.header is not False and (table := _with_two_headers(grid)):
        return table
    rows, columns = trim(grid)
    if rows.size == 1 and grid.text[rows[0], columns].all() and columns.size > 1:
        raise grid.source.error("has a header, but no rows of data.")
    if grid.named or request.options.header is False:
        return split_header(grid, rows, columns, 0 if grid.named else None)
    later = rows[len(rows) // 2 :][:200]
    numeric = np.flatnonzero((~np.isnan(grid.values[later])).sum(axis=0) > grid.text[later].sum(axis=0))
    if not numeric.size:
        raise grid.source.error(
            f"holds no column of numbers. This line was read as {listing(grid.row(rows[-1]), 4)}. "
            "If that is wrong, give --delimiter or --decimal.",
            grid.lines[rows[-1]],
        )
    head = np.ix_(rows[:30], numeric)
    wordy = grid.text[head].sum(axis=1) >= (~np.isnan(grid.values[head])).sum(axis=1).clip(1)
    top = int(np.append(wordy[: rows.size - 1], False).argmin())
    if top == 0:
        named = request.options.header or _numbers_are_names(grid, rows, columns, numeric, request)
        return split_header(grid, rows, columns, 0 if named else None)
    # Of several rows of text, the header is the first that names every column, each differently.
    merit = [
        (not vocabulary.repeats(grid.cells(row, numeric.tolist())), sum(map(bool, grid.row(row)[1:])))
        for row in rows[:top]
    ]
    header = merit.index(max(merit))
    captions = [grid.cells(row, [0])[0] for row in rows[:header]]
    fields = [vocabulary.word(name) in vocabulary.GROUPING_NAMES or request.asks_for(name) for name in captions]
    titles = [place for place in range(header) if merit[place][1] < merit[header][1] and not fields[place]]
    note_skipped(grid, rows[titles], "above the table")
    return split_header(grid, np.delete(rows, titles), columns, header - len(titles))


def _with_two_headers(grid: Grid) -> Table | None:
    """Instruments head the first columns in one row, and describe the other columns in rows just above or below it.

    In the first columns, of which there are three or more, such a row has only its caption: in the first or the last.
    """
    filled = grid.text[:TOP] | ~np.isnan(grid.values[:TOP])
    rows, columns = np.flatnonzero(filled.any(axis=1)), np.flatnonzero(filled.any(axis=0))
    if columns.size < 4:
        return None
    filled = filled[rows][:, columns]
    first, second = filled.argmax(axis=1), (filled.cumsum(axis=1, dtype=np.int32) > 1).argmax(axis=1)
    captioned = (
        (second > 2) & ((first == 0) | (first == second - 1)) & (filled.sum(axis=1) > (columns.size - second) / 2 + 1)
    )
    start = int(captioned.argmax())
    edge = second[start]
    stop = start + int(np.argmax(filled[start:, :edge].sum(axis=1) > 1))
    if not captioned[start] or not start < stop < rows.size - 1:
        return None
    corner, values = columns[:edge].tolist(), columns[edge:].tolist()
    described = {row: max(grid.cells(row, corner)) for row in rows[start:stop] if any(grid.cells(row, values))}
    below = start > 0 and filled[start - 1, edge:].mean() > 0.5
    top, body = (rows[start - 1], rows[stop:]) if below else (rows[stop], rows[stop + 1 :])
    headings = grid.cells(top, corner)
    # Otherwise the rows only lack their annotation, or what looked like a caption heads the first sample.
    limits = any(vocabulary.LIMITS.fullmatch(vocabulary.word(name)) for name in described.values())
    attributes = not below or (first[start] > 0 and (limits or grid.text[rows[start], values].mean() > 0.5))
    logged = vocabulary.LOGBOOK.fullmatch(vocabulary.word(headings[-1]))
    margin = first[start] == 0 or logged or np.isnan(grid.values[body, corner[-1]]).all()
    if not (attributes and margin and grid.text[top, corner[:-1]].all() and any(map(vocabulary.names_ids, headings))):
        return None
    wordy = [row for row in (top, *described) if grid.text[row, values].mean() > 0.9]
    names = next((row for row in wordy if not vocabulary.repeats(grid.cells(row, values))), top)
    if names != top and top in wordy:
        described[top] = headings[-1] or "header"
    note_skipped(grid, rows[: start - below], "above the table")
    body, used = trim(grid, body[0])
    header = grid.row(top)[: values[0]] + grid.row(names)[values[0] :]
    table = split_header(grid, body, np.union1d(used, values), None)
    return replace(table, header=header, leading=values[0], attributes=described)


def _numbers_are_names(grid: Grid, rows: Indices, columns: Indices, numeric: Indices, request: Request) -> bool:
    """Whether a first row that is mostly numbers is a header: of patients' numbers, say, or of wavelengths."""
    cells, values = grid.row(rows[0]), grid.values[rows[0], numeric]
    below = grid.columns(rows[1:500], np.setdiff1d(columns, numeric)[:20])
    classes = {j: set(map(class_key, column)) for j, column in below.items() if vocabulary.repeats(column)}
    words, names = [cells[j] for j in columns if grid.text[rows[0], j]], [cells[j] for j in numeric]
    if any(cells[j] and class_key(cells[j]) in classes[j] for j in classes):
        return False
    if any(map(vocabulary.names_ids, words[:3] + words[-3:])):
        return True
    if vocabulary.repeats(names) or len(set(names)) < 0.9 * len(names):
        return False
    values, first = values[~np.isnan(values)], columns[0]
    if (
        any(vocabulary.word(name) in vocabulary.GROUPING_NAMES or request.asks_for(name) for name in words)
        or (not cells[first] and (first in below or vocabulary.is_serial(grid.values[rows[1:], first])))
        or sum(map(request.is_labelled, names[:5000])) > len(names) / 2
        or any(map(vocabulary.PADDED.fullmatch, names))
        or (vocabulary.is_serial(values) and values.size > 3)
    ):
        return True
    body = grid.values[rows[1:50]][:, numeric]
    rising = values.size > 5 and (np.diff(values) > 0).all() and not (np.diff(body) > 0).all()
    whole = values.size > 2 and vocabulary.are_distinct_integers(values) and np.sum(body % 1 > 0) > body.size / 2
    if rising or whole or classes or grid.text[rows[0], numeric].any():
        raise grid.source.error(
            f"{listing(cells, 5)} could be names or data. Say which with --header or --no-header.", grid.lines[rows[0]]
        )
    return False
