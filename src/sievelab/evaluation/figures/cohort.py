"""A locked model on a labelled cohort."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from sievelab.evaluation.analysis import Analysis
from sievelab.evaluation.figures.classes import draw_roc, sensitivities
from sievelab.evaluation.figures.continuous import draw_predicted
from sievelab.evaluation.figures.marks import GREY, Plot, colour, diagonal, legend, short
from sievelab.evaluation.figures.survival import draw_risk_groups
from sievelab.evaluation.validation.validation import Validation


def plots(analysis: Analysis) -> dict[str, Plot]:
    def draw(plot: Plot, analysis: Analysis, panel: Axes) -> pd.DataFrame | None:
        return analysis.validation and plot.draw(analysis.validation, panel)

    own = plots_of(analysis.results.task.outcome.family)
    return {name: replace(plot, draw=partial(draw, plot)) for name, plot in own.items()}


def plots_of(family: str) -> dict[str, Plot]:
    """Each draws a validation."""
    ranking = {
        "classes": (roc, "ROC curve on the cohort", "The nearer the top left corner, the better."),
        "survival": (risk_groups, "Survival on the cohort", "Of the thirds of predicted risk. A tick marks censoring."),
        "continuous": (predicted, "Predicted against observed, on the cohort", "On the dotted line they agree."),
    }
    found: dict[str, Any] = {
        "cohort": ranking.get(family, (lambda *_: None, "On the cohort", "")),
        "cohort_calibration": (
            calibration,
            "Calibration on the cohort",
            "Groups of equal size, with 95% intervals. Above the diagonal, the true risk is higher than predicted.",
        ),
        "cohort_decision": (
            decision_curve,
            "Decision curve",
            "Acting on the model pays where its curve is above those of treating everyone and nobody (0). The"
            " threshold is the risk at which a clinician would act.",
        ),
    }
    return {name: Plot(draw, title, text, "cohort", False) for name, (draw, title, text) in found.items()}


def roc(validation: Validation, panel: Axes) -> pd.DataFrame | None:
    y = validation.y
    scored = [(own.name, own.predicted, own.y.event) for own in validation.risks]
    scored = scored if y.score_shape else [(y.names[1], validation.predictions.decisions, y.strata == 1)]
    curves = {name: sensitivities(scores, own) for name, scores, own in scored if 0 < own.sum() < own.size}
    return draw_roc(curves, panel) if curves else None


def risk_groups(validation: Validation, panel: Axes) -> pd.DataFrame:
    return draw_risk_groups(validation.prediction_table, panel)


def predicted(validation: Validation, panel: Axes) -> pd.DataFrame:
    return draw_predicted(validation.prediction_table, panel)


def calibration(validation: Validation, panel: Axes) -> pd.DataFrame | None:
    if not (curves := {own.name: own.calibration_curve() for own in validation.risks}):
        return None
    diagonal(panel)
    entries = []
    for k, (name, curve) in enumerate(curves.items()):
        panel.vlines(curve["predicted"], curve["observed_low"], curve["observed_high"], colour(k), linewidth=0.6)
        entries.append(
            (panel.plot(curve["predicted"], curve["observed"], "o-", color=colour(k), clip_on=False)[0], name)
        )
    if len(curves) > 1:
        legend(panel, entries)
    panel.set(xlabel="Predicted risk" + f" of {short(name, 30)}" * (len(curves) == 1), ylabel="Observed share")
    return pd.concat(curves.values())


def decision_curve(validation: Validation, panel: Axes) -> pd.DataFrame | None:
    if (table := validation.decision_curve).empty:
        return None
    entries, several = [], len(validation.risks) > 1
    for k, (name, curve) in enumerate(table.groupby("event", sort=False)):
        (line,) = panel.plot(curve["threshold"], curve["net_benefit"], color=colour(k))
        (everyone,) = panel.plot(
            curve["threshold"], curve["treat_all"], "--", color=colour(k) if several else GREY, linewidth=0.7
        )
        entries.append((line, str(name) if several else "The model"))
    panel.axhline(0, color="black", linewidth=0.6)
    top = np.max([table["net_benefit"].max(), table["treat_all"].max(), 0.01])
    panel.set(xlim=(0, 1), ylim=(-0.15 * top, 1.05 * top), xlabel="Threshold", ylabel="Net benefit")
    legend(panel, [*entries, (everyone, "Treat everyone")])
    return table
