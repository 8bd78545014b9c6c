"""The three formats of the NIPS 2003 challenge: dense, `index:value`, and the indices of ones. Indices start at 1."""

import os
import re

import numpy as np

from sievelab.arrays import Data, Labels, Vector
from sievelab.datasets.dataset import Dataset
from sievelab.datasets.readers.limits import check_shape
from sievelab.datasets.readers.request import Request
from sievelab.datasets.readers.source import Source
from sievelab.datasets.readers.sparse import assemble, read_numbers, read_pairs


def read_matrix(path: str | os.PathLike[str], n_features: int | None = None) -> Data:
    """Samples x features: an array from the dense format, CSR from the other two.

    A sparse file does not state its width. Without `n_features` it is taken from the set's `.param` file, if that lies
    beside it, and otherwise from the largest index.
    """
    return parse_matrix(Source.open(path), n_features)


def read_labels(path: str | os.PathLike[str]) -> Labels:
    """One label a line, +1 or -1."""
    source = Source.open(path)
    labels = []
    for number, line in enumerate(source.lines, 1):
        if line.strip() not in ("", "1", "+1", "-1"):
            raise source.error(f"expected 1 or -1, but found {line[:40]!r}.", number)
        labels += line.split()
    return np.array(labels, dtype=np.float64)


def parse_matrix(source: Source, n_features: int | None, n_samples: int | None = None) -> Data:
    lines = list(enumerate(source.lines, 1))
    # In a sparse file an empty line is a sample without values, unless the number of labels says otherwise.
    if n_samples == sum(bool(line.strip()) for _, line in lines):
        lines = [(number, line) for number, line in lines if line.strip()]
    while len(lines) > (n_samples or 0) and not lines[-1][1].strip():
        lines.pop()
    if not any(line.strip() for _, line in lines):
        raise source.error("holds no values.")
    if any(":" in line for _, line in lines):
        pairs = [(number, *read_pairs(source, number, line)) for number, line in lines]
        return assemble(source, pairs, n_features or _declared_width(source), first=1)
    check_shape(source.path, len(lines), 1, stored=sum(line.count(" ") for _, line in lines))
    rows = [(number, read_numbers(source, number, line)) for number, line in lines]
    filled = [(number, row) for number, row in rows if row.size]
    width = filled[0][1].size
    rectangular = all(row.size == width for _, row in filled)
    if all(_are_indices(row) for _, row in filled):
        n_features = n_features or _declared_width(source)
        if rectangular and n_features is None:
            raise source.error("its rows could be values, or the indices of ones. Give the width with --n-features.")
        if not rectangular or n_features != width or len(filled) < len(rows):
            return assemble(source, [(number, row, np.ones(row.size)) for number, row in rows], n_features, first=1)
    for number, row in filled:
        if row.size != (n_features or width):
            raise source.error(f"has {row.size:,} values, where {n_features or width:,} are expected.", number)
    return np.vstack([row for _, row in filled])


def read(source: Source, request: Request) -> Dataset:
    return Dataset(parse_matrix(source, request.n_features, request.label_count), None, (), ())


def _are_indices(row: Vector) -> bool:
    return bool(row[0] >= 1 and (np.diff(row) > 0).all() and (row == np.floor(row)).all())


def _declared_width(source: Source) -> int | None:
    name = re.sub(r"_(train|valid|test)\.data.*", "", source.path.name)
    for path in (source.path.with_name(f"{name}.param"), source.path.with_name(f"{name}.param.gz")):
        if path.is_file() and (found := re.search(r"Number of features: *(\d+)", "\n".join(Source.open(path).lines))):
            source.notes.append(f"The number of features, {int(found[1]):,}, is from {path.name}.")
            return int(found[1])
    return None
