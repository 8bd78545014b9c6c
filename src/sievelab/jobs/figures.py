"""The job that draws the paper's figures."""

from pathlib import Path

from sievelab.reporting.figures.catalogue import write_figures
from sievelab.reporting.paper_tables import PaperTables


def run(tables: Path, out: Path, names: list[str]) -> None:
    """Draw the named figures from a folder of result tables, each as PDF and PNG with its numbers as CSV."""
    write_figures(PaperTables.read(tables), out, names)
