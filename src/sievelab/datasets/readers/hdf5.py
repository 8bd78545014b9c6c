"""The sizes inside an HDF5 file, whose compressed or unwritten arrays may be far larger than the file."""

import math

import h5py

from sievelab.datasets.readers.limits import check_bytes, check_shape
from sievelab.datasets.readers.source import Source


def check_sizes(source: Source, node: h5py.Group | h5py.Dataset) -> None:
    members = [node]
    if isinstance(node, h5py.Group):
        node.visititems(lambda _, member: members.append(member))
    arrays = [member for member in members if isinstance(member, h5py.Dataset) and member.shape]
    for array in arrays:
        if array.ndim > 1:
            check_shape(source.path, array.shape[0], math.prod(array.shape[1:]))
    check_bytes(source.path, sum(array.nbytes for array in arrays), len(source.contents))
