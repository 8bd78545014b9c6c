"""Fit one pipeline in each trial of a chunk, and store its set, ranking, model and held-out decisions."""

from pathlib import Path
from typing import Any

from sievelab.runtime.script import command
from sievelab.pipeline.spec import PipelineSpec
from sievelab.resampling.arms import Arm
from sievelab.resampling.chunks import FIT_FIELDS, MODEL_FIELDS, Chunk
from sievelab.resampling.resample import resample


def run(
    resampling: str,
    name: str,
    method: Any,
    learner: Any,
    size_rule: Any,
    C: float,
    class_weight: Any,
    solver: str,
    steps: Any,
    oracle_inputs: Any,
    trials: Path,
    out: Path,
    data: Path | None = None,
    keep_going: bool = False,
) -> None:
    arm = Arm(PipelineSpec(name, method, learner, size_rule, C, class_weight, solver, steps, oracle_inputs))
    chunk = Chunk(resampling, data, trials)
    rows = (fit.row() for _, ((fit,),) in resample(chunk, [arm], keep_going=keep_going))
    chunk.write(out, [*FIT_FIELDS, *MODEL_FIELDS], rows)


if __name__ == "__main__":
    command(run)
