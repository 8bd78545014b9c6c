"""The features: the evidence for each, and the values of the best."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from sievelab.blocks import block_of, own_name
from sievelab.evaluation.analysis import Analysis
from sievelab.evaluation.figures.marks import GREY, Plot, colour, legend, short
from sievelab.resampling.measures import describe_effect

MOST_NAMED, MOST_SHOWN = 5, 10


def plots(analysis: Analysis) -> dict[str, Plot]:
    y, chosen = analysis.results.task.outcome, analysis.recommendation
    tests = f"Each feature's own test. The effect is {describe_effect(y)}."
    tests += " Effects picked for being large are overestimates."
    title = f"{'The panel' if chosen and chosen.size else 'The clearest features'} by {y.words.noun}"
    picked = "Up to ten, with medians. They were picked on these samples, so new ones will differ less."
    return {
        "volcano": Plot(volcano, "Volcano plot", tests, "features"),
        "panel": Plot(by_class, title, picked, "features"),
    }


def volcano(analysis: Analysis, panel: Axes) -> pd.DataFrame | None:
    if "p_value" not in analysis.features:
        return None
    table = analysis.features.dropna(subset="p_value").sort_values("p_value", kind="stable")
    x, y = table["effect_size"].astype(float), -np.log10(table["p_value"].astype(float).clip(1e-300))
    x = x.clip(*np.array([-1.1, 1.1]) * x[np.isfinite(x)].abs().max())
    parts = {"Not clearly different": (~table["differs"], GREY), "Differs": (table["differs"], colour(1))}
    legend(
        panel,
        [
            (panel.scatter(x[rows], y[rows], 5, hue, alpha=0.7, linewidths=0, rasterized=len(x) > 2000), name)
            for name, (rows, hue) in parts.items()
        ],
    )
    panel.margins(x=0.45)
    panel.set(xlabel="Effect size", ylabel="−log10 p", ylim=(0, 1.08 * y.max() + 0.1))
    above, step = {True: np.inf, False: np.inf}, 0.05 * panel.get_ylim()[1]
    for column in table.index[table["differs"]][:MOST_NAMED]:
        right = bool(x[column] > 0)
        above[right] = min(y[column], above[right] - step)  # Names on one side keep a line apart.
        place = (x[column] + 0.03 * np.ptp(panel.get_xlim()) * (1 if right else -1), above[right])
        look: dict[str, Any] = {"fontsize": 6, "ha": "left" if right else "right", "va": "center"}
        panel.annotate(
            _name(analysis, table.loc[column], 14),
            (x[column], y[column]),
            place,
            arrowprops={"arrowstyle": "-", "lw": 0.3},
            **look,
        )
    return table[["feature", "effect_size", "p_value", "differs"]]


def by_class(analysis: Analysis, panel: Axes) -> pd.DataFrame | None:
    """Each sample's standardised value of the panel's best members or, without a panel, of the clearest features."""
    chosen, features, task = analysis.recommendation, analysis.features, analysis.results.task.own()
    if not chosen or not (chosen.size or "p_value" in features):
        return None
    offered = features.loc[features.index.isin(chosen.fitted.preprocessor.features)]
    best = (
        (analysis.members if chosen.size else offered.sort_values("p_value", kind="stable"))
        .index[:MOST_SHOWN]
        .to_numpy()
    )
    rising, preprocessor = np.sort(best), chosen.fitted.preprocessor
    values = preprocessor.apply(task.X[:, preprocessor.inputs(rising)], task.batches, rising)[
        :, rising.searchsorted(best)
    ]
    values = (values - values.mean(axis=0)) / np.where(values.std(axis=0) > 0, values.std(axis=0), 1)
    codes, width, entries = analysis.strata.codes, 0.75 / len(analysis.strata.names), []
    for code, name in enumerate(analysis.strata.names):
        own, lane = values[codes == code], np.arange(best.size) - 0.375 + (code + 0.5) * width
        jitter = np.random.default_rng(0).uniform(-0.3, 0.3, own.shape) * width
        entries.append(
            (
                panel.scatter(own, lane + jitter, 4, colour(code), alpha=0.7, linewidths=0, rasterized=len(own) > 500),
                name,
            )
        )
        panel.vlines(np.median(own, axis=0), lane - width / 2, lane + width / 2, "black", linewidth=0.8)
    panel.set_yticks(np.arange(best.size), [_name(analysis, features.loc[column], 22) for column in best])
    panel.set(xlabel="Standardised value", ylim=(best.size - 0.5, -0.5))
    legend(panel, entries)
    names = {
        "sample": np.repeat(task.sample_ids, best.size),
        "class": np.repeat(np.array(analysis.strata.names)[codes], best.size),
    }
    return pd.DataFrame(
        names | {"feature": np.tile(features.loc[best, "feature"], codes.size), "value": values.ravel()}
    )


def _name(analysis: Analysis, row: pd.Series, length: int) -> str:
    """Of several assays, its block's name follows its own."""
    if not analysis.results.task.blocked:
        return short(row.get("symbol") or row["feature"], length)
    return f"{short(row.get('symbol') or own_name(row['feature']), length)} ({short(block_of(row['feature']), 11)})"
