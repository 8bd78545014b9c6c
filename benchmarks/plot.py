"""The ratios of the speed benchmark as a picture."""

from pathlib import Path

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, NullFormatter

from sievelab.reporting.style import save, styled

MARKS = {"simulated": ("o", "#0072B2"), "prostate": ("s", "#D55E00")}


def draw(table: pd.DataFrame, stem: Path) -> None:
    labels = table.task + ": " + table.peer
    order = sorted(dict.fromkeys(labels), key=lambda label: list(table.task).index(label.partition(": ")[0]))
    with styled():
        figure = Figure(figsize=(7, 0.8 + 0.17 * len(order)), layout="constrained")
        axes = figure.subplots()
        for data, rows in table.groupby("data", sort=False):
            marker, colour = MARKS.get(str(data), ("^", "#009E73"))
            axes.plot(rows.ratio, labels[rows.index].map(order.index), marker, color=colour, label=data, alpha=0.85)
        axes.axvline(1, color="black", linewidth=0.6)
        axes.set(xscale="log", xlabel="The peer's time over sievelab's", ylim=(len(order) - 0.5, -0.5))
        axes.set_yticks(range(len(order)), order)
        axes.xaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:,.12g}"))
        axes.xaxis.set_minor_formatter(NullFormatter())
        axes.grid(color="0.9", linewidth=0.5)
        figure.legend(loc="outside upper right", ncols=3)
        save(figure, stem)
