"""Finding the table in a grid: its header and body, without titles, comments, totals and empty rows or columns."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import compress

import numpy as np

from sievelab.arrays import Indices, Mask, Vector
from sievelab.datasets.names import class_key, counted, find_name, listing, name_key
from sievelab.datasets.readers import vocabulary
from sievelab.datasets.readers.grid import Grid, Places
from sievelab.datasets.readers.request import Request


@dataclass(frozen=True)
class Table:
    grid: Grid
    header: list[str] | None
    """One name for each column of the grid."""
    rows: Indices
    columns: Indices
    _texts: dict[int, tuple[str, ...]] = field(default_factory=dict)

    def name(self, column: int) -> str:
        return (self.header[column] if self.header else "") or f"column {column + 1}"

    def numbers(self, column: int) -> Vector:
        return self.grid.values[self.rows, column]

    def texts(self, columns: Places) -> dict[int, tuple[str, ...]]:
        """The cells of some columns, as they are written."""
        self._texts.update(self.grid.columns(self.rows, [column for column in columns if column not in self._texts]))
        return {int(column): self._texts[column] for column in columns}

    def columns_except(self, others: Collection[int]) -> Indices:
        return self.columns[~np.isin(self.columns, list(others))]

    def without_rows(self, places: list[int]) -> "Table":
        if not places:
            return self
        keep = np.ones(self.rows.size, dtype=bool)
        keep[places] = False
        texts = {column: tuple(compress(cells, keep.tolist())) for column, cells in self._texts.items()}
        return Table(self.grid, self.header, self.rows[keep], self.columns, texts)

    @cached_property
    def is_number(self) -> Mask:
        return block(~np.isnan(self.grid.values), self.rows, slice(None))

    @cached_property
    def is_text(self) -> Mask:
        return block(self.grid.text, self.rows, slice(None))

    @cached_property
    def wordy_columns(self) -> Mask:
        return np.count_nonzero(self.is_text, axis=0) > np.count_nonzero(self.is_number, axis=0)

    @cached_property
    def grouping_columns(self) -> list[int]:
        """Those with a name like 'class' or 'status'."""
        names = self.header or []
        return [
            column
            for column in self.columns.tolist()
            if names and names[column].casefold() in vocabulary.GROUPING_NAMES
        ]

    def coded_columns(self, numeric: Indices) -> list[int]:
        """The first and the last of some columns, if they alone look like two classes written as numbers."""

        def is_coded(column: int) -> bool:
            return set(self.numbers(column)[self.is_number[:, column]].tolist()) in ({0, 1}, {-1, 1}, {1, 2})

        if numeric.size < 2 or self.rows.size < 4 or any(map(is_coded, numeric[1:-1][:50])):
            return []
        return [int(column) for column in numeric[[0, -1]] if is_coded(column)]

    def find_column(self, wanted: str) -> int | None:
        """By name, or else by place: a number from 1, 'first' or 'last'."""
        names = [self.name(column) for column in self.columns.tolist()]
        if (name := find_name(wanted, names)) is not None:
            if names.count(name) > 1:
                raise self.grid.source.error(f"has {names.count(name)} columns named {name!r}. Give a number instead.")
            return int(self.columns[names.index(name)])
        if wanted in ("first", "last"):
            return int(self.columns[0 if wanted == "first" else -1])
        return int(wanted) - 1 if wanted.isdecimal() and int(wanted) - 1 in self.columns else None


def block(array: np.ndarray, rows: Indices, columns: Indices | slice) -> np.ndarray:
    """Some rows and columns, both in rising order. It is a view where they have no gaps."""

    def span(places: Indices | slice) -> Indices | slice:
        gapless = not isinstance(places, slice) and places.size and places[-1] - places[0] == places.size - 1
        return slice(places[0], places[-1] + 1) if gapless else places  # type: ignore[index]

    return array[span(rows)][:, span(columns)]


def find_table(grid: Grid, request: Request) -> Table:
    """A table of numbers, whose header stands out from them."""
    rows, columns = trim(grid)
    if rows.size == 1 and grid.text[rows[0], columns].all() and columns.size > 1:
        raise grid.source.error("has a header, but no rows of data.")
    if grid.named or request.options.header is False:
        return split_header(grid, rows, columns, 0 if grid.named else None)
    later = rows[len(rows) // 2 :][:200]
    words, numbers = grid.text[later].sum(axis=0), (~np.isnan(grid.values[later])).sum(axis=0)
    numeric = np.flatnonzero(numbers > words)
    if not numeric.size:
        raise grid.source.error(
            f"holds no column of numbers. This line was read as {listing(grid.row(rows[-1]), 4)}. "
            "If that is wrong, give --delimiter or --decimal.",
            grid.lines[rows[-1]],
        )
    top = 0
    while top < len(rows) - 1 and _is_wordy(grid, rows[top], numeric):
        top += 1
    if top == 0:
        named = request.options.header or _numbers_are_names(grid, rows, columns, numeric, request)
        return split_header(grid, rows, columns, 0 if named else None)
    # Of several rows of text, the header is the first that names every column, each differently.
    cells = [grid.cells(row, numeric.tolist()) for row in rows[: min(top, 30)]]
    merit = [(not vocabulary.repeats(names), sum(map(bool, names[1:]))) for names in cells]
    header = merit.index(max(merit))
    titles = [
        place
        for place in range(header)
        if merit[place][1] < merit[header][1] and not _is_field(grid, rows[place], request)
    ]
    _note_skipped(grid, rows[titles], "above the table")
    return split_header(grid, np.delete(rows, titles), columns, header - len(titles))


def declared_table(grid: Grid) -> Table:
    """The table of a format that has a header, and nothing above or below it."""
    filled = grid.text | ~np.isnan(grid.values)
    if not filled.any():
        raise grid.source.error("holds no table.")
    return split_header(
        replace(grid, named=True), np.flatnonzero(filled.any(axis=1)), np.flatnonzero(filled.any(axis=0)), 0
    )


def trim(grid: Grid) -> tuple[Indices, Indices]:
    """The rows and columns that are left without empty ones, and without the remarks above and below."""
    is_number = ~np.isnan(grid.values)
    filled = is_number | grid.text
    counts = np.count_nonzero(filled, axis=1)
    rows = np.flatnonzero(counts)
    if not rows.size:
        raise grid.source.error("holds no table.")
    usual = np.sort(counts[rows])[rows.size * 2 // 3]
    width = filled.shape[1]

    def is_remark(row: int, above: bool) -> bool:
        comment = "".join(grid.cells(row, [0])).startswith("#")
        if comment and (grid.lengths[row] != width or counts[row] < usual):
            return True
        if is_number[row].any() and (not above or is_number[row].sum() > 2):
            return False
        cornerless = above and not filled[row, 0] and filled[row, 1:].all()
        if is_number[row].any() and grid.lengths[row] == width and not grid.text[row + 1 : row + 9, -1].any():
            return False
        return bool(counts[row] <= usual / 2 and not cornerless) or (
            above and not width - 2 <= grid.lengths[row] <= width
        )

    start, stop = 0, rows.size
    while not grid.named and start < stop - 1 and is_remark(rows[start], above=True):
        start += 1
    while not grid.named and stop > start + 1 and is_remark(rows[stop - 1], above=False):
        stop -= 1
    _note_skipped(grid, rows[:start], "above the table")
    _note_skipped(grid, rows[stop:], "below the table")
    rows = rows[start:stop]
    return rows, np.flatnonzero(block(filled, rows, slice(None)).any(axis=0))


def split_header(grid: Grid, rows: Indices, columns: Indices, place: int | None) -> Table:
    """The table whose header is `rows[place]`. Rows of the wrong length are refused, as their cells may have moved."""
    header, needed, width = None, columns[-1] + 1, grid.values.shape[1]
    if place is not None:
        first, header, rows = rows[place], grid.row(rows[place]), np.delete(rows, place)
        if grid.lengths[first] == needed - 1:  # As R writes it: the row names have no heading.
            header = ["", *header[:-1]]
        elif not needed <= grid.lengths[first] <= width:
            raise grid.source.error(
                f"the header has {grid.lengths[first]:,} cells, but rows have {needed:,}.", grid.lines[first]
            )
        header[0] = header[0].removeprefix("#").strip()
        alike = rows[grid.text[rows, columns[-1]] == grid.text[first, columns[-1]]] if not grid.named else rows[:0]
        alike = (
            alike[(grid.text[alike] == grid.text[first]).all(axis=1)] if grid.text[first, columns].all() else rows[:0]
        )
        again = [row for row in alike.tolist() if grid.cells(row, [columns[0]])[0] == header[columns[0]]]
        again = [row for row in again if grid.row(row) == header]
        _note_skipped(grid, again, "that repeated the header")
        rows = np.setdiff1d(rows, again, assume_unique=True)
    odd = rows[(grid.lengths[rows] < needed) | (grid.lengths[rows] > width)]
    for row in odd:
        if grid.lengths[row] > 1 and not grid.cells(row, [0])[0].startswith("#"):
            raise grid.source.error(
                f"has {grid.lengths[row]:,} cells, but other rows have {needed:,}.", grid.lines[row]
            )
    _note_skipped(grid, odd, "inside the table")
    rows = np.setdiff1d(rows, odd, assume_unique=True)
    if not rows.size:
        raise grid.source.error("has a header, but no rows of data.")
    totals = [row for row in rows[-4:] if vocabulary.word(grid.cells(row, [columns[0]])[0]) in vocabulary.SUMMARY_NAMES]
    if totals and len(totals) < rows.size and totals == rows[-len(totals) :].tolist() and not grid.named:
        _note_skipped(grid, totals, "of summaries")
        rows = rows[: -len(totals)]
    return Table(grid, header, rows, columns)


def _is_wordy(grid: Grid, row: int, numeric: Indices) -> bool:
    return bool(grid.text[row, numeric].sum() >= max((~np.isnan(grid.values[row, numeric])).sum(), 1))


def _is_field(grid: Grid, row: int, request: Request) -> bool:
    name = grid.cells(row, [0])[0]
    return vocabulary.word(name) in vocabulary.GROUPING_NAMES or find_name(name, request.sample_fields) is not None


def _numbers_are_names(grid: Grid, rows: Indices, columns: Indices, numeric: Indices, request: Request) -> bool:
    """Whether a first row that is mostly numbers is a header: of patients' numbers, say, or of wavelengths."""
    cells, values = grid.row(rows[0]), grid.values[rows[0], numeric]
    wordy = np.setdiff1d(columns, numeric)[:20]
    below = grid.columns(rows[1:500], wordy)
    if any(
        class_key(cells[j]) in map(class_key, set(below[j])) for j in below if cells[j] and vocabulary.repeats(below[j])
    ):
        return False
    words = [cells[column] for column in columns if grid.text[rows[0], column]]
    fields = {name_key(name) for name in request.sample_fields}
    if any(vocabulary.names_ids(name) or name_key(name) in fields for name in words[:3] + words[-3:]):
        # A row of numeric labels has a name too.
        return not vocabulary.repeats([cells[column] for column in numeric])
    names = [cells[column] for column in numeric]
    if vocabulary.repeats(names) or len(set(names)) < 0.9 * len(names):
        return False
    if any(vocabulary.word(name) in vocabulary.GROUPING_NAMES for name in words):
        return True
    values = values[~np.isnan(values)]
    unnamed_ids = not cells[columns[0]] and (
        columns[0] in below or vocabulary.is_serial(grid.values[rows[1:], columns[0]])
    )
    known = sum(vocabulary.id_key(name) in request.label_ids for name in names[:5000]) > len(names) / 2
    if unnamed_ids or known or (vocabulary.is_serial(values) and values.size > 3):
        return True
    body = grid.values[rows[1:50]][:, numeric]
    rising = values.size > 5 and (np.diff(values) > 0).all() and not (np.diff(body) > 0).all()
    whole = values.size > 2 and vocabulary.are_distinct_integers(values) and np.mean(body % 1 > 0) > 0.5
    odd_one_out = any(vocabulary.repeats(column) for column in below.values())
    if rising or whole or odd_one_out or grid.text[rows[0], numeric].any():
        raise grid.source.error(
            f"{listing(cells, 5)} could be names or data. Say which with --header or --no-header.", grid.lines[rows[0]]
        )
    return False


def _note_skipped(grid: Grid, rows: Places, where: str) -> None:
    if len(rows):
        starts = [next(filter(None, grid.row(row)), "") for row in rows[:3]] + [""] * (len(rows) - 3)
        grid.source.notes.append(
            f"Skipped {counted(len(rows), 'row')} {where} in {grid.source.path.name}: {listing(starts, 3)}."
        )
