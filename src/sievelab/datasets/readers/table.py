"""The header and the body of a table, as places in a grid."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import compress

import numpy as np

from sievelab.arrays import Indices, Mask, Vector
from sievelab.datasets.readers import vocabulary
from sievelab.datasets.readers.grid import Grid, Places
from sievelab.names import find_name, listing
from sievelab.notation import BOUNDS

EDGE = 250
"""Margins lie within so many rows or columns of either end."""


@dataclass(frozen=True)
class Table:
    grid: Grid
    header: list[str] | None
    """One name for each column of the grid."""
    rows: Indices
    columns: Indices
    leading: int = 0
    """How many of the grid's first columns are known to describe the rows."""
    attributes: dict[int, str] = field(default_factory=dict)
    """The rows of the grid, outside `rows`, that are known to describe the columns, each with its caption."""
    _texts: dict[int, tuple[str, ...]] = field(default_factory=dict)

    def name(self, column: int) -> str:
        return (self.header[column] if self.header else "") or f"column {column + 1}"

    def numbers(self, column: int) -> Vector:
        return self.grid.values[self.rows, column]

    def texts(self, columns: Places) -> dict[int, tuple[str, ...]]:
        """The cells of some columns, as they are written."""
        self._texts.update(self.grid.columns(self.rows, [column for column in columns if column not in self._texts]))
        return {int(column): self._texts[column] for column in columns}

    def codes(self, columns: Places) -> Indices:
        """For each row, the number of its combination of cells, in order of first appearance."""
        seen: dict[tuple[str, ...], int] = {}
        keys = zip(*self.texts(columns).values(), strict=True)
        return np.array([seen.setdefault(key, len(seen)) for key in keys], dtype=np.intp)

    def columns_except(self, others: Collection[int]) -> Indices:
        return self.columns[~np.isin(self.columns, list(others))]

    def without_rows(self, places: Collection[int]) -> "Table":
        if not places:
            return self
        keep = np.ones(self.rows.size, dtype=bool)
        keep[list(places)] = False
        texts = {column: tuple(compress(cells, keep.tolist())) for column, cells in self._texts.items()}
        return replace(self, rows=self.rows[keep], _texts=texts)

    def caption(self, place: int) -> str:
        """What names a row: a cell in its margin that it does not repeat."""
        margin = [j for j in self.columns[:4].tolist() if self.wordy_columns[j]] or [int(self.columns[0])]
        cells, row = self.grid.cells(self.rows[place], margin), self.rows[place]
        return next(
            (cell for cell in cells if cell and self.grid.row(row).count(cell) == 1), f"line {self.grid.lines[row]}"
        )

    @cached_property
    def captions(self) -> dict[int, str]:
        """The first cell of the rows at either end, by their places."""
        places = _ends(np.arange(self.rows.size))
        return dict(zip(places, self.grid.columns(self.rows[places], self.columns[:1])[self.columns[0]], strict=True))

    @cached_property
    def words(self) -> dict[int, str]:
        """The headings at either end, as the vocabulary spells them."""
        return {column: vocabulary.word(self.name(column)) for column in _ends(self.columns)}

    @property
    def leading_columns(self) -> list[int]:
        return self.columns[self.columns < self.leading].tolist()

    @cached_property
    def is_number(self) -> Mask:
        return block(~np.isnan(self.grid.values), self.rows, slice(None))

    @cached_property
    def is_text(self) -> Mask:
        return block(self.grid.text, self.rows, slice(None))

    @cached_property
    def wordy_columns(self) -> Mask:
        """Those with more text than numbers, and those of ranges such as <50 and >=50."""
        wordy = np.count_nonzero(self.is_text, axis=0) > np.count_nonzero(self.is_number, axis=0)
        for column, cells in self.texts(self.of_bounds(axis=0)).items():
            wordy[column] |= are_ranges(cells)
        return wordy

    def of_bounds(self, axis: int) -> Indices:
        """The places of the columns (0) or rows (1) whose numbers are all bounds."""
        bounds = np.count_nonzero(block(self.grid.bounds, self.rows, slice(None)), axis=axis)
        return np.flatnonzero((bounds > 0) & (bounds == np.count_nonzero(self.is_number, axis=axis)))

    @cached_property
    def grouping_columns(self) -> list[int]:
        """Those with a name like 'class' or 'status'."""
        names = enumerate(self.header or [])
        return [j for j, name in names if name.casefold() in vocabulary.GROUPING_NAMES and j in self.columns]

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

    def named_column(self, name: str, flag: str) -> int:
        if (column := self.find_column(name)) is None:
            known = listing(map(self.name, self.columns))
            raise self.grid.source.error(f"has no column {name!r} for {flag}. It has {known}.")
        return column


def are_ranges(cells: Collection[str]) -> bool:
    return {cell[0] in "<≤" for cell in cells if cell.startswith(BOUNDS)} == {True, False}


def _ends(places: Indices) -> list[int]:
    return [*places[:EDGE].tolist(), *places[EDGE:][-EDGE:].tolist()]


def block(array: np.ndarray, rows: Indices, columns: Indices | slice) -> np.ndarray:
    """Some rows and columns, both in rising order. It is a view where they have no gaps."""

    def span(places: Indices | slice) -> Indices | slice:
        gapless = not isinstance(places, slice) and places.size and places[-1] - places[0] == places.size - 1
        return slice(places[0], places[-1] + 1) if gapless else places  # type: ignore[index]

    return array[span(rows)][:, span(columns)]
