"""The held-out predictions and the selected features of the fits that were made in this run, by name."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from sievelab.storage.tables import read_table, write_parts
from sievelab.studies.atlas.fitting import SCHEMA
from sievelab.studies.atlas.sets import SetPlan
from sievelab.studies.atlas.tables import read_tasks
from sievelab.task.task import Task

KEYS = [SCHEMA.field(name) for name in ("dataset", "method", "size_rule", "learner", "split")]
NAMES, NUMBERS = pa.list_(pa.string()), pa.list_(pa.float64())
PREDICTIONS = pa.schema(
    [*KEYS, ("samples", NAMES), ("observed", NAMES), ("decisions", NUMBERS), ("probabilities", NUMBERS)]
)
FEATURES = pa.schema([*KEYS, ("features", NAMES)])


def export_fits(parts: Sequence[Path], sets: Sequence[SetPlan], folder: Path, out: Sequence[Path]) -> None:
    """Write the two tables, from the jobs' files. Each lies in a folder named after its set."""
    for path, schema, needed in zip(out, (PREDICTIONS, FEATURES), ("rows", "features"), strict=True):
        tables = (
            _with_names(rows, task).select(schema.names).cast(schema)
            for plan in sets
            for task, rows in _rows_by_task(parts, plan, folder, needed)
        )
        write_parts(path, schema, tables)


def _rows_by_task(parts: Sequence[Path], plan: SetPlan, folder: Path, needed: str) -> Iterator[tuple[Task, pa.Table]]:
    table = pa.concat_tables(read_table(part) for part in parts if part.parent.name == plan.name)
    table = table.filter(pc.field("rows").is_valid() & pc.field(needed).is_valid())
    for _, task in read_tasks(plan, folder) if len(table) else ():
        yield task, table.filter(pc.field("dataset") == task.name)


def _with_names(rows: pa.Table, task: Task) -> pa.Table:
    def look_up(column: str, names: Sequence[str]) -> pa.Array:
        lists = rows[column].combine_chunks()
        return pa.ListArray.from_arrays(lists.offsets, pa.array(names, pa.string()).take(lists.values))

    observed = np.array(task.classes)[task.outcome.strata] if task.classes else list(map(str, task.y.tolist()))
    named = {
        "samples": look_up("rows", task.sample_ids),
        "observed": look_up("rows", list(observed)),
        "features": look_up("features", task.feature_names),
    }
    return pa.table({name: rows[name] for name in rows.column_names} | named)
