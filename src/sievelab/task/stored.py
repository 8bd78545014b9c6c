"""The one stored form of a task: a Parquet file with one row for each sample."""

import json
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from sievelab.arrays import BLOCK, Matrix
from sievelab.errors import SievelabError
from sievelab.storage.tables import opened, write_parts
from sievelab.task.outcomes import OUTCOMES
from sievelab.task.task import Task

NAMES_KEY = b"sievelab.dataset"
COVARIATE = "covariate:"


def write_task(path: Path, task: Task) -> None:
    values = pa.array(np.ascontiguousarray(task.X, dtype=np.float64).ravel())
    stored, facts = task.outcome.store()
    columns = {
        "sample_id": pa.array(task.sample_ids, pa.string()),
        **{name: pa.array(column) for name, column in stored.items()},
        **{COVARIATE + name: pa.array(column) for name, column in task.covariates.items()},
        # Parquet cannot hold lists of a fixed size of zero.
        "values": pa.FixedSizeListArray.from_arrays(values, task.X.shape[1] or 1),
    }
    optional = {"group": task.groups, "batch": task.batches, "site": task.sites, "held_out": task.held_out}
    columns |= {name: pa.array(column) for name, column in optional.items() if column is not None}
    names = {"name": task.name, "outcome": task.outcome.family, "feature_names": task.feature_names, **facts}
    names |= {"blocked": True} if task.blocked else {}
    table, step = pa.table(columns, metadata={NAMES_KEY: json.dumps(names)}), max(BLOCK // (task.X.shape[1] or 1), 1)
    write_parts(path, table.schema, (table.slice(start, step) for start in range(0, len(table) or 1, step)))


def read_task(path: Path) -> Task:
    """Read what `write_task` stored. X is a writable, C-contiguous float64 array."""
    with opened(path) as file:
        if NAMES_KEY not in (schema := file.schema_arrow).metadata:
            raise SievelabError(f"{path}: not a prepared data set")
        names = json.loads(schema.metadata[NAMES_KEY])
        table = file.read([name for name in schema.names if name != "values"], use_threads=False)
        X = _matrix(file, len(names["feature_names"]))
    cells = {name: tuple(table[name].to_pylist()) for name in table.column_names}
    # Files that do not name their outcome have one of these three.
    family = names.get("outcome") or (
        "classes" if "label" in cells else "survival" if "time" in cells else "continuous"
    )
    return Task(
        X=X,
        outcome=OUTCOMES[family].restore(cells, names),
        name=names["name"],
        feature_names=tuple(names["feature_names"]),
        sample_ids=cells["sample_id"],
        groups=cells.get("group"),
        batches=cells.get("batch"),
        sites=cells.get("site"),
        covariates={
            name.removeprefix(COVARIATE): np.array(cells[name]) for name in cells if name.startswith(COVARIATE)
        },
        held_out=np.array(cells["held_out"], dtype=np.bool_) if "held_out" in cells else None,
        blocked=names.get("blocked", False),
    )


def _matrix(file: pq.ParquetFile, features: int) -> Matrix:
    """A group of rows at a time: Arrow takes several times their size to decode them."""
    X, filled = np.empty(file.metadata.num_rows * features), 0
    for group in range(file.num_row_groups):
        for chunk in filter(len, file.read_row_group(group, ["values"], use_threads=False)["values"].chunks):
            # Through DLPack, because Arrow's to_numpy imports pandas, which costs every job a second.
            values = np.from_dlpack(chunk.flatten())
            X[filled : (filled := filled + values.size)] = values
    return X.reshape(file.metadata.num_rows, features)
