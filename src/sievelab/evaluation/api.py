"""`sievelab.evaluate`, which the command calls too."""

import logging
import os
import tempfile
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from functools import cached_property
from html import escape
from pathlib import Path
from typing import Any

import pandas as pd
import yaml

from sievelab.errors import SievelabError, printable
from sievelab.evaluation.analysis import Analysis
from sievelab.evaluation.answer import answer
from sievelab.evaluation.checkpoints import Checkpoint
from sievelab.evaluation.cluster import fit_on_cluster
from sievelab.evaluation.folder import check_folder, publishing, task_file
from sievelab.evaluation.inputs import Inputs
from sievelab.evaluation.options import Configuration, Replacing, Running
from sievelab.evaluation.plan import MOST_SPLITS, title
from sievelab.evaluation.run import Run
from sievelab.evaluation.settings import EVALUATION, SOURCE
from sievelab.evaluation.summary import Summary
from sievelab.pipeline.memory import affordable_workers
from sievelab.pipeline.model_file import LockedModel
from sievelab.pipeline.preprocessing import Steps
from sievelab.runtime.lock import locked
from sievelab.storage.atomic import write_text
from sievelab.task.outcomes.survival import EVENT_NOTE
from sievelab.task.stored import write_task

OPTIONS = (*EVALUATION, *SOURCE, Configuration, Running, Replacing)

log = logging.getLogger("sievelab")


def evaluate(
    X: Any,
    y: Any = None,
    *,
    groups: Any = None,
    batches: Any = None,
    sites: Any = None,
    covariates: Any = None,
    time: Any = None,
    event: Any = None,
    test: Any = None,
    out: str | os.PathLike[str] | None = None,
    name: str | None = None,
    config: Mapping[str, Any] | None = None,
    progress: bool = True,
    **options: Any,
) -> "Evaluated":
    """Find out whether the features predict the outcome, whether selection helps, and which features to trust.

    Parameters
    ----------
    X : array, DataFrame, AnnData or path
        Samples are in rows. A path is read as `sievelab evaluate` reads it, and may be "atlas:NAME".
        Several assays are a mapping from their names to such, joined by their index in the order of the first. An
        option may then be a mapping too, as in `normalize={"stool": "clr"}`.
    y, groups, batches, sites : array-like or str
        A value for each sample, or the name of a column of `X` or of its `obs`. A Series is joined to a DataFrame by
        its index. For a quantity in `y`, pass `outcome="continuous"`. A sample without an outcome is left out.
        Groups and batches that are not given are looked for, unless they are "none". Each of the `sites`
        is held out in turn, and the model learns what they share.
    covariates : DataFrame, mapping, array or list of str, optional
        Their values, or the names of their columns.
    time, event : array-like or str, optional
        In place of `y`, for survival. Or `y` is a structured array with these two fields, in either order.
    test : (X, y) or path, optional
        An independent cohort, given as the training data are. Its groups, batches and covariates are columns of its X,
        or are found by its index in the Series and DataFrames above.
    out : path, optional
        The folder to save the results in. A run that is killed resumes from it.
    name : str, optional
        What the tables and the report call the data: by default the file's name, or "data".
    config : mapping, optional
        What `--configfile` would hold, such as plug-ins.
    progress : bool, default=True
        Whether to show a progress bar.
    **options
        The other flags of `sievelab evaluate`, with _ for -, such as `methods`, `learners`, `size`, `splits`, `seed`,
        `positive`, `class_weight`, `normalize`, `cores` or `force`.

    Examples
    --------
    >>> import numpy as np
    >>> X = np.random.default_rng(0).normal(size=(60, 200))
    >>> X[:30, :3] += 2
    >>> result = evaluate(X, ["ill"] * 30 + ["healthy"] * 30, splits=10, progress=False)
    >>> result.answer["signal"], sorted(result.tables["differences"]["feature"].head(3))
    ('yes', ['x0', 'x1', 'x2'])
    """
    given = {"label": y, "group": groups, "batch": batches, "covariates": covariates, "time": time, "event": event}
    given["site"] = sites
    inputs = Inputs.of(X, given | {"test": test}, options, OPTIONS, name, config)
    force, profile, cores = (inputs.options.get(key) for key in ("force", "profile", "cores"))
    if profile and (inputs.dataset or out is None):
        raise SievelabError("a profile's jobs read and write files, so X must be a path, and out a folder.")
    run, paths = Run.read(inputs), inputs.paths
    del inputs
    run.plan.check_outcome()
    checkpoint, task = Checkpoint(run.plan), run.plan.task
    assert task
    with ExitStack() as stack:
        if out is not None:
            check_folder(Path(out), run.plan, paths, bool(force))
            stack.enter_context(locked(Path(out)))
            stack.enter_context(checkpoint.kept_in(Path(out)))
        _say_what_was_read(run)
        for path in (
            fit_on_cluster(run.plan, Path(out or ""), profile, cores) if profile and not run.account.faults else ()
        ):
            checkpoint.read(path)
        cores = cores or affordable_workers(task.X, Steps(**run.plan.steps), bool(task.batches))
        result = Evaluated(run.analyse(checkpoint, cores, progress), paths)
        if out is not None:
            result._publish(Path(out), bool(force))
    return result


