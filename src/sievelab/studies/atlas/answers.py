"""A claim of the atlas with its test, and the row that reports it."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

import pandas as pd

from sievelab.stats.intervals import Estimate
from sievelab.stats.verdict import verdict
from sievelab.studies.atlas.results import Results, clip
from sievelab.studies.paper.claims.contrasts import Contrast, Finding, Term, largest

FEWEST_SETS = 5
"""With fewer families, a t interval rests on its assumptions alone, and no verdict is given."""

UNTESTED = Estimate(math.nan, math.nan, math.nan)


@dataclass(frozen=True)
class Answer:
    """The claim is that what `test` describes lies on one `side` of `margin`."""

    question: int
    claim: str
    statement: str
    test: str
    side: Literal["above", "below"]
    margin: float
    finding: Finding
    sets: int = 1
    """The independent observations: families of tasks."""
    tasks: int = 1

    def row(self) -> dict[str, Any]:
        found = clip(self.finding.estimate)
        return (
            {name: getattr(self, name) for name in ("question", "claim", "statement", "test", "side", "margin")}
            | {"source": "atlas", "estimate": found.value, "low": found.low, "high": found.high}
            | {"verdict": verdict(found, self.side, self.margin), "sets": self.sets, "note": self.finding.extreme}
            | {"tasks": self.tasks, "sets_needed": self.sets_needed}
        )

    @property
    def sets_needed(self) -> int | None:
        """With how many families an interval that now holds the margin would leave it, if mean and spread stayed."""
        found = self.finding.estimate
        if self.sets < FEWEST_SETS or not found.low < self.margin < found.high or found.value == self.margin:
            return None
        reach = (found.high if found.value < self.margin else found.low) - found.value
        return math.ceil(self.sets * (reach / (self.margin - found.value)) ** 2)


def largest_mean(results: Results, values: Mapping[str, pd.Series]) -> tuple[Finding, int, int]:
    """Of values by task, the largest mean over families; and the fewest families and tasks behind a mean."""
    pooled = {name: results.by_family(series) for name, series in values.items()}
    sets, tasks = (min(map(len, each.values()), default=0) for each in (pooled, values))
    if sets < FEWEST_SETS:
        return Finding(UNTESTED, f"It takes results on at least {FEWEST_SETS} independent sets."), sets, tasks
    finding = largest({name: Contrast([Term(1.0, series.to_numpy(float))]) for name, series in pooled.items()})
    return finding if len(values) > 1 else Finding(finding.estimate), sets, tasks
