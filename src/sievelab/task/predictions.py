"""What a model says of samples, and the link by which its scores become that."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields, replace
from typing import Any, Protocol, Self

import numpy as np

from sievelab.arrays import Indices, Matrix, Vector


class Baseline(Protocol):
    @property
    def times(self) -> Vector: ...

    def survival(self, scores: Vector, horizon: float) -> Vector: ...


@dataclass(frozen=True)
class Predictions:
    """Every field but `baseline` has a row for each sample."""

    decisions: np.ndarray
    """Of two classes, above 0 for the positive one. Of more, a column for each class, and the largest wins.
    Of a continuous outcome, the value. Of survival times, the risk score: higher is riskier."""
    probabilities: Matrix | None = None
    """A column for each class."""
    intervals: Matrix | None = None
    """Of a continuous outcome: the lower and upper end of a 95% prediction interval."""
    event_free: Vector | None = None
    """The `survival` at the task's horizon. Stored predictions have this in place of a `baseline`."""
    baseline: Baseline | None = None

    def survival(self, horizon: float) -> Vector:
        """Each sample's probability of having no event up to and including this time."""
        assert self.baseline is not None
        return self.baseline.survival(self.decisions, horizon)

    @property
    def codes(self) -> Indices:
        """The predicted class of each sample."""
        return (self.decisions > 0).astype(np.intp) if self.decisions.ndim == 1 else self.decisions.argmax(axis=1)

    def take(self, rows: Indices) -> Self:
        return replace(self, **{name: part[rows] for name, part in self.arrays().items()})

    def arrays(self) -> dict[str, Any]:
        return {name: part for name, part in vars(self).items() if isinstance(part, np.ndarray)}

    def columns(self) -> dict[str, np.ndarray]:
        """The fields as flat lists, as a fit's row stores them."""
        return {name: part.ravel() for name, part in self.arrays().items()}

    @classmethod
    def from_columns(cls, row: Mapping[str, Any], samples: int) -> Self | None:
        parts = {field.name: part for field in fields(cls) if (part := row.get(field.name)) is not None}
        shaped = {name: part if part.size == samples else part.reshape(samples, -1) for name, part in parts.items()}
        return cls(**shaped) if shaped else None


def join_predictions(parts: Sequence[Predictions]) -> Predictions:
    """One after another, without a `baseline`."""
    arrays = [part.arrays() for part in parts]
    joined: dict[str, Any] = {name: np.concatenate([own[name] for own in arrays]) for name in arrays[0]}
    return Predictions(**joined)


class Link(Protocol):
    def predict(self, scores: np.ndarray) -> Predictions: ...
