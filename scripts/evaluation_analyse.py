"""Write the answers, models, tables and figures of the user's data sets, and their sections of the report."""

from pathlib import Path
from typing import Any

from sievelab.runtime.script import command
from sievelab.evaluation.checkpoints import Checkpoint
from sievelab.evaluation.folder import publishing, task_file
from sievelab.evaluation.inputs import Inputs
from sievelab.evaluation.plan import source_plans
from sievelab.evaluation.run import Run
from sievelab.evaluation.settings import EvaluateSettings
from sievelab.evaluation.writing import experiments_of, write_results
from sievelab.storage.atomic import write_text


def run(settings: Any, parts: list[Path], results: Path, out: Path) -> None:
    """`parts` are the fits of all the data sets."""
    analyses, plans = [], source_plans(EvaluateSettings(**settings))
    for study, plan in plans.items():
        evaluation = Run.read(Inputs(plan))
        checkpoint = Checkpoint(evaluation.plan)
        for path in (path for path in parts if path.parents[1].name == study):
            checkpoint.read(path)
        analyses.append(evaluation.analyse(checkpoint))
    with publishing(results, experiments_of(analyses), [task_file(plan.name) for plan in plans.values()]) as scratch:
        sections = write_results(analyses, scratch)
    write_text(out, sections)


if __name__ == "__main__":
    command(run)
