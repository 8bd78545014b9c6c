"""Each outcome's calibration on a cohort."""

from functools import singledispatch

import numpy as np

from sievelab.arrays import Indices, Matrix, Vector
from sievelab.resampling.performance import FEWEST_TO_RESAMPLE, bootstrap
from sievelab.stats.calibration import UNDEFINED, linear_calibration, logistic_calibration, survival_calibration
from sievelab.stats.intervals import Estimate
from sievelab.task.outcomes import Classes, Continuous, Outcome, Survival
from sievelab.task.predictions import Predictions

NAMES = ("calibration_intercept", "calibration_slope")
RESAMPLES = 300


def measure_calibration(y: Outcome, predictions: Predictions, units: Indices) -> dict[str, Estimate]:
    """Where units have several samples, an interval is the bootstrap's over the units, and no narrower than without."""
    estimates, (units, groups) = _regress(y, predictions), np.unique(units, return_inverse=True)
    if units.size == groups.size or estimates == (UNDEFINED, UNDEFINED):
        return dict(zip(NAMES, estimates, strict=True))
    draws = [
        [own.value for own in _regress(y.take(rows), predictions.take(rows))]
        for rows in bootstrap(groups, RESAMPLES if units.size >= FEWEST_TO_RESAMPLE else 0)
    ]
    found = {}
    for name, own, values in zip(NAMES, estimates, np.reshape(draws, (-1, 2)).T, strict=True):
        finite = values[np.isfinite(values)]
        low, high = np.quantile(finite, [0.025, 0.975]) if finite.size > RESAMPLES / 2 else (np.nan, np.nan)
        found[name] = Estimate(own.value, float(np.minimum(own.low, low)), float(np.maximum(own.high, high)))
    return found


@singledispatch
def _regress(y: Outcome, predictions: Predictions) -> tuple[Estimate, Estimate]:
    return UNDEFINED, UNDEFINED


@_regress.register
def _(y: Classes, predictions: Predictions) -> tuple[Estimate, Estimate]:
    """More than two classes are judged one by one."""
    if y.score_shape or predictions.probabilities is None:
        return UNDEFINED, UNDEFINED
    return logistic_calibration(log_odds(predictions.probabilities), y.codes == 1)


@_regress.register
def _(y: Continuous, predictions: Predictions) -> tuple[Estimate, Estimate]:
    return linear_calibration(predictions.decisions, y.target)


@_regress.register
def _(y: Survival, predictions: Predictions) -> tuple[Estimate, Estimate]:
    risks = 1 - np.asarray(y.complete(predictions).event_free)
    return survival_calibration(predictions.decisions, risks, y.time, y.event, y.horizon)


def log_odds(probabilities: Matrix) -> Vector:
    return np.diff(np.log(np.maximum(probabilities, 1e-300)))[:, 0]
