"""The splits of a NIPS 2003 challenge set. Rows and labels are read apart, so that a job can have one alone."""

from pathlib import Path

from sievelab.arrays import Data, Labels
from sievelab.datasets.readers.nips import read_labels, read_matrix
from sievelab.datasets.status import Status, read_verified
from sievelab.errors import SievelabError


def has_rows(status: Status, split: str) -> bool:
    return f"{status.name}_{split}.data.gz" in status.files


def rows_of(status: Status, split: str, features: int) -> Data:
    """The rows of `train`, `valid` or `test`."""
    return read_matrix(_verified(status, f"{status.name}_{split}.data.gz"), features)


def labels_of(status: Status, split: str, rows: int) -> Labels:
    path = _verified(status, f"{status.name}_{split}.labels.gz")
    labels = read_labels(path)
    if labels.size != rows:
        raise SievelabError(f"{path}: has {labels.size:,} labels, but the split has {rows:,} rows")
    if labels.min() == labels.max():
        raise SievelabError(f"{path}: has only one class")
    return labels


def _verified(status: Status, name: str) -> Path:
    read_verified(status, name)
    return status.files[name].path
