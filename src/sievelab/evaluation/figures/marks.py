"""What an evaluation's figures share: their form, colours and labels."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine

from sievelab.reporting.style import OTHER_COLOURS, new_figure, styled

COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000", *OTHER_COLOURS)
GREY = "#8a939b"


@dataclass(frozen=True)
class Plot:
    draw: Callable[[Any, Axes], pd.DataFrame | None]
    """Draws an analysis, or a validation, on one panel, and returns the numbers that it drew."""
    title: str
    caption: str
    section: str = "performance"
    """Of the report. That of "summary" stands on the first page, unless a harder test has a figure of its own."""
    needs_model: bool = True

    @styled()
    def render(self, analysis: Any) -> tuple[pd.DataFrame, Figure]:
        """One journal column wide, and so legible on a phone."""
        figure = new_figure(72, 86)
        panel = figure.subplots()
        numbers = self.draw(analysis, panel) if not self.needs_model or analysis.recommendation else None
        if numbers is None:
            panel.set_axis_off()
            panel.text(0.5, 0.5, "Nothing to draw: see the warnings.", ha="center")
        ConstrainedLayoutEngine().execute(figure)  # Left with the figure, it would run again for each format.
        return pd.DataFrame({"empty": []}) if numbers is None else numbers, figure


def diagonal(panel: Axes) -> None:
    panel.plot([0, 1], [0, 1], color=GREY, linewidth=0.6, linestyle=":")
    panel.set(xlim=(0, 1), ylim=(0, 1))


def colour(number: int) -> str:
    return COLOURS[number % len(COLOURS)]


def short(name: str, length: int = 20) -> str:
    """A user's name on one line. Of a long one both ends stay, as names often differ at the end alone."""
    name = " ".join(name.split())
    return name if len(name) <= length else f"{name[: length // 2]}…{name[-((length - 1) // 2) :]}"


def legend(panel: Axes, entries: Sequence[tuple[Artist, str]]) -> None:
    """Above the panel. Labels are passed, as Matplotlib would drop one of its own that starts with an underscore."""
    handles, labels = [handle for handle, _ in entries], [short(label, 24) for _, label in entries]
    columns = max(1, min(len(labels), 58 // (max(map(len, labels), default=1) + 6)))
    panel.figure.legend(
        handles, labels, loc="outside upper center", ncols=columns, handletextpad=0.3, columnspacing=1, fontsize=6.5
    )
