"""Judge the paper's claims."""

from pathlib import Path

from sievelab.reporting.claims import judge
from sievelab.reporting.paper_tables import PaperTables
from sievelab.reporting.spreadsheet import write_csv


def run(tables: Path, out: Path) -> None:
    """Write the verdict on each claim, from the result tables in a folder."""
    write_csv(judge(PaperTables.read(tables)), out)
