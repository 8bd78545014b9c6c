"""What a measure is, and the part that each plays in an answer."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from sievelab.arrays import Vector
from sievelab.task.outcomes import Kind
from sievelab.task.predictions import Predictions


@dataclass(frozen=True)
class Measure:
    label: str
    of: Callable[[Any, Predictions], float | None]
    """Of an outcome and the predictions of it; None where these samples leave it undefined."""
    better: Literal["below", "above"] = "below"
    range: tuple[float, float] = (0, 1)
    chance: float | None = None
    """What guessing scores, unless that depends on the outcome."""
    trials: Callable[[Sequence[int]], float] | None = None
    """From the counts of the classes, the number of coin tosses whose share of heads would be as uncertain."""
    percent: bool = False
    only: Kind | None = None
    """The one kind of its outcome that it suits, if not all."""
    meaning: str = ""
    """For the report's summary, which shows only the measures that have one. {0} and {1} are two classes' names."""

    @property
    def noun(self) -> str:
        """The label, inside a sentence."""
        common = self.label.split()[0] in ("Error", "Balanced", "Concordance", "Correlation")
        return self.label.lower() if common else self.label


@dataclass(frozen=True)
class PrimaryMeasures:
    """By their names."""

    told: str
    """In which answers are told, in points."""
    proper: str
    """By which two pipelines are compared. It sees a gain far sooner than a count of errors does."""
    signal: str
    """By which one is compared with chance."""


def signed_effects(effect: Vector, negative: str, positive: str) -> dict[str, np.ndarray]:
    return {"higher_in": np.select([effect < 0, effect > 0], [negative, positive], ""), "effect_size": effect}
