"""Fit methods and learners on every split of each task of one set of the atlas."""

import json
from pathlib import Path
from typing import Any

import numpy as np

from sievelab.runtime.script import command
from sievelab.resampling.arms import Arm
from sievelab.storage.tables import write_rows
from sievelab.studies.atlas.fitting import SCHEMA, fit_arms
from sievelab.studies.atlas.sets import SetPlan
from sievelab.studies.atlas.trials import list_trials
from sievelab.task.stored import read_task


def run(
    plan: Any,
    data: Path | None,
    truth: Path | None,
    arms: Any,
    splits: int,
    test_fraction: float,
    seed: int,
    timeout: float,
    out: Path,
) -> None:
    """A simulated set has no `data`."""
    true = json.loads(truth.read_bytes()) if truth else None
    tasks = list_trials(SetPlan(**plan), data and read_task(data), true and np.array(true), splits, test_fraction, seed)
    arms = [Arm.from_json(arm) for arm in arms]
    write_rows(out, SCHEMA, [row for name, trials in tasks for row in fit_arms(name, trials, arms, timeout)])


if __name__ == "__main__":
    command(run)
