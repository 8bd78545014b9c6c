"""The report's section on how often `evaluate` answers wrongly."""

from collections.abc import Mapping

import pandas as pd

from sievelab.reporting.page import render
from sievelab.resampling.measures import MEASURES
from sievelab.studies.verdict.settings import ALL, Cell


def verdict_section(rates: pd.DataFrame, cells: Mapping[str, Cell], margin: float) -> str:
    """`rates` are the rows of `rate_table`. A cell without any is of a real set that could not be had."""
    claims = rates[rates["cell"] != ALL].dropna(subset="verdict")
    false, coverage = (claims[claims["quantity"].str.startswith(kind)] for kind in ("false_", "coverage_"))
    by_cell = {name: {row.quantity: row for row in own.itertuples()} for name, own in rates.groupby("cell")}
    return render(
        "verdict/section.html",
        cells={name: cell for name, cell in cells.items() if name in by_cell},
        skipped=[name for name in cells if name not in by_cell],
        margin=margin,
        tables=claims["tables"].max(),
        rates=by_cell,
        overall=by_cell[ALL],
        measures={"gain": "Gain of selection"} | {name: measure.label for name, measure in MEASURES.items()},
        false_rates=false["value"].agg(["median", "max"]).to_dict(),
        coverage=coverage["value"].agg(["mean", "min"]).to_dict(),
        powers=list(claims[claims["quantity"] == "helps"].itertuples()),
        verdicts=claims["verdict"].value_counts().to_dict(),
        failed=list(claims[claims["verdict"] == "fails"].itertuples()),
    )
