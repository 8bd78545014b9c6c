"""`sievelab.fit`, and the one pipeline on all the samples that `select`, `fit` and `predict` share."""

import logging
import os
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

import yaml
from threadpoolctl import threadpool_limits

from sievelab.datasets.dataset import Dataset
from sievelab.design.settling import Design
from sievelab.design.warning import DesignWarning
from sievelab.errors import SievelabError
from sievelab.evaluation.account import cautions_of, faults_of, warnings_of
from sievelab.evaluation.fewer_blocks import with_fewest_blocks
from sievelab.evaluation.inputs import Inputs
from sievelab.evaluation.options import Configuration, Learning, Replacing, Selector, Sizing
from sievelab.evaluation.settings import TABLE, EvaluateSettings
from sievelab.evaluation.sources import how_read, task_of
from sievelab.methods.registry import BUILT_IN
from sievelab.names import counted
from sievelab.pipeline.fitted import FittedPipeline
from sievelab.pipeline.model_file import NOT_LINEAR, LockedModel
from sievelab.pipeline.model_format import check_model_path
from sievelab.pipeline.operating_point import OperatingPoint
from sievelab.pipeline.preprocessing import Steps
from sievelab.pipeline.status import watch_solvers
from sievelab.resampling.seeds import generator
from sievelab.runtime.config import load_settings, overlay
from sievelab.runtime.definitions import resolve
from sievelab.task.declarations import mismatch
from sievelab.task.task import Task

OPTIONS = (Selector, Learning, Sizing, OperatingPoint, *TABLE, Configuration, Replacing)

SIZE_BY = {
    "method": "",
    "fixed": ", as --size asks",
    "radius_margin": ", by the radius-margin bound",
    "cv": ", by cross-validation",
    "inseparable": ", as no number of them separates the samples",
}

log = logging.getLogger("sievelab")


def fit(
    X: Any,
    y: Any = None,
    *,
    groups: Any = None,
    batches: Any = None,
    sites: Any = None,
    covariates: Any = None,
    time: Any = None,
    event: Any = None,
    out: str | os.PathLike[str] | None = None,
    config: Mapping[str, Any] | None = None,
    **options: Any,
) -> LockedModel:
    """Fit a model on all the samples, as `sievelab fit` does. How well it predicts, `evaluate` estimates.

    What the command would warn of is a `UserWarning`, and its notes go to the logger "sievelab".

    Parameters
    ----------
    X, y, groups, batches, sites, covariates, time, event, config
        As for `evaluate`.
    out : path, optional
        The model file to write.
    **options
        The other flags of `sievelab fit`, with _ for -, such as `size`, `method`, `learner` or `normalize`. `param` may
        be a mapping.

    Examples
    --------
    >>> import numpy as np
    >>> X = np.random.default_rng(0).normal(size=(60, 200))
    >>> X[:30, :2] += 3
    >>> model = fit(X, ["ill"] * 30 + ["healthy"] * 30, size=2)
    >>> model.feature_names, model.predict([[3, 3], [0, 0]]).tolist()
    (('x0', 'x1'), ['ill', 'healthy'])
    """
    if isinstance(param := options.get("param"), Mapping):
        options["param"] = [f"{name}={yaml.safe_dump(value)}" for name, value in param.items()]
    given = {"label": y, "group": groups, "batch": batches, "covariates": covariates, "time": time, "event": event}
    given["site"] = sites
    fitting = Fitting(Inputs.of(X, given, options, OPTIONS, config=config))
    if not getattr(fitting.pipeline.learner, "linear", True):
        raise SievelabError(f"the model of learner {fitting.learner!r} {NOT_LINEAR}. `sievelab predict FILE` takes it.")
    force = bool(fitting.inputs.options.get("force"))
    if out is not None:
        check_model_path(Path(out), force=force, inputs=fitting.inputs.paths)
    model = fitting.lock(fitting.fit())
    if out is not None:
        model.save(out, force=force)
    return model


