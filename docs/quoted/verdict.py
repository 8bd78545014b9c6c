"""How often `evaluate` answers wrongly."""

import pandas as pd

from docs.quoted._text import PAGE, Passages, Read, interval, one, points, table
from sievelab.reporting.summaries import where

MEASURES = {"error": "error", "gain": "gain", "auc": "AUC", "brier": "Brier"}
TABLES = {
    "verdict_false": {"false_signal": "signal yes", "false_no_signal": "signal no"}
    | {f"false_{name}": name for name in ("helps", "hurts", "no_gain")},
    "verdict_answers": {"true_error": "true error", "true_gain": "true gain"}
    | {"signal": "signal yes", "helps": "helps", "cannot_tell": "cannot_tell"},
    "verdict_coverage": {f"coverage_{name}": label for name, label in MEASURES.items()},
    "verdict_coverage_own": {f"coverage_own_{name}": label for name, label in MEASURES.items()},
    "verdict_panels": {
        f"{kind}_{name}": f"{kind}, {name}" for kind in ("bias", "coverage") for name in ("naive", "quoted")
    },
}
"""The quantities of each table, with their headings."""


def passages(read: Read) -> Passages:
    rates = read("tables/verdict_rates.csv")
    claims = rates.dropna(subset="verdict")
    false, truth = (claims["value"][claims["quantity"].str.startswith(kind)] for kind in ("false_", "coverage_"))
    own = rates["value"][rates["quantity"].str.startswith("coverage_own_")]
    yield PAGE, f"typically for {false.median():.1%} of simulated tables, and at most for {false.max():.1%}"
    for row in where(claims, quantity="helps").itertuples():
        gain = one(rates, cell=row.cell, quantity="true_gain").value
        yield PAGE, f'At a true gain of {points(gain)} points it says "helps" for {row.value:.1%} of tables'
    yield PAGE, f"they typically cover in {truth.median():.1%} of tables, and at worst in {truth.min():.1%}"
    yield PAGE, f"own models typically in {own.median():.1%}, and at worst in {own.min():.1%}"
    yield PAGE, f"has {rates['tables'].min()} independent tables"
    for name, columns in TABLES.items():
        cells = rates[rates["quantity"].isin(columns)].groupby("cell", sort=False)
        rows = ([cell, *(_entry(found, quantity) for quantity in columns)] for cell, found in cells)
        yield table(name, ["setting", *columns.values()], rows)


def _entry(rates: pd.DataFrame, quantity: str) -> str:
    return "".join(interval(row.value, row.low, row.high) for row in where(rates, quantity=quantity).itertuples())
