"""What is fitted in one trial, and what is kept of each fit."""

import time
from collections.abc import Iterator, Mapping
from copy import deepcopy
from dataclasses import dataclass, field, replace
from functools import cached_property, wraps
from typing import Any, Protocol, Self

import numpy as np

from sievelab.arrays import Data, Indices, columns
from sievelab.errors import SievelabError
from sievelab.learners.parts.model import Model
from sievelab.methods.none import keep_everything
from sievelab.methods.results import Subset
from sievelab.methods.selection import Selection
from sievelab.pipeline.fitted import FittedPipeline
from sievelab.pipeline.pipeline import Pipeline, Training
from sievelab.pipeline.status import FAILED, watch_solvers
from sievelab.resampling.arms import Arm
from sievelab.resampling.seeds import generator
from sievelab.task.declarations import mismatch, takes_of
from sievelab.task.predictions import Predictions
from sievelab.task.task import Task

Row = dict[str, Any]

CURVE_SIZES = tuple(digit * 10**power for power in range(6) for digit in (1, 2, 5))


class Trial(Protocol):
    @property
    def record(self) -> Mapping[str, Any]: ...

    def training(self) -> Task: ...

    def test(self) -> Task | None:
        """The held-out samples; None where the error is known without any."""
        ...

    def describe(self) -> str:
        """The case, for an error message."""
        ...


@dataclass(frozen=True)
class Fit:
    """One learner on one set of features in one trial. If it failed, `status` has the cause, and the rest is None."""

    record: Mapping[str, Any]
    """The trial's."""
    method: str
    learner: str
    C: float
    size_rule: str
    cut: int | None = None
    """The size of the arm or of its curve that was asked for; None for the pipeline's own."""
    status: str = "ok"
    size: int | None = None
    size_by: str | None = None
    offered: int | None = None
    """How many features passed the filters."""
    features: Indices | None = None
    """Numbered as in the whole data set, as is `ranking`."""
    ranking: Indices | None = None
    """Kept with the pipeline's own set alone."""
    evidence_groups: Indices | None = None
    linear: Model | None = None
    """In the units of the unstandardised features."""
    predictions: Predictions | None = None
    seconds: float | None = None
    """The processor time that this fit would have taken by itself."""

    @property
    def split(self) -> int | None:
        """None for an independent cohort."""
        return self.record["split"]

    @property
    def rows(self) -> Indices:
        """The held-out samples."""
        return self.record["test"]

    @property
    def failed(self) -> bool:
        return self.status.startswith(FAILED)

    def with_model(self, fitted: FittedPipeline, predictions: Predictions | None) -> Self:
        drawn = self.record.get("offered")

        def renumber(features: Indices | None) -> Indices | None:
            return features if drawn is None or features is None else drawn[features]

        return replace(
            self,
            size=fitted.selection.features.size,
            size_by=fitted.selection.size_by,
            offered=fitted.preprocessor.features.size,
            features=renumber(fitted.features),
            ranking=renumber(fitted.ranking) if self.cut is None else None,
            evidence_groups=fitted.selection.evidence.get("group"),
            linear=fitted.linear,
            predictions=predictions,
        )

    def row(self) -> Row:
        """As tables store it."""
        row = {**vars(self), **self.record, **(self.predictions.columns() if self.predictions else {})}
        if self.linear and self.linear.weights.ndim == 1:
            row |= {"weights": self.linear.weights, "offset": self.linear.offset}
        return row


@dataclass
class Samples:
    """A trial's samples, prepared once for all the arms that prepare them alike."""

    trial: Trial
    _prepared: dict[object, tuple[Training, Data]] = field(default_factory=dict)

    @cached_property
    def test(self) -> Task | None:
        return self.trial.test()

    def prepare(self, pipeline: Pipeline) -> tuple[Training, Data]:
        """The training samples, and the test samples' finished values."""
        takes = takes_of(pipeline.method)
        way = (pipeline.steps, takes.independent_samples, "values" in takes.keywords)
        if way not in self._prepared:
            training = pipeline.lean(pipeline.prepare(self.trial.training()))
            values = self.test and training.preprocessor.apply_to_all(self.test.X, self.test.batches)
            self._prepared[way] = training, values
        training, values = self._prepared[way]
        if reason := mismatch(training.task.outcome.kind, method=pipeline.method, learner=pipeline.learner):
            raise SievelabError(reason)
        return training, values

    def predict(self, fitted: FittedPipeline, values: Data) -> Predictions | None:
        if not self.test:
            return None
        predictions = fitted.predict_values(columns(values, fitted.selection.features), self.test.covariates)
        if not np.isfinite(predictions.decisions).all():
            raise SievelabError("its predictions are not finite")
        return replace(self.test.outcome.complete(predictions), baseline=None)


