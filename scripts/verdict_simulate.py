"""Evaluate some tables of one cell, and measure their models on fresh samples."""

from pathlib import Path
from typing import Any

from sievelab.runtime.script import command
from sievelab.datasets.atlas.loading import read_atlas_set
from sievelab.datasets.status import read_status
from sievelab.runtime.experiment import spanned
from sievelab.storage.tables import write_rows
from sievelab.studies.verdict.settings import Cell
from sievelab.studies.verdict.trials import SCHEMA, judged_tables


def run(
    name: str, cell: Any, tables: str, status: list[Path], seed: int, test_fraction: float, margin: float, out: Path
) -> None:
    """`status` is that of the cell's real set, if it has one. A set that could not be had gives no rows."""
    settings, options = Cell(**cell), {"test_fraction": test_fraction, "margin": margin}
    fetched = [own for own in map(read_status, status) if own.available]
    real = read_atlas_set(settings.set, fetched[0]).task if settings.set and fetched else None
    numbers = spanned(tables) if real or not settings.set else ()
    write_rows(out, SCHEMA, list(judged_tables(name, settings, numbers, seed, options, real)))


if __name__ == "__main__":
    command(run)
