"""Write the risk of the SVM without selection, for each trial of a chunk and each value of C."""

from importlib import import_module
from pathlib import Path

import pyarrow as pa

from sievelab.runtime.script import command
from sievelab.resampling.chunks import Chunk
from sievelab.resampling.sweep import sweep


def run(
    resampling: str, scorer: str, values: list[float], solver: str, trials: Path, out: Path, data: Path | None = None
) -> None:
    chunk, scoring = Chunk(resampling, data, trials), import_module(scorer)
    rows = (fit | scoring.score_risk(trial, fit) for trial in chunk for fit in sweep(trial, values, solver))
    chunk.write(out, [("C", pa.float64()), ("status", pa.string()), *scoring.RISK_FIELDS], rows)


if __name__ == "__main__":
    command(run)
