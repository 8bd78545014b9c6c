"""The atlas's figures: the gain on each set, error against size, and a newcomer against its rivals."""

from functools import partial
from itertools import cycle

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from sievelab.names import counted
from sievelab.reporting.layout import Box, add_panel, add_title
from sievelab.reporting.style import PAPER_STYLES, method_label, method_styles, new_figure, styled
from sievelab.reporting.summaries import where
from sievelab.studies.atlas.arms import ALL, CV, OWN, REFERENCE
from sievelab.studies.atlas.questions import DEFAULT, DEVELOPED_ON
from sievelab.studies.atlas.results import CONTROLS, label
from sievelab.studies.atlas.summaries import MEAN

ROW_MM = 3.7
KINDS = {"binary": "two classes", "multiclass": "many classes"}
SOURCES = {"all": "balanced error", "survival": "concordance", "continuous": "R²"}
COMPARISONS = {
    "paper": "The paper's five selectors\nwith its SVM and size rule",
    "cv": "PC, WR and RFE with ridge,\nsize by cross-validation",
    DEFAULT: f"{DEFAULT}\nagainst ridge",
}
GAIN, LOSS, GREY = PAPER_STYLES["lpsvm"].colour, PAPER_STYLES["arom"].colour, "#666666"


@styled()
def forest_plot(gains: pd.DataFrame) -> Figure:
    lines: list[tuple[str, str]] = []
    for kind in KINDS:
        of_kind = where(gains[gains["dataset"] != MEAN], outcome=kind)
        order = of_kind.groupby("dataset")["gain"].mean().sort_values(ascending=False).index
        lines += [(kind, name) for name in [*order, MEAN, ""] if len(order)]
    lines = lines[:-1]
    height = (ROW_MM if len(lines) < 40 else 3.0) * max(len(lines), 4)
    figure, panels = new_figure(height + 21), list[Axes]()
    for place, (comparison, title) in enumerate(COMPARISONS.items()):
        panel = _rows_panel(figure, Box(45 + 45 * place, 10, 42, height), len(lines), title)
        panel.set_xlabel("Fall in error, points" if comparison == "paper" else "Fall in balanced error, points")
        for row in where(gains, comparison=comparison).itertuples():
            y, mean = lines.index((row.outcome, row.dataset)), row.dataset == MEAN
            colour = GAIN if row.low > 0 else LOSS if row.high < 0 else "black" if mean else GREY
            hollow = comparison == DEFAULT and row.dataset in DEVELOPED_ON
            panel.plot([100 * row.low, 100 * row.high], [y, y], color=colour, lw=1.6 if mean else 0.7)
            panel.plot(100 * row.gain, y, "D" if mean else "o", color=colour, mfc="white" if hollow else colour)
        for y in (y for y, (_, name) in enumerate(lines) if name == MEAN):
            panel.axhspan(y - 0.5, y + 0.5, color="#eeeeee", zorder=0)
        panels.append(panel)
    limits = np.array([panel.get_xlim() for panel in panels])
    for panel in panels:
        panel.set_xlim(limits.min(), limits.max())
    panels[0].set_yticks(range(len(lines)), [f"Mean, {KINDS[kind]}" if name == MEAN else name for kind, name in lines])
    for tick, (_, name) in zip(panels[0].get_yticklabels(), lines, strict=True):
        tick.set_fontweight("bold" if name == MEAN else "normal")
    return figure


@styled()
def size_plot(rows: pd.DataFrame) -> Figure:
    figure, styles, handles = new_figure(72), method_styles(rows["method"]), {}
    for place, (kind, title) in enumerate(KINDS.items()):
        panel, of_kind = add_panel(figure, Box(13 + 69 * place, 7, 60, 54)), where(rows, scope=kind)
        add_title(panel, f"{title.capitalize()}: {of_kind['sets'].max() if len(of_kind) else 'no'} families")
        sizes = sorted(of_kind["top"].unique())
        panel.axhline(0, color="black", lw=0.6)
        for offset, (method, style) in zip(np.linspace(-0.2, 0.2, len(styles)), styles.items(), strict=True):
            if len(line := where(of_kind, method=method)):
                x = np.searchsorted(sizes, line["top"]) + offset
                panel.vlines(x, -100 * line["gain_high"], -100 * line["gain_low"], style.colour, lw=0.5, alpha=0.6)
                dashes = ":" if method in CONTROLS else "-"
                (handles[method],) = panel.plot(
                    x, -100 * line["gain"], color=style.colour, marker=style.marker, ls=dashes, lw=0.8
                )
        panel.set_xticks(range(len(sizes)), list(map(str, sizes)))
        panel.set(xlabel="Features kept", ylabel="" if place else "Rise in balanced error, points")
    if handles:
        figure.legend(handles.values(), map(method_label, handles), loc="center left", bbox_to_anchor=(0.8, 0.54))
    return figure


