"""Which of a run's jobs must run again, and whether they may.

Snakemake trusts a damaged file, an input that was replaced by an older one, and, once .snakemake/ is lost or belongs to
another working folder, a file that other settings made. The ledger shows all three.
"""

import atexit
import hashlib
import inspect
import os
import shutil
import sys
import uuid
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, suppress
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from sievelab.errors import SievelabError
from sievelab.runtime.lock import locked, owner
from sievelab.runtime.recording import RUN, UNFINISHED, Job, content, recipe
from sievelab.runtime.stored_experiments import to_ledger
from sievelab.runtime.study import Experiments
from sievelab.storage.atomic import PARTIAL, write_text
from sievelab.storage.ledger import Ledger
from sievelab.storage.ownership import check_replaceable

NOW = ".snakemake/sievelab/ledger-check"
"""An input of every job, written anew as a run is planned. Snakemake reruns the jobs that do not take it as ancient."""

WORKING_FILES = ("jobs/", "data/")
"""A damaged file here is made again. Any other may hold a user's edits."""

BYTES_WHEN_FULL = 2**20


class Freshness:
    """Judges the jobs of one results folder. Of Snakemake's `workflow` it only reads the run's settings."""

    def __init__(self, folder: Path, experiments: Experiments, workflow: Any) -> None:
        self._folder, self._experiments, self._workflow = folder, experiments, workflow
        self._settings: dict[str, str] = {}
        self._stale: dict[str, bool] = {}
        self._checksum = cache(content)

    @property
    def forced(self) -> bool:
        return bool(self._workflow.dag_settings.forceall or self._workflow.dag_settings.forcetargets)

    @property
    def writes(self) -> bool:
        """Whether this process plans a run that is carried out: no dry run, graph or report, and no job on a node."""
        workflow = self._workflow
        return bool(workflow.is_main_process and workflow.execution_settings and not workflow.dryrun)

    def is_stale(self, rule: Any, wildcards: Any) -> bool:
        """Whether the ledger speaks against the files of a job. `rule` is one of Snakemake's `rules`."""
        outputs = list(_expand(list(rule.output), wildcards))
        if outputs[0] not in self._stale:
            params = {name: _value(value, wildcards) for name, value in rule.params.items()}
            self._settings[outputs[0]] = _hash(repr(params))
            inputs = list(_expand([item for item in rule.input if item is not rule.input.ledger], wildcards))
            self._stale[outputs[0]] = self._judge(inputs, outputs)
        return self._stale[outputs[0]]

    def job(self, inputs: Sequence[str], outputs: Sequence[str]) -> Job:
        inputs, names = [file for file in inputs if file != NOW], list(map(self._name, outputs))
        table = len(names) == 1 and names[0].startswith("tables/") and names[0].endswith(".parquet")
        settings = self._settings.get(outputs[0], "")
        return Job(str(self._folder), inputs, names, settings, self._gathered(inputs) if table else [])

    def _judge(self, inputs: list[str], outputs: list[str]) -> bool:
        if not self._workflow.is_main_process:
            self._check_submitted_job()
            return False
        entries = [self._ledger.entries.get(self._name(file)) for file in outputs]
        # An input that was deleted to save room counts as it was.
        checksums = [self._checksum(file) or self._entered(file) for file in inputs]
        made_from = recipe(self._settings[outputs[0]], checksums)
        changed = [file for file in outputs if self._checksum(file) not in (None, self._entered(file))]
        if self._workflow.touch:
            if all(map(self._checksum, outputs)):
                self.job(inputs, outputs).record(made_from)
            return False
        if self._workflow.execution_settings:
            self._check_outputs(outputs, changed)
        heeded = any(trigger.name == "PARAMS" for trigger in self._workflow.dag_settings.rerun_triggers)
        stale = bool(changed) or (heeded and any(entry and entry.recipe != made_from for entry in entries))
        for path in map(Path, outputs if self.writes else ()):
            _remove_partial_files(path.parent)
            if stale and path.exists() and path.stat().st_mtime >= Path(NOW).stat().st_mtime:
                os.utime(path, (1, 1))  # A clock that is ahead must not make it look newer than its inputs.
        return stale

    def _check_outputs(self, outputs: list[str], changed: list[str]) -> None:
        altered = [file for file in changed if self._entered(file) != UNFINISHED]
        results = [Path(file) for file in outputs if not self._name(file).startswith(WORKING_FILES)]
        cause = "edited, or not made by sievelab"
        check_replaceable(results, lambda path: str(path) not in altered, cause, force=self.forced)
        for file in filter(self._entered, altered):
            print(f"{file} is not as it was written, and will be made again.", file=sys.stderr)

    def _check_submitted_job(self) -> None:
        """Stop a job that has outlived its run or its config, before Snakemake removes what a later run has made."""
        if RUN in os.environ:
            run = owner(self._folder)
            if run.get("run") != os.environ[RUN]:
                raise SievelabError(f"the run that submitted this job no longer works in {self._folder}")
            if run["settings"] != _hash(self._experiments.resolved_config()):
                raise SievelabError("the config has changed since the run started. Run again.")

    @cached_property
    def _ledger(self) -> Ledger:
        """Read once the folder is in hand."""
        if self.writes:
            _hold(self._folder, _hash(self._experiments.resolved_config()))
        write_text(Path(NOW), uuid.uuid4().hex)
        return Ledger(self._folder)

    def _gathered(self, inputs: Sequence[str]) -> list[dict[str, Any]]:
        """The experiments whose scores, or else whose selections, are a table's only inputs from the jobs' folder."""
        parts = {name.removeprefix("jobs/") for name in map(self._name, inputs) if name.startswith("jobs/")}
        for stage in ("scores", "selected"):
            whole = [study for study in self._experiments.values() if parts.issuperset(study.files(stage))]
            if parts == {file for study in whole for file in study.files(stage)}:
                return [to_ledger(study) for study in whole]
        return []

    def _name(self, file: str) -> str:
        return file.removeprefix(f"{self._folder}/")

    def _entered(self, file: str) -> str | None:
        entry = self._ledger.entries.get(self._name(file))
        return entry.sha256 if entry else None


def _expand(files: Any, wildcards: Any) -> Iterator[str]:
    if callable(files):
        yield from _expand(files(wildcards), wildcards)
    elif isinstance(files, str | Path):
        yield str(files).format(**wildcards)
    else:
        for item in files:
            yield from _expand(item, wildcards)


def _value(param: Any, wildcards: Any) -> Any:
    """Functions of a job's files are left out, as they are of Snakemake's own record."""
    if not callable(param):
        return param
    return param(wildcards) if len(inspect.signature(param).parameters) == 1 else None


def _hash(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]


@cache
def _remove_partial_files(place: Path) -> None:
    for partial in place.glob(f"{PARTIAL}{8 * '[0-9a-f]'}-*"):
        partial.unlink(missing_ok=True)


@cache
def _hold(folder: Path, settings: str) -> None:
    """Lock the folder until the process ends, since a module has no `onsuccess`."""
    os.environ[RUN] = os.environ.get(RUN) or uuid.uuid4().hex
    until_exit = ExitStack()
    until_exit.enter_context(locked(folder, run=os.environ[RUN], settings=settings))
    until_exit.callback(_tidy, folder)
    atexit.register(until_exit.close)


def _tidy(folder: Path) -> None:
    with suppress(OSError, SievelabError):
        if min(shutil.disk_usage(place).free for place in (folder, Path())) < BYTES_WHEN_FULL:
            print(f"There is no space left in {folder} or .snakemake. Free some and run again.", file=sys.stderr)
        Ledger(folder).compact()
