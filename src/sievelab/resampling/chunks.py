"""A chunk: the trials of one job, as they are stored, and the columns of their fits."""

import importlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import fields
from pathlib import Path
from typing import Any

import pyarrow as pa

from sievelab.errors import SievelabError
from sievelab.storage.tables import read_rows, write_rows
from sievelab.task.predictions import Predictions
from sievelab.task.stored import read_task

FIT_FIELDS = [
    ("method", pa.string()),
    ("C", pa.float64()),
    ("size_rule", pa.string()),
    ("size_by", pa.string()),
    ("status", pa.string()),
    ("size", pa.int64()),
]
PREDICTION_FIELDS = [(field.name, pa.list_(pa.float64())) for field in fields(Predictions) if field.name != "baseline"]
MODEL_FIELDS = [
    ("features", pa.list_(pa.int32())),
    ("weights", pa.list_(pa.float64())),
    ("offset", pa.float64()),
    ("ranking", pa.list_(pa.int32())),
    ("evidence_groups", pa.list_(pa.int32())),
    *PREDICTION_FIELDS,
]


class Chunk:
    def __init__(self, resampling: str, data: Path | None, records: Path | None = None) -> None:
        """`resampling` names its module. Without a file of `records`, `plan` draws them."""
        self.resampling = importlib.import_module(resampling)
        self.task = read_task(data) if data else None
        self.records = read_rows(records) if records else []

    def plan(self, cells: Sequence[Mapping[str, Any]], numbers: Sequence[int], seed: int) -> list[dict[str, Any]]:
        self.records = [record for cell in cells for record in self.resampling.plan(cell, numbers, seed, self.task)]
        return self.records

    def __iter__(self) -> Iterator[Any]:
        return (self.resampling.Trial(record, self.task) for record in self.records)

    def with_fits(self, selected: Path) -> Iterator[tuple[Any, dict[str, Any]]]:
        """Each trial with its stored fit."""
        fits, names = read_rows(selected), [field.name for field in self.resampling.KEYS]
        if [[row[name] for name in names] for row in fits] != [[row[name] for name in names] for row in self.records]:
            raise SievelabError(f"{selected}: its rows are not this chunk's trials. Delete it and run again.")
        return zip(self, fits, strict=True)

    def write(self, out: Path, columns: Sequence[Any], rows: Iterable[Mapping[str, Any]]) -> None:
        """Store these columns of each row, after those that name its trial."""
        schema = pa.schema([*self.resampling.KEYS, *columns])
        names = schema.names  # Whatever else a row holds, such as its model, is let go at once.
        write_rows(out, schema, [{name: row[name] for name in names if name in row} for row in rows])
