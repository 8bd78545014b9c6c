"""How often `evaluate` answers wrongly."""

import pandas as pd

from docs.quoted._text import PAGE, Passages, Read, interval, one, points, table
from sievelab.reporting.summaries import where
from sievelab.studies.verdict.settings import ALL
from sievelab.studies.verdict.trials import INTERVALS

TABLES = {
    "verdict_false": {"false_signal": "signal yes", "false_no_signal": "signal no"}
    | {f"false_{name}": name for name in ("helps", "hurts", "no_gain")}
    | {"listed_falsely": "false share of the list", "withheld": "withheld"},
    "verdict_answers": {"true_error": "true error", "bias_quoted": "bias, quoted", "bias_naive": "bias, naive"}
    | {"true_gain": "true gain", "signal": "signal yes", "helps": "helps", "cannot_tell": "cannot_tell"},
    "verdict_coverage": {f"coverage_{name}": name for name in INTERVALS},
}
"""The quantities of each table, with their headings."""


def passages(read: Read) -> Passages:
    rates = read("tables/verdict_rates.csv")
    overall, cells = where(rates, cell=ALL), rates[rates["cell"] != ALL]
    false, coverage = (cells["value"][cells["quantity"].str.startswith(kind)] for kind in ("false_", "coverage_"))
    excess = overall["value"][overall["quantity"].str.startswith("excess_")]
    yield PAGE, f"{cells['cell'].nunique()} settings, with {cells['tables'].min()} tables each"
    yield PAGE, f"typically for {false.median():.1%} of tables"
    yield PAGE, f'"no gain", for {false.max():.0%} of tables'
    yield PAGE, f"on average {where(cells, quantity='listed_falsely')['value'].mean():.1%} false"
    yield PAGE, f"a signal in {one(overall, quantity='false_signal').value:.1%} of the tables that have none"
    yield PAGE, f"withheld for {one(overall, quantity='withheld').value:.1%} of the clean tables"
    gain, helps = (one(cells, cell="sparse", quantity=name).value for name in ("true_gain", "helps"))
    yield PAGE, f'At a true gain of {points(gain)} points it says "helps" for {helps:.0%} of tables'
    yield PAGE, f"in {coverage.mean():.1%} of tables, on average"
    yield PAGE, f"The lowest share is {coverage.min():.0%}"
    yield PAGE, f"from {excess.min():.2f} to {excess.max():.2f} times as wide"
    for name, columns in TABLES.items():
        found = rates[rates["quantity"].isin(columns)].groupby("cell", sort=False)
        rows = ([cell, *(_entry(own, quantity) for quantity in columns)] for cell, own in found)
        yield table(name, ["setting", *columns.values()], rows)
    widths = (
        [name, *(f"{one(overall, quantity=f'{kind}_{name}').value:.3f}" for kind in ("width", "excess"))]
        for name in INTERVALS
    )
    yield table("verdict_widths", ["measure", "mean width", "times the width that would just cover"], widths)


def _entry(rates: pd.DataFrame, quantity: str) -> str:
    return "".join(interval(row.value, row.low, row.high) for row in where(rates, quantity=quantity).itertuples())
