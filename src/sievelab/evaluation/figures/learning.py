"""Performance against the number of training samples."""

import pandas as pd
from matplotlib.axes import Axes

from sievelab.evaluation.analysis import Analysis
from sievelab.evaluation.figures.marks import Plot, colour
from sievelab.resampling.measures import MEASURES


def plots(analysis: Analysis) -> dict[str, Plot]:
    caption = "Of the full model. A bar is the 95% interval of the difference from the last point."
    return {"learning": Plot(learning_curve, "Learning curve", caption, "next")}


def learning_curve(analysis: Analysis, panel: Axes) -> pd.DataFrame | None:
    if not analysis.learning_curve:
        return None
    name, table = analysis.primary.signal, analysis.learning_curve.table()
    panel.vlines(table["samples"], table[f"{name}_low"], table[f"{name}_high"], colour(0), linewidth=0.7)
    panel.plot(table["samples"], table[name], "o-", color=colour(0))
    panel.set(xlim=(0, None), xlabel="Training samples", ylabel=MEASURES[name].label)
    return table
