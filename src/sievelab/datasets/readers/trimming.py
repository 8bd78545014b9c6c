"""Ridding a table of titles, comments, totals and empty rows or columns."""

import re
from collections import Counter
from dataclasses import replace
from itertools import groupby, takewhile

import numpy as np

from sievelab.arrays import Indices
from sievelab.datasets.readers import vocabulary
from sievelab.datasets.readers.grid import Grid, Places
from sievelab.datasets.readers.table import Table, block
from sievelab.names import counted, listing

SUMMARY = re.compile(r"(?i)\W*(grand ?total|totals?|sum|(geo\w* ?)?mean|average|median|sd|stdev|sem|cv|n|min|max)\W*")


def trim(grid: Grid, top: int | None = None) -> tuple[Indices, Indices]:
    """The rows and columns that are left without empty ones, and without the remarks above and below.

    `top` is the first row, if that is known.
    """
    is_number = ~np.isnan(grid.values)
    filled = is_number | grid.text
    counts = np.count_nonzero(filled, axis=1)
    rows = np.flatnonzero(counts)
    if not rows.size:
        raise grid.source.error("holds no table.")
    usual, width = np.sort(counts[rows])[rows.size * 2 // 3], filled.shape[1]
    sparse, whole = counts <= usual / 2, grid.lengths == width

    def is_comment(row: int) -> bool:
        return bool(not whole[row] or counts[row] < usual) and grid.cells(row, [0])[0].startswith("#")

    def is_title(row: int) -> bool:
        # A title may hold a year or a count, but a whole row with a number may be a sample that lacks the rest.
        if is_number[row].sum() > (0 if whole[row] and not grid.text[row + 1, -1] else 2):
            return False
        cornerless_header = not filled[row, 0] and filled[row, 1:].all()
        return bool(sparse[row] and not cornerless_header) or not width - 2 <= grid.lengths[row] <= width

    def is_footnote(row: int) -> bool:
        among_numbers = is_number[rows[rows.size // 2]].sum() > usual / 2
        brief = sparse[row] and counts[row] <= 1 + among_numbers
        return not is_number[row].any() and (brief or (among_numbers and not whole[row]))

    rows = rows[rows >= (top or 0)]
    start, stop = 0, rows.size
    if top is None and not grid.named:
        while start < stop - 1 and (is_comment(rows[start]) or is_title(rows[start])):
            start += 1
        start += _below_remarks(grid, rows[start:])
    while not grid.named and stop > start + 1 and (is_comment(rows[stop - 1]) or is_footnote(rows[stop - 1])):
        stop -= 1
    note_skipped(grid, rows[:start], "above the table")
    note_skipped(grid, rows[stop:], "below the table")
    rows = rows[start:stop]
    return rows, np.flatnonzero(block(filled, rows, slice(None)).any(axis=0))


def _below_remarks(grid: Grid, rows: Indices) -> int:
    """The place of a header under `#` lines that are as wide as it is, as cBioPortal's are. Otherwise 0."""
    starts = (grid.cells(row, [0])[0] for row in rows[:-1])
    remarks = list(takewhile(lambda cell: cell.startswith("#"), starts))
    row, wide = rows[len(remarks)], np.count_nonzero(grid.lengths[rows[: len(remarks)]] == grid.values.shape[1])
    if not remarks or not np.isnan(grid.values[row]).all() or vocabulary.repeats(grid.row(row)):
        return 0
    named = [vocabulary.names_ids(cell) for cell in (remarks[0], grid.cells(row, [0])[0])]
    typed = any(re.fullmatch("#(STRING|NUMBER)", cell) for cell in remarks)
    return len(remarks) if typed or (not named[0] and (named[1] or wide > 2)) else 0


def declared_table(grid: Grid) -> Table:
    """The table of a format that has a header, and nothing above or below it."""
    filled = grid.text | ~np.isnan(grid.values)
    if not filled.any():
        raise grid.source.error("holds no table.")
    rows, columns = np.flatnonzero(filled.any(axis=1)), np.flatnonzero(filled.any(axis=0))
    return split_header(replace(grid, named=True), rows, columns, 0)


def split_header(grid: Grid, rows: Indices, columns: Indices, place: int | None) -> Table:
    """The table whose header is `rows[place]`. Rows of the wrong length are refused, as their cells may have moved."""
    header, needed = None, columns[-1] + 1
    fits = (grid.lengths >= needed) & (grid.lengths <= grid.values.shape[1])
    if place is not None:
        top, header, rows = rows[place], grid.row(rows[place]), np.delete(rows, place)
        if not grid.named:
            rows = _without_copies(grid, rows, top)
        if grid.lengths[top] == needed - 1:  # As R writes it: the row names have no heading.
            header = ["", *header[:-1]]
        elif not fits[top]:
            cause = f"the header has {grid.lengths[top]:,} cells, but rows have {needed:,}."
            raise grid.source.error(cause, grid.lines[top])
        header[0] = header[0].removeprefix("#").strip()
    for row in rows[~fits[rows]]:
        if grid.lengths[row] > 1 and not grid.cells(row, [0])[0].startswith("#"):
            cause = f"has {grid.lengths[row]:,} cells, but other rows have {needed:,}."
            raise grid.source.error(cause, grid.lines[row])
    note_skipped(grid, rows[~fits[rows]], "inside the table")
    rows = rows[fits[rows]]
    if not rows.size:
        raise grid.source.error("has a header, but no rows of data.")
    return Table(grid, header, rows if grid.named else _without_totals(grid, rows, columns[0]), columns)


def _without_copies(grid: Grid, rows: Indices, top: int) -> Indices:
    """Files that were joined end to end repeat their header."""
    last_words = np.flatnonzero(grid.text[top])[-3:]
    suspects = rows[grid.text[:, last_words][rows].all(axis=1)] if last_words.size else rows[:0]
    header = grid.row(top)
    copies = [row for row in suspects.tolist() if grid.cells(row, [0]) == header[:1] and grid.row(row) == header]
    note_skipped(grid, copies, "that repeated the header")
    return rows[~np.isin(rows, copies)]


def _without_totals(grid: Grid, rows: Indices, column: int) -> Indices:
    """Runs of rows like Mean, SD and n. Alone, SD may be a patient's initials, and Total a measurement unless last."""
    cells = grid.columns(rows, [column])[int(column)]
    names = {place: vocabulary.word(cell) for place, cell in enumerate(cells) if SUMMARY.fullmatch(cell) and place}
    # A summary stands once under each group. A word that is used more often is a class, as Average beside Good.
    uses, groups = Counter(names.values()), {cell for place, cell in enumerate(cells) if place not in names}
    names = {place: name for place, name in names.items() if uses[name] <= len(groups)}
    found: list[int] = []
    for _, run in groupby(enumerate(names), key=lambda pair: pair[1] - pair[0]):
        places = [place for _, place in run]
        sure = vocabulary.TOTALS - {"sd"} if places[-1] == rows.size - 1 else {"mean", "average", "median"}
        found += places * any(names[place] in sure for place in places)
    note_skipped(grid, rows[found], "of summaries")
    return np.delete(rows, found)


def note_skipped(grid: Grid, rows: Places, where: str) -> None:
    if len(rows):
        starts = [next(filter(None, grid.row(row)), "") for row in rows[:3]] + [""] * (len(rows) - 3)
        grid.source.notes.append(
            f"Skipped {counted(len(rows), 'row')} {where} in {grid.source.path.name}: {listing(starts, 3)}."
        )
