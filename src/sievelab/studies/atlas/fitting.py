"""Every arm on every trial of one data set, as rows."""

import copy
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import wraps
from typing import Any

import numpy as np
import pyarrow as pa

from sievelab.arrays import Data, columns
from sievelab.errors import SievelabError
from sievelab.evaluation.isolation import Lost, isolated
from sievelab.evaluation.measures import MEASURES, measured
from sievelab.evaluation.seeds import generator
from sievelab.methods.none import keep_everything
from sievelab.methods.results import Method, Subset
from sievelab.methods.selection import Selection
from sievelab.pipeline.pipeline import Pipeline, Training
from sievelab.pipeline.status import FAILED, watch_solvers
from sievelab.stats.intervals import balanced_error_interval
from sievelab.studies.atlas.arms import ALL, BOUND, CV, OWN, PAPER_SVM, REFERENCE, SKIPPED, Arm
from sievelab.studies.atlas.trials import Trial
from sievelab.task.declarations import mismatch, takes_of
from sievelab.task.outcomes import Classes, Kind
from sievelab.task.task import Task

Row = dict[str, Any]

SCHEMA = pa.schema(
    [
        *((name, pa.string()) for name in ("dataset", "method", "size_rule", "learner")),
        *((name, pa.int64()) for name in ("split", "size")),
        *((name, pa.float64()) for name in (*MEASURES, "seconds")),
        ("status", pa.string()),
        *((name, pa.int64()) for name in ("train_size", "test_size", "offered", "true", "found")),
        *((name, pa.float64()) for name in ("balanced_error_low", "balanced_error_high")),
        ("features", pa.list_(pa.int32())),
    ]
)


@dataclass
class _Samples:
    """One trial's samples, prepared once for all arms."""

    trial: Trial
    raw: Task
    test: Task
    prepared: dict[bool, tuple[Training, Data]] = field(default_factory=dict)

    def for_pipeline(self, pipeline: Pipeline) -> tuple[Training, Data]:
        """The training samples, and the test samples' finished values."""
        if (averaged := bool(self.raw.groups) and takes_of(pipeline.method).independent_samples) not in self.prepared:
            training = pipeline.prepare(self.raw)
            self.prepared[averaged] = training, training.preprocessor.apply_to_all(self.test.X, self.test.batches)
        return self.prepared[averaged]


def fit_arms(dataset: str, trials: Sequence[Trial], arms: Sequence[Arm], timeout: float) -> Iterator[Row]:
    """A fit that fails or takes too long leaves a row with its status and no measures."""
    if not trials:
        return
    kind: Kind = trials[0].task.outcome.kind if trials[0].task else "binary"
    suited = [_suited(arm, kind) for arm in arms]
    for arm, pipelines in zip(arms, suited, strict=True):
        if not pipelines and set(arm.learners) != {PAPER_SVM}:
            name = "+".join(arm.learners) if arm.spec.name == "none" else arm.spec.name
            yield {"dataset": dataset, "method": name, "status": SKIPPED}
    current: list[_Samples] = []

    def work(case: tuple[Trial, int]) -> list[Row]:
        trial, place = case
        if not current or current[0].trial is not trial:
            current[:] = [_Samples(trial, *trial.parts())]
        return list(_fit_arm(current[0], suited[place], arms[place].sizes))

    cases = [(trial, place) for trial in trials for place in range(len(arms)) if suited[place]]
    for (trial, place), rows in isolated(work, cases, timeout=timeout, kind=lambda case: case[1]):
        if isinstance(rows, Lost):
            rows = [{"learner": name, "status": FAILED + rows.reason} for name in suited[place]]
        yield from (row | {"dataset": dataset, "method": arms[place].spec.name, "split": trial.split} for row in rows)


