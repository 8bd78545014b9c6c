"""The held-out sites, side by side."""

from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter

from sievelab.evaluation.analysis import Analysis
from sievelab.evaluation.figures.marks import GREY, Plot, colour, legend, short
from sievelab.resampling.measures import MEASURES

MOST_SHOWN = 20


def plots(analysis: Analysis) -> dict[str, Plot]:
    caption = "Each site, with its number of samples, scored by a model built without it. Lines are 95% intervals."
    return {"sites": Plot(by_site, "Held-out sites", caption, "sites")}


def by_site(analysis: Analysis, panel: Axes) -> pd.DataFrame | None:
    """The largest sites, and the mean of all."""
    if not ((sites := analysis.sites) and analysis.recommendation and (name := sites.measure)):
        return None
    shown = sorted(sites.held_out, key=lambda own: -own.samples)[:MOST_SHOWN]
    rows = [(f"{short(own.site, 14)} ({own.samples:,})", own.performance, own.adjusted) for own in shown]
    rows.append(("Mean", sites.performance, sites.adjusted))
    ways, numbers, entries = ("One at a time", "Adjusted as a cohort"), [], {}
    for place, (label, *both) in enumerate(rows):
        for number, (way, found) in enumerate(zip(ways, both, strict=True)):
            if estimate := found.get(name):
                y = place + 0.3 * number - 0.15
                panel.plot([estimate.low, estimate.high], [y, y], color=colour(number), linewidth=0.9)
                (entries[way],) = panel.plot(estimate.value, y, "os"[number], color=colour(number), markersize=3.5)
                numbers.append({"site": label, "scored": way, **estimate.columns(name)})
        if name not in both[0]:
            look: dict[str, Any] = {"transform": panel.get_yaxis_transform(), "color": GREY, "fontsize": 6}
            panel.text(0.5, place, "not defined here", ha="center", va="center", **look)
    if in_splits := analysis.recommendation.performance.get(name):
        entries["Random splits"] = panel.axvline(in_splits.value, color=GREY, linewidth=0.8, linestyle="--")
    panel.axhline(len(shown) - 0.5, color=GREY, linewidth=0.4)
    panel.set_yticks(range(len(rows)), [label for label, *_ in rows])
    panel.set(xlabel=MEASURES[name].label, ylim=(len(rows) - 0.5, -0.5))
    if MEASURES[name].percent:
        panel.xaxis.set_major_formatter(PercentFormatter(1, 0))
    legend(panel, [(handle, label) for label, handle in entries.items()])
    return pd.DataFrame(numbers)
