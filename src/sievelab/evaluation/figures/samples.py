"""The samples: where they lie, and what was predicted of each."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from sievelab.evaluation.analysis import Analysis
from sievelab.evaluation.figures.marks import GREY, Plot, colour, legend, short
from sievelab.evaluation.predictions import first_predictions

MARKERS = "os^Dv<>P"
MOST_NAMED = 6


def plots(analysis: Analysis) -> dict[str, Plot]:
    caption = "Of the transformed, standardised values, without the labels and before any adjustment for batch."
    caption += " A gap between the colours may be due to the fault in the design." * (not analysis.believable)
    caption += " A ring marks an outlier." * bool(analysis.samples["outlier"].any())
    return {"samples": Plot(principal_components, "Principal components", caption, "samples", needs_model=False)}


def principal_components(analysis: Analysis, panel: Axes) -> pd.DataFrame:
    """Colour gives the class and, of a few batches, the marker gives the batch."""
    samples, shares, classes = analysis.samples, analysis.components.shares, analysis.strata.names
    batches = sorted(set(samples["batch"])) if "batch" in samples and samples["batch"].nunique() <= len(MARKERS) else []
    marker = samples["batch"].map(batches.index) if batches else pd.Series(0, samples.index)
    for (name, number), part in samples.groupby(["class", marker]):
        panel.scatter(
            part["pc1"], part["pc2"], 11, colour(classes.index(name)), marker=MARKERS[number], alpha=0.8, linewidths=0
        )
    outliers = samples[samples["outlier"]]
    panel.scatter(outliers["pc1"], outliers["pc2"], 50, "none", edgecolors="black", linewidths=0.6)
    for row in outliers.head(MOST_NAMED).itertuples():
        side = {"xytext": (-5, 3), "ha": "right"} if row.pc1 > 0 else {"xytext": (5, 3)}
        panel.annotate(short(row.sample), (row.pc1, row.pc2), textcoords="offset points", fontsize=6, **side)
    panel.set(xlabel=f"Component 1 ({shares[0]:.0%} of the variance)", ylabel=f"Component 2 ({shares[1]:.0%})")
    entries = [
        (Line2D([], [], marker="o", linestyle="", color=colour(code)), name) for code, name in enumerate(classes)
    ]
    legend(
        panel,
        entries
        + [(Line2D([], [], marker=MARKERS[k], linestyle="", color=GREY), name) for k, name in enumerate(batches)],
    )
    return samples.drop(columns=["held_out", "misclassified"])


def first_held_out(analysis: Analysis) -> pd.DataFrame:
    """Each sample with its outcome and one prediction."""
    task, (rows, predictions) = analysis.results.task, first_predictions(analysis.results.fits[analysis.shown])
    columns = task.outcome.take(rows).held_out_columns(predictions)
    return pd.DataFrame({"sample": np.array(task.sample_ids, object)[rows]} | columns)
