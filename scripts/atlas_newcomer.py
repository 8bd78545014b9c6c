"""Set a new method or learner against its rivals in the atlas."""

from pathlib import Path

from sievelab.runtime.script import command
from sievelab.names import counted
from sievelab.reporting.spreadsheet import write_csv
from sievelab.reporting.style import save
from sievelab.storage.atomic import write_text
from sievelab.studies.atlas.figures import rivals_plot
from sievelab.studies.atlas.results import Results
from sievelab.studies.atlas.rivals import against_rivals
from sievelab.studies.atlas.section import newcomer_section
from sievelab.studies.atlas.summaries import skipped_tasks, troubles
from sievelab.studies.atlas.tables import AtlasTables


def run(name: str, tables: list[Path], figure: Path, numbers: Path, out: Path) -> None:
    """Write the figure as PNG and PDF, its numbers, and an HTML fragment. Failed fits are named on the terminal too."""
    results = Results(AtlasTables.read(tables))
    rivals = against_rivals(results, name)
    write_csv(rivals, numbers)
    save(rivals_plot(rivals), figure.with_suffix(""))
    write_text(out, newcomer_section(results, name, rivals, figure))
    if skipped := skipped_tasks(results, name):
        print(f"Warning: {name} skipped {counted(len(skipped), 'task')} whose outcome it does not declare by Takes.")
    if len(failed := troubles(results, name)):
        print(f"Warning: {failed['fits'].sum()} fits of {name} were not ok; the first: {failed['status'].iloc[0]}")


if __name__ == "__main__":
    command(run)
