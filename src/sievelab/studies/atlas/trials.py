"""The trials of a data set: its splits and its cohort, or the replicates of a simulated or planted one."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from sievelab.arrays import Indices, columns
from sievelab.pipeline.preprocessing import Steps, preprocess
from sievelab.resampling import replicates, splits
from sievelab.resampling.seeds import derive_seed, generator
from sievelab.studies.atlas.arms import STUDY
from sievelab.task.outcomes import Classes
from sievelab.task.task import Task

UNSEEN = 1000
"""The test samples of a simulated replicate."""
PLANTED_FEATURES, PLANTED_T = 20, 4.0
"""How many features are shifted, and the t statistic that each can expect in the training samples."""


class Replicate(replicates.Trial):
    def test(self) -> Task:  # type: ignore[override]
        y = np.resize([1.0, -1.0], UNSEEN)
        unseen = self.scenario.draw(y, generator(self.record["seed"], "test samples"))
        return Task(columns(unseen, self.shuffle), Classes.of_signs(y))


def real_trials(task: Task, truth: Indices | None, count: int, test_fraction: float, seed: int) -> list[splits.Trial]:
    """The columns of the true features, if any are known, are `relevant` in each record."""
    trials = splits.draw_trials(task, range(count), seed, test_fraction, cohort=True)
    records = [{**trial.record, "relevant": truth} for trial in trials]
    if STUDY in task.sample_info:  # With one seed for all studies, a random method's lists would agree between them.
        records[-1]["seed"] = derive_seed(seed, task.name)
    return [splits.Trial(record, task) for record in records]


def planted_trials(
    host: Task, steps: Mapping[str, Any], count: int, test_fraction: float, seed: int
) -> Iterator[splits.Trial]:
    """The host's transformed values, with their correlations and outliers. Labels are dealt out at random, so only the
    features that are then shifted depend on them."""
    values = np.asarray(preprocess(host.X, Steps(**steps))[1])
    samples, spread = len(values), values.std(axis=0, ddof=1)
    shift = PLANTED_T / np.sqrt(samples * (1 - test_fraction)) * spread
    for number in range(count):
        rng = generator(derive_seed(seed, host.name, number), "planted effects")
        y, X = rng.permutation(np.resize([1.0, -1.0], samples)), values.copy()
        true = np.sort(rng.choice(np.flatnonzero(spread > 0), PLANTED_FEATURES, replace=False))
        X[:, true] += np.outer(y, shift[true] * rng.choice([-1, 1], true.size))
        (trial,) = splits.draw_trials(Task(X, Classes.of_signs(y), host.name), [number], seed, test_fraction)
        yield splits.Trial({**trial.record, "relevant": true}, trial.task)


def simulated_trials(cell: Mapping[str, Any], count: int, seed: int) -> list[Replicate]:
    records = replicates.plan(cell, range(count), seed, None)
    return [Replicate(record | {"split": record["replicate"]}) for record in records]
