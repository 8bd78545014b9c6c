"""The report of `sievelab validate`."""

from collections.abc import Sequence
from pathlib import Path

import sievelab
from sievelab.evaluation.figures.cohort import plots_of
from sievelab.evaluation.findings import Finding
from sievelab.evaluation.plan import cohort_figures
from sievelab.evaluation.section import Illustration
from sievelab.evaluation.validation import words
from sievelab.evaluation.validation.recalibration import Recalibration
from sievelab.evaluation.validation.validation import Validation
from sievelab.names import counted
from sievelab.reporting.page import page, render
from sievelab.reporting.spreadsheet import write_csv
from sievelab.reporting.style import save
from sievelab.storage.atomic import write_text


def write_report(
    validation: Validation,
    findings: Sequence[Finding],
    warnings: Sequence[str],
    recalibration: Recalibration | None,
    folder: Path,
) -> None:
    """With its figures, and the numbers that they draw."""
    plots, figures = plots_of(validation.y.family), {}
    for name in cohort_figures(type(validation.y)):
        plot, (numbers, figure) = plots[name], plots[name].render(validation)
        write_csv(numbers, folder / f"figures/{name}.csv")
        save(figure, folder / "figures" / name)
        figures[name] = Illustration(name, plot.section, plot.title, plot.caption, folder / f"figures/{name}.png")
    section = render(
        "evaluation/templates/validation.html",
        validation=validation,
        findings=findings,
        warnings=warnings,
        recalibration=recalibration,
        figures=figures.values(),
        leading=figures[words.leading_figure(validation)],
        cohort_words=words,
        counted=counted,
        version=sievelab.__version__,
    )
    write_text(folder / "report.html", page(f"Validation on {Path(validation.cohort.data.source).name}", [section]))
