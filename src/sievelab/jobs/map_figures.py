"""The job that draws the map."""

from pathlib import Path

from sievelab.reporting.beyond.figures import write_figures
from sievelab.storage.tables import read_table


def run(table: Path, out: Path) -> None:
    """Draw the map's figures into a folder, each as PDF and PNG with its numbers as CSV."""
    write_figures(read_table(table).to_pandas(), out)
