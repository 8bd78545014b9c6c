"""The table of held-out predictions."""

import numpy as np
import pandas as pd

from sievelab.evaluation.plan import GUESS
from sievelab.evaluation.results import Results
from sievelab.resampling.fits import Fit
from sievelab.task.predictions import Predictions, join_predictions


def pooled(fits: list[Fit]) -> tuple[np.ndarray, Predictions]:
    """The held-out rows and their predictions, split after split. None of the fits may have failed."""
    parts = [fit.predictions for fit in fits if fit.predictions]
    return np.concatenate([fit.rows for fit in fits]), join_predictions(parts)


def first_predictions(fits: list[Fit]) -> tuple[np.ndarray, Predictions]:
    """Each row that was held out, with the first prediction of it. A mean would be that of a better model than any."""
    rows, predictions = pooled(fits)
    rows, first = np.unique(rows, return_index=True)
    return rows, predictions.take(first)


def prediction_table(results: Results) -> pd.DataFrame:
    """A row for each held-out sample, split, method and learner. The cohort's rows have no split."""
    task, frames = results.task, []
    for key, all_fits in results.fits.items():
        fits = [fit for fit in [*all_fits, *filter(None, [results.cohort.get(key)])] if fit.predictions]
        if fits and key != GUESS:
            rows, predictions = pooled(fits)
            split = pd.array([fit.split for fit in fits for _ in fit.rows], "Int64")
            names = {"split": split, "sample": np.array(task.sample_ids, object)[rows]}
            frames.append(pd.DataFrame(key._asdict() | names | task.outcome.take(rows).held_out_columns(predictions)))
    return pd.concat(frames, ignore_index=True) if frames else pd.DataFrame(columns=["method", "learner", "split"])


def miss_rates(results: Results, fits: list[Fit]) -> pd.DataFrame:
    """For each sample that was held out: how often, and the share of those times that it was misclassified."""
    rows, predictions = pooled(fits)
    wrong = pd.Series(predictions.codes != results.task.outcome.strata[rows]).groupby(rows)
    return pd.DataFrame({"held_out": wrong.size(), "misclassified": wrong.mean()})
