"""Linear-TSVM-RFE (Wu and Li 2003): recursive elimination that rescales the features which it keeps."""

from dataclasses import dataclass

import numpy as np

from sievelab.arrays import Data, Indices, Labels, Vector, columns, constant_columns, scale_columns
from sievelab.methods.kernels import Kernel, spread
from sievelab.methods.results import Scores, best_first, ranking_of
from sievelab.methods.rfe import drop_count
from sievelab.methods.tsvm import Search, fit_tsvm


@dataclass(frozen=True)
class Elimination:
    order: Indices
    """Every feature, best first. Features that were dropped together rank by their last weights or by their scores."""
    scales: Vector
    """Each feature's factor after the last round, and 0 for those that were dropped."""


def eliminate(
    X: Data,
    y: Labels,
    unlabeled: Data | None,
    scores: Scores,
    *,
    prune_to: int,
    keep: int,
    step: float,
    score_power: float,
    weight_power: float,
    search: Search,
) -> Elimination:
    """Prune by score and scale by score^power. Then, down to `keep`: fit, drop the least |w|, scale by |w|^power.

    The scales are normalised in each round, so that the labelled rows have a `spread` of 1. Otherwise the repeated
    products would shrink the data until a soft margin ignored it.
    """
    order = ranking_of(scores, X)
    remaining = min(max(prune_to, keep), int(np.count_nonzero(~constant_columns(X))))
    scales = np.zeros(order.size)
    scales[order[:remaining]] = _relative(scores.values[order[:remaining]]) ** score_power
    while remaining:
        features = order[:remaining].copy()
        scales /= spread(scale_columns(columns(X, features), scales[features]))
        if remaining <= keep:
            break
        rows, others = (
            None if part is None else scale_columns(columns(part, features), scales[features])
            for part in (X, unlabeled)
        )
        weights = fit_tsvm(rows, y, others, Kernel(), search)[0].fit.weights
        assert weights is not None
        order[:remaining] = features[best_first(np.abs(weights))]
        scales[features] *= _relative(np.abs(weights)) ** weight_power
        remaining = max(keep, remaining - drop_count(step, remaining))
        scales[order[remaining:]] = 0.0
    return Elimination(order, scales)


def _relative(values: Vector) -> Vector:
    """Each value over the largest; all 1 if none is above 0."""
    return values / values.max() if values.any() else np.ones(values.size)
