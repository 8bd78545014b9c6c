"""MATLAB files up to version 7 through SciPy, and those of 7.3, which are HDF5."""

import io
import math
from collections.abc import Iterator
from typing import Any

import h5py
import numpy as np
import scipy.io
import scipy.sparse

from sievelab.datasets.dataset import Dataset
from sievelab.datasets.readers.hdf5 import check_sizes
from sievelab.datasets.readers.limits import check_shape
from sievelab.datasets.readers.numbers import spell
from sievelab.datasets.readers.request import Request
from sievelab.datasets.readers.source import Source
from sievelab.datasets.readers.variables import NamedMatrix, read_variables


def read(source: Source, request: Request) -> Dataset:
    with source.parsing("a MATLAB file"):
        variables = dict(_flatten(_load(source)))
        for value in filter(scipy.sparse.issparse, variables.values()):
            check_shape(source.path, value.shape[0], value.shape[1], stored=value.nnz)
            value.check_format()  # SciPy's conversions trust the indices.
    matrices, vectors = {}, {}
    for name, value in variables.items():
        if scipy.sparse.issparse(value):
            value = value.toarray().ravel() if 1 in value.shape else scipy.sparse.csr_array(value)
        elif isinstance(value, str) and 1 < len(set(value)) <= min(len(value) / 3, 5):  # A row of one-letter labels.
            value = np.array(list(value))
        elif not isinstance(value, np.ndarray):
            continue
        if value.ndim == 2 and value.dtype.kind in "biuf":
            matrices[name] = value
        elif value.ndim == 1 and value.dtype.kind in "biufUO":
            vectors[name] = tuple(spell(cell) if np.isscalar(cell) else "" for cell in value.tolist())
    shapes = {name: value.shape for name, value in matrices.items()}
    name = source.choose("matrix", shapes, request.sheet(shapes), "X")
    return read_variables(source, request, NamedMatrix(matrices[name]), vectors)


def _load(source: Source) -> dict[str, Any]:
    if scipy.io.matlab.matfile_version(io.BytesIO(source.contents))[0] == 2:
        with h5py.File(io.BytesIO(source.contents)) as file:
            check_sizes(source, file)
            return dict(_load_node(source, file))
    for _, shape, kind in scipy.io.whosmat(io.BytesIO(source.contents)):
        check_shape(source.path, shape[0], math.prod(shape[1:]), stored=0 if kind == "sparse" else None)
    return dict(scipy.io.loadmat(io.BytesIO(source.contents), simplify_cells=True))


def _load_node(source: Source, node: Any) -> Any:
    """A variable of version 7.3, as `loadmat` would give it. HDF5 holds arrays transposed, and text as its codes."""
    if "MATLAB_object_decode" in node.attrs:  # Its few whole numbers would pass for a vector of classes.
        name = node.name.rpartition("/")[2]
        source.notes.append(f"{name!r} is a MATLAB object, and was not read. Convert it with table2array or cellstr.")
        return None
    if "MATLAB_sparse" in node.attrs:
        shape = (int(node.attrs["MATLAB_sparse"]), len(node["jc"]) - 1)
        return scipy.sparse.csc_array((node.get("data", []), node.get("ir", []), node["jc"]), shape=shape)
    if isinstance(node, h5py.Group):
        return {name: _load_node(source, node[name]) for name in node if not name.startswith("#")}
    values: Any = np.empty(0) if "MATLAB_empty" in node.attrs else node[()].T
    if node.dtype == h5py.ref_dtype:
        values = np.fromiter((_load_node(source, node.file[cell]) for cell in values.ravel()), dtype=object)
    elif node.attrs.get("MATLAB_class") == b"char":
        values = np.array(["".join(map(chr, row)) for row in values])
    return values.item() if values.size == 1 else values.squeeze()


def _flatten(variables: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """The fields of a file's only struct keep their own names."""
    variables = {name: value for name, value in variables.items() if not name.startswith("__")}
    for name, value in variables.items():
        if isinstance(value, dict):
            yield from _flatten(value, f"{prefix}{name}." if len(variables) > 1 else prefix)
        else:
            yield prefix + name, value
