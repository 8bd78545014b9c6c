"""Choosing the size of a panel, and what that choice does to its estimated performance."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from numpy.random import Generator

from sievelab.arrays import Indices, Matrix, Vector, columns
from sievelab.methods.standardize import standardize
from sievelab.resampling.measures import MEASURES, measured, measures_of
from sievelab.task.predictions import Predictions
from sievelab.task.task import Task

RESAMPLES = 300
STAND_INS, LEAST_CORRELATION = 3, 0.7


def smallest_within(values: Vector, name: str, margin: float) -> int:
    """The first of the candidates, by rising size, that is within the margin of the last, which is the full model."""
    losses = np.array(values, float) * (1 if MEASURES[name].better == "below" else -1)
    return int(np.flatnonzero(np.append(losses[:-1] <= losses[-1] + margin, True))[0])


def correct_for_choice(
    task: Task, rows: Indices, candidates: Sequence[Predictions], chosen: int, name: str, margin: float, rng: Generator
) -> dict[str, float]:
    """What to add to each measure of the candidate that `smallest_within` chose, to take out the luck of the choice.

    The candidates predict the same held-out `rows`. The choice is made again on bootstrap samples of the units, and
    judged on the units left out (Tsamardinos, Greasidou and Borboudakis 2018).
    """
    unit, y, judged = np.unique(task.units[rows], return_inverse=True)[1], task.outcome.take(rows), []
    for _ in range(RESAMPLES):
        times = np.bincount(rng.integers(unit.max() + 1, size=unit.max() + 1), minlength=unit.max() + 1)[unit]
        drawn, left = np.repeat(np.arange(rows.size), times), np.flatnonzero(times == 0)
        if left.size:
            seen = y.take(drawn)
            values = np.array([measures_of(y)[name].of(seen, candidate.take(drawn)) for candidate in candidates], float)
            judged.append(measured(y.take(left), candidates[smallest_within(values, name, margin)].take(left)))
    naive = pd.Series(measured(y, candidates[chosen]), dtype=float)
    return (pd.DataFrame(judged, dtype=float).mean() - naive).dropna().to_dict()


def stand_ins(values: Matrix, members: Indices) -> list[list[tuple[int, float]]]:
    """For each member, the few columns outside the panel that follow it most closely, with their correlations."""
    Z = standardize(values)[0]
    correlations = columns(Z, members).T @ Z / len(Z)
    correlations[:, members] = 0
    closest = np.argsort(-np.abs(correlations), axis=1, kind="stable")[:, :STAND_INS]
    return [
        [(int(column), float(row[column])) for column in best if abs(row[column]) >= LEAST_CORRELATION]
        for row, best in zip(correlations, closest, strict=True)
    ]