def _suited(arm: Arm, kind: Kind) -> dict[str, Pipeline]:
    """The arm's pipelines that take the outcome, by learner. Only the questions on classes need a size by CV."""
    spec = arm.spec
    if spec.size_rule == CV and kind in ("continuous", "survival"):
        spec = replace(spec, size_rule=max(arm.sizes))
    built = {name: replace(spec, learner=learner).build() for name, learner in arm.learners.items()}
    return {
        name: pipeline
        for name, pipeline in built.items()
        if not mismatch(kind, method=pipeline.method, learner=pipeline.learner)
        and (name != PAPER_SVM or kind == "binary")
    }


def _fit_arm(samples: _Samples, pipelines: dict[str, Pipeline], sizes: Sequence[int]) -> Iterator[Row]:
    first = pipelines.get(REFERENCE) or next(iter(pipelines.values()))
    rng = generator(samples.trial.record["seed"], "method")
    try:
        with watch_solvers("failed") as selecting:
            training, unseen = samples.for_pipeline(first)
            cuts = _cuts(first, training, sizes, rng)
    except SievelabError as error:
        yield from ({"learner": name, "status": str(error)} for name in pipelines)
        return
    for rule, selection, seconds in cuts:
        for name, pipeline in pipelines.items():
            if name == PAPER_SVM and rule.isdigit():
                continue
            row: Row = {"size_rule": rule, "learner": name}
            start = time.process_time()
            try:
                with watch_solvers("failed") as learning:
                    fitted = pipeline.learn(training, selection, copy.deepcopy(rng))
                    spent = seconds + time.process_time() - start
                    predictions = fitted.predict_values(columns(unseen, selection.features), samples.test.covariates)
                    if not np.isfinite(predictions.decisions).all():
                        raise SievelabError("its predictions are not finite")
            except SievelabError as error:
                yield row | {"status": str(error)}
                continue
            y, truth = samples.test.outcome, samples.trial.truth
            if samples.trial.split is None and isinstance(y, Classes):
                row |= balanced_error_interval(predictions.codes != y.codes, y.target).columns("balanced_error")
            yield row | {
                **measured(y, predictions),
                "size": selection.features.size,
                "seconds": spent,
                "status": "; ".join(sorted({str(selecting), str(learning)} - {"ok"})) or "ok",
                "train_size": samples.raw.y.size,
                "test_size": samples.test.y.size,
                "offered": training.task.X.shape[1],
                "true": None if truth is None else truth.size,
                "found": None if truth is None else np.isin(fitted.features, truth).sum(),
                "features": fitted.features if name == REFERENCE and rule != ALL else None,
            }


def _cuts(
    pipeline: Pipeline, training: Training, sizes: Sequence[int], rng: np.random.Generator
) -> list[tuple[str, Selection, float]]:
    """Each size rule with its selection, and the processor seconds that this alone would have taken.

    Only a size by cross-validation repeats the selection in inner folds, which a learner that calibrates asks for.
    """
    if pipeline.method is keep_everything:
        return [(ALL, pipeline.select(training, rng), 0.0)]
    calls: list[float] = []
    start = time.process_time()
    timed = replace(pipeline, method=_timed(pipeline.method, calls), nested=pipeline.size_rule == CV)
    selection = timed.select(training, rng)
    seconds = time.process_time() - start
    rule = OWN if selection.size_by == "method" else {"radius_margin": BOUND, "cv": CV}.get(str(pipeline.size_rule))
    cuts = [(rule, selection, seconds)] if rule else []
    if selection.order is not None:
        cuts += [(str(size), replace(selection, folds=()).cut(size), calls[0]) for size in sizes]
    return cuts


def _timed(method: Method, calls: list[float]) -> Method:
    """The method, with the time of each call noted. A subset is kept as it comes, to be judged beside its cuts."""

    @wraps(method)
    def timed(*arguments: Any, **keywords: Any) -> Any:
        start = time.process_time()
        result = method(*arguments, **keywords)
        calls.append(time.process_time() - start)
        return replace(result, resizable=False) if isinstance(result, Subset) else result

    return timed
