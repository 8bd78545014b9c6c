"""The cells of a table before anything is known of its layout. Text, workbooks and data frames all become one."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from sievelab.arrays import Indices, Mask, Matrix, Vector
from sievelab.datasets.read_options import ReadOptions
from sievelab.datasets.readers.numbers import find_notation, parse, spell, strings
from sievelab.datasets.readers.source import Source

Column: TypeAlias = Vector | list[str]
Places: TypeAlias = Sequence[int] | Indices


@dataclass(frozen=True)
class Grid:
    source: Source
    values: Matrix
    """NaN where a cell is not a number."""
    text: Mask
    """The cells that are neither a number nor missing."""
    bounds: Mask
    """The numbers that stand for a bound, such as <0.5."""
    lines: Indices
    """Where each row is in the file, from 1."""
    lengths: Indices
    """How many cells each row really has."""
    cells: Callable[[int, list[int]], list[str]]
    """Some cells of one row, as they are written. The columns are in rising order."""
    named: bool = False
    """Whether the format makes the first row a header."""
    first_cells: Callable[[list[int]], list[str]] | None = None
    """A quicker way to the first cell of many rows, which is mostly all that is wanted of a long table."""
    index: int = 0
    """How many of the first columns the format declares to name the rows."""

    def row(self, row: int) -> list[str]:
        return self.cells(row, list(range(self.values.shape[1])))

    def columns(self, rows: Places, columns: Places) -> dict[int, tuple[str, ...]]:
        wanted = sorted(map(int, set(columns)))
        if not wanted or not len(rows):
            return dict.fromkeys(wanted, ())
        if wanted == [0] and self.first_cells:
            return {0: tuple(self.first_cells(np.asarray(rows).tolist()))}
        taken = [self.cells(row, wanted) for row in np.asarray(rows).tolist()]
        return dict(zip(wanted, zip(*taken, strict=True), strict=True))


def grid_from_columns(source: Source, options: ReadOptions, names: list[str], columns: list[Column]) -> Grid:
    """From a format that names its columns and knows their types."""
    height = len(columns[0]) if columns else 0
    values = np.full((height + 1, len(columns)), np.nan)
    text, bounds = (np.zeros(values.shape, dtype=bool) for _ in range(2))
    text[0] = [bool(name) for name in names]
    written = {place: column for place, column in enumerate(columns) if isinstance(column, list)}
    sample = {row + 2: [column[row] for column in written.values()] for row in range(min(height, 100))}
    notation = find_notation(source, options, {1: [], **sample})
    for place, column in enumerate(columns):
        if isinstance(column, list):
            values[1:, place], text[1:, place], bounds[1:, place] = parse(strings(column), notation)
        else:
            values[1:, place] = column

    def cells(row: int, wanted: list[int]) -> list[str]:
        if row == 0:
            return [names[place].strip() for place in wanted]
        return [written[place][row - 1].strip() if place in written else spell(values[row, place]) for place in wanted]

    lengths = np.full(height + 1, len(columns))
    return Grid(source, values, text, bounds, np.arange(height + 1), lengths, cells, named=True)
