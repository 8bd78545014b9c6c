"""One training sample, whatever its origin.

A *protocol* is a module that provides

- `KEYS`, the fields that name a trial and lead every result row, and `RECORD`, the schema of its stored record;
- `plan(settings, data)`, which yields those records;
- `restore(record, data)`, which turns one into a `Trial`.

A *scorer* is a module that provides `FIELDS` and `score(trial, model)`. They are apart so that editing a metric refits nothing.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Protocol

from sievelab.arrays import Indices, Labels, Matrix
from sievelab.solvers.outcome import Hyperplane


@dataclass(frozen=True)
class Sample:
    X: Matrix
    y: Labels
    features: Indices | None = None
    """The study's number for each column of X, in rising order, where X does not hold them all."""
    groups: Indices | None = None
    """Samples with the same number stay together in cross-validation."""


class Trial(Protocol):
    @property
    def record(self) -> Mapping[str, Any]: ...

    def training(self) -> Sample: ...

    def describe(self) -> str:
        """The case, for an error message."""
        ...


@dataclass(frozen=True)
class Model:
    """A selected set and the SVM on it, in the study's numbering and the unstandardised features' units."""

    features: Indices
    plane: Hyperplane
    ranking: Indices | None = None

    @classmethod
    def from_row(cls, row: Mapping[str, Any]) -> "Model":
        return cls(row["features"], Hyperplane(row["weights"], row["offset"]), row["ranking"])
