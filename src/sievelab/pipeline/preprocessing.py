"""What is done to values before selection: a list of steps, fitted on training rows and applied to any rows."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import takewhile
from typing import Any

import numpy as np

from sievelab.arrays import Data, Indices, Matrix, Vector
from sievelab.errors import SievelabError
from sievelab.names import counted, listing
from sievelab.pipeline.step import Preparation, Progress, Step, compute_features, narrow, run_steps
from sievelab.pipeline.steps import step_kinds
from sievelab.pipeline.steps.normalize import Normalize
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
        if missing := self._missing(task):
            notes.append(f"Filled in {counted(missing, 'missing value')} with {filled_with(self.steps)}.")
        return notes

    def _missing(self, task: Task) -> int:
        return int(np.isnan(task.X).sum(axis=0)[self.features].sum()) if isinstance(task.X, np.ndarray) else 0


def filled_with(steps: Sequence[Step]) -> str:
    return next((fill for step in steps if (fill := step.describe().fill)), "nothing")


def preprocess(
    X: Data, steps: Steps | None, batches: Sequence[str] | None = None, outcome: Outcome | None = None
) -> tuple[Preprocessor, Data]:
    """The steps as fitted on training rows, and those rows' finished values."""
    training = Progress(X, steps, batches, outcome)
    for kind in steps.kinds(batches is not None) if steps else ():
        if (kind.sparse or isinstance(X, np.ndarray)) and (step := kind.fit(training)):
            training.add(step)
    if training.left_out and not training.kept.size:
        causes = "; ".join(f"{reason}: {removed.size:,}" for reason, removed in training.left_out.items())
        raise SievelabError(f"no feature is left after filtering ({causes})")
    fitted = Preprocessor(X.shape[1], training.kept, training.done, training.left_out, training.preparation)
    return fitted, training.finish()


def fit_preprocessor(
    X: Data, steps: Steps | None, batches: Sequence[str] | None = None, outcome: Outcome | None = None
) -> Preprocessor:
    return preprocess(X, steps, batches, outcome)[0]
