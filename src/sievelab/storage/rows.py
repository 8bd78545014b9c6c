"""Rows to Arrow tables and back.

Arrow's own `array` and `to_numpy` import pandas, which takes longer than most jobs compute. So columns are built from
buffers. Supported types: numbers, strings, and lists of numbers, any of them null.
"""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pyarrow as pa


def table_from_rows(rows: Sequence[Mapping[str, Any]], schema: pa.Schema) -> pa.Table:
    arrays = [_array([row.get(field.name) for row in rows], field.type) for field in schema]
    return pa.Table.from_arrays(arrays, schema=schema)


def rows_of(table: pa.Table) -> list[dict[str, Any]]:
    columns = [_values(column) for column in table.columns]
    return [dict(zip(table.column_names, row, strict=True)) for row in zip(*columns, strict=True)]


def _array(values: list[Any], kind: pa.DataType) -> pa.Array:
    present = pa.py_buffer(np.packbits(np.array([value is not None for value in values], bool), bitorder="little"))
    if pa.types.is_string(kind):
        texts = [(value or "").encode() for value in values]
        return pa.Array.from_buffers(kind, len(values), [present, _offsets(texts), pa.py_buffer(b"".join(texts))])
    if pa.types.is_list(kind):
        dtype = _dtype(kind.value_type)
        lists = [np.asarray(() if value is None else value, dtype) for value in values]
        flat = np.concatenate([np.empty(0, dtype), *lists])
        items = pa.Array.from_buffers(kind.value_type, flat.size, [None, pa.py_buffer(flat)])
        return pa.Array.from_buffers(kind, len(values), [present, _offsets(lists)], children=[items])
    numbers = np.array([0 if value is None else value for value in values], _dtype(kind))
    return pa.Array.from_buffers(kind, len(values), [present, pa.py_buffer(numbers)])


def _dtype(kind: pa.DataType) -> np.dtype:
    if not (pa.types.is_signed_integer(kind) or pa.types.is_floating(kind)):
        raise TypeError(f"columns of type {kind} are not supported")
    return np.dtype(f"{'f' if pa.types.is_floating(kind) else 'i'}{kind.byte_width}")


def _offsets(items: Sequence[Any]) -> pa.Buffer:
    return pa.py_buffer(np.cumsum([0, *map(len, items)], dtype=np.int32))


def _values(column: pa.ChunkedArray) -> list[Any]:
    if not pa.types.is_list(column.type) or pa.types.is_string(column.type.value_type):
        return column.to_pylist()
    return [_numbers(cell.values) if cell.is_valid else None for cell in column]


def _numbers(items: pa.Array) -> np.ndarray:
    dtype = _dtype(items.type)
    if len(items) == 0:
        return np.empty(0, dtype)
    return np.frombuffer(items.buffers()[1], dtype, len(items), items.offset * dtype.itemsize)
