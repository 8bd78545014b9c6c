"""A second file that describes the samples."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np

from sievelab.arrays import Indices
from sievelab.datasets.read_options import ReadOptions
from sievelab.datasets.readers import vocabulary
from sievelab.datasets.readers.formats import MAGIC, detect_format, open_grid
from sievelab.datasets.readers.gct import read_cls
from sievelab.datasets.readers.geo import read_characteristics
from sievelab.datasets.readers.grid import Grid
from sievelab.datasets.readers.request import Request
from sievelab.datasets.readers.source import Source
from sievelab.datasets.readers.trimming import note_skipped, split_header, trim
from sievelab.errors import SievelabError
from sievelab.names import by_name, class_key

Columns = dict[str, tuple[str, ...]]
ROW_NUMBERS = "row number"
"""The name given to the unnamed first column in which R and pandas count the rows."""


@dataclass(frozen=True)
class LabelFile:
    source: Source
    columns: Columns

    @property
    def count(self) -> int:
        return len(next(iter(self.columns.values())))

    @cached_property
    def id_columns(self) -> Columns:
        """Those that could name samples. A file's only column holds its classes."""
        return {
            name: cells for name, cells in self.columns.items() if len(self.columns) > 1 and could_name(name, cells)
        }


def read_label_file(path: Path, request: Request) -> LabelFile:
    source, options = Source.open(path, request.options.encoding), request.options
    if source.suffix == ".cls" or re.match(rb"\d+[ \t]+\d+[ \t]+1\s+#", source.contents):
        columns = {"class": read_cls(source, options)}
    elif (kind := detect_format(source)) == "geo":
        columns = read_characteristics(source)
    else:
        # Lines that repeat hold no ids, so that their spaces are part of the classes' names.
        whole = kind not in MAGIC and vocabulary.repeats(source.lines) and not re.search("[,;]", "".join(source.lines))
        # The cells are kept as text, so no decimal mark can be wrong yet.
        plain = ReadOptions(decimal="point", delimiter="tab" if whole else None, sheet=options.labels_sheet)
        try:
            columns = _read_columns(open_grid(source, plain), request)
        except SievelabError as error:
            raise SievelabError(str(error).replace("--sheet", "--labels-sheet")) from None
    notation = replace(options.notation, usual=source.notation.usual).named(options.labels_decimal)
    notation = notation.fit(cells[:200] for name, cells in columns.items() if not vocabulary.names_ids(name))
    source.notation = notation.named(options.decimal if notation.doubt else None)
    return LabelFile(source, columns)


def could_name(name: str, cells: Sequence[str]) -> bool:
    """Even under a heading like 'group', many cells that all differ are no classes."""
    grouping = vocabulary.word(name) in vocabulary.GROUPING_NAMES and len(set(cells)) < max(len(cells), 4)
    return vocabulary.names_ids(name) or not (grouping or vocabulary.repeats(cells))


def _read_columns(grid: Grid, request: Request) -> Columns:
    rows, columns = trim(grid)
    first, cells = grid.cells(rows[0], columns.tolist()), grid.columns(rows, columns)
    if rows.size == 1 and not grid.named:
        named = vocabulary.word(first[0]) in vocabulary.GROUPING_NAMES and first[0] not in first[1:]
        if len(set(first)) == len(first) and (named or len(first) > 1):
            raise grid.source.error("has a header, but no rows of labels.")
        return {"label": tuple(first[named:])}
    if columns.size > max(rows.size, 3) and not grid.named and _runs_across(first, cells[columns[0]]):
        across = list(zip(*cells.values(), strict=True))
        if any(row[0] and row[0] in row[1:] for row in across):  # The first column holds a sample, and no headings.
            across = [("", *row) for row in across]
        return by_name((row[0] or (f"row {n + 1}" if n else "id"), row[1:]) for n, row in enumerate(across))
    header = 0 if grid.named else _find_header(grid, rows, cells, request)
    note_skipped(grid, rows[: header or 0], "above the table")
    table = split_header(grid, rows[header:], columns, None if header is None else 0)
    found = by_name((table.name(column), cells) for column, cells in table.texts(columns).items())
    numbers = np.sort(table.numbers(columns[0]))
    if table.header and not table.header[columns[0]] and vocabulary.is_serial(numbers) and numbers[0] <= 1:
        counter = found.pop(next(iter(found)))
        # Row numbers would join to any other row numbers, and outvote real ids.
        if not any(could_name(name, cells) and len(set(cells)) == len(cells) for name, cells in found.items()):
            return {ROW_NUMBERS: counter, **found}
    return found


def _find_header(grid: Grid, rows: Indices, cells: dict[int, tuple[str, ...]], request: Request) -> int | None:
    """The row that names the label, or else the first, unless that could be a sample's."""
    corner, *others = cells
    counts = {column: Counter(map(class_key, own)) for column, own in cells.items()}

    def recurs(place: int, columns: Iterable[int]) -> bool:
        return any(cells[j][place] and counts[j][class_key(cells[j][place])] > 1 for j in columns)

    for place, row in enumerate(rows[:5]):
        words = [own[place] for column, own in cells.items() if grid.text[row, column]]
        grouping = not vocabulary.GROUPING_NAMES.isdisjoint(map(vocabulary.word, words))
        if any(map(request.asks_for, words)) or (grouping and not any(recurs(n, cells) for n in range(place + 1))):
            return place
    named = not cells[corner][0] or (vocabulary.names_ids(cells[corner][0]) and not recurs(0, [corner]))
    # Above a single class, an unknown word is the other class rather than a heading.
    lone = len(cells) <= 2 and len(set(cells[max(cells)][1:])) == 1
    numbered = not (grid.text[rows[0]].any() and np.isnan(grid.values[rows[0], others]).all())
    return 0 if named or not (lone or numbered or recurs(0, cells)) else None


def _runs_across(first_row: list[str], first_column: tuple[str, ...]) -> bool:
    """Whether the samples are in columns. Ids have digits, and the names of fields mostly have none."""
    across, down = (all(re.search(r"\d", cell) for cell in cells[1:]) for cells in (first_row, first_column))
    fields_down = any(vocabulary.word(name) in vocabulary.GROUPING_NAMES for name in first_column[1:])
    return not vocabulary.repeats(first_row) and (fields_down or (across and not down))
