"""The source of a cell's tables: a distribution, or a large real set. Each table comes with fresh samples."""

from dataclasses import dataclass, replace
from math import sqrt

import numpy as np

from sievelab.arrays import Indices, Mask, Matrix, Vector
from sievelab.names import numbered
from sievelab.studies.verdict.flaws import ASSAYS, FLAWS, Table
from sievelab.studies.verdict.settings import Cell
from sievelab.task.outcomes import Classes, Continuous, Outcome, Survival
from sievelab.task.splitting import holdout
from sievelab.task.task import Task

FRESH = 2000
"""Simulated samples on which a table's models are measured. Every table draws its own."""

SHARED = 0.7
"""The correlation of a feature between two replicates of one unit, given their outcome."""

CENSORING = 0.4
"""Its rate, where the baseline hazard is 1."""


@dataclass(frozen=True)
class Draw:
    table: Task
    """All that is known of its design is in its ids and its `sample_info`."""
    fresh: Task
    true: Mask | None
    """The features that it is right to list; None for a real set."""


def draw_from_set(task: Task, samples: int, rng: np.random.Generator) -> Draw:
    """About that many samples, in the set's own mix of outcomes. The rest are the fresh ones."""
    task = task.own()
    drawn = holdout(replace(task, batches=None), samples / task.y.size, rng)
    plain = replace(task, sample_info={"patient": task.groups} if task.groups else {})
    return Draw(plain.take(np.flatnonzero(drawn)), plain.take(np.flatnonzero(~drawn)), None)


def simulate(cell: Cell, rng: np.random.Generator) -> Draw:
    """Classes are normal with one covariance. Another outcome follows the scenario's mean, taken as coefficients."""
    scenario, units = cell.distribution(), cell.samples // cell.replicates
    unit = np.append(np.repeat(np.arange(units), cell.replicates), units + np.arange(FRESH))
    X = scenario.draw(np.zeros(units + FRESH), rng)
    if cell.outcome == "classes":
        codes = np.concatenate([_codes(cell, units), _codes(cell, FRESH)])
        means = _class_means(cell, scenario.mean)
        y: Outcome = Classes(codes, numbered("c", len(means)))
        shifts, true = means[codes], np.ptp(means, axis=0) > 0
    else:
        y, shifts, true = _following(cell, X @ scenario.mean, rng), np.zeros_like(X), scenario.mean != 0
    if cell.replicates > 1:
        X = sqrt(SHARED) * X[unit] + sqrt(1 - SHARED) * scenario.draw(np.zeros(unit.size), rng)
    table, ids = Table(X + shifts[unit], y.take(unit), true), numbered("S", unit.size)
    if cell.replicates > 1 and cell.shown_by == "column":
        table.columns["donor"] = np.char.add("d", unit.astype(str))
    elif cell.replicates > 1 and cell.shown_by == "ids":
        ids = tuple(f"P{own:02}_rep{row % cell.replicates + 1}" for row, own in enumerate(unit))
    if cell.flaw:
        FLAWS[cell.flaw](table, rng)
    task = Task(
        ASSAYS[cell.assay](table.X, rng),
        table.outcome,
        feature_names=numbered("G", cell.features),
        sample_ids=ids,
        sample_info={name: tuple(column) for name, column in table.columns.items()},
    )
    own, fresh = np.split(np.arange(unit.size), [cell.samples])
    return Draw(task.take(own), task.take(fresh), table.true)


def _codes(cell: Cell, count: int) -> Indices:
    return np.cumsum(cell.shares).searchsorted((np.arange(count) + 0.5) / count)


def _class_means(cell: Cell, mean: Vector) -> Matrix:
    """Of two classes, ±μ. Of more, each has 2μ on m features of its own."""
    if len(cell.shares) == 2:
        return np.array([-mean, mean])
    return np.array([np.roll(2 * mean, code * cell.m) for code in range(len(cell.shares))])


def _following(cell: Cell, scores: Vector, rng: np.random.Generator) -> Outcome:
    if cell.outcome == "continuous":
        return Continuous(scores + rng.standard_normal(scores.size))
    time, censored = rng.exponential(np.exp(-scores)), rng.exponential(1 / CENSORING, scores.size)
    return Survival(time <= censored, np.minimum(time, censored))