def blank_fits(arm: Arm, trial: Trial, status: str = "ok") -> list[Fit]:
    """One without a model for each of the arm's learners."""
    spec = arm.spec
    return [
        Fit(trial.record, spec.name, name, spec.C, str(spec.size_rule), status=status) for name in arm.learner_names
    ]


def fit_arm(samples: Samples, arm: Arm, pipelines: Mapping[str, Pipeline]) -> Iterator[Fit]:
    """Select once, and fit each learner on each cut. `pipelines` are the arm's, built."""
    trial = samples.trial
    first = max(pipelines.values(), key=lambda pipeline: getattr(pipeline.learner, "calibrates", True))
    rng = generator(trial.record["seed"], "method")
    try:
        with watch_solvers("failed") as selecting:
            truths = {name: getattr(trial, name) for name in first.oracle_inputs}
            cuts = _select(arm, first, samples.prepare(first)[0], rng, truths)
    except SievelabError as error:
        yield from blank_fits(arm, trial, str(error))
        return
    for size, selection, seconds in cuts:
        for blank in blank_fits(arm, trial, str(selecting)):
            if size is None or blank.learner not in arm.uncut:
                begun = replace(blank, cut=size, seconds=seconds)
                yield _learn(begun, samples, pipelines[blank.learner], selection, deepcopy(rng))
    if arm.curve and (order := cuts[0][1].order) is not None:
        # The learner sees every sample, even after a selector that saw the means of groups.
        plain, (blank,) = replace(first, method=keep_everything), blank_fits(arm, trial)
        for size in (size for size in CURVE_SIZES if size < order.size):
            best, rng = Selection(np.sort(order[:size]), "fixed"), generator(trial.record["seed"], "method")
            yield _learn(replace(blank, cut=size), samples, plain, best, rng)


def _select(
    arm: Arm, pipeline: Pipeline, training: Training, rng: np.random.Generator, truths: Mapping[str, Indices]
) -> list[tuple[int | None, Selection, float]]:
    """Each cut's size, its selection, and the seconds that this alone would have taken."""
    if pipeline.method is keep_everything:
        return [(None, pipeline.select(training, rng), 0.0)]
    calls: list[float] = []

    @wraps(pipeline.method)
    def method(*arguments: Any, **keywords: Any) -> Any:
        start = time.process_time()
        result = pipeline.method(*arguments, **keywords)
        calls.append(time.process_time() - start)
        # A subset is kept as it comes, to be judged beside its cuts.
        return replace(result, resizable=False) if arm.sizes and isinstance(result, Subset) else result

    start = time.process_time()
    nested = arm.nested or pipeline.size_rule == "cv"
    selection = replace(pipeline, method=method, nested=nested).select(training, rng, **truths)
    own = [(None, selection, time.process_time() - start)] * (not arm.sizes or selection.size_by != "fixed")
    ranking = selection if arm.nested else replace(selection, folds=())
    return [*own, *((size, ranking.cut(size), calls[0]) for size in arm.sizes if selection.order is not None)]


def _learn(fit: Fit, samples: Samples, pipeline: Pipeline, selection: Selection, rng: np.random.Generator) -> Fit:
    """`fit` has the status and the seconds of the selection."""
    try:
        with watch_solvers("failed") as learning:
            training, values = samples.prepare(pipeline)
            start = time.process_time()
            fitted = pipeline.learn(training, selection, rng)
            seconds = (fit.seconds or 0) + time.process_time() - start
            predictions = samples.predict(fitted, values)
    except SievelabError as error:
        return replace(fit, status=str(error), seconds=None)
    status = "; ".join(sorted({fit.status, str(learning)} - {"ok"})) or "ok"
    return replace(fit, status=status, seconds=seconds).with_model(fitted, predictions)
