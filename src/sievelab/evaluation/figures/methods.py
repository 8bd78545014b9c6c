"""Performance against the number of features: of the panels, and of the selectors with their learner."""

from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import NullLocator

from sievelab.evaluation.analysis import Analysis
from sievelab.evaluation.figures.marks import Plot, colour, legend
from sievelab.reporting.style import method_label, method_styles
from sievelab.resampling.measures import MEASURES


def plots(analysis: Analysis) -> dict[str, Plot]:
    against = f"{MEASURES[analysis.primary.told].label} against the"
    lines = (
        "A line follows a method's ranking. A large marker is the size that the method settled on inside each split."
        " The best point of a line is picked with hindsight, so it flatters the method."
    )
    return {
        "sizes": Plot(
            sizes,
            f"{against} size of the panel",
            "Of every size that was tried, with 95% intervals. Each split picks its own features.",
            "sizes",
        ),
        "methods": Plot(by_size, f"{against} number of features kept", lines, "selectors", not analysis.believable),
    }


def sizes(analysis: Analysis, panel: Axes) -> pd.DataFrame:
    """Each panel, and the full model at the number of all the features."""
    name, margin, chosen = analysis.judge.yardstick.told, analysis.judge.margin, analysis.recommendation
    measure, table = (
        MEASURES[name],
        analysis.panels.query("protocol == 'splits'")[["method", "size", name, f"{name}_low", f"{name}_high"]],
    )
    scale = 100 if measure.percent else 1
    size, (value, low, high) = table["size"].to_numpy(), scale * table.iloc[:, 2:].to_numpy().T
    band = panel.axhspan(
        value[-1], value[-1] + scale * margin * (1 if measure.better == "below" else -1), color="#d8ecf8", linewidth=0
    )
    panel.vlines(size, low, high, [*[colour(0)] * (size.size - 1), "black"], linewidth=0.7)
    entries = [
        (panel.plot(size[:-1], value[:-1], "o-", color=colour(0), clip_on=False)[0], "Panels"),
        (panel.plot(size[-1:], value[-1:], "s", color="black", clip_on=False)[0], "Full model"),
        (band, "Margin"),
    ]
    own = (table["method"] == (chosen and chosen.key.method)).to_numpy()
    ring = panel.scatter(size[own], value[own], 70, "none", edgecolors=colour(1), clip_on=False)
    entries.append((ring, "Delivered" if analysis.signal == "yes" else "Delivered, unproven"))
    _size_axis(panel)
    panel.set_ylabel(measure.label + (" (%)" if measure.percent else ""))
    if measure.percent:
        panel.set_ylim(bottom=0)
    legend(panel, entries)
    return table


def by_size(analysis: Analysis, panel: Axes) -> pd.DataFrame | None:
    """A line for each ranking, and a large marker at each method's own median size and mean error."""
    results, name = analysis.results, analysis.judge.yardstick.told
    own = analysis.methods.query("protocol == 'splits' and status == 'ok'").set_index("method")
    if own.empty:
        return None
    scale, entries = 100 if MEASURES[name].percent else 1, []
    curves = results.sizes.groupby(["method", "size"])[name].agg(["mean", "size"])
    # Filters leave some splits short of the largest sizes.
    curves = curves.loc[curves["size"] == results.splits, "mean"].rename(name).reset_index()
    for method, style in method_styles(own.index).items():
        curve, level = curves[curves["method"] == method], scale * own.loc[method, name]
        panel.plot(curve["size"], scale * curve[name], color=style.colour, marker=".", markersize=2.5)
        if method == "none":
            panel.axhline(level, color=style.colour, linewidth=0.7, linestyle="--")
        look: dict[str, Any] = {
            "color": style.colour,
            "markersize": 5.5,
            "markeredgecolor": "white",
            "zorder": 3,
            "clip_on": False,
        }
        entries.append(
            (panel.plot(max(own.loc[method, "size"], 1), level, style.marker, **look)[0], method_label(method))
        )
    _size_axis(panel)
    panel.set(xlim=(0.8, max(1.3 * own["size"].max(), 10)), ylabel=MEASURES[name].label + (" (%)" if scale > 1 else ""))
    if scale > 1:
        panel.set_ylim(0, max(1.08 * panel.get_ylim()[1], 1))
    legend(panel, entries)
    return pd.concat({"line": curves, "marker": own[["size", name]].reset_index()}, names=["drawn_as"]).reset_index(
        "drawn_as"
    )


def _size_axis(panel: Axes) -> None:
    panel.set(xscale="log", xlabel="Features kept")
    panel.xaxis.set_major_formatter("{x:,.0f}")
    panel.xaxis.set_minor_locator(NullLocator())  # Minor ticks would take as long as all the rest.
