"""From a grid of cells to a data set: find the table, then its orientation, then what each part is."""

from dataclasses import replace

import numpy as np

from sievelab.datasets.dataset import Dataset
from sievelab.datasets.readers import vocabulary
from sievelab.datasets.readers.grid import Grid
from sievelab.datasets.readers.header import find_table
from sievelab.datasets.readers.long_roles import find_roles
from sievelab.datasets.readers.long_table import read_long
from sievelab.datasets.readers.orientation import find_orientation
from sievelab.datasets.readers.request import Request
from sievelab.datasets.readers.table import Table
from sievelab.datasets.readers.wide_table import read_wide
from sievelab.names import name_key


def read_table(grid: Grid, request: Request) -> Dataset:
    return interpret(find_table(grid, request), request)


def interpret(table: Table, request: Request) -> Dataset:
    """An unlabelled data set, whose names may still be absent or repeated."""
    if table.header is None:
        table.grid.source.notes.append("The table has no header.")
    table = without_ignored(table, request.options.ignore)
    if roles := find_roles(table, request):
        return read_long(table, roles, request)
    return read_wide(table, request, find_orientation(table, request))


def read_declared(table: Table, request: Request, margin: int) -> Dataset:
    """Where a format says that features are in rows, and that the samples follow `margin` columns."""
    request = replace(request, options=replace(request.options, id_column=request.options.id_column or "first"))
    samples = table.columns[margin:].tolist()
    return read_wide(without_ignored(table, request.options.ignore), request, "features-in-rows", samples)


def without_ignored(table: Table, ignored: tuple[str, ...]) -> Table:
    """Names that are of no column or row may yet be those of a feature or of the label file's columns."""
    if not ignored:
        return table
    headings = np.array([name_key(table.name(column)) for column in table.columns.tolist()], dtype=object)
    wordy = [j for j in table.columns[1:12] if table.wordy_columns[j]]
    first, *others = table.texts([table.columns[0], *wordy]).values()
    # A column of classes or of types does not name the rows.
    margins = [first, *(cells for cells in others if not vocabulary.repeats(cells))]
    names = np.array([[*map(name_key, cells)] for cells in margins], dtype=object)
    source, rows, columns = table.grid.source, [], []
    for name in ignored:
        if (headed := headings == name_key(name)).any():
            columns += table.columns[headed].tolist()
        elif (hits := next(filter(np.any, names == name_key(name)), None)) is not None:
            rows += np.flatnonzero(hits).tolist()
        elif (column := table.find_column(name)) is not None:
            columns.append(column)
        else:
            continue
        source.ignored.add(name)
    table = replace(table.without_rows(rows), columns=table.columns_except(columns))
    if not table.rows.size or not table.columns.size:
        raise source.error("nothing is left after --ignore.")
    return table
