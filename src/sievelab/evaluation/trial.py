"""One training sample, whatever its origin.

A *protocol* is a module that provides

- `KEYS`, the fields that name a trial and lead every result row, and `RECORD`, the schema of its stored record;
- `plan(settings, data)`, which yields those records;
- `restore(record, data)`, which turns one into a `Trial`.

A *scorer* is a module that provides `FIELDS` and `score(trial, model)`, and for the sweep over C `RISK_FIELDS` and
`score_risk`. The two kinds are apart so that editing a metric reruns no selector.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Protocol

import pyarrow as pa

from sievelab.arrays import Indices, Labels, Matrix
from sievelab.solvers.outcome import Hyperplane

FIT_FIELDS = [
    pa.field("method", pa.string()),
    pa.field("C", pa.float64()),
    pa.field("size_rule", pa.string()),
    pa.field("size_by", pa.string()),
    pa.field("status", pa.string()),
    pa.field("size", pa.int64()),
]
MODEL_FIELDS = [
    pa.field("features", pa.list_(pa.int32())),
    pa.field("weights", pa.list_(pa.float64())),
    pa.field("offset", pa.float64()),
    pa.field("ranking", pa.list_(pa.int32())),
    pa.field("evidence_groups", pa.list_(pa.int32())),
]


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
    evidence_groups: Indices | None = None
    """For each selected feature, the number of the group that it was found with, or -1 if on its own evidence."""

    @classmethod
    def from_row(cls, row: Mapping[str, Any]) -> "Model":
        return cls(
            row["features"], Hyperplane(row["weights"], row["offset"]), row["ranking"], row.get("evidence_groups")
        )
