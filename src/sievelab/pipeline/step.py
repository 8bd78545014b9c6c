"""What every preparation step is, and what it is fitted on. NaN is a missing value throughout."""

from collections.abc import Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import Any, ClassVar, Self

import numpy as np

from sievelab.arrays import Data, Indices, Mask, Matrix, Vector, column_blocks, columns, squared_norms
from sievelab.pipeline.assay import Assay, column_quantiles, recognise_assay
from sievelab.task.outcomes import Outcome

FEWEST_SAMPLES = 3
"""A model file holds no mean of fewer samples, as their values could be had from it."""

UNDETECTED = "a value beyond the detection limit"


@dataclass(frozen=True)
class Description:
    methods: str = ""
    """A sentence for the methods paragraph."""
    fill: str = ""
    """What a missing value becomes, if this step decides that."""
    needs: str = ""
    """What it asks of new samples, or does with them."""
    reason: str = "the options ask for it"
    """Unless `Progress.reasons` has a better one."""


@dataclass(frozen=True)
class Preparation:
    """One thing that was done to the values, as the answer tells it."""

    step: str
    done: str
    reason: str

    def __str__(self) -> str:
        return f"{self.done.removesuffix('.')}, because {self.reason}."


@dataclass(frozen=True)
class Step:
    """A fitted step. Its fields are what a model file holds, and its arrays have a last axis over the features.

    It returns as many columns as it is given. A filter names those that fail with `Progress.leave_out`.
    """

    name: ClassVar[str] = ""
    """In the model file, which cannot hold a step without one."""
    order: ClassVar[int] = 0
    """Transforms come at 10, batches at 30, the filter by variance at 60, imputation at 70 and quantiles at 80."""
    Options: ClassVar[type | None] = None
    """A frozen dataclass of `option` fields, which become fields of `Steps`."""
    sparse: ClassVar[bool] = False
    """Whether it takes a sparse matrix, and keeps it so."""
    before_tests: ClassVar[bool] = True
    """False if a test of each feature, which allows for batches and gaps itself, is better off without it."""
    saturates: ClassVar[bool] = False
    """Whether it hides how far out a value lies. New samples are compared with the training ones without it."""
    across_blocks: ClassVar[bool] = False
    """Whether it suits any assay. Of several blocks, each is prepared by the other steps, and then all by these."""

    @classmethod
    def wanted(cls, options: Any, batched: bool) -> bool:
        """By default, if one of its options is set."""
        return cls.Options is not None and any(getattr(options, entry.name) for entry in fields(cls.Options))

    @classmethod
    def fit(cls, training: "Progress") -> "Step | None":
        """None if nothing is to be done to the values, and nothing said."""
        return cls()

    def transform(self, X: Data, batches: Sequence[str] | None) -> Data:
        """X is left as it is."""
        return X

    def inputs(self, features: Indices, width: int) -> Indices:
        """The columns, in rising order, from which these are computed. They are among them."""
        return features

    def take(self, inputs: Indices) -> Self:
        """The step for a table of these columns alone."""
        arrays: dict[str, Any] = {name: x[..., inputs] for name, x in vars(self).items() if isinstance(x, np.ndarray)}
        return replace(self, **arrays)

    def lock(self) -> "Step":
        """The step as a model keeps it: it looks at one sample at a time, and gives away none of the training ones."""
        return self

    def describe(self) -> Description:
        return Description()

    def equation(self, shown: dict[int, str]) -> list[str]:
        """Lines from which a reader can redo `transform` for these columns, which go by these names."""
        return []


@dataclass(frozen=True)
class Keep(Step):
    """Follows a step that needed more features than the later ones do."""

    name = "keep"
    sparse = True
    columns: Indices

    def transform(self, X: Data, batches: Sequence[str] | None) -> Data:
        return columns(X, self.columns)


def narrow(steps: Sequence[Step], features: Indices, width: int) -> tuple[Indices, list[Step]]:
    """The columns from which some features are computed, and the steps that lead from just those to just these."""
    narrowed: list[Step] = []
    for step in reversed(steps):
        inputs = step.inputs(features, width)
        if inputs.size > features.size:
            narrowed.append(Keep(inputs.searchsorted(features)))
        narrowed.append(step if inputs.size == width else step.take(inputs))
        features = inputs
    return features, narrowed[::-1]


def run_steps(steps: Sequence[Step], X: Data, batches: Sequence[str] | None) -> Data:
    for step in steps:
        X = step.transform(X, batches)
    return X


def compute_features(steps: Sequence[Step], X: Data, batches: Sequence[str] | None, features: Indices) -> Data:
    """From all the columns, with no work on those that are not needed."""
    inputs, narrowed = narrow(steps, features, X.shape[1])
    return run_steps(narrowed, X if inputs.size == X.shape[1] else columns(X, inputs), batches)


