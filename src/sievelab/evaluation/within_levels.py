"""How much of a signal is left among samples that agree in a column which follows the outcome.

The figure is the AUC, correlation or concordance of each sample's mean held-out prediction, averaged over the levels by
how much the outcome varies in them. A number such as an age is cut into up to five ranges. The interval resamples the
samples or groups, and takes the predictions as given. If each level holds one class, nothing can be compared.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from sievelab.arrays import Indices
from sievelab.design.columns import Column, quantile_bins, undeclared_columns
from sievelab.design.confounding import followers
from sievelab.evaluation.predictions import pooled
from sievelab.resampling.fits import Fit
from sievelab.resampling.measures import measures_of
from sievelab.stats.intervals import Estimate
from sievelab.task.predictions import Predictions
from sievelab.task.task import Task

MOST_COLUMNS, MOST_RANGES, RESAMPLES = 3, 5, 200
FEWEST_SAMPLES = 10
"""In levels that allow a comparison."""


@dataclass(frozen=True)
class WithinLevels:
    column: str
    levels: int
    """A quantity is cut into ranges."""
    measure: str
    overall: float
    within: Estimate | None
    """None if too few samples share a level with one of another outcome."""


def signal_within_levels(task: Task, fits: list[Fit], name: str) -> list[WithinLevels]:
    """By the named measure of each sample's mean held-out prediction, with an interval from resampling the units."""
    own = task.own()
    columns = [column for column in undeclared_columns(own) if not column.is_follow_up]
    if not (found := followers(own, columns)[:MOST_COLUMNS]):
        return []
    rows, predictions = pooled(fits)
    rows, place, times = np.unique(rows, return_inverse=True, return_counts=True)
    means: dict[str, Any] = {
        field: (np.add.reduceat(part[np.argsort(place)], np.cumsum(times) - times).T / times).T
        for field, part in predictions.arrays().items()
    }
    tested = task.with_values(task.X[:, :0]).take(rows)
    return [_within(tested, Predictions(**means), name, column, _levels(column)[rows]) for column, _ in found]


def _levels(column: Column) -> Indices:
    if column.is_quantity and column.numbers is not None and column.levels > MOST_RANGES:
        return quantile_bins(column.numbers, int(np.clip(column.known.sum() // 20, 2, MOST_RANGES)))
    return column.codes


def _within(task: Task, predictions: Predictions, name: str, column: Column, codes: Indices) -> WithinLevels:
    y, scores, unit = task.outcome, task.outcome.rank_scores, np.unique(task.units, return_inverse=True)[1]
    measure, levels = measures_of(y)[name].of, np.unique(codes[codes >= 0])

    def mean_over_levels(rows: Indices) -> tuple[float, int]:
        """A level counts by how much the outcome varies in it. Also, the samples of the levels that count."""
        parts = [part for level in levels if (part := rows[codes[rows] == level]).size > 1]
        parts = [part for part in parts if np.ptp(scores[part], axis=0).any()]
        values = np.array([measure(y.take(part), predictions.take(part)) for part in parts], float)
        weights = np.array([part.size * scores[part].var(axis=0).sum() for part in parts]) * np.isfinite(values)
        value = np.nansum(values * weights) / weights.sum() if weights.any() else np.nan
        return float(value), sum(part.size for part, weight in zip(parts, weights, strict=True) if weight)

    (value, samples), within, rng = mean_over_levels(np.arange(unit.size)), None, np.random.default_rng(0)
    if samples >= FEWEST_SAMPLES:
        draws = rng.multinomial(unit.max() + 1, np.full(unit.max() + 1, 1 / (unit.max() + 1)), RESAMPLES)
        resampled = [mean_over_levels(np.repeat(np.arange(unit.size), times[unit]))[0] for times in draws]
        within = Estimate(value, *np.nanquantile(resampled, [0.025, 0.975]).tolist())
    return WithinLevels(column.name, levels.size, name, float(measure(y, predictions) or 0), within)
