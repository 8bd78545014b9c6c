"""The answer in plain words: what a finding is, and how its figures are worded. `order` lists the findings."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

import pandas as pd

from sievelab.evaluation.analysis import Analysis
from sievelab.evaluation.plan import CLINICAL, COMBINED, GUESS, Key
from sievelab.names import listing
from sievelab.reporting.page import number
from sievelab.reporting.style import method_label
from sievelab.resampling.measures import MEASURES
from sievelab.stats.intervals import Estimate


@dataclass(frozen=True)
class Assessment:
    """How the delivered model did in one kind of test: a column of the summary's table."""

    title: str
    note: str
    """A sentence or two on how it was tested."""
    performance: Mapping[str, Estimate]
    figure: str | None = None
    """The plot that the summary shows if this is the hardest test, in place of the outcome's own."""


@dataclass(frozen=True)
class Finding:
    """Only `detail` may name a learner. The summary drops any sentence that has a flag."""

    headline: str
    detail: str
    topic: Literal["verdict", "model", "data", "other"] = "other"
    """Its place in the summary."""
    brief: str = ""
    """What the summary and the terminal add to the headline."""
    cautions: Sequence[str] = ()
    """What may not be concluded, each beginning with "That"."""
    assessment: Assessment | None = None


def label(key: Key) -> str:
    if key.blocks:
        return f"{f'Panel of {key.size} from' if key.size else 'All of'} {' and '.join(key.blocks)}"
    if key.role != "model":
        return f"Panel of {key.size}" if key.size else method_label(key.method)
    named = {GUESS: "Guessing", CLINICAL: "Covariates alone", COMBINED: "Covariates and features"}
    return named.get(key, key.learner)


def name_measure(name: str, classes: Sequence[str]) -> str:
    """
    >>> name_measure("sensitivity", ["healthy", "ill"]), name_measure("auc", ["healthy", "ill"])
    ('Sensitivity (ill)', 'AUC')
    """
    own = dict(zip(("specificity", "sensitivity"), classes, strict=False)).get(name)
    return MEASURES[name].label + f" ({own})" * bool(own and len(own) <= 20)


def told(name: str, estimate: Estimate, decimals: int = 1) -> str:
    """
    >>> told("risk", Estimate(0.1, 0.05, 0.2)), told("auc", Estimate(0.9, 0.8, 1))
    ('10.0% (interval 5.0% to 20.0%)', '0.90 (interval 0.80 to 1.00)')
    """
    value, low, high = told_bounds(name, estimate, decimals)
    return f"{value} (too few for an interval)" if pd.isna(estimate.low) else f"{value} (interval {low} to {high})"


def told_bounds(name: str, estimate: Estimate, decimals: int = 1) -> list[str]:
    """The value, low and high. `decimals` are those of a percentage."""
    plain = ".2f" if MEASURES[name].range[1] <= 1 else ",.0f" if estimate.value >= 100 else ".3g"
    return [number(bound, f".{decimals}%" if MEASURES[name].percent else plain) for bound in vars(estimate).values()]


def measure_noun(analysis: Analysis) -> str:
    return MEASURES[analysis.judge.yardstick.told].noun


def told_level(analysis: Analysis, key: Key, name: str | None = None) -> str:
    name = name or analysis.judge.yardstick.told
    return told(name, analysis.judge.level(name, analysis.scores[key]))


def told_mean(analysis: Analysis, key: Key) -> str:
    return told_level(analysis, key).partition(" ")[0]


def told_points(change: float) -> str:
    """A bound close to 0 keeps its sign.

    >>> told_points(-0.268), told_points(-0.00028), told_points(0)
    ('−26.8', '−0.03', '0.0')
    """
    return number(100 * change, "+.1g" if 1e-6 < abs(change) < 5e-4 else "+.1f")


def shorten_doubt(doubt: str) -> str:
    """Its gravest part, as a clause.

    >>> shorten_doubt("The new samples are shifted: their mean lies far off. They may be too high.")
    'the new samples are shifted'
    >>> shorten_doubt("stool: Some values are negative: check them.")
    'in stool, some values are negative'
    """
    if of_block := re.match(r"([^\s:]+): (.+)", doubt):
        return f"in {of_block[1]}, {shorten_doubt(of_block[2])}"
    return doubt[0].lower() + re.split(r"(?<=training); |[.:] |\.$", doubt[1:])[0]


def list_features(features: pd.DataFrame, most: int) -> str:
    rows = features.to_dict("records")
    return listing(
        [row["feature"] + (f" ({row['symbol']})" if row.get("symbol") else "") for row in rows], most, quote=False
    )
