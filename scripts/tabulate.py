"""Gather many jobs' rows into a table."""

from pathlib import Path

from sievelab.runtime.script import command
from sievelab.resampling.chunks import PREDICTION_FIELDS
from sievelab.storage.merging import merge

KEPT_WITH_THE_JOBS = ("weights", "offset", "ranking", *(name for name, _ in PREDICTION_FIELDS))


def run(parts: list[Path], out: Path) -> None:
    """Write the rows of all the parts. Of a model, only its selected set goes into the table."""
    merge(parts, out, without=KEPT_WITH_THE_JOBS)


if __name__ == "__main__":
    command(run)
