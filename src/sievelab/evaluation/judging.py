"""The verdicts, from measures over splits. Each rests on one comparison that is fixed before any data are seen."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

import numpy as np
from scipy.special import ndtri

from sievelab.arrays import Vector
from sievelab.resampling.measures import MEASURES, PrimaryMeasures
from sievelab.resampling.performance import over_splits
from sievelab.stats.intervals import Estimate, overlap_interval
from sievelab.stats.verdict import direction

Scores: TypeAlias = Mapping[str, Vector]
"""One pipeline's measures, each with a value for every split."""

ENOUGH = 10
"""With fewer independent samples of a class, one more mistake moves its error rate by over 10 points."""

FURTHER_ALPHA = 0.01
"""Shared by all learners but the main one (Bonferroni), so that trying them adds little to the false `yes` on noise."""

LEAST_SKILL = 0.05
"""A model that removes less than this share of a guess's proper score predicts next to nothing."""


@dataclass(frozen=True)
class Comparison:
    verdict: Literal["helps", "hurts", "no_gain", "cannot_tell"]
    gain: Estimate
    """In the told measure, with its 95% interval."""
    proper_gain: Estimate
    """With its 90% interval, which is a one-sided test at 5% each way."""
    detectable_gain: float
    """The gain that these splits would have shown four times in five."""


@dataclass(frozen=True)
class Judge:
    yardstick: PrimaryMeasures
    ratio: float
    """Of a split's test samples to its training samples."""
    counts: Sequence[int]
    """The independent units that hold each class, or the event."""
    units: int
    margin: float

    def level(self, name: str, scores: Scores, level: float = 0.95) -> Estimate:
        return over_splits(name, scores[name], self.ratio, self.counts, self.units, level)

    def change(self, name: str, scores: Scores, baseline: Scores, level: float = 0.95) -> Estimate:
        """The measure less the baseline's, if both were fitted on all the samples."""
        reach = float(np.mean(MEASURES[name].reach))
        return self._paired(name, scores, baseline, level, reach)

    def gain(self, name: str, scores: Scores, baseline: Scores, level: float = 0.95) -> Estimate:
        """How much better than the baseline."""
        return self.change(name, *_better_first(name, scores, baseline), level)

    def test(self, name: str, scores: Scores, baseline: Scores, level: float = 0.95) -> Estimate:
        """The gain of one method over another, whatever their last models. As a test, it holds its level unwidened."""
        return self._paired(name, *_better_first(name, scores, baseline), level, 1)

    def beats_chance(self, scores: Scores, alpha: float = 0.05) -> bool:
        name = self.yardstick.signal
        above = direction(self.level(name, scores, 1 - alpha), MEASURES[name].chance or 0) == "above"
        return above and min(self.counts) >= ENOUGH

    def signal(self, scores: Scores, guess: Scores) -> Literal["yes", "no", "cannot_tell"]:
        """Whether a model that is trained on this many samples predicts better than a guess."""
        proper = self.yardstick.proper
        if min(self.counts) < ENOUGH:
            return "cannot_tell"
        if self.beats_chance(scores):
            return "yes"
        useless = direction(self.test(proper, scores, guess), LEAST_SKILL * float(np.nanmean(guess[proper]))) == "below"
        return "no" if useless else "cannot_tell"

    def compare(self, scores: Scores, baseline: Scores, signal: str = "yes") -> Comparison:
        """A difference counts if the proper score shows it, the told measure leans its way, and it may matter."""
        gain = self.gain(self.yardstick.told, scores, baseline)
        proper = self.test(self.yardstick.proper, scores, baseline, 0.9)
        error = (self.test(self.yardstick.told, scores, baseline).high - gain.value) / ndtri(0.975)
        detectable = float(error * (ndtri(0.95) + ndtri(0.8)))
        small, harmless = direction(gain, self.margin) == "below", direction(gain, -self.margin) == "above"
        if min(self.counts) < ENOUGH:
            return Comparison("cannot_tell", gain, proper, detectable)
        if direction(proper) == "above" and gain.value > 0 and not small and signal == "yes":
            return Comparison("helps", gain, proper, detectable)
        if direction(proper) == "below" and gain.value < 0 and not harmless and signal != "no":
            return Comparison("hurts", gain, proper, detectable)
        return Comparison("no_gain" if small or signal == "no" else "cannot_tell", gain, proper, detectable)

    def _paired(self, name: str, scores: Scores, baseline: Scores, level: float, reach: float) -> Estimate:
        """A count of errors that never differs may yet differ in new samples."""
        measure = MEASURES[name]
        change = overlap_interval(scores[name] - baseline[name], self.ratio, level).stretch(reach, reach)
        if not (measure.percent and measure.trials):
            return change
        least = ndtri((1 + level) / 2) / (min(measure.trials(self.counts), self.units) + 1)
        return Estimate(change.value, min(change.low, change.value - least), max(change.high, change.value + least))


def gather_scores(rows: Sequence[Mapping[str, Any]], names: Iterable[str]) -> dict[str, Vector]:
    """From a row for each split. Of a measure that is a ratio, they are the pooled ratio's linearised values."""
    scores = {name: np.array([row.get(name) for row in rows], float) for name in names}
    for name in (name for name in scores if name in MEASURES and MEASURES[name].denominator):
        own, weights = scores[name], MEASURES[name].denominator(scores)  # type: ignore[misc]
        if (known := np.isfinite(own * weights)).any():
            pooled = np.average(own[known], weights=weights[known])
            scores[name] = np.where(known, pooled + (own - pooled) * weights / weights[known].mean(), own)
    return scores


def _better_first(name: str, scores: Scores, baseline: Scores) -> tuple[Scores, Scores]:
    """In the order whose difference is positive where `scores` are the better."""
    return (scores, baseline) if MEASURES[name].better == "above" else (baseline, scores)
