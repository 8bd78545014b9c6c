"""The features by name: how they differ, how often they were selected, and which of them are discoveries."""

import numpy as np
import pandas as pd

from sievelab.evaluation.results import Results
from sievelab.reporting.style import method_order
from sievelab.stats.stability import Tally

EVIDENCE = ["reason", "p_value", "group", "group_size", "own_p_value"]


def frequency_table(results: Results) -> pd.DataFrame:
    """Every feature: the most often selected first, and among equals the largest effect. The index is its `column`."""
    described = results.tests.table.loc[:, ~results.tests.table.columns.str.startswith("fdr_")]
    frequencies = pd.DataFrame(
        {f"frequency_{name}": tally.frequency for name, tally in selectors(results).items()}, index=described.index
    )
    flags = {flag: described.get(flag, False) == 1 for flag in ("differs", "discovered")}
    table = pd.DataFrame(
        {"feature": described["feature"], "frequency": frequencies.mean(axis=1), **frequencies, **described, **flags}
    )
    taken = {*table, *EVIDENCE, "dataset", "column"}
    for place, (name, values) in enumerate(results.account.annotations.items(), start=1):
        table.insert(place, f"{name} (annotation)" if name in taken else name, list(values))
    effect = table.reindex(columns=["effect_size"])["effect_size"].astype(float)
    return table.iloc[np.lexsort((-effect.abs(), -table["frequency"].fillna(0).round(12)))].rename_axis("column")


def difference_table(features: pd.DataFrame) -> pd.DataFrame:
    """The rows of `frequency_table` that differ by their own test, the strongest first."""
    found = features[features["differs"]].drop(columns=["differs", "discovered"])
    found = found.loc[:, ~found.columns.str.match("frequency(_|$)")]
    return found.sort_values("p_value", kind="stable") if "p_value" in found else found


def discovery_table(results: Results, features: pd.DataFrame) -> pd.DataFrame:
    """The rows of `frequency_table` that method `fdr` chose, with its evidence, the strongest first."""
    found = features[features["discovered"]].reindex(
        columns=["feature", *annotation_columns(features), "higher_in", "effect_size"]
    )
    evidence = results.tests.table.reindex(found.index, columns=[f"fdr_{name}" for name in EVIDENCE]).set_axis(
        EVIDENCE, axis=1
    )
    table = pd.concat([found, evidence], axis=1).astype({"group": "Int64", "group_size": "Int64"})
    return table.sort_values(["p_value", "group", "own_p_value"], kind="stable")


def annotation_columns(features: pd.DataFrame) -> list[str]:
    return list(features.columns[1 : features.columns.get_loc("frequency")])


def selectors(results: Results) -> dict[str, Tally]:
    tallies = {key.method: tally for key, tally in results.selected.items() if key.role == "selector"}
    return {name: tallies[name] for name in method_order(tallies)}
