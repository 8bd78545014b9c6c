"""A stored batch of trials, as jobs read it."""

import importlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pyarrow as pa

from sievelab.datasets.prepared import read_prepared
from sievelab.errors import SievelabError
from sievelab.evaluation.trial import Model
from sievelab.storage.tables import read_rows


class Batch:
    def __init__(self, protocol: str, records: Path, data: Path | None) -> None:
        self._protocol = importlib.import_module(protocol)
        self._records = read_rows(records)
        self._data = read_prepared(data) if data else None
        self.keys: list[pa.Field] = self._protocol.KEYS

    def __iter__(self) -> Iterator[Any]:
        return (self._protocol.restore(record, self._data) for record in self._records)

    def with_models(self, selected: Path) -> Iterator[tuple[Any, Model, dict[str, Any]]]:
        """Each trial with its stored model, and the row that holds it."""
        rows, names = read_rows(selected), [field.name for field in self.keys]
        if [[row[name] for name in names] for row in rows] != [[row[name] for name in names] for row in self._records]:
            raise SievelabError(f"{selected}: its rows are not this batch's trials. Delete it and run again.")
        for trial, row in zip(self, rows, strict=True):
            yield trial, Model.from_row(row), row