@dataclass(frozen=True)
class Moments:
    """Of each column's known values; zero where there are none."""

    count: Vector
    mean: Vector
    squares: Vector
    """The sum of squared deviations."""

    @property
    def sd(self) -> Vector:
        return np.sqrt(self.squares / np.maximum(self.count, 1))

    @classmethod
    def of(cls, X: Matrix) -> Self:
        return cls(*map(np.concatenate, zip(*map(cls._of_block, column_blocks(X)), strict=True)))

    @staticmethod
    def _of_block(X: Matrix) -> tuple[Vector, Vector, Vector]:
        # Measured from one of its own values, a constant column's mean is exact. Standardising would inflate any error.
        origin = np.nan_to_num(np.fmax.reduce(X, axis=0))
        shifted, count = X - origin, np.full(X.shape[1], float(len(X)))
        if (missing := np.isnan(shifted)).any():
            shifted[missing], count = 0, count - missing.sum(axis=0)
        offset = shifted.sum(axis=0) / np.maximum(count, 1)
        return count, origin + offset, np.maximum(squared_norms(shifted) - count * offset**2, 0)


@dataclass
class Progress:
    """The training samples on their way through the steps."""

    raw: Data
    options: Any
    """The `Steps`."""
    batches: Sequence[str] | None
    outcome: Outcome | None
    """None where the values are looked at without their labels."""
    done: list[Step] = field(default_factory=list)
    left_out: dict[str, Indices] = field(default_factory=dict)
    reasons: dict[str, str] = field(default_factory=dict)
    """Why a step was taken, by its name."""
    preparation: list[Preparation] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.kept = np.arange(self.raw.shape[1])
        self._values, self._applied = self.raw, 0
        self._moments: Moments | None = None
        self._quantiles: Matrix | None = None

    @property
    def values(self) -> Data:
        """Every column, after the steps so far. Those that no later step asks for run on the kept columns alone."""
        for step in self.done[self._applied :]:
            if (changed := step.transform(self._values, self.batches)) is not self._values:
                self._values, self._moments = changed, None
                self._quantiles = self._quantiles if step.saturates else None
        self._applied = len(self.done)
        return self._values

    @property
    def moments(self) -> Moments:
        values = self.values
        self._moments = self._moments or Moments.of(values)
        return self._moments

    @property
    def quantiles(self) -> Matrix:
        """Five rows: all but the lowest few values, a sixth, a half, five sixths, and all but the highest few."""
        values = self.values
        if self._quantiles is None:
            few = min(max(len(values) // 25, 1) / max(len(values) - 1, 1), 1 / 6)
            self._quantiles = column_quantiles(values, np.array([few, 1 / 6, 1 / 2, 5 / 6, 1 - few]))
        return self._quantiles

    @cached_property
    def assay(self) -> Assay:
        """To be asked for before the values are transformed."""
        if self.options.normalize == "logcpm":
            return Assay("counts", "the options ask for it")
        return recognise_assay(self.values)

    @cached_property
    def totals(self) -> Vector:
        """Of each sample's counts. To be asked for before the values are scaled."""
        return np.nansum(self.values, axis=1)

    def add(self, step: Step) -> None:
        self.done.append(step)
        if (description := step.describe()).methods:
            name = step.name or type(step).__module__.rpartition(".")[2]
            self.explain(name, description.methods, self.reasons.get(name, description.reason))

    def explain(self, name: str, done: str, reason: str) -> None:
        self.preparation.append(Preparation(name, done, reason))

    def leave_out(self, reason: str, passes: Mask) -> None:
        if (removed := self.kept[~passes[self.kept]]).size:
            self.left_out[reason], self.kept = removed, self.kept[passes[self.kept]]

    def finish(self) -> Data:
        """The finished values of the columns that are kept."""
        return compute_features(self.done[self._applied :], self._values, self.batches, self.kept)


def seen_often(seen: Mask, outcome: Outcome | None = None) -> Mask:
    """The features that are seen in a tenth of the samples, and in at least two.

    So that a small class keeps its markers, 70% of its number will do, as in edgeR, if that is four or more.
    """
    smallest = min(map(np.sum, outcome.informative)) if outcome and outcome.names else len(seen)
    return seen.sum(axis=0) >= max(2, min(0.1 * len(seen), max(0.7 * smallest, 4)))


def round_to(values: Any, step: Any, direction: np.ufunc = np.rint) -> Any:
    """To multiples of the largest power of two that is at most `step`, so that no sample's own value is kept."""
    grid = np.ldexp(0.5, np.frexp(step)[1])
    return np.where(step > 0, direction(values / grid) * grid, values)


def signed(number: float) -> str:
    """As a term of an equation."""
    return f"{'-' if number < 0 else '+'} {abs(number):.10g}"