def _say_what_was_read(run: Run) -> None:
    plan, task = run.plan, run.plan.task
    assert task
    notes = [
        f"Read {task.own_rows.size:,} samples ({task.own().outcome.describe()}) and {task.X.shape[1]:,} features.",
        *(note for note in task.notes if note.startswith(EVENT_NOTE)),
        *filter(None, [task.outcome.words.setting]),
        *(f"Skipping {name}: {reason}." for name, reason in plan.skipped.items()),
    ]
    if plan.splits < MOST_SPLITS and not plan.options.splits:
        notes.append(f"For a table of this size, {plan.splits} splits will do; --splits changes that.")
    log.info(" ".join(notes))
    for warning in run.account.warnings:
        log.info(f"Warning: {warning.message}")


class Evaluated:
    """What `evaluate` returns. Its tables are those that the command writes, and it shows its report in a notebook."""

    def __init__(self, analysis: Analysis, inputs: Sequence[Path]) -> None:
        self._analysis, self._inputs = analysis, inputs
        self.answer: dict[str, Any] = answer(analysis)
        """What answer.json holds."""
        self.model: LockedModel | None = analysis.model
        """The recommended model, as `load_model` would return it. None where the answer is withheld."""

    @cached_property
    def tables(self) -> dict[str, pd.DataFrame]:
        """Every table, by the stem of its file."""
        tables = self._analysis.tables() | {"predictions": self._analysis.predictions}
        named = {name: table.reset_index(drop=True) for name, table in tables.items()}
        for table in named.values():
            table.insert(0, "dataset", self.answer["dataset"])
        return named | {name: table.to_pandas() for name, table in self._analysis.results.tables().items()}

    comparison = property(lambda self: self.tables["comparison"], doc="Each selector of `methods` against none.")
    performance = property(lambda self: self.tables["performance"], doc="Each learner's measures, with intervals.")
    predictions = property(lambda self: self.tables["predictions"], doc="Every held-out prediction.")
    features = property(lambda self: self.tables["features"], doc="Every feature, with its test.")

    def save(self, folder: str | os.PathLike[str], *, force: bool = False) -> None:
        """Write the report, answer, model, tables and figures, as the command does.

        Without `force`, the only files that are replaced are unedited results of the same data.
        """
        check_folder(Path(folder), self._analysis.results.plan, self._inputs, force)
        with locked(Path(folder)):
            self._publish(Path(folder), force)

    def _publish(self, folder: Path, force: bool) -> None:
        from sievelab.evaluation.writing import experiments_of

        results = self._analysis.results
        with publishing(folder, experiments_of([self._analysis])) as scratch:
            self._write(scratch)
            write_task(scratch / task_file(results.plan.name), results.task)
            check_folder(folder, results.plan, self._inputs, force)  # A file may have been edited meanwhile.

    def _write(self, folder: Path) -> str:
        from sievelab.evaluation.writing import (
            write_results,  # Matplotlib is slow to load, and workers need none of it.
        )
        from sievelab.reporting.page import page
        from sievelab.reporting.provenance import provenance_section

        plan = self._analysis.results.plan
        settings = plan.settings.model_dump(mode="json")
        write_text(folder / "resolved_config.yaml", yaml.safe_dump(settings, sort_keys=False, allow_unicode=True))
        report = page(title([plan.name]), [write_results([self._analysis], folder), provenance_section(settings, [])])
        write_text(folder / "report.html", report)
        return report

    def _repr_html_(self) -> str:
        with tempfile.TemporaryDirectory() as scratch:
            report = escape(self._write(Path(scratch)))
        return (
            f'<iframe sandbox="allow-scripts" srcdoc="{report}" style="width: 100%; height: 50rem; border: 0"></iframe>'
        )

    def __repr__(self) -> str:
        return printable(Summary.of(self._analysis).text())
