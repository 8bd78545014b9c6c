"""Excel and OpenDocument workbooks, as a grid."""

import datetime
import io
import re
import zipfile
from collections import Counter
from typing import Any

import numpy as np
from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from sievelab.datasets.read_options import ReadOptions
from sievelab.datasets.readers.grid import Grid
from sievelab.datasets.readers.limits import check_bytes, check_shape
from sievelab.datasets.readers.numbers import find_notation, parse, spell, strings
from sievelab.datasets.readers.source import Source
from sievelab.names import counted, find_name, listing


def read_grid(source: Source, options: ReadOptions) -> Grid:
    with source.parsing("a workbook"):
        _check_size(source)
        sheet = _choose_sheet(source, CalamineWorkbook.from_filelike(io.BytesIO(source.contents)), options.sheet)
        rows = sheet.to_python(skip_empty_area=False)
    if not rows:
        raise source.error(f"the sheet {sheet.name!r} is empty.")
    _unmerge(rows, sheet.merged_cell_ranges or [])
    values = np.array([[cell if type(cell) in (float, int) else np.nan for cell in row] for row in rows], dtype=float)
    text, bounds = (np.zeros(values.shape, dtype=bool) for _ in range(2))
    places = np.argwhere(np.isnan(values)).tolist()
    words = [spell(rows[row][column]) for row, column in places]
    sample = {line: [c if isinstance(c, str) else "" for c in row[:200]] for line, row in enumerate(rows[:100], 1)}
    unread = np.isnan(values)
    values[unread], text[unread], bounds[unread] = parse(strings(words), find_notation(source, options, sample))
    if dates := [words[n] for n, (row, column) in enumerate(places) if isinstance(rows[row][column], datetime.date)]:
        source.notes.append(
            f"The sheet has {counted(len(dates), 'date')} ({listing(dates, 3)}). "
            "Excel makes dates of gene names such as MARCH1, and those cannot be recovered."
        )

    def cells(row: int, wanted: list[int]) -> list[str]:
        return [spell(rows[row][column]) for column in wanted]

    return Grid(source, values, text, bounds, np.arange(1, len(rows) + 1), np.full(len(rows), values.shape[1]), cells)


def _unmerge(rows: list[list[Any]], ranges: list[tuple[tuple[int, int], tuple[int, int]]]) -> None:
    """A merged cell holds its value in every row. Several across a row hold it in every column, unlike a title.

    Over headings that recur, as 'IL6' stands over 'Mean' and 'SD', such a cell becomes a part of those.
    """
    ranges = [(start, end) for start, end in ranges if start[0] < len(rows) and start[1] < len(rows[0])]
    across = Counter(top for (top, left), (_, right) in ranges if right > left)
    below = {top: [cell for cell in row if cell != ""] for top in across for row in rows[top + 1 : top + 2]}
    headed = {top for top, cells in below.items() if {*map(type, cells)} == {str} and len({*cells}) < len(cells)}
    for (top, left), (bottom, right) in ranges:
        value, columns = rows[top][left], range(left, min(right + 1, len(rows[0])) if across[top] > 1 else left + 1)
        for column in columns:
            for row in rows[top : bottom + 1]:
                row[column] = value
            if top == bottom and top in headed and len(columns) > 1:
                rows[top + 1][column] = f"{spell(value)} {rows[top + 1][column]}".strip()


def _choose_sheet(source: Source, book: CalamineWorkbook, wanted: str | None) -> Any:
    """The one asked for, or the only visible one that holds a table of any size."""
    if name := find_name(wanted or "", book.sheet_names):
        return book.get_sheet_by_name(name)
    plain = (SheetTypeEnum.WorkSheet, SheetVisibleEnum.Visible)
    sheets = {s.name: book.get_sheet_by_name(s.name) for s in book.sheets_metadata if (s.typ, s.visible) == plain}
    shapes = {name: (sheet.height, sheet.width) for name, sheet in sheets.items() if sheet.height}
    tables = {name: shape for name, shape in shapes.items() if min(shape) > 1} or shapes
    name = source.choose("visible sheet", tables, wanted)
    source.notes += [f"Of {source.path.name}, the sheet {name!r} was read."] * (len(book.sheet_names) > 1)
    return sheets[name]


def _check_size(source: Source) -> None:
    """calamine allocates the whole rectangle up to the farthest cell, and ends the process if it cannot."""
    if not source.contents.startswith(b"PK"):
        return
    with zipfile.ZipFile(io.BytesIO(source.contents)) as archive:
        if not any(name.startswith(("xl/", "content.xml")) for name in archive.namelist()):
            raise source.error("is a zip archive, not a workbook. Unpack it, and name the file of data.")
        check_bytes(source.path, sum(member.file_size for member in archive.infolist()), len(source.contents))
        for name in (name for name in archive.namelist() if re.fullmatch(r"xl/worksheets/[^/]+\.xml", name)):
            with archive.open(name) as sheet:
                corner = re.search(rb'dimension ref="[A-Z]+\d+:([A-Z]{1,3})(\d+)"', sheet.read(4096))
            if corner:
                width = sum((letter - 64) * 26**place for place, letter in enumerate(corner[1][::-1]))
                check_shape(source.path, int(corner[2]), width)
