"""Fit a part of an evaluation in a chunk of its splits."""

from pathlib import Path
from typing import Any

from sievelab.runtime.script import command
from sievelab.evaluation.checkpoints import Checkpoint
from sievelab.evaluation.plan import Plan
from sievelab.evaluation.settings import EvaluateSettings
from sievelab.resampling.resample import resample
from sievelab.runtime.experiment import spanned
from sievelab.task.stored import read_task


def run(name: str, settings: Any, part: str, splits: str, data: Path, out: Path) -> None:
    """Jobs are planned before the data are read, so a large table has fewer splits, and leaves some jobs nothing."""
    plan = Plan(name, EvaluateSettings(**settings)).on(read_task(data))
    arms, checkpoint = plan.parts.get(part, {}), Checkpoint(plan)
    numbers = spanned(splits)
    at_sites = part == "answer" and 0 in numbers
    trials = [own for own in plan.trials() if own.record["split"] in numbers or (at_sites and "site" in own.record)]
    for trial, fits in resample(trials, list(arms.values())):
        checkpoint.add(trial, dict(zip(arms, fits, strict=True)))
    checkpoint.write(out)


if __name__ == "__main__":
    command(run)
