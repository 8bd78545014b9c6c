"""Store one of the user's data sets as a task."""

from pathlib import Path
from typing import Any

from sievelab.runtime.script import command
from sievelab.evaluation.inputs import Inputs
from sievelab.evaluation.plan import Plan
from sievelab.evaluation.settings import EvaluateSettings
from sievelab.evaluation.sources import read_task_and_cohort
from sievelab.task.stored import write_task


def run(name: str, settings: Any, out: Path) -> None:
    write_task(out, read_task_and_cohort(Inputs(Plan(name, EvaluateSettings(**settings))))[0])


if __name__ == "__main__":
    command(run)
