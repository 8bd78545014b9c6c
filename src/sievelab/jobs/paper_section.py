"""Write the report's section on the paper."""

from pathlib import Path

from sievelab.datasets.status import read_status
from sievelab.reporting.paper_section import paper_section
from sievelab.reporting.paper_tables import PaperTables
from sievelab.storage.atomic import write_text


def run(tables: Path, figures: Path, status: Path, out: Path) -> None:
    """Write an HTML fragment from the folders of tables and figures, and the status of the prostate set."""
    write_text(out, paper_section(PaperTables.read(tables), figures, read_status(status)))
