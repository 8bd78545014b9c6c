"""The splits of a NIPS 2003 challenge set. Rows and labels are read apart, so that a job can have one alone."""

from sievelab.arrays import Data, Labels
from sievelab.datasets.readers.nips import read_labels, read_matrix
from sievelab.datasets.status import Status, verified_copy
from sievelab.errors import SievelabError


def has_rows(status: Status, split: str) -> bool:
    return f"{status.name}_{split}.data.gz" in status.files


def rows_of(status: Status, split: str, features: int) -> Data:
    """The rows of `train`, `valid` or `test`."""
    path, _ = verified_copy(status, f"{status.name}_{split}.data.gz")
    return read_matrix(path, features)


def labels_of(status: Status, split: str, rows: int) -> Labels:
    path, _ = verified_copy(status, f"{status.name}_{split}.labels.gz")
    labels = read_labels(path)
    if labels.size != rows:
        raise SievelabError(f"{path}: has {labels.size:,} labels, but the split has {rows:,} rows")
    if labels.min() == labels.max():
        raise SievelabError(f"{path}: has only one class")
    return labels
