"""Fits on disk: what a killed evaluation resumes from, and what a cluster's jobs hand back."""

import hashlib
import os
import time
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict, fields
from pathlib import Path

import numpy as np
import pyarrow as pa

from sievelab.errors import SievelabError
from sievelab.evaluation.plan import ADAPTIVE, COMBINED, PANELS, PREFIX, Key, Plan
from sievelab.resampling.chunks import FIT_FIELDS, PREDICTION_FIELDS
from sievelab.resampling.fits import Fit, Row
from sievelab.resampling.splits import Trial
from sievelab.runtime.experiment import as_json
from sievelab.runtime.fingerprint import fingerprint
from sievelab.stats.stability import TOPS
from sievelab.storage.tables import read_rows, write_rows
from sievelab.task.predictions import Predictions

SCHEMA = pa.schema(
    [
        *((name, pa.string()) for name in ("arm", "learner")),
        *((name, pa.int64()) for name in ("split", "cut", "offered")),
        *FIT_FIELDS,
        *((name, pa.list_(pa.int32())) for name in ("features", "ranking", "evidence_groups")),
        *PREDICTION_FIELDS,
    ]
)

SECONDS_BETWEEN_FILES = 10


class Checkpoint:
    """The fits that are done, by split and arm. Each arm is known by a hash of all that its fits depend on."""

    def __init__(self, plan: Plan) -> None:
        shared = [
            _digest_of_task(plan),
            plan.seed,
            plan.options.test_fraction,
            fingerprint(__name__, "sievelab.resampling.resample"),
        ]
        self._arms = {key: _digest(as_json([shared, asdict(arm)]).encode()) for key, arm in plan.arms.items()}
        self._selectors = plan.selectors
        self._rows: dict[tuple[int | None, str], list[Row]] = {}
        self._unsaved: list[Row] = []
        self._folder: Path | None = None
        self._saved_at = time.monotonic()
        self._name = PREFIX + plan.name

    def read(self, path: Path) -> bool:
        """Take in a file's fits, and say whether any is of use."""
        found = defaultdict(list)
        for row in read_rows(path):
            if row["arm"] in self._arms.values():
                found[row["split"], row["arm"]].append(row)
        self._rows |= found
        return bool(found)

    def write(self, path: Path) -> None:
        """Store the fits that were added since the last file."""
        write_rows(path, SCHEMA, self._unsaved)
        self._unsaved, self._saved_at = [], time.monotonic()

    @contextmanager
    def kept_in(self, results: Path) -> Iterator[None]:
        """Start from the fits in a results folder, drop its outdated ones, and add to them from time to time."""
        self._folder = results / "jobs" / self._name
        for path in sorted((results / "jobs").glob(f"{PREFIX}*/fits-????????.parquet")):
            try:
                useful = self.read(path)
            except SievelabError:  # Damaged, so its fits are made again.
                useful = False
            if not useful:
                path.unlink()
        try:
            yield
        finally:
            self.save()

    def lacking(self, trial: Trial) -> tuple[Key, ...]:
        return tuple(key for key, arm in self._arms_of(trial) if (trial.record["split"], arm) not in self._rows)

    def add(self, trial: Trial, fits: Mapping[Key, Sequence[Fit]]) -> None:
        for key, own in fits.items():
            rows = [self._row(key, fit) for fit in own]
            self._rows[trial.record["split"], self._arms[key]] = rows
            self._unsaved += rows
        if time.monotonic() - self._saved_at > SECONDS_BETWEEN_FILES:
            self.save()

    def fits(self, trials: Iterable[Trial]) -> Iterator[tuple[Key, Fit]]:
        for trial in trials:
            for key, arm in self._arms_of(trial):
                for row in self._rows[trial.record["split"], arm]:
                    plain = {field.name: row[field.name] for field in fields(Fit) if field.name in row}
                    yield (
                        key,
                        Fit(
                            trial.record, predictions=Predictions.from_columns(row, trial.record["test"].size), **plain
                        ),
                    )

    def _arms_of(self, trial: Trial) -> list[tuple[Key, str]]:
        """A held-out site tests only the models that may be delivered."""
        wanted = (ADAPTIVE, COMBINED, PANELS) if "site" in trial.record else self._arms
        return [(key, arm) for key, arm in self._arms.items() if key in wanted]

    def _row(self, key: Key, fit: Fit) -> Row:
        """Whole rankings, and the list of all features, would take much memory and tell nothing more."""
        listed = key.role == "panel" or (key in self._selectors and fit.cut is None)
        row = fit.row() | {"arm": self._arms[key], "offered": fit.offered, "features": fit.features if listed else None}
        row["ranking"] = None if fit.ranking is None else fit.ranking[: max(TOPS)].copy()
        return {name: row.get(name) for name in SCHEMA.names}

    def save(self) -> None:
        if self._folder and self._unsaved:
            self.write(self._folder / f"fits-{os.urandom(4).hex()}.parquet")


def _digest_of_task(plan: Plan) -> str:
    task = plan.task
    assert task
    design = [task.groups, task.batches, task.sites, list(task.covariates), getattr(task.outcome, "horizon", None)]
    arrays = [task.X, task.y, task.own_rows, *task.covariates.values()]
    return _digest(
        as_json([task.X.shape, design]).encode(), *(np.ascontiguousarray(part).view(np.uint8).data for part in arrays)
    )


def _digest(*parts: bytes | memoryview) -> str:
    digest = hashlib.sha256()
    for part in parts:
        digest.update(part)
    return digest.hexdigest()[:16]
