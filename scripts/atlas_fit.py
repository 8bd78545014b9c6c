"""Fit methods and learners on every split of one set of the atlas."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from sievelab.runtime.script import command
from sievelab.resampling.arms import Arm
from sievelab.storage.tables import write_rows
from sievelab.studies.atlas.fitting import SCHEMA, fit_arms
from sievelab.studies.atlas.trials import real_trials, simulated_trials
from sievelab.task.stored import read_task


def run(
    name: str,
    data: Path | None,
    truth: Path | None,
    cell: Any,
    arms: Any,
    splits: int,
    test_fraction: float,
    seed: int,
    timeout: float,
    out: Path,
) -> None:
    """A real set has `data`, and a simulated one a `cell`."""
    trials: Sequence[Any]
    if data:
        true = json.loads(truth.read_bytes()) if truth else None
        trials = real_trials(read_task(data), true and np.array(true), splits, test_fraction, seed)
    else:
        trials = simulated_trials(cell, splits, seed)
    write_rows(out, SCHEMA, list(fit_arms(name, trials, [Arm.from_json(arm) for arm in arms], timeout)))


if __name__ == "__main__":
    command(run)
