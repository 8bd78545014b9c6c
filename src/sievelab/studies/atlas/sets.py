"""What a job is told of its set."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class SetPlan:
    name: str
    role: str
    assay: str = ""
    entry: str | None = None
    """Its entry in the catalogue."""
    data: str | None = None
    """The name of its stored task."""
    steps: Mapping[str, Any] | None = field(default_factory=dict)
    family: str | None = None
    cell: Mapping[str, Any] | None = None
    """The distribution of a simulated set."""
