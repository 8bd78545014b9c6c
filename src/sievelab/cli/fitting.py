"""What `select`, `fit` and `predict` share: their flags, and one pipeline fitted on a whole file."""

import argparse
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any, get_args

import numpy as np
import yaml

from sievelab.arrays import Indices
from sievelab.cli.configuring import input_files, read_config
from sievelab.cli.preparing import add_preparing_arguments, count, names, print_cautions
from sievelab.cli.reading import add_reading_arguments, reading_options
from sievelab.datasets.dataset import Dataset
from sievelab.datasets.names import counted, listing
from sievelab.datasets.reading import read_dataset
from sievelab.design import design_warnings
from sievelab.errors import SievelabError
from sievelab.evaluation.null_features import excess_by_chance, excess_warning
from sievelab.evaluation.seeds import generator
from sievelab.methods.registry import BUILT_IN
from sievelab.methods.size import SizeRule
from sievelab.pipeline.assays import FILLED_WITH
from sievelab.pipeline.cautions import cautions
from sievelab.pipeline.fitted import FittedPipeline
from sievelab.pipeline.model_file import LockedModel
from sievelab.pipeline.outcomes import OutcomeOptions, described
from sievelab.pipeline.preprocessing import MOSTLY_MISSING, SELDOM_DETECTED, Steps
from sievelab.pipeline.status import watch_solvers
from sievelab.pipeline.tasks import load_task
from sievelab.runtime.config import load_settings, overlay
from sievelab.runtime.definitions import resolve
from sievelab.runtime.outputs import check_file
from sievelab.runtime.pipelines import LEARNERS
from sievelab.storage.ledger import checksum
from sievelab.studies.evaluate.plan import SourcePlan
from sievelab.studies.evaluate.settings import DataSource, EvaluateSettings
from sievelab.task.declarations import mismatch
from sievelab.task.task import Task, taken

SIZE_BY = {
    "method": "",
    "fixed": ", as --size asks",
    "radius_margin": ", by the radius-margin bound",
    "cv": ", by cross-validation",
    "inseparable": ", as no number of them separates the samples",
}


def add_fitting_arguments(parser: argparse.ArgumentParser, default_learner: str | None = None) -> None:
    """A command without a default learner has no choice of one, and requires a method."""
    parser.add_argument("--group", metavar="NAME", help="a column, such as the patient, whose samples belong together")
    parser.add_argument("--covariates", type=names, metavar="A,B", help="columns of clinical data, numbers or text")
    method = parser.add_argument_group("method")
    method.add_argument(
        "--method",
        required=not default_learner,
        metavar="NAME",
        help=f"{', '.join(BUILT_IN)}, or one from --configfile"
        + ("; default: none, or pc with --size" if default_learner else ""),
    )
    if default_learner:
        method.add_argument(
            "--learner",
            metavar="NAME",
            help=f"{', '.join(LEARNERS)}, or one from --configfile;"
            f" default: {default_learner}, or ridge with --size alone",
        )
    method.add_argument(
        "--param",
        type=_parameter,
        action="append",
        default=[],
        metavar="NAME=VALUE",
        help="a parameter of the method, such as step=0.5 or fdr=0.05 (repeatable)",
    )
    size = method.add_mutually_exclusive_group()
    size.add_argument("--size", type=count, metavar="N", help="keep the best N features of a ranking")
    size.add_argument("--size-rule", choices=get_args(SizeRule), help="how else a ranking is cut; default: cv")
    method.add_argument("--threshold", choices=["cv", "margin"], help="how the SVM's is set; default: cv")
    method.add_argument("--seed", type=int, metavar="N", help="default: 2006")
    method.add_argument("--configfile", type=Path, metavar="FILE", help="plug-ins and other settings; flags prevail")
    add_preparing_arguments(parser)
    add_reading_arguments(parser)


