"""How well classes are predicted in held-out samples."""

from textwrap import fill
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from sievelab.arrays import Mask, Vector
from sievelab.evaluation.analysis import Analysis
from sievelab.evaluation.figures.marks import Plot, colour, diagonal, legend, short
from sievelab.evaluation.findings import label
from sievelab.evaluation.plan import CLINICAL
from sievelab.evaluation.predictions import pooled
from sievelab.resampling.fits import Fit

FALSE_POSITIVE_RATES = np.linspace(0, 1, 101)


def plots(analysis: Analysis) -> dict[str, Plot]:
    results = analysis.results
    curves = " in random splits, for each class against the rest" * (len(results.task.classes) > 2)
    curves += ". The nearer the top left corner, the better; the diagonal is a guess"
    meaning = "On the diagonal, a probability means what it says. A larger dot holds more samples."
    of_roc, of_calls = ("summary", "performance") if len(results.task.classes) == 2 else ("performance", "summary")
    return {
        "misclassified": Plot(
            misclassified, "Which samples are hard", "Of the delivered model, in random splits.", "samples"
        ),
        "roc": Plot(roc, "ROC curve", f"Of the delivered model{curves}.", of_roc),
        "calibration": Plot(calibration, "Calibration", f"Of the delivered model, in random splits. {meaning}"),
        "confusion": Plot(
            confusion,
            "True against predicted class",
            "Of the delivered model, in random splits. Each row adds up to 100%.",
            of_calls,
        ),
    }


def misclassified(analysis: Analysis, panel: Axes) -> pd.DataFrame:
    """Each sample's share of misses, in rising order within its class."""
    samples, start, entries = analysis.samples.dropna(subset="misclassified"), 0, []
    for code, name in enumerate(analysis.results.task.classes):
        rates = np.sort(samples.loc[samples["class"] == name, "misclassified"])
        entries.append(
            (
                panel.scatter(start + np.arange(rates.size), 100 * rates, 9, colour(code), linewidths=0, clip_on=False),
                name,
            )
        )
        start += rates.size
    panel.set(ylim=(0, 100), xticks=[], xlabel="Samples, by class", ylabel="Misclassified (% of the times held out)")
    legend(panel, entries)
    return samples[["sample", "class", "held_out", "misclassified"]]


def roc(analysis: Analysis, panel: Axes) -> pd.DataFrame:
    """The mean curve over the splits, beside that of any covariates. With more classes, each against the rest."""
    results, main = analysis.results, analysis.shown
    codes, classes = results.task.outcome.strata, results.task.classes

    def curve(fits: list[Fit], code: int) -> Vector:
        scored = [(fit.predictions.probabilities[:, code], codes[fit.rows] == code) for fit in fits]  # type: ignore[union-attr, index]
        return np.mean([sensitivities(*pair) for pair in scored], axis=0)

    if len(classes) > 2:
        curves = {name: curve(results.fits[main], code) for code, name in enumerate(classes)}
    else:
        curves = {"Model, in random splits": curve(results.fits[main], 1)}
        if CLINICAL in results.fits and CLINICAL not in analysis.failures:
            curves[label(CLINICAL)] = curve(results.fits[CLINICAL], 1)
    return draw_roc(curves, panel)


def draw_roc(curves: dict[str, Vector], panel: Axes) -> pd.DataFrame:
    diagonal(panel)
    lines = [
        panel.plot([0, *FALSE_POSITIVE_RATES], [0, *rates], color=colour(k), clip_on=False)
        for k, rates in enumerate(curves.values())
    ]
    panel.set(xlabel="1 − specificity", ylabel="Sensitivity")
    legend(panel, [(line, name) for (line,), name in zip(lines, curves, strict=True)])
    return (
        pd.DataFrame(curves, pd.Index(FALSE_POSITIVE_RATES, name="false_positive_rate"))
        .melt(var_name="curve", value_name="sensitivity", ignore_index=False)
        .reset_index()
    )


def sensitivities(scores: Vector, positive: Mask) -> Vector:
    """At each of the rates. Tied scores give a straight line."""
    cuts = np.append(np.inf, np.unique(scores)[::-1])
    false, true = (
        1 - np.sort(scores[side]).searchsorted(cuts) / np.count_nonzero(side) for side in (~positive, positive)
    )
    return np.interp(FALSE_POSITIVE_RATES + 1e-9, false, true)


def calibration(analysis: Analysis, panel: Axes) -> pd.DataFrame:
    """Held-out probabilities in bins of equal width. Of more than two classes, those of every class are pooled."""
    task = analysis.results.task
    rows, predictions = pooled(analysis.results.fits[analysis.shown])
    assert predictions.probabilities is not None
    wanted = slice(1 if len(task.classes) == 2 else 0, None)
    truth = np.eye(len(task.classes))[task.outcome.strata[rows]]
    pairs = pd.DataFrame(
        {"predicted": predictions.probabilities[:, wanted].ravel(), "observed": truth[:, wanted].ravel()}
    )
    bins = pairs.groupby(np.minimum(pairs["predicted"] * 8, 7).astype(int))
    table = bins.mean().assign(share=bins.size() / len(pairs)).reset_index(drop=True)
    diagonal(panel)
    panel.plot(table["predicted"], table["observed"], color=colour(0), linewidth=0.7)
    panel.scatter(
        table["predicted"], table["observed"], 6 + 200 * table["share"], colour(0), linewidths=0, clip_on=False
    )
    of = f"of {short(task.classes[1])}" if len(task.classes) == 2 else "of a class"
    panel.set(xlabel=f"Predicted probability {of}", ylabel="Observed share")
    return table


def confusion(analysis: Analysis, panel: Axes) -> pd.DataFrame:
    """The share of each class's held-out samples that got each label."""
    task = analysis.results.task
    rows, predictions = pooled(analysis.results.fits[analysis.shown])
    count, names = len(task.classes), [short(name, 14) for name in task.classes]
    names = [fill(short(name, 28), 14) for name in task.classes] if count <= 3 else names
    shares = np.zeros((count, count))
    np.add.at(shares, (task.outcome.strata[rows], predictions.codes), 1)
    shares /= shares.sum(axis=1, keepdims=True)
    panel.pcolormesh(shares, cmap="Blues", vmin=0, vmax=1, edgecolors="white", linewidth=1)
    for (row, column), share in np.ndenumerate(shares) if count <= 12 else ():
        look: dict[str, Any] = {"color": "white" if share > 0.55 else "black", "fontsize": min(9, 48 / count + 0.5)}
        panel.text(
            column + 0.5,
            row + 0.5,
            f"{share:.0%}" if count < 7 else f"{100 * share:.0f}",
            ha="center",
            va="center",
            **look,
        )
    panel.set_xticks(np.arange(count) + 0.5, names, rotation=45 * (count > 3), ha="right" if count > 3 else "center")
    panel.set_yticks(np.arange(count) + 0.5, names)
    panel.set(xlabel="Predicted", ylabel="True", ylim=(count, 0))
    panel.spines[:].set_visible(False)
    return pd.DataFrame(
        {"truth": np.repeat(task.classes, count), "label": np.tile(task.classes, count), "share": shares.ravel()}
    )
