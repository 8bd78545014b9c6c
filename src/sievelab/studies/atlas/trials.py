"""The trials of a data set: its splits and its cohort, or the replicates of a simulated one."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from sievelab.arrays import Indices, columns
from sievelab.resampling import replicates, splits
from sievelab.resampling.seeds import generator
from sievelab.task.outcomes import Classes
from sievelab.task.task import Task

UNSEEN = 1000
"""The test samples of a simulated replicate."""


class Replicate(replicates.Trial):
    def test(self) -> Task:  # type: ignore[override]
        y = np.resize([1.0, -1.0], UNSEEN)
        unseen = self.scenario.draw(y, generator(self.record["seed"], "test samples"))
        return Task(columns(unseen, self.shuffle), Classes.of_signs(y))


def real_trials(task: Task, truth: Indices | None, count: int, test_fraction: float, seed: int) -> list[splits.Trial]:
    """The columns of the true features, if any are known, are `relevant` in each record."""
    trials = splits.draw_trials(task, range(count), seed, test_fraction, cohort=True)
    return [splits.Trial({**trial.record, "relevant": truth}, task) for trial in trials]


def simulated_trials(cell: Mapping[str, Any], count: int, seed: int) -> list[Replicate]:
    records = replicates.plan(cell, range(count), seed, None)
    return [Replicate(record | {"split": record["replicate"]}) for record in records]