@styled()
def rivals_plot(rows: pd.DataFrame) -> Figure:
    """A row for each rival, and a colour and marker for each of the newcomer's pipelines."""
    rows = rows.assign(name=[_rival_name(rival) for rival in rows["rival"]])
    names, own = list(rows["name"].unique()), list(rows["pipeline"].unique())
    simulated = "recall" if "recall" in set(rows["measure"]) else "loss"
    columns = [
        (_family_title(source, measure, int(part["units"].max())), part)
        for (source, measure), part in rows.groupby(["source", "measure"], sort=False)
        if source in SOURCES or measure == simulated
    ]
    height, width = max(len(names), 3) * (2.6 + 0.8 * len(own)), 144 / (len(columns) + 1)
    figure, handles = new_figure(height + 32), {}
    styles = dict(zip(own, cycle(reversed(PAPER_STYLES.values()))))
    offsets = {pipeline: (place + 0.5) / len(own) * 0.8 - 0.4 for place, pipeline in enumerate(own)}
    for place, (title, part) in enumerate([*columns, ("Speed", columns[0][1] if columns else rows)]):
        is_lead = place < len(columns)
        panel = _rows_panel(figure, Box(35 + width * place, 14, width - 4, height), len(names), title, is_lead)
        for pipeline, pairs in part.groupby("pipeline", sort=False):
            y, style = pairs["name"].map(names.index) + offsets[pipeline], styles[pipeline]
            if is_lead:
                panel.hlines(y, 100 * pairs["low"], 100 * pairs["high"], style.colour, lw=0.7)
            x = 100 * pairs["lead"] if is_lead else pairs["rival_seconds"] / pairs["seconds"]
            unclear = is_lead & (pairs["outcome"] == "unclear")
            draw = partial(panel.plot, ls="", marker=style.marker, color=style.colour, ms=2.8, mew=0.5)
            draw(x[unclear], y[unclear], mfc="white")
            (handles[pipeline],) = draw(x[~unclear], y[~unclear])
        for row in range(0, len(names), 2):
            panel.axhspan(row - 0.5, row + 0.5, color="#f3f3f3", lw=0, zorder=0)
        panel.set_xlabel("Lead, points" if is_lead else "Times as fast")
        if not place:
            panel.set_yticks(range(len(names)), names)
    panel.set_xscale("log")
    panel.axvline(1, color="black", lw=0.6)
    panel.set_xlim(min(panel.get_xlim()[0], 0.1) / 1.3, max(panel.get_xlim()[1], 10) * 1.3)
    panel.xaxis.set_major_formatter("{x:g}")
    panel.minorticks_off()
    if handles:
        figure.legend(handles.values(), map(label, handles), loc="lower center", ncols=min(len(handles), 4))
    return figure


def _family_title(source: str, measure: str, units: int) -> str:
    if source in SOURCES:
        return f"Real\n{counted(units, 'source')}\n{SOURCES[source]}"
    return f"Simulated\n{source}\n{'true features' if measure == 'recall' else SOURCES['all']}"


def _rival_name(pipeline: str) -> str:
    method, rule, learner = pipeline.split("/")
    kind = {ALL: "all features", OWN: "own size", CV: "size by CV"}.get(rule, "control" if method in CONTROLS else "")
    paired = "" if rule == ALL or learner == REFERENCE else learner
    return ", ".join(filter(None, [learner if rule == ALL else method_label(method), kind, paired]))


def _rows_panel(figure: Figure, box: Box, rows: int, title: str, zero: bool = True) -> Axes:
    panel = add_panel(figure, box)
    add_title(panel, title)
    if zero:
        panel.axvline(0, color="black", lw=0.6)
    panel.set(ylim=(max(rows, 1) - 0.5, -0.5), yticks=[])
    panel.spines["left"].set_visible(False)
    panel.tick_params(axis="y", length=0)
    return panel
