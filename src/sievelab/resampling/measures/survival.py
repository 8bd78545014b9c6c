"""Measures of predicted survival."""

from collections.abc import Callable

import numpy as np

from sievelab.arrays import Data, dense
from sievelab.resampling.measures.measure import RANKED, Measure, PrimaryMeasures, signed_effects
from sievelab.stats.survival import brier_at, concordance
from sievelab.task.outcomes import Survival
from sievelab.task.predictions import Predictions


def _brier(y: Survival, predictions: Predictions) -> float | None:
    event_free = y.complete(predictions).event_free
    return None if event_free is None else brier_at(y.time, y.event, event_free, y.horizon)


def _concordance(weighted: bool) -> Callable[[Survival, Predictions], float | None]:
    return lambda y, predictions: concordance(y.time, y.event, predictions.decisions, weighted=weighted)


MEASURES = {
    "brier": Measure("Brier score", _brier),
    "concordance": Measure(
        "Concordance",
        _concordance(False),
        "above",
        chance=0.5,
        reach=RANKED,
        meaning="How often, of two samples, that with the earlier event is given the higher risk: 0.5 is a guess.",
    ),
    "uno_concordance": Measure("Uno's concordance", _concordance(True), "above", chance=0.5, reach=RANKED),
}


def primary_measures(weighted: bool) -> PrimaryMeasures:
    return PrimaryMeasures("concordance", "brier", "concordance")


def describe_effect(y: Survival) -> str:
    return "about the log hazard ratio for one standard deviation"


def effects(X: Data, y: Survival) -> dict[str, np.ndarray]:
    from sievelab.solvers.partial_likelihood import RiskSets  # Loads Numba.

    tests = RiskSets(y.event, y.time).score_tests(dense(X))
    return signed_effects(tests / np.sqrt(y.event.sum()), "late events", "early events")
