"""What a measure is, and the part that each plays in an answer."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

import numpy as np

from sievelab.arrays import Vector
from sievelab.task.outcomes import Kind
from sievelab.task.predictions import Predictions


class Reach(NamedTuple):
    """How many times as far as Nadeau and Bengio's interval over splits one must reach, to hold the performance of the
    model that is then fitted on all the samples.

    Splits of one table hide part of its luck, since samples that flatter a test are lacking from that split's training.
    The last model also has more samples to learn from, so the better side reaches further. The factors were found on
    simulated tables of 50 to 120 samples, apart from those on which `make verdict` checks them.
    """

    worse: float
    better: float


COUNTED, RANKED, SQUARED, EXPLAINED = Reach(1.05, 1.15), Reach(1.15, 1.4), Reach(1.45, 1.55), Reach(1.25, 2.0)
"""For a share of errors, a share of pairs in order, a mean loss, and a share of the variance."""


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
    reach: Reach = SQUARED
    denominator: Callable[[Mapping[str, Vector]], Vector] | None = None
    """From all the measures of each split, what this one was divided by. Where that is small, the ratio runs wild."""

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
