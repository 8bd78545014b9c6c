"""Where a user's table stands among the sets of the atlas."""

import math
from pathlib import Path

import pandas as pd

from sievelab.reporting.page import number

SUMMARY = Path(__file__).with_name("summary.csv")
"""A copy of tables/atlas_summary.csv from a run with the default config."""

KINDS = {"binary": "two classes", "multiclass": "more than two classes"}


def placing(outcome: str, adaptive: float, ridge: float, summary: Path = SUMMARY) -> str | None:
    """One sentence, from the two learners' balanced errors. None if the atlas has nothing to compare them with."""
    sets = pd.read_csv(summary).dropna(subset=["adaptive", "ridge"])
    sets = sets[(sets["role"] == "classification") & (sets["outcome"] == outcome)]
    if sets.empty or not math.isfinite(gain := ridge - adaptive):
        return None
    gains = (sets["ridge"] - sets["adaptive"]).round(4)
    easier, helped = (sets["adaptive"] < round(adaptive, 4)).sum(), (gains > round(gain, 4)).sum()
    return (
        f"Of the atlas's {len(sets)} public sets of {KINDS[outcome]}, fitted with balanced class weights, {easier} had"
        f" a lower balanced error than this table's {adaptive:.1%} (their median is {sets['adaptive'].median():.1%}),"
        f" and {helped} gained more from selection than its {number(100 * gain, '+.1f')} points (their median is"
        f" {number(100 * gains.median(), '+.1f')})."
    )
