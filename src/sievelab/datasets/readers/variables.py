"""A data set from the variables of a MATLAB or R file: one matrix, and the vectors that run along its sides."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from sievelab.arrays import Data, dense
from sievelab.datasets.dataset import Dataset
from sievelab.datasets.readers import vocabulary
from sievelab.datasets.readers.grid import Grid, grid_from_columns
from sievelab.datasets.readers.layout import interpret, read_table
from sievelab.datasets.readers.limits import check_shape
from sievelab.datasets.readers.request import Request
from sievelab.datasets.readers.source import Source
from sievelab.datasets.readers.table import Table
from sievelab.names import find_name

Vectors = Mapping[str, tuple[str, ...]]


@dataclass(frozen=True)
class NamedMatrix:
    values: Data
    row_names: tuple[str, ...] = ()
    column_names: tuple[str, ...] = ()


def read_variables(source: Source, request: Request, matrix: NamedMatrix, vectors: Vectors) -> Dataset:
    """Without a vector of classes to orient it, the matrix is read as any other table."""
    shape = matrix.values.shape
    is_dense = isinstance(matrix.values, np.ndarray)
    check_shape(source.path, shape[0], shape[1], stored=None if is_dense else matrix.values.nnz)
    vectors = {name: cells for name, cells in vectors.items() if len(cells) in shape}
    axis = _sample_axis(source, request, shape, vectors)
    bare = request.label_count and not (request.label or matrix.row_names or matrix.column_names)
    if axis is None or (is_dense and not vectors and not bare):
        check_shape(source.path, *shape)
        return _as_table(source, request, matrix)
    names = (matrix.row_names, matrix.column_names)
    about = [
        {name: cells for name, cells in vectors.items() if len(cells) == size}
        for size in (shape[axis], shape[1 - axis])
    ]
    if shape[0] == shape[1]:
        about[1] = {
            name: about[0].pop(name) for name in vectors if vocabulary.FEATURE_NAME.match(vocabulary.word(name))
        }
    values = matrix.values.T if axis else matrix.values
    data = Dataset(
        X=np.array(values, dtype=np.float64, order="C") if is_dense else values.tocsr().astype(np.float64),
        y=None,
        feature_names=names[1 - axis] or _take_names(about[1]),
        sample_ids=names[axis] or _take_names(about[0]),
        sample_info=about[0],
        feature_info=about[1],
    )
    return replace(data, orientation="features-in-rows") if axis else data


def _sample_axis(source: Source, request: Request, shape: tuple[int, int], vectors: Vectors) -> int | None:
    if request.options.orientation:
        return int(request.options.orientation == "features-in-rows")
    label = find_name(request.label, vectors) if request.label else None
    known = [name for name in vectors if vocabulary.word(name) in (*vocabulary.CLASS_NAMES, "gnd")]
    repeating = [name for name, cells in vectors.items() if vocabulary.repeats(cells)]
    sizes = {len(vectors[name]) for name in ([label] if label else known or repeating)} or {request.label_count or 0}
    if len(sizes) == 1 and (size := sizes.pop()) in shape and shape[0] != shape[1]:
        axis = shape.index(size)
        source.notes.append(f"Each row is a {'feature' if axis else 'sample'}, as there are {size:,} labels.")
        return axis
    if request.like:
        return int(request.like.orientation == "features-in-rows")
    if vectors:
        raise source.error(
            f"nothing shows which side of its {shape[0]:,} x {shape[1]:,} matrix has the samples. "
            "Give --orientation samples-in-rows or --orientation features-in-rows."
        )
    return None


def _take_names(vectors: dict[str, tuple[str, ...]]) -> tuple[str, ...]:
    """Remove and return the first vector that names things."""
    for name, cells in vectors.items():
        wordy = any(cell[:1].isalpha() for cell in cells[:10]) and len(set(cells)) > 0.75 * len(cells)
        if (wordy or vocabulary.names_ids(name)) and not vocabulary.repeats(cells):
            return vectors.pop(name)
    return ()


def _as_table(source: Source, request: Request, matrix: NamedMatrix) -> Dataset:
    values = np.asarray(dense(matrix.values), dtype=np.float64)
    ids = [list(matrix.row_names)] if matrix.row_names else []
    names = [""] * len(ids) + list(matrix.column_names or [""] * values.shape[1])
    grid: Grid = grid_from_columns(source, request.options, names, [*ids, *values.T])
    if matrix.column_names:
        return read_table(grid, request)
    return interpret(Table(grid, None, np.arange(1, len(values) + 1), np.arange(len(names))), request)
