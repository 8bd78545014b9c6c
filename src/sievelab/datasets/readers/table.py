"""The header and the body of a table, as places in a grid."""

from collections.abc import Collection
from dataclasses import dataclass, field
from functools import cached_property
from itertools import compress

import numpy as np

from sievelab.arrays import Indices, Mask, Vector
from sievelab.datasets.names import find_name
from sievelab.datasets.readers import vocabulary
from sievelab.datasets.readers.grid import Grid, Places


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
