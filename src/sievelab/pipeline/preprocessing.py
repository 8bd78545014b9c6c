"""What is done to values before selection: a list of steps, fitted on training rows and applied to any rows."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import takewhile
from typing import Any

import numpy as np

from sievelab.arrays import Data, Indices, Matrix, Vector
from sievelab.blocks import is_measured
from sievelab.errors import SievelabError
from sievelab.names import counted, listing
from sievelab.pipeline.step import Moments, Preparation, Progress, Step, compute_features, narrow, run_steps
from sievelab.pipeline.steps import step_kinds
from sievelab.pipeline.steps.impute import ImputeMean
from sievelab.pipeline.steps.in_block import InBlock
from sievelab.pipeline.steps.normalize import Normalize
from sievelab.pipeline.steps.quantiles import Quantiles
from sievelab.pipeline.steps.scale import ScaleSamples
from sievelab.task.outcomes import Outcome
from sievelab.task.task import Task, taken

LARGEST_VALUE = 1e150

_DECLARED: Any = list(dict.fromkeys(kind.Options for kind in reversed(step_kinds()) if kind.Options))


@dataclass(frozen=True)
class Steps(*_DECLARED):  # type: ignore[misc]
    """Which steps are wanted. Its fields are the options of them all, such as `log` and `normalize`.

    By itself it does only what it is told, and fills gaps with the mean. The commands use it `with_defaults`.
    """

    def __post_init__(self) -> None:
        for options in _DECLARED:
            if check := vars(options).get("__post_init__"):
                check(self)

    def with_defaults(self: Any) -> "Steps":
        """What the options leave open is decided from the training values."""
        return replace(
            self,
            normalize=self.normalize or "auto",
            impute=self.impute or "auto",
            scale_samples=True if self.scale_samples is None and self.normalize == "logcpm" else self.scale_samples,
            round_fill=True,
        )

    def kinds(self, batched: bool) -> list[type[Step]]:
        return [kind for kind in step_kinds() if kind.wanted(self, batched)]

    def keep_sparse(self, X: Data) -> bool:
        """Whether the steps that were asked for by name can take X as it is. The automatic ones then stand aside."""
        asked = {name: None for name, value in vars(self).items() if value == "auto"}
        return can_stay_sparse(X, replace(self, **asked).kinds(batched=False))


def can_stay_sparse(X: Data, steps: Sequence[Step | type[Step]]) -> bool:
    """Missing and outlandish values take the dense path, which fills in the one and refuses the other."""
    sparse = not isinstance(X, np.ndarray) and all(step.sparse for step in steps)
    return sparse and bool((np.abs(X.data) < LARGEST_VALUE).all())


@dataclass(frozen=True)
class Preprocessor:
    width: int
    """The number of raw columns."""
    features: Indices
    """The columns that pass the filters, in rising order."""
    steps: Sequence[Step] = ()
    left_out: Mapping[str, Indices] = field(default_factory=dict)
    """The columns that each filter removed, by its reason."""
    preparation: Sequence[Preparation] = ()
    """What was done, and why."""
    blocks: Mapping[str, "Preprocessor"] = field(default_factory=dict)
    """Of several assays, what was fitted on each alone. `steps` begins with theirs."""

    @property
    def dropped(self) -> dict[str, int]:
        """How many they are."""
        return {reason: removed.size for reason, removed in self.left_out.items()}

    @property
    def scaling(self) -> ScaleSamples | None:
        return next((step for step in self.steps if isinstance(step, ScaleSamples)), None)

    @property
    def of_counts(self) -> bool:
        """Whether the values are read counts, which became logarithms of counts per million."""
        by_total = any(isinstance(step, Normalize) and step.method == "logcpm" for step in self.steps)
        return by_total or bool(self.scaling and self.scaling.counts)

    def depths(self, X: Matrix) -> Vector | None:
        """From all the raw columns, what each sample was scaled by: of counts, its effective library size."""
        if scaling := self.scaling:
            return scaling.depths(self.values_before(scaling, X))
        return np.nansum(X, axis=1) if self.of_counts else None

    def values_before(self, step: Step, X: Matrix) -> Matrix:
        """All the columns as they reach one of the steps that come before the batches."""
        return run_steps(list(takewhile(lambda earlier: earlier is not step, self.steps)), X, None)

    def inputs(self, features: Indices) -> Indices:
        """The raw columns that these features are computed from: their own, unless a step looks at others."""
        return narrow(self.steps, features, self.width)[0]

    def apply(self, X: Data, batches: Sequence[str] | None, features: Indices) -> Data:
        """The finished values of some features, from their `inputs`."""
        return run_steps(narrow(self.steps, features, self.width)[1], X, batches)

    def apply_to_all(self, X: Data, batches: Sequence[str] | None = None) -> Data:
        """From all the raw columns, the finished values of those that pass."""
        return compute_features(self.steps, X, batches, self.features)

    def notes(self, task: Task) -> list[str]:
        """What was done to the training task, left out of it and filled in."""
        notes = [str(part) for part in self.preparation if part.step != "impute_mean"]
        notes += [
            f"Left out {counted(removed.size, 'feature')}: {reason} ({listing(taken(task.feature_names, removed))})."
            for reason, removed in self.left_out.items()
        ]
        parts = [(f"{name}: ", own, task.block(name)) for name, own in self.blocks.items()] or [("", self, task)]
        for name, own, values in parts:
            if missing := own._missing(values):
                fill = filled_with([*own.steps, *self.steps])
                notes.append(f"{name}Filled in {counted(missing, 'missing value')} with {fill}.")
        return notes

    def _missing(self, task: Task) -> int:
        return int(np.isnan(task.X).sum(axis=0)[self.features].sum()) if isinstance(task.X, np.ndarray) else 0


def filled_with(steps: Sequence[Step]) -> str:
    return next((fill for step in steps if (fill := step.describe().fill)), "nothing")


def preprocess(
    X: Data,
    steps: Steps | None,
    batches: Sequence[str] | None = None,
    outcome: Outcome | None = None,
    blocks: Mapping[str, Indices] | None = None,
) -> tuple[Preprocessor, Data]:
    """The steps as fitted on training rows, and those rows' finished values. `blocks` has each assay's columns."""
    training = Progress(X, steps, batches, outcome)
    if blocks and steps:
        return _preprocess_blocks(training, blocks)
    _fit_steps(training, steps.kinds(batches is not None) if steps else ())
    return _preprocessor(training), training.finish()


def _preprocess_blocks(given: Progress, blocks: Mapping[str, Indices]) -> tuple[Preprocessor, Matrix]:
    X, batched, steps, parts = given.raw, given.batches is not None, list[Step](), {}
    whole = Progress(np.full(X.shape, np.nan), replace(given.options, impute="auto"), given.batches, given.outcome)
    everything = whole.kept
    for name, columns in blocks.items():
        inside, rows = np.isin(everything, columns), np.flatnonzero(is_measured(X, columns))
        if not rows.size or name not in (given.options.only_blocks or blocks):
            whole.leave_out(f"of {name}, which is not used", ~inside)
            continue
        options, cells = given.options.of_block(name), np.ix_(rows, columns)
        batches, outcome = given.batches and taken(given.batches, rows), given.outcome and given.outcome.take(rows)
        own = Progress(X[cells], options, batches, outcome)
        _fit_steps(own, [kind for kind in options.kinds(batched) if not kind.across_blocks])
        whole.raw[cells], parts[name] = own.values, Preprocessor(columns.size, own.kept, own.done)
        steps += [InBlock(name, inside.astype(float), step) for step in own.done]
        whole.preparation += [replace(part, done=f"{name}: {part.done}") for part in own.preparation]
        for reason, removed in own.left_out.items():
            whole.leave_out(f"{reason}, in {name}", ~np.isin(everything, columns[removed]))
    _fit_steps(whole, [kind for kind in whole.options.kinds(batched) if kind.across_blocks])
    values = _fill_neutrally(whole)
    return replace(_preprocessor(whole), steps=[*steps, *whole.done], blocks=parts), values


def _fill_neutrally(training: Progress) -> Matrix:
    """The finished values, with gaps at the mean quantile. The quantile of the mean would show who lacks a block."""
    values = training.finish()
    if not isinstance(quantiles := training.done[-1], Quantiles):
        return values
    missing, means = np.isnan(training.raw[:, training.kept]), np.full(training.raw.shape[1], 0.5)
    means[training.kept] = Moments.of(np.where(missing, np.nan, values)).mean
    training.done = [ImputeMean(quantiles.invert(means)) if isinstance(x, ImputeMean) else x for x in training.done]
    return np.where(missing, means[training.kept], values)


def _fit_steps(training: Progress, kinds: Sequence[type[Step]]) -> None:
    for kind in kinds:
        if (kind.sparse or isinstance(training.raw, np.ndarray)) and (step := kind.fit(training)):
            training.add(step)


def _preprocessor(training: Progress) -> Preprocessor:
    if training.left_out and not training.kept.size:
        causes = "; ".join(f"{reason}: {removed.size:,}" for reason, removed in training.left_out.items())
        raise SievelabError(f"no feature is left after filtering ({causes})")
    return Preprocessor(training.raw.shape[1], training.kept, training.done, training.left_out, training.preparation)


def fit_preprocessor(
    X: Data,
    steps: Steps | None,
    batches: Sequence[str] | None = None,
    outcome: Outcome | None = None,
    blocks: Mapping[str, Indices] | None = None,
) -> Preprocessor:
    return preprocess(X, steps, batches, outcome, blocks)[0]
