"""AnnData, as an .h5ad file or as an object. `obs` describes the samples, and `var` the features."""

import io
import warnings
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import anndata
import h5py
import numpy as np
import pandas as pd
import scipy.sparse

from sievelab.arrays import Data
from sievelab.datasets.dataset import Dataset
from sievelab.datasets.readers.hdf5 import check_sizes
from sievelab.datasets.readers.limits import check_shape
from sievelab.datasets.readers.numbers import spell
from sievelab.datasets.readers.request import Request
from sievelab.datasets.readers.source import BIOM, Source
from sievelab.names import by_name, find_name, listing


def read(source: Source, request: Request) -> Dataset:
    """Only the chosen matrix and its two frames are loaded, and none of the embeddings or graphs."""
    with (
        source.parsing("AnnData"),
        warnings.catch_warnings(action="ignore"),
        h5py.File(io.BytesIO(source.contents)) as file,
    ):
        if "observation" in file and "sample" in file:
            raise source.error(BIOM)
        if "obs" not in file or "var" not in file:
            raise source.error(
                f"is HDF5 but not AnnData, as it holds {listing(file) or 'nothing'} and not 'obs' and 'var'. "
                "Convert it to .h5ad."
            )
        if not isinstance(file["obs"], h5py.Group):
            raise source.error("is in the layout of anndata 0.6. Read it with anndata, and write it again.")

        def load(key: str) -> Any:
            check_sizes(source, file[key])
            return anndata.io.read_elem(file[key])

        keys = {"X": "X", "raw": "raw/X"} | {name: f"layers/{name}" for name in file.get("layers", ())}
        parts = {name: file[key] for name, key in keys.items() if key in file}
        shapes = {name: tuple(part.attrs.get("shape", getattr(part, "shape", ()))) for name, part in parts.items()}
        name = source.choose("matrix", shapes, request.sheet(shapes) or "X")
        var = load("raw/var" if keys[name] == "raw/X" else "var")
        return _dataset(source, request, load(keys[name]), load("obs"), var)


def read_object(data: anndata.AnnData, source: Source, request: Request) -> Dataset:
    """The object is left as it is, and shares no memory with the result."""
    with source.parsing("AnnData"):
        raw = {} if data.raw is None else {"raw": data.raw.X}
        parts = {name: X for name, X in {"X": data.X, **raw, **data.layers}.items() if name and X is not None}
        name = source.choose("matrix", {name: X.shape for name, X in parts.items()}, request.sheet(parts) or "X")
        return _dataset(source, request, parts[name], data.obs, (data.raw if name in raw else data).var)


def _dataset(source: Source, request: Request, matrix: Any, obs: pd.DataFrame, var: pd.DataFrame) -> Dataset:
    X = _values(source, matrix, (len(obs), len(var)))
    orientation = request.options.orientation or "samples-in-rows"
    if orientation == "features-in-rows":
        X, obs, var = np.ascontiguousarray(X.T) if isinstance(X, np.ndarray) else X.T.tocsr(), var, obs
    data = Dataset(X, None, _words(var.index), _words(obs.index), _columns(obs), _columns(var), orientation=orientation)
    if wanted := request.options.id_column:
        if wanted != "none" and find_name(wanted, data.sample_info) is None:
            raise source.error(f"has no column {wanted!r} for --id-column. obs has {listing(data.sample_info)}.")
        return replace(data, sample_ids=data.sample_info.get(find_name(wanted, data.sample_info) or "", ()))
    # AnnData numbers unnamed samples from 0. Ids that count from 1 would each join the next sample.
    unnamed = data.sample_ids == tuple(map(str, range(len(obs))))
    return replace(data, sample_ids=()) if unnamed and request.label_ids and "0" not in request.label_ids else data


def _values(source: Source, matrix: Any, shape: tuple[int, int]) -> Data:
    if getattr(matrix, "shape", None) != shape:
        raise source.error(f"its matrix does not have the {shape[0]:,} rows of obs and the {shape[1]:,} of var.")
    if matrix.dtype.kind not in "biuf":
        raise source.error(f"its matrix holds {matrix.dtype}, and not real numbers.")
    if hasattr(matrix, "to_memory"):  # A sparse matrix that is backed by its file.
        matrix = matrix.to_memory()
    if not scipy.sparse.issparse(matrix):
        check_shape(source.path, *shape)
        return np.array(matrix, dtype=np.float64, order="C")
    check_shape(source.path, *shape, stored=matrix.nnz)
    matrix = matrix.copy()
    matrix.check_format()  # SciPy's conversions trust the indices.
    X = scipy.sparse.csr_array(matrix.astype(np.float64))
    X.sum_duplicates()
    X.eliminate_zeros()
    return X


def _columns(frame: pd.DataFrame) -> dict[str, tuple[str, ...]]:
    return by_name((str(name), _words(cells)) for name, cells in frame.items())


def _words(cells: Iterable[Any]) -> tuple[str, ...]:
    return tuple("" if pd.isna(cell) else spell(cell) for cell in cells)
