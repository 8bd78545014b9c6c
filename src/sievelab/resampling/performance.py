"""Measures with their intervals: on one test set, and over random splits."""

from collections.abc import Iterator, Sequence

import numpy as np

from sievelab.arrays import Indices, Vector
from sievelab.resampling.measures import MEASURES, Measure, measured
from sievelab.stats.diagnostic import delong_interval
from sievelab.stats.intervals import Estimate, overlap_interval, proportion_interval
from sievelab.task.outcomes import Outcome
from sievelab.task.predictions import Predictions

RESAMPLES = 1000
FEWEST_TO_RESAMPLE = 10
"""With fewer independent units, the bootstrap's interval is far too narrow; with one, it has no width."""


def performance(
    y: Outcome,
    predictions: Predictions,
    groups: Indices | None = None,
    level: float = 0.95,
    names: Sequence[str] | None = None,
) -> dict[str, Estimate]:
    """Each measure that is defined on a test set, or each of those named, with the model taken as given.

    An error rate has Wilson's interval, and the AUC of two classes DeLong's where that is sound. Any other, and any
    with `groups`, has the bootstrap's, and no narrower. With too few units to resample, such a one has NaN for bounds.
    """
    values = {name: value for name, value in measured(y, predictions, names).items() if value is not None}
    unit = np.arange(y.strata.size) if groups is None else np.unique(groups, return_inverse=True)[1]
    units, rates = unit.max() + 1, {name for name in values if MEASURES[name].percent and MEASURES[name].trials}
    counts = [np.unique(unit[y.strata == code]).size for code in range(max(y.strata.max() + 1, 2))]
    closed = {}
    if "auc" in values and y.kind == "binary" and units == unit.size and min(counts) >= FEWEST_TO_RESAMPLE:
        auc = delong_interval(predictions.decisions, y.strata == 1, level)
        closed = {"auc": auc} if 0 < auc.low < auc.high < 1 else {}  # Near its ends an AUC is far from normal.
    resampled = [
        name
        for name in (values if units >= FEWEST_TO_RESAMPLE else ())
        if units < unit.size or name not in (*rates, *closed)
    ]
    draws = [
        list(measured(y.take(rows), predictions.take(rows), resampled).values())
        for rows in bootstrap(unit, RESAMPLES if resampled else 0)
    ]
    estimates = {name: Estimate(value, np.nan, np.nan) for name, value in values.items()} | closed
    for name, column in zip(resampled, np.array(draws, float).T, strict=True):
        estimates[name] = Estimate(values[name], *np.nanquantile(column, [(1 - level) / 2, (1 + level) / 2]).tolist())
    return estimates | {
        name: _widened(own, MEASURES[name], counts, units, level)
        for name, own in estimates.items()
        if name in resampled or name in rates
    }


def bootstrap(unit: Indices, resamples: int) -> Iterator[Indices]:
    """The rows of each resample of the units, which are numbered from 0."""
    rng, members = np.random.default_rng(0), np.split(np.argsort(unit), np.cumsum(np.bincount(unit))[:-1])
    for _ in range(resamples):
        drawn = rng.integers(len(members), size=len(members))
        yield drawn if len(members) == unit.size else np.concatenate([members[member] for member in drawn])


def over_splits(
    name: str, values: Vector, ratio: float, counts: Sequence[int], units: int, level: float = 0.95
) -> Estimate:
    """A measure's mean over splits whose test part is `ratio` times the training part.

    The interval is for the model that is fitted on all the samples, on new ones from the same source: see `Reach`.
    Splits that all agree would give an interval of no width, so none is narrower than the binomial one for the number
    of independent `units`, of which `counts` hold each class.
    """
    measure = MEASURES[name]
    reach = measure.reach if measure.better == "above" else measure.reach[::-1]
    if measure.percent and measure.trials:
        ratio += _share_of_models(values, min(measure.trials(counts), units) * ratio / (1 + ratio))
    return _widened(overlap_interval(values, ratio, level).stretch(*reach), measure, counts, units, level)


def _share_of_models(rates: Vector, tested: float) -> float:
    """Of a rate's variance over the splits, what testing so few units cannot explain.

    That much is due to the models, as where a weak one calls every sample positive in some splits and negative in
    others. The last model is one more such draw, so this share does not average out.
    """
    rates = rates[~np.isnan(rates)]
    if rates.size < 2 or not (tested and rates.var()):
        return 0.0
    return max(1 - rates.mean() * (1 - rates.mean()) / tested / rates.var(), 0.0)


def _widened(own: Estimate, measure: Measure, counts: Sequence[int], units: int, level: float) -> Estimate:
    if np.isnan(own.value):
        return own
    floor = proportion_interval(own.value, min(measure.trials(counts), units), level) if measure.trials else own
    low, high = np.clip([np.fmin(own.low, floor.low), np.fmax(own.high, floor.high)], *measure.range).tolist()
    return Estimate(own.value, low, high)
