"""Rows of `index:value` pairs, as svmlight, NIPS 2003 and ARFF files hold them."""

import re
from collections.abc import Sequence

import numpy as np
import scipy.sparse

from sievelab.arrays import Data, Vector
from sievelab.datasets.readers.limits import check_shape
from sievelab.datasets.readers.source import Source

PAIRS = re.compile(r"\s*+(?:\d++:[^\s:]++\s*+)*+")


def read_numbers(source: Source, number: int, line: str) -> Vector:
    try:
        values = np.loadtxt([line], ndmin=1, comments=None) if line.strip() else np.empty(0)
    except ValueError as error:
        raise source.error(f"{str(error).split(' to float64')[0]} to a number.", number) from None
    if np.isinf(values).any():
        raise source.error("holds an infinite value.", number)
    return values


def read_pairs(source: Source, number: int, line: str) -> tuple[Vector, Vector]:
    """The indices and the values of one line."""
    if not PAIRS.fullmatch(line):
        word = next((word for word in line.split() if not PAIRS.fullmatch(word)), line)
        raise source.error(f"expected index:value, but found {word[:40]!r}.", number)
    numbers = read_numbers(source, number, line.replace(":", " "))
    return numbers[::2], numbers[1::2]


def assemble(source: Source, rows: Sequence[tuple[int, Vector, Vector]], width: int | None, first: int) -> Data:
    """CSR from (line number, indices, values). `first` is the index of the first feature."""
    largest = first
    for number, indices, _ in rows:
        if not indices.size:
            continue
        if indices.min() < first:
            raise source.error(f"has the index {indices.min():.0f}, but indices start at {first}.", number)
        if width is not None and indices.max() - first >= width:
            raise source.error(f"has the index {indices.max():.0f}, but there are {width:,} features.", number)
        if not (np.diff(indices) > 0).all() and np.unique(indices).size < indices.size:
            raise source.error("gives one index twice.", number)
        largest = max(largest, int(indices.max()))
    if width is None:
        width = largest - first + 1
        source.notes.append(f"The number of features, {width:,}, is from the largest index. --n-features sets it.")
    starts = np.cumsum([0, *(indices.size for _, indices, _ in rows)])
    check_shape(source.path, len(rows), width, stored=int(starts[-1]))
    columns = (np.concatenate([indices for _, indices, _ in rows]) - first).astype(np.int32)
    values = np.concatenate([values for _, _, values in rows])
    X = scipy.sparse.csr_array((values, columns, starts.astype(np.int32)), shape=(len(rows), width))
    X.sort_indices()
    X.eliminate_zeros()
    return X
