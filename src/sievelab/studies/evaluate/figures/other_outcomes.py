"""How well a quantity, or a time to an event, is predicted in held-out samples."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from sievelab.arrays import Vector
from sievelab.stats.survival import kaplan_meier, survival_interval
from sievelab.studies.evaluate.analysis import Analysis
from sievelab.studies.evaluate.figures.marks import GREY, colour, legend
from sievelab.studies.evaluate.predictions import pooled
from sievelab.task.outcomes import Survival

RISK_GROUPS = ("Low risk", "Middle", "High risk")


def _once_each(analysis: Analysis) -> pd.DataFrame:
    """Each sample with its outcome and one prediction: that of the first split which held it out.

    A mean over the splits would be the prediction of a better model than any that was fitted.
    """
    task, (rows, predictions) = analysis.results.task, pooled(analysis.results.fits[analysis.shown])
    rows, first = np.unique(rows, return_index=True)
    y, table = task.outcome.take(rows), pd.DataFrame({"sample": np.array(task.sample_ids, object)[rows]})
    if not isinstance(y, Survival):
        return table.assign(observed=y.target, predicted=predictions.decisions[first])
    return table.assign(time=y.time, event=y.event, survival=np.asarray(predictions.event_free)[first])


def predicted(analysis: Analysis, panel: Axes) -> pd.DataFrame:
    table = _once_each(analysis)
    panel.axline((table["observed"].mean(),) * 2, slope=1, color=GREY, linewidth=0.6, linestyle=":")
    panel.scatter(table["observed"], table["predicted"], 10, colour(0), alpha=0.7, linewidths=0)
    panel.set(xlabel="Observed", ylabel="Predicted")
    return table


def residuals(analysis: Analysis, panel: Axes) -> pd.DataFrame:
    table = _once_each(analysis).eval("residual = observed - predicted")
    panel.axhline(0, color=GREY, linewidth=0.6, linestyle=":")
    panel.scatter(table["predicted"], table["residual"], 10, colour(0), alpha=0.7, linewidths=0)
    panel.set(xlabel="Predicted", ylabel="Observed less predicted")
    return table


def risk_groups(analysis: Analysis, panel: Axes) -> pd.DataFrame:
    """Kaplan-Meier curves of the thirds of predicted survival."""
    curves, entries, times = {}, [], []
    for (number, part), hue in zip(_by_risk(analysis, 3), (colour(0), GREY, colour(1)), strict=False):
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
    assert isinstance(y, Survival)
    table = pd.DataFrame(
        {"predicted": part["survival"].mean(), "samples": len(part)}
        | survival_interval(part["time"].to_numpy(), part["event"].to_numpy(), y.horizon).columns("observed")
        for _, part in _by_risk(analysis, min(max(analysis.results.task.own_rows.size // 20, 2), 8))
    )
    panel.vlines(table["predicted"], table["observed_low"], table["observed_high"], colour(0), linewidth=0.7)
    panel.plot([0, 1], [0, 1], color=GREY, linewidth=0.6, linestyle=":")
    panel.plot(table["predicted"], table["observed"], "o", color=colour(0), clip_on=False)
    panel.set(
        xlim=(0, 1), ylim=(0, 1), xlabel=f"Predicted survival at time {y.horizon:.4g}", ylabel="Observed (Kaplan-Meier)"
    )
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


def _by_risk(analysis: Analysis, groups: int) -> list[tuple[int, pd.DataFrame]]:
    table = _once_each(analysis).sort_values("survival", ascending=False, kind="stable")
    return list(table.groupby(np.arange(len(table)) * groups // len(table)))
