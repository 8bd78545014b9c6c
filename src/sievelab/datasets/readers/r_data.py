"""R's .rda and .rds files: data frames, matrices, and lists of them."""

import warnings
from collections.abc import Iterator
from types import SimpleNamespace
from typing import Any

import numpy as np
import pandas as pd
import rdata
import scipy.sparse

from sievelab.datasets.dataset import Dataset
from sievelab.datasets.readers.grid import Column, grid_from_columns
from sievelab.datasets.readers.layout import read_table
from sievelab.datasets.readers.limits import check_shape
from sievelab.datasets.readers.numbers import spell
from sievelab.datasets.readers.request import Request
from sievelab.datasets.readers.source import Source
from sievelab.datasets.readers.variables import NamedMatrix, choose_variable, read_variables


def read(source: Source, request: Request) -> Dataset:
    with source.parsing("an R file"), warnings.catch_warnings(action="ignore"):
        parsed = rdata.parser.parse_data(source.contents, extension=".rda" if source.contents[:2] == b"RD" else ".rds")
        variables = dict(_flatten(rdata.conversion.convert(parsed, default_encoding="utf-8"), ""))
        tables = {name: table for name, value in variables.items() if (table := _table(value)) is not None}
        vectors = {name: _words(value) for name, value in variables.items() if getattr(value, "ndim", 0) == 1}
    shapes = {
        name: table.shape if isinstance(table, pd.DataFrame) else table.values.shape for name, table in tables.items()
    }
    table = tables[choose_variable(source, shapes, request.options.sheet)]
    if isinstance(table, NamedMatrix):
        return read_variables(source, request, table, vectors)
    check_shape(source.path, *table.shape)
    names, ids = [str(name) for name in table.columns], _row_names(table)
    columns = [_column(cells) for _, cells in table.items()]
    if any(len(cells) in table.shape for cells in vectors.values()) and not any(
        isinstance(cells, list) for cells in columns
    ):
        return read_variables(source, request, NamedMatrix(np.array(columns).T, ids, tuple(names)), vectors)
    if ids:
        names, columns = ["", *names], [list(ids), *columns]
    return read_table(grid_from_columns(source, request.options, names, columns), request)


def _flatten(value: Any, name: str) -> Iterator[tuple[str, Any]]:
    """The members of a file's only list keep their own names."""
    if not isinstance(value, dict):
        yield name or "data", value
        return
    for key, member in value.items():
        alone = len(value) == 1 and isinstance(member, dict)
        yield from _flatten(member, name if alone else f"{name}.{key}" if name else str(key))


def _table(value: Any) -> pd.DataFrame | NamedMatrix | None:
    if isinstance(value, pd.DataFrame):
        return value
    if isinstance(value, SimpleNamespace) and list(getattr(value, "class", [])) == ["dgCMatrix"]:
        matrix = scipy.sparse.csc_array((value.x, value.i, value.p), shape=tuple(value.Dim))
        matrix.check_format()
        return NamedMatrix(matrix, *(() if side is None else _words(side) for side in value.Dimnames))
    if getattr(value, "ndim", 0) != 2 or value.dtype.kind not in "biuf":
        return None
    if isinstance(value, np.ndarray):
        return NamedMatrix(np.ma.filled(value.astype(np.float64), np.nan))
    sides = [_words(value.coords[side].values) if side in value.coords else () for side in value.dims]
    return NamedMatrix(value.values.astype(np.float64), *sides)


def _row_names(frame: pd.DataFrame) -> tuple[str, ...]:
    """None where R only numbers the rows."""
    return () if pd.api.types.is_integer_dtype(frame.index) else _words(frame.index)


def _column(cells: pd.Series) -> Column:
    if pd.api.types.is_numeric_dtype(cells):
        return np.asarray(cells.to_numpy(dtype=np.float64, na_value=np.nan))
    return list(_words(cells))


def _words(vector: Any) -> tuple[str, ...]:
    cells = vector.to_numpy().tolist() if hasattr(vector, "coords") else vector.tolist()
    return tuple(
        "" if pd.isna(cell) else spell(cell) if isinstance(cell, float) else str(cell).strip() for cell in cells
    )
