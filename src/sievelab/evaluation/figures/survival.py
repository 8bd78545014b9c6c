"""How well a time to an event is predicted in held-out samples."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from sievelab.arrays import Vector
from sievelab.evaluation.analysis import Analysis
from sievelab.evaluation.figures.marks import GREY, Plot, colour, diagonal, legend
from sievelab.evaluation.figures.samples import first_held_out
from sievelab.stats.survival import kaplan_meier, survival_interval

RISK_GROUPS = ("Low risk", "Middle", "High risk")


def plots(analysis: Analysis) -> dict[str, Plot]:
    curves = (
        "Kaplan-Meier curves of the thirds of risk, by the delivered model in random splits. A tick marks censoring."
    )
    groups = "Of the delivered model in random splits, in groups of equal size, with 95% intervals."
    return {
        "risk_groups": Plot(risk_groups, "Survival of the risk groups", curves, "summary"),
        "horizon": Plot(calibration, "Calibration at the horizon", groups),
    }


def risk_groups(analysis: Analysis, panel: Axes) -> pd.DataFrame:
    return draw_risk_groups(first_held_out(analysis), panel)


def draw_risk_groups(held_out: pd.DataFrame, panel: Axes) -> pd.DataFrame:
    """Kaplan-Meier curves of the thirds of predicted survival."""
    curves, entries, times = {}, [], []
    for (number, part), hue in zip(_by_risk(held_out, 3), (colour(0), GREY, colour(1)), strict=False):
        time, event, name = part["time"].to_numpy(), part["event"].to_numpy(), RISK_GROUPS[number]
        steps = np.unique(np.append(time, 0))
        times.append((time, hue))
        curves[name] = pd.DataFrame(
            {"time": steps, "survival": kaplan_meier(time, event, steps), "at_risk": [(time >= t).sum() for t in steps]}
        )
        entries.append(
            (
                panel.step([0, *steps], [1, *curves[name]["survival"]], where="post", color=hue)[0],
                f"{name} ({time.size})",
            )
        )
        panel.plot(time[~event], kaplan_meier(time, event, time[~event]), "|", color=hue, markersize=3)
    panel.set(xlim=(0, None), ylim=(0, 1.02), xlabel="Time", ylabel="Share without the event")
    _numbers_at_risk(panel, times)
    legend(panel, entries)
    return pd.concat(curves, names=["group"]).reset_index("group")


def calibration(analysis: Analysis, panel: Axes) -> pd.DataFrame:
    """Predicted against Kaplan-Meier survival at the horizon, in groups of about twenty samples or more."""
    y = analysis.results.task.outcome
    table = pd.DataFrame(
        {"predicted": part["survival"].mean(), "samples": len(part)}
        | survival_interval(part["time"].to_numpy(), part["event"].to_numpy(), y.horizon).columns("observed")
        for _, part in _by_risk(first_held_out(analysis), min(max(analysis.results.task.own_rows.size // 20, 2), 8))
    )
    panel.vlines(table["predicted"], table["observed_low"], table["observed_high"], colour(0), linewidth=0.7)
    diagonal(panel)
    panel.plot(table["predicted"], table["observed"], "o", color=colour(0), clip_on=False)
    panel.set(xlabel=f"Predicted survival at time {y.horizon:.4g}", ylabel="Observed (Kaplan-Meier)")
    return table


def _numbers_at_risk(panel: Axes, groups: Sequence[tuple[Vector, str]]) -> None:
    """Below the axis, a row for each group's times, in its colour."""
    panel.set_xticks([tick for tick in panel.get_xticks() if 0 <= tick <= panel.get_xlim()[1]])
    below: dict[str, Any] = {"textcoords": "offset points", "va": "top", "size": 6.5}
    for row, (time, hue) in enumerate(groups):
        for tick in panel.get_xticks():
            count, place = str(np.count_nonzero(time >= tick)), ("data", "axes fraction")
            panel.annotate(count, (tick, 0), (0, -28 - 8 * row), place, ha="center", color=hue, **below)
    panel.annotate("At risk", (0, 0), (-9, -36), "axes fraction", ha="right", **below)


def _by_risk(held_out: pd.DataFrame, groups: int) -> list[tuple[int, pd.DataFrame]]:
    table = held_out.sort_values("survival", ascending=False, kind="stable")
    return list(table.groupby(np.arange(len(table)) * groups // len(table)))
