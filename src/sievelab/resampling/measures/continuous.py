"""Measures of predicted quantities."""

import numpy as np

from sievelab.arrays import Data
from sievelab.methods.standardize import standardize
from sievelab.resampling.measures.measure import EXPLAINED, Measure, PrimaryMeasures, signed_effects
from sievelab.task.outcomes import Continuous
from sievelab.task.predictions import Predictions


def _squared_error(y: Continuous, predictions: Predictions) -> float:
    return float(np.mean((y.target - predictions.decisions) ** 2))


def _r2(y: Continuous, predictions: Predictions) -> float | None:
    return 1 - _squared_error(y, predictions) / float(y.target.var()) if np.ptp(y.target) else None


def _correlation(y: Continuous, predictions: Predictions) -> float | None:
    if not np.ptp(y.target):
        return None
    return float(np.corrcoef(y.target, predictions.decisions)[0, 1]) if np.ptp(predictions.decisions) else 0.0


MEASURES = {
    "r2": Measure(
        "R²",
        _r2,
        "above",
        (-np.inf, 1),
        0,
        reach=EXPLAINED,
        denominator=lambda own: own["mse"] / np.where(own["r2"] < 1, 1 - own["r2"], np.nan),
        meaning="The share of the variance that is predicted: 0 is a guess, and 1 perfect.",
    ),
    "rmse": Measure("RMSE", lambda y, p: _squared_error(y, p) ** 0.5, range=(0, np.inf)),
    "mae": Measure(
        "MAE",
        lambda y, p: float(np.abs(y.target - p.decisions).mean()),
        range=(0, np.inf),
        meaning="How far a prediction is off on average, in the outcome's unit.",
    ),
    "mse": Measure("MSE", _squared_error, range=(0, np.inf)),
    "correlation": Measure(
        "Correlation", _correlation, "above", (-1, 1), 0, reach=EXPLAINED, meaning="Of predicted with observed values."
    ),
}


def primary_measures(weighted: bool) -> PrimaryMeasures:
    return PrimaryMeasures("r2", "mse", "correlation")


def describe_effect(y: Continuous) -> str:
    return "the correlation with the outcome"


def effects(X: Data, y: Continuous) -> dict[str, np.ndarray]:
    correlations = (y.target - y.target.mean()) @ standardize(X)[0] / y.target.size / y.target.std()
    return signed_effects(correlations, "low values", "high values")
