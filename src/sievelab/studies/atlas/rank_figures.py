"""The figures that set all methods side by side: critical differences, error against time, and likeness."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from sievelab.reporting.layout import Box, add_panel
from sievelab.reporting.style import method_label, new_figure, styled
from sievelab.studies.atlas.arms import REFERENCE
from sievelab.studies.atlas.figures import GAIN, GREY, ROW_MM
from sievelab.studies.atlas.ranks import Ranks
from sievelab.studies.atlas.results import label


def _style(pipeline: str, new: Sequence[str]) -> tuple[str, str]:
    """Its name and colour."""
    return label(pipeline).removesuffix(f" + {REFERENCE}"), GAIN if {*pipeline.split("/")[::2]} & {*new} else "black"


@styled()
def ranks_plot(ranks: Ranks, new: Sequence[str]) -> Figure:
    """Demšar's diagram (2006): the better half is named on the left."""
    count, bars = max(len(ranks.table), 2), ranks.cliques
    half, first_name = (count + 1) // 2, 0.5 * len(bars) + 1.2
    figure = new_figure(ROW_MM * (first_name + half) + 20)
    panel = add_panel(figure, Box(45, 17, 88, ROW_MM * (first_name + half)))
    panel.set(xlim=(1, count), ylim=(first_name + half, 0), yticks=[], xticks=range(1, count + 1, 1 + count // 24))
    panel.spines[["left", "bottom"]].set_visible(False)
    panel.spines["top"].set_visible(True)
    panel.xaxis.tick_top()
    for place, (pipeline, rank) in enumerate(zip(ranks.table["pipeline"], ranks.table["rank"], strict=True)):
        (name, colour), left = _style(pipeline, new), place < half
        edge, y = (1, first_name + place) if left else (count, first_name + count - 1 - place)
        panel.plot([rank, rank, edge], [0, y, y], color=GREY if colour == "black" else colour, lw=0.5, clip_on=False)
        text = f"{name}  {rank:.1f} " if left else f" {rank:.1f}  {name}"
        panel.text(edge, y, text, color=colour, ha="right" if left else "left", va="center")
    for place, ends in enumerate(bars):
        panel.plot(ends, [0.6 + 0.5 * place] * 2, color="black", lw=2, solid_capstyle="round")
    if np.isfinite(difference := ranks.critical_difference):
        panel.plot([1, 1 + difference], [-2.6, -2.6], color="black", marker="|", clip_on=False)
        panel.text(1, -3.2, f"Critical difference of mean ranks: {difference:.1f}")
    return figure


@styled()
def time_plot(ranks: Ranks, new: Sequence[str]) -> Figure:
    """The names stand in a column, in the order of the errors, so that none covers another."""
    rows = ranks.table.sort_values("loss", kind="stable")
    height = max(ROW_MM * len(rows), 50)
    figure = new_figure(height + 15)
    panel = add_panel(figure, Box(14, 3, 110, height))
    for y, row in zip(np.linspace(0.02, 0.98, len(rows)), rows.itertuples(), strict=True):
        name, colour = _style(row.pipeline, new)
        line = {"arrowstyle": "-", "color": "#bbbbbb", "lw": 0.4, "relpos": (0, 0.5)}
        panel.annotate(
            name, (row.seconds, 100 * row.loss), (1.08, y), "data", "axes fraction", line, color=colour, va="center"
        )
        panel.plot(row.seconds, 100 * row.loss, "o", color=colour)
    panel.set(xscale="log", xlabel="Processor seconds of one fit", ylabel="Balanced error, %")
    panel.xaxis.set_major_formatter("{x:g}")
    panel.minorticks_off()
    return figure


@styled()
def likeness_plot(square: pd.DataFrame) -> Figure:
    side, names = 6.5 * max(len(square), 4), list(map(method_label, square.index))
    figure = new_figure(side + 28)
    panel = add_panel(figure, Box(55, 2, side, side))
    panel.pcolormesh(square.to_numpy(float) if names else [[np.nan]], cmap="Blues", vmin=0, vmax=1)
    for (row, column), share in np.ndenumerate(square):
        text = "" if np.isnan(share) else f"{100 * share:.0f}"
        panel.text(column + 0.5, row + 0.5, text, ha="center", va="center", color="white" if share > 0.6 else "black")
    panel.set_xticks(np.arange(len(names)) + 0.5, names, rotation=45, ha="right", rotation_mode="anchor")
    panel.set_yticks(np.arange(len(names)) + 0.5, names)
    panel.invert_yaxis()
    return figure
