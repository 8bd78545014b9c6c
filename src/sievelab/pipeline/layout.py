"""What a model remembers of its training file, so that a file of new samples is read in the same way."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np

from sievelab.arrays import Data, Indices
from sievelab.datasets.dataset import Block, Dataset
from sievelab.datasets.read_options import Orientation
from sievelab.names import numbered
from sievelab.task.task import Task, taken


@dataclass(frozen=True)
class Layout:
    width: int
    """The number of features in the file."""
    columns: Mapping[str, str] = field(default_factory=dict)
    """The columns that were used, by their flags, such as `label`, `batch` and `value_column`."""
    missing: tuple[str, ...] = ()
    """The further marks of a missing value."""
    orientation: Orientation = "samples-in-rows"
    unnamed: bool = False
    """Whether the features are known by their places alone, as V1, V2 and so on."""
    annotated: tuple[str, ...] = ()
    """If the model needs a feature whose name was repeated: all that it needs, and their namesakes."""
    annotation: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """The columns that described those, and may tell them apart."""
    often_zero: tuple[str, ...] | None = None
    """The needed features that were 0 in a tenth of the samples, if no value was negative. None if that is unknown."""
    blocks: Mapping[str, Block] = field(default_factory=dict)
    """Of several assays, all that training had, needed or not."""

    @classmethod
    def of(cls, task: Task, names: Sequence[str], needed: Sequence[str], reading: Mapping[str, Any]) -> Self:
        """`reading` has, by their names, whichever flags and facts of reading the task are known."""
        unnamed = all(re.fullmatch(r"V[1-9][0-9]{0,6}", name) for name in names)
        stems = set(map(_stem, needed))
        related = np.flatnonzero([_stem(name) in stems for name in names])
        repeated = related.size > len(stems)
        return cls(
            max(reading.get("width") or 0, *(int(name[1:]) for name in names if unnamed), len(names)),
            {
                flag: reading[flag]
                for flag in ("label", "group", "batch", "time", "event", "event_value", "value_column", "sheet")
                if reading.get(flag)
            },
            tuple(reading.get("missing") or ()),
            reading.get("orientation") or "samples-in-rows",
            unnamed,
            taken(names, related) if repeated else (),
            {column: taken(cells, related) for column, cells in task.feature_info.items() if repeated},
            find_often_zero(task.X, names, set(needed), task.blocks.values()),
            reading.get("blocks") or {},
        )

    def like(self, needed: tuple[str, ...], classes: Sequence[str]) -> Dataset:
        """Stands in for the training set, where reading and aligning ask for it."""
        names = numbered("V", self.width) if self.unnamed else self.annotated or needed
        return Dataset(
            np.empty((0, len(names))),
            np.array(classes) if classes else None,
            names,
            (),
            feature_info=self.annotation,
            source="the model's training file",
            label=self.columns.get("label"),
            orientation=self.orientation,
            width=self.width,
            sheet=self.columns.get("sheet"),
            blocks=self.blocks,
        )


def find_often_zero(
    X: Data, names: Sequence[str], needed: set[str], blocks: Collection[Indices] = ()
) -> tuple[str, ...]:
    often = np.asarray((X != 0).sum(axis=0)).ravel() <= 0.9 * X.shape[0]
    negative = np.asarray((X < 0).sum(axis=0)).ravel()
    for own in blocks or [np.arange(often.size)]:
        often[own] &= not negative[own].any()
    return tuple(name for name in taken(names, np.flatnonzero(often)) if name in needed)


def _stem(name: str) -> str:
    return re.sub(r" \(\d+\)$", "", name)
