"""Choosing the size of a panel, and what that choice does to its estimated performance."""

from collections.abc import Sequence
from functools import cache

import numpy as np
import pandas as pd

from sievelab.arrays import Indices, Matrix, Vector, columns
from sievelab.evaluation.judging import Scores
from sievelab.methods.standardize import standardize
from sievelab.resampling.measures import MEASURES, measured, measures_of
from sievelab.resampling.performance import bootstrap
from sievelab.task.predictions import Predictions
from sievelab.task.task import Task

RESAMPLES = 300
STAND_INS, LEAST_CORRELATION = 3, 0.7


def smallest_within(values: Vector, name: str, margin: float) -> int:
    """The first of the candidates, by rising size, that is within the margin of the last, which is the full model."""
    losses = np.array(values, float) * (1 if MEASURES[name].better == "below" else -1)
    return int(np.flatnonzero(np.append(losses[:-1] <= losses[-1] + margin, True))[0])


def keeps_order(scores: Scores, full: Scores, margin: float) -> bool:
    """Of classes, whether the AUC is within twice the margin. With a rare class, a useless model errs seldom too."""
    return "auc" not in full or not np.nanmean(scores["auc"]) < np.nanmean(full["auc"]) - 2 * margin


def correct_for_choice(
    task: Task, rows: Indices, candidates: Sequence[Predictions], chosen: int, name: str, margin: float
) -> dict[str, float]:
    """What to add to each measure of the candidate that `smallest_within` chose, to take out the luck of the choice.

    The candidates predict the same held-out `rows`. The choice is made again on bootstrap samples of the units. Its
    luck is how much better the winner does there than on all the rows (Efron 1983), beyond what the chosen one does.
    """
    y, unit = task.outcome.take(rows), np.unique(task.units[rows], return_inverse=True)[1]
    overall = cache(lambda place: pd.Series(measured(y, candidates[place]), dtype=float))
    luck = overall(chosen) * 0
    for drawn in bootstrap(unit, RESAMPLES):
        seen, predictions = y.take(drawn), [candidate.take(drawn) for candidate in candidates]
        winner = smallest_within(
            np.array([measures_of(y)[name].of(seen, own) for own in predictions], float), name, margin
        )
        for place, sign in ((winner, 1), (chosen, -1)) if winner != chosen else ():
            luck += sign * (pd.Series(measured(seen, predictions[place]), dtype=float) - overall(place)).fillna(0)
    return {
        name: (min if MEASURES[name].better == "above" else max)(-total / RESAMPLES, 0.0)
        for name, total in luck.dropna().items()
    }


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
