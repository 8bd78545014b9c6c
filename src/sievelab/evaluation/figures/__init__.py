"""The figures of an evaluation. Each outcome has a module here, whose `plots` gives those of its `figures`."""

from collections.abc import Iterator
from typing import NamedTuple

import pandas as pd
from matplotlib.figure import Figure

from sievelab.evaluation.analysis import Analysis
from sievelab.loading import modules_of


class Drawn(NamedTuple):
    name: str
    section: str
    """Of the report, whose templates ask for it by `figures_on`."""
    title: str
    caption: str
    numbers: pd.DataFrame
    figure: Figure


def draw_figures(analysis: Analysis) -> Iterator[Drawn]:
    family, modules = analysis.results.task.outcome.family, modules_of(__name__)
    parts = [
        modules[name].plots(analysis)
        for name in ("samples", family, "cohort", "learning", "methods", "features", "sites")
    ]
    plots = {name: plot for part in parts for name, plot in part.items()}
    for name in analysis.results.plan.figures:
        plot = plots[name]
        yield Drawn(name, plot.section, plot.title, plot.caption, *plot.render(analysis))