class Fitting:
    """Finds mistakes in the soonest order: the pipeline when it is made, and then the data."""

    def __init__(self, inputs: Inputs, default_learner: str = "adaptive") -> None:
        self.inputs, options, plan = inputs, inputs.options, inputs.plan
        panel = options.get("size") and not options.get("method")
        method = options.get("method") or ("forward" if panel else "none")
        implied = "svm" if "threshold" in options else "ridge" if panel else default_learner
        self.learner = options.get("learner") or implied
        if "threshold" in options and self.learner != "svm":
            raise SievelabError(f"--threshold is the SVM's, and the learner is {self.learner}.")
        resolve("method", method, plan.settings.method_definitions, BUILT_IN)
        if params := _parameters(options.get("param", ())):
            config = overlay(plan.settings.model_dump(), {"method_definitions": {method: {"params": params}}})
            plan = replace(plan, settings=load_settings(config, EvaluateSettings))
        size = options.get("size") or options.get("size_rule")
        self._spec, self._panel = plan.pipeline(method, self.learner, size, plan.predictors), panel
        self.plan, self.pipeline = plan, self._spec.build()

    @cached_property
    def dataset(self) -> Dataset:
        return self.inputs.read()

    @property
    def task(self) -> Task:
        return self._checked[0]

    @property
    def design(self) -> Design:
        return self._checked[1]

    @cached_property
    def _checked(self) -> tuple[Task, Design, list[DesignWarning]]:
        """Says what was read, decided and doubted, and refuses a design that misleads."""
        task, design = task_of(self.dataset, self.plan.source, sparse=self.pipeline.takes_sparse)
        width = self.dataset.X.shape[1] - len(design.columns("left_out"))
        self.plan.check_size(width, task.name)
        self.plan.check_operating_point(task.outcome)
        features, setting = counted(width, "feature"), task.outcome.words.setting
        say(
            f"Read {counted(task.y.size, 'sample')} ({task.outcome.describe()}) and {features}. {setting}".strip(),
            [*task.notes, *map(str, design.decisions)],
        )
        if reason := mismatch(task.outcome.kind, method=self.pipeline.method, learner=self.pipeline.learner):
            advice = " Pick two with --classes A,B, or one against the rest with --positive A." * bool(task.classes)
            raise SievelabError(f"{task.name}: {reason}.{advice}")
        doubts = warnings_of(task, Steps(**self.plan.steps), design)
        if faults := faults_of(doubts):
            raise SievelabError(f"{task.name}: the design misleads, so nothing was fitted. {' '.join(faults)}")
        warn(*map(str, doubts))
        return task, design, doubts

    def fit(self) -> FittedPipeline:
        name, task, seed, asked = self.pipeline.name, self.task, self.plan.seed, self.inputs.options.get("size")
        if self._panel and task.blocked:
            spec, remarks = with_fewest_blocks(self._spec, self.plan, task)
            self.pipeline = spec.build()
            for remark in remarks:
                say(remark)
        with threadpool_limits(1), warning_of_shortfalls(f"method {name!r} failed on {task.name}"):
            training, rng = self.pipeline.prepare(task), generator(seed, "method")
            selection = self.pipeline.select(training, rng)
        kept, offered = selection.features.size, training.preprocessor.features.size
        if selection.size_by == "method" and asked:
            raise SievelabError(f"method {name!r} decides for itself how many features stay, so leave out --size.")
        with threadpool_limits(1), warning_of_shortfalls(f"learner {self.learner!r} failed on {task.name}"):
            fitted = self.pipeline.learn(training, selection, rng)
        notes = fitted.preprocessor.notes(task)
        if training.task.y.size < task.y.size:
            notes.append(
                f"Averaged {counted(task.y.size, 'sample')} into one for each {self.design.group or 'group'} and class."
            )
        why = (
            f", as no more pass the filters for --size {asked:,}"
            if asked and kept < asked
            else SIZE_BY[selection.size_by]
        )
        say(f"Method {name} kept {kept:,} of {counted(offered, 'feature')}{why}. The learner is {self.learner}.", notes)
        if not kept:
            say(
                "No feature has enough evidence for this method at these settings. That is a valid result, and the"
                " expected one on noise; a weak signal can also need more samples."
            )
        return fitted

    def lock(self, fitted: FittedPipeline, lock_batches: bool = True) -> LockedModel:
        provenance = {"learner": self.learner, "seed": self.plan.seed, "files": self.inputs.describe_files()}
        return LockedModel.of(
            self.task,
            self.pipeline,
            fitted,
            provenance=provenance | ({"warnings": cautions_of(self._checked[2])} if lock_batches else {}),
            reading=how_read(self.dataset, self.plan.source, self.design),
            lock_batches=lock_batches,
        )


@contextmanager
def warning_of_shortfalls(failure: str | None = None) -> Iterator[None]:
    with watch_solvers(failure) as status:
        yield
    warn(*{str(status)} - {"ok"}, *status.remarks)


def say(line: str, notes: Sequence[str] = ()) -> None:
    log.info("\n  ".join([line, *notes]))


def warn(*messages: str) -> None:
    for message in messages:
        warnings.warn(message, stacklevel=2)


def _parameters(texts: Sequence[str]) -> dict[str, Any]:
    params = {}
    for name, equals, value in (text.partition("=") for text in texts):
        try:
            params[name] = yaml.safe_load(value)
        except yaml.YAMLError:
            equals = ""
        if not (equals and name.isidentifier()):
            raise SievelabError(f"--param must look like step=0.5, not {name + equals + value!r}.")
    return params
