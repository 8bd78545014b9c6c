"""Excel and OpenDocument workbooks, as a grid."""

import datetime
import io
import re
import zipfile
from typing import Any

import numpy as np
from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from sievelab.datasets.names import counted, find_name, listing
from sievelab.datasets.read_options import ReadOptions
from sievelab.datasets.readers.grid import Grid
from sievelab.datasets.readers.limits import check_bytes, check_shape
from sievelab.datasets.readers.numbers import Notation, spell, strings
from sievelab.datasets.readers.source import Source


def read_grid(source: Source, options: ReadOptions) -> Grid:
    with source.parsing("a workbook"):
        _check_size(source)
        sheet = _choose_sheet(source, CalamineWorkbook.from_filelike(io.BytesIO(source.contents)), options.sheet)
        rows = sheet.to_python(skip_empty_area=False)
    if not rows:
        raise source.error(f"the sheet {sheet.name!r} is empty.")
    values = np.array([[cell if type(cell) in (float, int) else np.nan for cell in row] for row in rows], dtype=float)
    text = np.zeros(values.shape, dtype=bool)
    places = np.argwhere(np.isnan(values)).tolist()
    words = [_spell(rows[row][column]) for row, column in places]
    sample = (
        (row + 1, [cell if isinstance(cell, str) else "" for cell in rows[row][:200]])
        for row in range(min(len(rows), 100))
    )
    unread = np.isnan(values)
    values[unread], text[unread] = Notation.infer(source, options, sample, usual=".").parse(strings(words))
    if dates := [words[n] for n, (row, column) in enumerate(places) if isinstance(rows[row][column], datetime.date)]:
        source.notes.append(
            f"The sheet has {counted(len(dates), 'date')} ({listing(dates, 3)}). "
            "Excel makes dates of gene names such as MARCH1, and those cannot be recovered."
        )

    def cells(row: int, wanted: list[int]) -> list[str]:
        return [_spell(rows[row][column]) for column in wanted]

    return Grid(source, values, text, np.arange(1, len(rows) + 1), np.full(len(rows), values.shape[1]), cells)


def _spell(cell: Any) -> str:
    return spell(cell) if isinstance(cell, float) else str(cell).replace("\0", "").strip()


def _choose_sheet(source: Source, book: CalamineWorkbook, wanted: str | None) -> Any:
    """The one asked for, or the only visible one that holds a table of any size."""
    if wanted is not None:
        if (name := find_name(wanted, book.sheet_names)) is None:
            raise source.error(f"has no sheet {wanted!r}. It has {listing(book.sheet_names)}.")
        return book.get_sheet_by_name(name)
    sheets = [
        book.get_sheet_by_name(sheet.name)
        for sheet in book.sheets_metadata
        if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible
    ]
    tables = [sheet for sheet in sheets if min(sheet.height, sheet.width) > 1] or [
        sheet for sheet in sheets if sheet.height
    ]
    if len(tables) > 1:
        sizes = [f"{sheet.name!r} ({sheet.height:,} x {sheet.width:,})" for sheet in tables]
        raise source.error(f"has several sheets: {listing(sizes, quote=False)}. Pick one with --sheet NAME.")
    if not tables:
        raise source.error("has no visible sheet with data.")
    if len(book.sheet_names) > 1:
        source.notes.append(f"Of the sheets of {source.path.name}, {tables[0].name!r} was read.")
    return tables[0]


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
