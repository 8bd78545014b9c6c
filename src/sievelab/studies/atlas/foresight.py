"""Question 9: whether the training samples show beforehand that selection will help.

The one rule that is tried selects where the `prominence` of the strongest features passes a threshold. Each family is
judged with the threshold that did best on all the others.
"""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from sievelab.studies.atlas.answers import Answer, largest_mean
from sievelab.studies.atlas.arms import CV
from sievelab.studies.atlas.results import Results, on_all, rankings

QUANTILES = np.arange(1, 20) / 20
"""The candidate thresholds, beside always and never."""


def rule_gains(results: Results) -> pd.DataFrame:
    """For each two-class task, its mean `prominence`, and the gain from selecting `always` and by the `rule`."""
    lists, fits = rankings(results, CV), results.fits[results.fits["dataset"].isin(results.sets(["binary"]))]
    wide = fits.pivot(index=["dataset", "split"], columns="pipeline", values="loss").reindex(columns=[on_all(), *lists])
    splits = fits[fits["pipeline"] == on_all()].set_index(["dataset", "split"])[["prominence"]]
    splits["always"] = wide[on_all()] - wide[lists].mean(axis=1, skipna=False)
    splits = splits.dropna().droplevel("split")
    families = splits.index.map(results.families)
    thresholds = {name: _best_threshold(results, splits[families != name]) for name in {*families}}
    splits["threshold"] = np.array([thresholds[name] for name in families], float)
    splits["rule"] = splits["always"] * (splits["prominence"] > splits["threshold"])
    return splits.groupby("dataset", sort=False).mean()


def _best_threshold(results: Results, splits: pd.DataFrame) -> float:
    thresholds = np.array([np.inf, 0.0, *splits["prominence"].quantile(QUANTILES)])
    gains = splits[["always"]].to_numpy() * (splits[["prominence"]].to_numpy() > thresholds)
    by_task = pd.DataFrame(gains, splits.index).groupby("dataset").mean()
    return thresholds[results.by_family(by_task).mean().fillna(0).argmax()]


def answer_foresight(results: Results) -> Iterator[Answer]:
    gains = rule_gains(results)
    for habit, lead in (("never", gains["rule"]), ("always", gains["rule"] - gains["always"])):
        yield Answer(
            9,
            f"rule_beats_{habit}",
            f"Selecting where a few features stand out is more accurate than {habit} selecting.",
            "Fall in balanced error on the two-class tasks, with the threshold taken from the other families",
            "above",
            0,
            *largest_mean(results, {"": lead}),
        )
