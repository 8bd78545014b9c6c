"""The memory and time that a fitting job asks a scheduler for.

It asks for 700 MB plus 100 bytes for each value, and for 5 minutes plus 0.4 seconds for each million values of each
trial. That is 2 to 6 times what the slowest of the paper's selectors takes on one AMD EPYC core: 0.057 seconds and 283
MB for a trial at 100 x 5,000, and 8.9 seconds and 465 MB at 1,000 x 5,000. The rule does not know that `fdr` slows with
the square of the features.
"""

import math
from contextlib import suppress
from pathlib import Path

import pyarrow.parquet as pq

from sievelab.runtime.experiment import Experiment

START_MB, START_MINUTES = 700, 5
BYTES_PER_VALUE, SECONDS_PER_VALUE = 100, 4e-7
"""Of one trial's matrix, with a margin. Beyond 100 samples, the time for each value rises in step with their number."""

SLOWER = {"learn": 10, "cv": 6, "auto": 6, "cvxpy": 100}
"""Than the slowest of the paper's selectors: stages, size rules and solvers."""


def needs(experiment: Experiment, chunk: str, data: Path | None, *settings: str) -> dict[str, int]:
    """`mem_mb`, and `runtime` in minutes, at a job's first attempt. A size that a cell leaves open is the data's."""
    samples, features = _shape(data)
    cells = [(cell.get("l", samples), cell.get("n", features)) for cell in experiment.cells(chunk)]
    seconds = len(experiment.numbers(chunk)) * sum(SECONDS_PER_VALUE * l * n * max(l / 100, 1) for l, n in cells)
    seconds *= math.prod(SLOWER.get(setting, 1) for setting in settings)
    megabytes = START_MB + BYTES_PER_VALUE * max(l * n for l, n in [(samples, features), *cells]) / 2**20
    return {"mem_mb": 100 * math.ceil(megabytes / 100), "runtime": START_MINUTES + round(seconds / 60)}


def _shape(data: Path | None) -> tuple[int, int]:
    """Nothing for data that are damaged or not yet made. Snakemake asks again before it submits the job."""
    with suppress(ValueError, OSError, ZeroDivisionError):
        if data:
            footer = pq.read_metadata(data)
            groups = map(footer.row_group, range(footer.num_row_groups))
            values = sum(max(group.column(i).num_values for i in range(group.num_columns)) for group in groups)
            return footer.num_rows, values // footer.num_rows
    return 0, 0
