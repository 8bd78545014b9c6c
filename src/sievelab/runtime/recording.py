"""A job of the workflow enters its own files in the ledger, wherever it runs."""

import hashlib
import json
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from sievelab.errors import SievelabError
from sievelab.runtime.lock import owner
from sievelab.storage.ledger import Entry, Ledger, append, checksum

RUN = "SIEVELAB_RUN"
"""The variable that tells a job which run it belongs to."""

UNFINISHED = "unfinished"
"""Stands for a checksum while the job runs, so that what a killed job left is not taken for a user's edit."""


def recipe(settings: str, checksums: Sequence[str | None]) -> str:
    """A hash of what a job's files are made from: its settings and code, and the content of its inputs."""
    return hashlib.sha256(json.dumps([settings, checksums]).encode()).hexdigest()[:16]


def content(file: str | Path) -> str | None:
    """A file's checksum, or None if there is no such file."""
    return checksum(Path(file)) if Path(file).is_file() else None


@dataclass(frozen=True)
class Job:
    folder: str
    inputs: Sequence[str]
    outputs: Sequence[str]
    """Below the folder."""
    settings: str
    """A hash of its parameters, fingerprints among them."""
    studies: Sequence[dict[str, Any]] = ()

    @contextmanager
    def recording(self) -> Iterator[None]:
        folder = Path(self.folder)
        made_from = recipe(self.settings, list(map(content, self.inputs)))
        append(folder, [Entry(name, UNFINISHED, made_from) for name in self.outputs])
        try:
            yield
        except BaseException:
            append(folder, [Entry(name, content(folder / name) or "none", "failed") for name in self.outputs])
            raise
        if RUN in os.environ and owner(folder).get("run") != os.environ[RUN]:
            self._withdraw()
        self.record(made_from)

    def record(self, made_from: str) -> None:
        folder = Path(self.folder)
        # A script may have entered its tables itself, with the experiments behind them.
        entered = Ledger(folder).entries if any(name.startswith("tables/") for name in self.outputs) else {}
        entries = []
        for name in self.outputs:
            digest, earlier = checksum(folder / name), entered.get(name)
            studies = self.studies or (earlier.studies if earlier and earlier.sha256 == digest else ())
            entries.append(Entry(name, digest, made_from, studies))
        append(folder, entries)

    def _withdraw(self) -> None:
        """A job that outlived its run must not leave its rows among those of a later one."""
        entries = Ledger(Path(self.folder)).entries
        for name in self.outputs:
            if entries[name].sha256 != checksum(path := Path(self.folder, name)):
                path.unlink()
        raise SievelabError(f"the run that started this job no longer works in {self.folder}")
