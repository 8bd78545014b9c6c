"""A step that was fitted on one block, and leaves alone the other blocks and the samples that lack this one."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from sievelab.arrays import Indices, Matrix, Vector
from sievelab.blocks import UNMEASURED, block_options, is_measured
from sievelab.options import option
from sievelab.pipeline.step import Description, Step
from sievelab.task.task import taken


@dataclass(frozen=True)
class InBlock(Step):
    name = "in_block"

    block: str
    inside: Vector
    """1 for the block's columns, which are all that `step` knows of."""
    step: Step

    @dataclass(frozen=True)
    class Options:
        title = "preparation"
        block: tuple[str, ...] = option(
            (),
            "of several data files, a flag of preparation or reading for one alone, as in stool:normalize=clr"
            " (repeatable)",
            "NAME:FLAG=VALUE",
        )
        only_blocks: tuple[str, ...] = ()
        """If any are named, the others' features are left out."""

        def __post_init__(self) -> None:
            for name in ("block", "only_blocks"):  # JSON makes lists of them.
                object.__setattr__(self, name, tuple(getattr(self, name)))

        def of_block(self: Any, name: str) -> Any:
            """The steps of that block, as a table by itself."""
            own = block_options(self.block, name, type(self))
            if "normalize" in own and self.normalize == "logcpm":  # That is what asked for the scaling.
                own = {"scale_samples": None} | own
            steps = replace(self, block=(), only_blocks=(), **own)
            return steps.with_defaults() if own else steps

    @classmethod
    def wanted(cls, options: Any, batched: bool) -> bool:
        return False

    @property
    def before_tests(self) -> bool:  # type: ignore[override]
        return self.step.before_tests

    @property
    def saturates(self) -> bool:  # type: ignore[override]
        return self.step.saturates

    @property
    def columns(self) -> Indices:
        return np.flatnonzero(self.inside)

    def transform(self, X: Matrix, batches: Sequence[str] | None) -> Matrix:
        changed, rows = X.copy(), np.flatnonzero(is_measured(X, self.columns))
        changed[:, self.columns] = UNMEASURED
        if rows.size and self.inside.any():
            cells = np.ix_(rows, self.columns)
            changed[cells] = self.step.transform(X[cells], batches and taken(batches, rows))
        return changed

    def inputs(self, features: Indices, width: int) -> Indices:
        return np.union1d(features, self.columns[self.step.inputs(self._places(features), self.columns.size)])

    def take(self, inputs: Indices) -> Self:
        return replace(self, inside=self.inside[inputs], step=self.step.take(self._places(inputs)))

    def describe(self) -> Description:
        needs = self.step.describe().needs
        return Description(needs=f"{self.block}: {needs}" if needs and self.inside.any() else "")

    def equation(self, shown: dict[int, str]) -> list[str]:
        own = {place: shown[column] for place, column in enumerate(self.columns.tolist()) if column in shown}
        return [f"{self.block}: {line}" for line in self.step.equation(own)] if own else []

    def _places(self, features: Indices) -> Indices:
        """Of those that are the block's, within it."""
        return self.columns.searchsorted(features[self.inside[features] > 0])


def unwrap(step: Step) -> Step:
    return step.step if isinstance(step, InBlock) else step
