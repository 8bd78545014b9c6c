"""Predicted risks of an event, be it a class or a death by the horizon, and the benefit of acting on them."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from sievelab.arrays import Indices, Mask, Vector
from sievelab.pipeline.operating_point import weigh_sides
from sievelab.stats.intervals import Estimate, proportion_interval
from sievelab.stats.survival import survival_interval
from sievelab.task.outcomes import Outcome
from sievelab.task.outcomes.survival import Survival
from sievelab.task.predictions import Predictions

THRESHOLDS = np.arange(1, 96) / 100


@dataclass(frozen=True)
class Risks:
    name: str
    """Of the event."""
    predicted: Vector
    y: Survival
    """A class is an event before the horizon, with nobody censored until after it."""

    def observed(self, chosen: Mask | slice = slice(None)) -> Estimate:
        """The share of these samples that had the event."""
        free = survival_interval(self.y.time[chosen], self.y.event[chosen], self.y.horizon)
        return Estimate(1 - free.value, 1 - free.high, 1 - free.low)

    def calibration_curve(self) -> pd.DataFrame:
        """Predicted and observed risk in groups of equal size, of about twenty samples or more."""
        count = min(max(self.predicted.size // 20, 3), 10)
        group = np.quantile(self.predicted, np.arange(1, count) / count).searchsorted(self.predicted)
        return pd.DataFrame(
            {"event": self.name, "samples": own.sum(), "predicted": self.predicted[own].mean()}
            | self.observed(own).columns("observed")
            for own in (group == number for number in np.unique(group))
        )

    def decision_curve(self, prevalence: float | None = None) -> pd.DataFrame:
        """The net benefit, in true positives for each sample, of treating those whose risk reaches a threshold.

        A false positive costs the threshold's odds (Vickers and Elkin 2006). With a `prevalence`, the samples with and
        without the event are weighed as in that population.
        """
        share, odds = self.observed().value, THRESHOLDS / (1 - THRESHOLDS)
        treated = self.predicted >= THRESHOLDS[:, None]
        true = np.array([own.mean() * self.observed(own).value if own.any() else 0 for own in treated])
        false = treated.mean(axis=1) - true
        if prevalence and 0 < share < 1:
            true, false, share = true * prevalence / share, false * (1 - prevalence) / (1 - share), prevalence
        benefits = {"net_benefit": true - false * odds, "treat_all": share - (1 - share) * odds}
        return pd.DataFrame({"event": self.name, "threshold": THRESHOLDS, **benefits})


def risks_of(y: Outcome, predictions: Predictions) -> list[Risks]:
    """Of the positive class, of each of more classes, or of the event. None where follow-up ends before the horizon."""
    if isinstance(y, Survival):
        followed = y.time.max() > y.horizon or y.event[y.time == y.time.max()].all()
        risks = 1 - np.asarray(y.complete(predictions).event_free)
        return [Risks(f"the event by time {y.horizon:.4g}", risks, y)] * bool(followed)
    if predictions.probabilities is None:
        return []
    return [
        Risks(name, predictions.probabilities[:, code], Survival(y.strata == code, 2.0 * (y.strata != code), 1.0))
        for code, name in enumerate(y.names)
        if code or y.score_shape
    ]


def rates_at_horizon(y: Outcome, predictions: Predictions, units: Indices) -> dict[str, Estimate]:
    """Of a risk score whose threshold is 0, with Wilson's intervals for the effective number of units (Kish)."""
    found, flagged = {}, predictions.decisions > 0
    for (name, weights), right in zip(weigh_sides(y).items(), (flagged, ~flagged), strict=True):
        if weights.any():
            effective = weights.sum() ** 2 / np.square(np.bincount(units, weights)).sum()
            found[name] = proportion_interval(float(np.average(right, weights=weights)), effective)
    return found
