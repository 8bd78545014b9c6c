"""What a job is told of its set, and which sets have results that come with the package."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

SHIPPED = Path(__file__).with_name("shipped.parquet")
FACTS = b"sievelab.atlas"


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


def read_facts(path: Path = SHIPPED) -> dict[str, Any]:
    """The shipped `sets` in the order of their row groups, and the `settings` and `fingerprints` that made them."""
    from sievelab.storage.tables import opened  # Planning another study does without Arrow.

    with opened(path) as file:
        return json.loads(file.schema_arrow.metadata[FACTS])
