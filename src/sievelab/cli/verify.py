"""`sievelab verify`: audit a results folder from what is stored in it."""

import argparse
import random
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from sievelab.errors import SievelabError
from sievelab.loading import load
from sievelab.resampling.arms import Arm
from sievelab.resampling.chunks import Chunk
from sievelab.resampling.fits import Row
from sievelab.resampling.resample import resample
from sievelab.runtime.experiment import Experiment
from sievelab.runtime.fingerprint import fingerprint
from sievelab.runtime.stored_experiments import from_ledger
from sievelab.storage.ledger import Entry, Ledger, checksum
from sievelab.storage.tables import read_rows
from sievelab.studies.atlas import audit as atlas
from sievelab.studies.atlas import shipped

TOLERANCE = 1e-6
"""Relative and absolute. Another CPU or BLAS may differ in the last digits."""


@dataclass(frozen=True)
class Source:
    """The rows of one job: a method on a chunk of an experiment's trials."""

    experiment: Experiment
    method: str
    chunk: str


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, nargs="?", default=Path("results"), help="default: results")
    parser.add_argument("--rows", type=int, default=30, metavar="N", help="rows of each table (default: 30)")
    parser.add_argument("--seed", type=int, help="of the sample (default: a new one, which is printed)")
    parser.add_argument(
        "--plugins", action="store_true", help="also run code that the folder names and that is not part of sievelab"
    )


def run(arguments: argparse.Namespace) -> None:
    folder, ledger = arguments.folder, Ledger(arguments.folder)
    if not ledger.entries:
        raise SievelabError(f"{folder}: not a results folder (no readable {ledger.path.name} in it)")
    if arguments.rows < 1:
        raise SievelabError(f"--rows must be at least 1, not {arguments.rows}")
    seed = random.randrange(10**6) if arguments.seed is None else arguments.seed
    present = [entry for entry in ledger.entries.values() if (folder / entry.file).is_file()]
    faults = [f"{e.file} is not as it was written" for e in present if checksum(folder / e.file) != e.sha256]
    print(f"{len(present) - len(faults)} of {len(present)} files match their checksums")
    recomputed = 0
    with threadpool_limits(1):
        auditor = Auditor(folder, arguments.plugins)
        audits = {entry.file: partial(auditor.audit, entry) for entry in ledger.entries.values() if entry.studies}
        audits |= {atlas.TABLES[0]: partial(auditor.audit_atlas)} if atlas.DESIGN in ledger.entries else {}
        for file, audit in sorted(audits.items()):
            try:
                outcomes = list(audit(arguments.rows, random.Random(f"{seed} {file}")))
            except SievelabError as error:
                faults.append(str(error))
                continue
            print(f"{file}: {outcomes.count(None)} of {len(outcomes)} recomputed rows agree", flush=True)
            faults += [f"{file}: {outcome}" for outcome in outcomes if outcome]
            recomputed += len(outcomes)
    if auditor.skipped:
        print(f"Not recomputed without --plugins: {', '.join(sorted(auditor.skipped))}")
    if older_atlas := atlas.TABLES[0] in ledger.entries and atlas.DESIGN not in ledger.entries:
        print("The atlas's rows were not recomputed, as the release that made them did not record its design.")
    if not (faults or recomputed or older_atlas):
        advice = "; if you trust the code that it names, add --plugins" if auditor.skipped else ""
        faults.append(f"it has no row that could be recomputed{advice}")
    if faults:
        other_code = [f"(the code of {name} has changed since the run)" for name in sorted(auditor.changed)]
        raise SievelabError("\n  ".join([f"{folder} fails the audit (--seed {seed}):", *faults, *other_code]))
    print(f"{folder} passes the audit (--seed {seed}).")


