"""The one stored form of a data set: a Parquet file with one row for each sample."""

import json
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa

from sievelab.arrays import Labels, Mask, Matrix
from sievelab.errors import SievelabError
from sievelab.storage.tables import read_table, write_table

NAMES_KEY = b"sievelab.dataset"


@dataclass(frozen=True, eq=False)
class Prepared:
    """A two-class data set, ready for selection and scoring."""

    name: str
    X: Matrix
    y: Labels
    feature_names: tuple[str, ...]
    sample_ids: tuple[str, ...]
    classes: tuple[str, str]
    """The names of the negative and the positive class."""
    groups: tuple[str, ...] | None = None
    """For each sample, the unit (a patient, say) whose samples must stay on one side of a split."""
    batches: tuple[str, ...] | None = None
    """For each sample, where or when it was measured."""
    held_out: Mask | None = None
    """The test samples, where the set comes with a split of its own."""

    def __post_init__(self) -> None:
        if self.X.ndim != 2:
            raise SievelabError(f"{self.name}: X must be samples x features, but its shape is {self.X.shape}")
        samples, features = self.X.shape
        if len(self.feature_names) != features:
            raise SievelabError(f"{self.name}: {len(self.feature_names)} feature names for {features} features")
        for field in ("y", "sample_ids", "groups", "batches", "held_out"):
            column = getattr(self, field)
            if column is not None and len(column) != samples:
                raise SievelabError(f"{self.name}: {field} has {len(column)} entries for {samples} samples")
        if not (np.abs(self.y) == 1).all():
            raise SievelabError(f"{self.name}: every label must be -1 or +1")

    @classmethod
    def missing(cls, name: str) -> "Prepared":
        """Stand for a set that could not be had: no samples and no features."""
        return cls(name, np.empty((0, 0)), np.empty(0), (), (), ("negative", "positive"))

    @property
    def available(self) -> bool:
        return len(self.y) > 0


def write_prepared(path: Path, data: Prepared) -> None:
    values = pa.array(np.ascontiguousarray(data.X, dtype=np.float64).ravel())
    # Parquet cannot hold lists of a fixed size of zero.
    width = len(data.feature_names) or 1
    columns = {
        "sample_id": pa.array(data.sample_ids, pa.string()),
        "label": pa.array(np.asarray(data.y, dtype=np.int8)),
        "values": pa.FixedSizeListArray.from_arrays(values, width),
    }
    optional = {
        "group": (data.groups, pa.string()),
        "batch": (data.batches, pa.string()),
        "held_out": (data.held_out, pa.bool_()),
    }
    columns |= {name: pa.array(column, kind) for name, (column, kind) in optional.items() if column is not None}
    names = {"name": data.name, "classes": data.classes, "feature_names": data.feature_names}
    write_table(path, pa.table(columns, metadata={NAMES_KEY: json.dumps(names)}))


def read_prepared(path: Path) -> Prepared:
    """Read what `write_prepared` stored. X is a writable, C-contiguous float64 array."""
    table = read_table(path)
    if NAMES_KEY not in table.schema.metadata:
        raise SievelabError(f"{path}: not a prepared data set")
    names = json.loads(table.schema.metadata[NAMES_KEY])
    cells = {name: tuple(table[name].to_pylist()) for name in table.column_names if name != "values"}
    return Prepared(
        name=names["name"],
        X=_matrix(table["values"], len(names["feature_names"])),
        y=np.array(cells["label"], dtype=np.float64),
        feature_names=tuple(names["feature_names"]),
        sample_ids=cells["sample_id"],
        classes=tuple(names["classes"]),
        groups=cells.get("group"),
        batches=cells.get("batch"),
        held_out=np.array(cells["held_out"], dtype=np.bool_) if "held_out" in cells else None,
    )


def _matrix(rows: pa.ChunkedArray, features: int) -> Matrix:
    # Through DLPack, because Arrow's to_numpy imports pandas, which costs every job a second.
    chunks = [np.from_dlpack(chunk.flatten()) for chunk in rows.chunks if len(chunk)]
    return np.concatenate([np.empty(0), *chunks], dtype=np.float64).reshape(len(rows), features)
