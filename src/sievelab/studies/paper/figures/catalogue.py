"""The figures by name."""

from types import ModuleType

import pandas as pd
from matplotlib.figure import Figure

from sievelab.reporting.style import method_styles, styled
from sievelab.studies.paper.figures import (
    fig1_process,
    fig2_risk,
    fig3_regularisation,
    fig4_roc,
    fig5_size,
    fig6_risk_change,
    fig7_set_accuracy,
)
from sievelab.studies.paper.tables import PaperTables

FIGURES: dict[str, ModuleType] = {
    "fig1": fig1_process,
    "fig2": fig2_risk,
    "fig3": fig3_regularisation,
    "fig4": fig4_roc,
    "fig5": fig5_size,
    "fig6": fig6_risk_change,
    "fig7": fig7_set_accuracy,
}
NOT_OK_NOTE = "Includes fits whose status is not “ok”; the source table counts them."


@styled()
def build(name: str, tables: PaperTables) -> tuple[Figure, pd.DataFrame]:
    """A figure and its source table."""
    methods = (
        method for frame in (tables.simulation, tables.microarray, tables.roc) for method in frame["method"].unique()
    )
    source = FIGURES[name].source(tables)
    figure = FIGURES[name].draw(source, method_styles(methods))
    if "not_ok" in source and source["not_ok"].sum():
        figure.text(0.995, 0.002, NOT_OK_NOTE, ha="right", va="bottom", size=6, color="0.35")
    return figure, source
