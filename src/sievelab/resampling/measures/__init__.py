"""Measures of predictions against outcomes.

Each outcome has a module here, with its `MEASURES`, `primary_measures`, `effects` and `describe_effect`. They stand
apart from the outcomes so that editing a measure reruns no fit.
"""

from collections.abc import Sequence

import numpy as np

from sievelab.arrays import Data
from sievelab.loading import modules_of
from sievelab.resampling.measures.classes import area_under_roc, balanced_error, error_rate  # noqa: F401
from sievelab.resampling.measures.measure import Measure, PrimaryMeasures
from sievelab.task.outcomes import OUTCOMES, Outcome
from sievelab.task.predictions import Predictions

_MODULES = modules_of(__name__)

MEASURES: dict[str, Measure] = {name: own for family in OUTCOMES for name, own in _MODULES[family].MEASURES.items()}
"""For their labels, directions and ranges. Outcomes may share a name, so values come from `measures_of`."""


def measures_of(y: Outcome) -> dict[str, Measure]:
    return {name: own for name, own in _MODULES[y.family].MEASURES.items() if own.only in (None, y.kind)}


def measured(y: Outcome, predictions: Predictions, names: Sequence[str] | None = None) -> dict[str, float | None]:
    """Each of the measures, or of those named, that suits the outcome."""
    own = measures_of(y)
    return {name: own[name].of(y, predictions) for name in names or own if name in own}


def primary_measures(y: Outcome, weighted: bool = False) -> PrimaryMeasures:
    """`weighted` if the classes are."""
    return _MODULES[y.family].primary_measures(weighted)


def effects(X: Data, y: Outcome) -> dict[str, np.ndarray]:
    """For each feature, at least its `effect_size` and what it is `higher_in`."""
    return _MODULES[y.family].effects(X, y)


def describe_effect(y: Outcome) -> str:
    return _MODULES[y.family].describe_effect(y)