class Auditor:
    """Recomputes rows from their seeds, as the workflow's jobs do. It reads no job's file."""

    def __init__(self, folder: Path, plugins: bool) -> None:
        self._folder, self._plugins = folder, plugins
        self.skipped: set[str] = set()
        self.changed: set[str] = set()

    def audit(self, table: Entry, rows: int, rng: random.Random) -> Iterator[str | None]:
        """For each sampled row, how the table departs from it, or None."""
        stored = read_rows(self._folder / table.file)
        sources = [source for study in table.studies for source in self._sources(from_ledger(study, table.version))]
        rng.shuffle(sources)
        # Every job has a row in the sample before any has two.
        for place, source in enumerate(sources):
            if rows == 0:
                break
            for keys, row in self._recompute(source, -(-rows // (len(sources) - place)), rng):
                rows -= 1
                yield _departure(keys, row, stored)

    def audit_atlas(self, rows: int, rng: random.Random) -> Iterator[str | None]:
        stored = [row for table in atlas.TABLES for row in read_rows(self._folder / table)]
        for row in stored:
            row.setdefault("split", None)
        for row in atlas.recompute_rows(self._folder, rows, rng, self._may_run):
            yield _departure(atlas.KEYS, row, stored, shipped.TOLERANCE)

    def _may_run(self, name: str, settings: Any) -> bool:
        if foreign := [] if self._plugins else sorted(use for use in set(_uses(settings)) if not _is_sievelab(use)):
            self.skipped.add(f"{name} ({', '.join(foreign)})")
        return not foreign

    def _sources(self, experiment: Experiment) -> Iterator[Source]:
        for method, spec in experiment.pipelines.items():
            if self._may_run(f"{method} in {experiment.name}", [vars(spec), experiment.chunks]):
                yield from (Source(experiment, method, chunk) for chunk in experiment.chunks)

    def _recompute(self, source: Source, rows: int, rng: random.Random) -> Iterator[tuple[list[str], Row]]:
        experiment, spec = source.experiment, source.experiment.pipelines[source.method]
        data = self._folder / "data" / f"{experiment.data}.parquet" if experiment.data else None
        chunk, score = Chunk(experiment.resampler, data), load(f"{experiment.scorer}:score")
        trials = chunk.plan(experiment.cells(source.chunk), experiment.numbers(source.chunk), experiment.seed)
        chunk.records = rng.sample(trials, min(rows, len(trials)))
        if spec.method["code"] != fingerprint(spec.method["use"]):
            self.changed.add(source.method)
        arm = Arm(spec, {source.method: spec.learner})  # A table of learners lists them under these names.
        for trial, ((fit,),) in resample(chunk, [arm], keep_going=experiment.keep_going):
            row = fit.row()
            yield [*(field.name for field in chunk.resampling.KEYS), "method", "learner"], row | score(trial, row)


def _uses(settings: Any) -> Iterator[str]:
    """The code that settings name, at any depth."""
    if isinstance(settings, Mapping):
        if isinstance(settings.get("use"), str):
            yield settings["use"]
        settings = list(settings.values())
    for item in settings if isinstance(settings, list) else ():
        yield from _uses(item)


def _is_sievelab(use: str) -> bool:
    """Whether the code is one of the package's methods, learners or scenarios. A folder may come from anyone."""
    own = r"sievelab\.(methods|learners|simulation|plugins)(\.(?!py\b)\w+)+"
    return bool(re.fullmatch(rf"{own}:\w+", use) and re.fullmatch(own, getattr(load(use), "__module__", "")))


def _departure(keys: list[str], row: Row, stored: list[Row], tolerance: float = TOLERANCE) -> str | None:
    """Studies that share a table may share keys as well, so the nearest of the rows with these keys is taken."""
    case = ", ".join(f"{key} = {row[key]}" for key in keys if key != "learner")
    found = [
        [
            f"{name} differ" if np.ndim(row[name]) else f"{name} is {other[name]}, recomputed {row[name]}"
            for name in other
            if name in row and not _same(other[name], row[name], tolerance)
        ]
        for other in stored
        if all(other.get(key, row[key]) == row[key] for key in keys)
    ]
    differences = min(found, key=len, default=["no such row"])
    return f"{case}: {'; '.join(differences)}" if differences else None


def _same(stored: Any, recomputed: Any, tolerance: float) -> bool:
    if np.shape(stored) != np.shape(recomputed):
        return False
    if np.asarray(stored).dtype.kind == np.asarray(recomputed).dtype.kind == "f":
        return bool(np.allclose(stored, recomputed, tolerance, tolerance, equal_nan=True))
    return bool(np.array_equal(stored, recomputed))
