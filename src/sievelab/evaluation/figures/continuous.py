"""How well a quantity is predicted in held-out samples."""

import pandas as pd
from matplotlib.axes import Axes

from sievelab.evaluation.analysis import Analysis
from sievelab.evaluation.figures.marks import GREY, Plot, colour
from sievelab.evaluation.figures.samples import first_held_out


def plots(analysis: Analysis) -> dict[str, Plot]:
    each = (
        "Of the delivered model, in random splits. A dot is a sample, and on the dotted line it is predicted exactly."
    )
    return {
        "predicted": Plot(predicted, "Predicted against observed", each, "summary"),
        "residuals": Plot(residuals, "Residuals", "A curve or a funnel suggests transforming the outcome."),
    }


def predicted(analysis: Analysis, panel: Axes) -> pd.DataFrame:
    return draw_predicted(first_held_out(analysis), panel)


def draw_predicted(held_out: pd.DataFrame, panel: Axes) -> pd.DataFrame:
    table = _pairs(held_out)
    panel.axline((table["observed"].mean(),) * 2, slope=1, color=GREY, linewidth=0.6, linestyle=":")
    panel.scatter(table["observed"], table["predicted"], 10, colour(0), alpha=0.7, linewidths=0)
    panel.set(xlabel="Observed", ylabel="Predicted")
    return table


def residuals(analysis: Analysis, panel: Axes) -> pd.DataFrame:
    table = _pairs(first_held_out(analysis))
    table["residual"] = table["observed"] - table["predicted"]
    panel.axhline(0, color=GREY, linewidth=0.6, linestyle=":")
    panel.scatter(table["predicted"], table["residual"], 10, colour(0), alpha=0.7, linewidths=0)
    panel.set(xlabel="Predicted", ylabel="Observed less predicted")
    return table


def _pairs(held_out: pd.DataFrame) -> pd.DataFrame:
    return held_out[["sample", "observed", "prediction"]].rename(columns={"prediction": "predicted"})