class Fitting:
    """Finds mistakes in the soonest order: the output's place and the pipeline when made, then the data."""

    def __init__(self, arguments: argparse.Namespace, default_learner: str) -> None:
        self.arguments, config = arguments, read_config(arguments.configfile)
        check_file(arguments.out, input_files(arguments, config))
        self.target = OutcomeOptions.of(arguments)
        default_learner = self.target.reference_learner if default_learner == "svm" else default_learner
        panel = arguments.size and not arguments.method
        method = arguments.method or ("pc" if panel else "none")
        self.learner = getattr(arguments, "learner", None) or ("ridge" if panel else default_learner)
        if arguments.threshold and self.learner != "svm":
            raise SievelabError(f"--threshold is the SVM's, and the learner is {self.learner}. Add --learner svm.")
        config = overlay(config, {**self._given("seed"), "evaluation": self._given("threshold")})
        settings = load_settings(config, EvaluateSettings)
        resolve("method", method, settings.method_definitions, BUILT_IN)
        if arguments.param:
            settings = load_settings(
                overlay(config, {"method_definitions": {method: {"params": dict(arguments.param)}}}), EvaluateSettings
            )
        preparing = self._given("normalize", "log", "impute", "most_variable", "class_weight")
        plan = SourcePlan("", DataSource(path=str(arguments.path), **preparing), settings)
        predictors = "both" if arguments.covariates else "features"
        self.pipeline = plan.pipeline(method, self.learner, arguments.size or arguments.size_rule, predictors).build()
        self.steps, self.seed = Steps(**plan.steps), settings.seed

    @cached_property
    def dataset(self) -> Dataset:
        return self.read(self.arguments.path)

    @cached_property
    def task(self) -> Task:
        """Says what was read, and what is doubtful in it."""
        design = self._given("group", "batch", "covariates")
        task = load_task(self.dataset, self.steps, self.target, **design, sparse=self.pipeline.takes_sparse)
        classes = f" ({tally(task.outcome.strata, task.classes)})" if task.classes else f" ({described(task.outcome)})"
        positive = f" The positive class is {task.classes[1]}." if len(task.classes) == 2 else ""
        features = counted(self.dataset.X.shape[1], "feature")
        say(f"Read {counted(task.y.size, 'sample')}{classes} and {features}.{positive}", task.notes)
        if reason := mismatch(task.outcome.kind, method=self.pipeline.method, learner=self.pipeline.learner):
            advice = " Pick two with --classes A,B, or one against the rest with --positive A." * bool(task.classes)
            raise SievelabError(f"{task.name}: {reason}.{advice}")
        print_cautions([*task.warnings, *map(str, design_warnings(task, self.steps)), *cautions(task, self.steps)])
        return task

    def read(self, path: Path, **changes: Any) -> Dataset:
        columns = self.target.reading(self.arguments.group, self.arguments.batch, *(self.arguments.covariates or ()))
        return read_dataset(path, **reading_options(self.arguments) | columns | changes)

    def fit(self) -> FittedPipeline:
        name, task, asked = self.pipeline.name, self.task, self.arguments.size
        with warning_of_shortfalls(f"method {name!r} failed on {task.name}"):
            training, rng = self.pipeline.prepare(task), generator(self.seed, "method")
            selection = self.pipeline.select(training, rng)
            by_chance = excess_by_chance(self.pipeline, task, training, selection, self.seed)
        kept, offered = selection.features.size, training.preprocessor.features.size
        if selection.size_by == "method" and asked:
            raise SievelabError(f"method {name!r} decides for itself how many features stay, so leave out --size.")
        with warning_of_shortfalls(f"learner {self.learner!r} failed on {task.name}"):
            fit = self.pipeline.learn(training, selection, rng)
        notes = self._preprocessing_notes(fit)
        if training.task.y.size < task.y.size:
            notes.append(
                f"Averaged {counted(task.y.size, 'sample')} into one for each {self.arguments.group} and class."
            )
        why = f", as there are no more for --size {asked:,}" if asked and kept < asked else SIZE_BY[selection.size_by]
        say(f"Method {name} kept {kept:,} of {counted(offered, 'feature')}{why}. The learner is {self.learner}.", notes)
        if by_chance:
            print_cautions([excess_warning(task, kept, by_chance)])
        if not kept:
            say(
                "No feature has enough evidence for this method at these settings. That is a valid result, and the"
                " expected one on noise; a weak signal can also need more samples."
            )
        return fit

    def locked(self, fit: FittedPipeline, lock_batches: bool = True) -> LockedModel:
        read = {name: getattr(self.dataset, name) for name in ("label", "orientation", "width")}
        given = [path for path in (self.arguments.path, self.arguments.labels) if path and path.is_file()]
        files = [{"name": path.name, "sha256": checksum(path), "bytes": path.stat().st_size} for path in given]
        return LockedModel.of(
            self.task,
            self.pipeline,
            fit,
            provenance={"learner": self.learner, "seed": self.seed, "files": files},
            reading=vars(self.arguments) | read,
            lock_batches=lock_batches,
        )

    def _preprocessing_notes(self, fit: FittedPipeline) -> list[str]:
        task, notes = self.task, []
        for reason, removed in fit.preprocessor.left_out.items():
            named = f" ({listing(taken(task.feature_names, removed))})" * (reason in (MOSTLY_MISSING, SELDOM_DETECTED))
            notes.append(f"Left out {counted(removed.size, 'feature')}: {reason}{named}.")
        if isinstance(task.X, np.ndarray) and (missing := int(np.isnan(task.X)[:, fit.preprocessor.features].sum())):
            notes.append(f"Filled in {counted(missing, 'missing value')} with {FILLED_WITH[self.steps.impute]}.")
        return notes

    def _given(self, *flags: str) -> dict[str, Any]:
        return {flag: value for flag in flags if (value := getattr(self.arguments, flag)) is not None}


@contextmanager
def warning_of_shortfalls(failure: str | None = None) -> Iterator[None]:
    with watch_solvers(failure) as status:
        yield
    if str(status) != "ok":
        say(f"Warning: {status}")
    print_cautions(status.remarks)


def tally(codes: Indices, classes: tuple[str, ...]) -> str:
    return ", ".join(f"{np.count_nonzero(codes == code):,} of class {name}" for code, name in enumerate(classes))


def say(line: str, notes: Iterable[str] = ()) -> None:
    print(line, *notes, sep="\n  ", file=sys.stderr)


def _parameter(text: str) -> tuple[str, Any]:
    name, equals, value = text.partition("=")
    try:
        if equals and name.isidentifier():
            return name, yaml.safe_load(value)
    except yaml.YAMLError:
        pass
    raise argparse.ArgumentTypeError(f"must look like step=0.5, not {text!r}")
