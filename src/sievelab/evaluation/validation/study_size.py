"""How large a validation study has to be, if the model does there as in these predictions.

No AUC, rate or R² is assumed to exceed 0.9: nearer to perfect, the formulas would ask for absurdly few samples. Nor is
any study to have under ten samples of a class, or ten events.
"""

import math
from dataclasses import dataclass
from functools import singledispatch

import numpy as np

from sievelab.evaluation.judging import ENOUGH
from sievelab.evaluation.validation.calibration import log_odds, measure_calibration
from sievelab.evaluation.validation.risks import risks_of
from sievelab.resampling.measures import area_under_roc, measured
from sievelab.resampling.performance import bootstrap
from sievelab.stats.intervals import Z_95
from sievelab.stats.study_size import auc_variance, ratio_variance, samples_for, slope_variance
from sievelab.task.outcomes import Classes, Continuous, Outcome, Survival
from sievelab.task.predictions import Predictions

WIDER = {
    "calibration_intercept": 2,
    "observed_to_expected": 2,
    "sensitivity": 2,
    "specificity": 2,
    "calibration_slope": 3,
}
"""Each of these may be so many times less precise than the AUC."""

BEST = 0.9


@dataclass(frozen=True)
class Need:
    half_width: float
    samples: int
    """Independent ones, with the same mix of outcomes."""


def size_study(y: Outcome, predictions: Predictions, precision: float) -> dict[str, Need]:
    """By measure, that of discrimination first. One that is undefined is left out."""
    fewest = math.ceil(ENOUGH / max(min(members.mean() for members in y.informative), 1e-9))
    widths = {name: (variance, precision * WIDER.get(name, 1)) for name, variance in _variances(y, predictions).items()}
    return {
        name: Need(round(pair[1], 10), max(count, fewest))
        for name, pair in widths.items()
        if (count := samples_for(*pair))
    }


@singledispatch
def _variances(y: Outcome, predictions: Predictions) -> dict[str, float]:
    return {}


@_variances.register
def _(y: Classes, predictions: Predictions) -> dict[str, float]:
    """Of more than two classes, for whichever needs most against the rest."""
    found: dict[str, float] = {}
    for risks in risks_of(y, predictions) if all(y.counts) else ():
        positive, share = risks.y.event, risks.y.event.mean()
        right = (predictions.codes == y.names.index(risks.name)) == positive
        own = {
            "auc": auc_variance(min(area_under_roc(risks.predicted, 2.0 * positive - 1) or 0, BEST), share),
            "sensitivity": max(right[positive].var(), BEST * (1 - BEST)) / share,
            "specificity": max(right[~positive].var(), BEST * (1 - BEST)) / (1 - share),
            "observed_to_expected": ratio_variance(share),
            "calibration_slope": slope_variance(log_odds(np.column_stack([1 - risks.predicted, risks.predicted]))),
        }
        found = {name: max(variance, found.get(name, 0)) for name, variance in own.items()}
    return found


@_variances.register
def _(y: Continuous, predictions: Predictions) -> dict[str, float]:
    """After Archer et al. (2021). The intercept is in standard deviations of the outcome."""
    if (r2 := min(measured(y, predictions)["r2"] or 0, BEST)) <= 0:
        return {}
    return {"r2": 4 * r2 * (1 - r2) ** 2, "calibration_intercept": 1 - r2, "calibration_slope": (1 - r2) / r2}


@_variances.register
def _(y: Survival, predictions: Predictions) -> dict[str, float]:
    """With the same follow-up. The concordance's is the bootstrap's, and the slope's that of Cox's regression."""
    draws = [
        measured(y.take(rows), predictions.take(rows), ["concordance"])["concordance"]
        for rows in bootstrap(np.arange(y.time.size), 200)
    ]
    found = {"concordance": float(np.nanvar(np.array(draws, float))) * y.time.size}
    for risks in risks_of(y, predictions):
        if 0 < (share := risks.observed().value) < 1:
            found["observed_to_expected"] = ratio_variance(share) * (1 - share) / np.mean(y.time > y.horizon)
    slope = measure_calibration(y, predictions, np.arange(y.time.size))["calibration_slope"]
    return found | {"calibration_slope": ((slope.high - slope.value) / Z_95) ** 2 * y.time.size}
