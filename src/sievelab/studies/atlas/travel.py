"""Question 8: what selection gains when a model is trained in one study and tested in others."""

from collections.abc import Iterator

import pandas as pd

from sievelab.studies.atlas.answers import Answer, largest_mean
from sievelab.studies.atlas.arms import CV
from sievelab.studies.atlas.results import Results, on_all, rankings, with_pipelines

MEASURES = {"loss": ("balanced error", 1), "auc": ("AUC", -1)}
"""Each with the sign that makes a fall a gain."""


def travel_gains(results: Results, column: str = "loss") -> pd.DataFrame:
    """For each two-class task with a cohort, the gain from selection over its own splits (`home`) and `away`."""
    lists, sign = rankings(results, CV), MEASURES[column][1]
    away = with_pipelines(results.tables.cohorts).pivot(index="dataset", columns="pipeline", values=column)
    away = away.reindex(index=results.sets(["binary"]), columns=[on_all(), *lists])
    gains = {
        "home": results.gains(on_all(), lists, list(away.index), column),
        "away": away[on_all()] - away[lists].mean(axis=1, skipna=False),
    }
    return sign * pd.DataFrame(gains).dropna()


def answer_travel(results: Results) -> Iterator[Answer]:
    for column, (measure, _) in MEASURES.items():
        gains = travel_gains(results, column)
        yield Answer(
            8,
            f"travel_raises_gain_{column}",
            f"Selection gains more {'accuracy' if column == 'loss' else measure} in another study than in its own.",
            f"The mean gain in {measure} of PC, WR and RFE, with ridge and the size by cross-validation: in the other"
            " studies less over the splits of the study that trained the model",
            "above",
            0,
            *largest_mean(results, {"": gains["away"] - gains["home"]}),
        )
