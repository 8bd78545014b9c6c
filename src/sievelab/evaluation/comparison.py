"""Tables of pipelines against a baseline, over the splits and on the cohort."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from sievelab.arrays import Indices
from sievelab.evaluation.judging import Judge, Scores
from sievelab.evaluation.plan import Key
from sievelab.resampling.fits import Fit
from sievelab.resampling.performance import performance
from sievelab.task.task import Task

ALPHA = 0.05


def levels(rows: int, together: bool) -> tuple[float, float]:
    """Of each row's own intervals and its paired ones. `together`, they hold for all the rows at once (Bonferroni)."""
    return (1 - ALPHA / rows, 1 - ALPHA / max(rows - 1, 1)) if together else (1 - ALPHA, 1 - ALPHA)


def on_splits(judge: Judge, scores: Mapping[Key, Scores], baseline: Key, together: bool) -> pd.DataFrame:
    """The mean of each measure, and its paired `_change` from the baseline, with `_low` and `_high`."""
    (level, paired), rows = levels(len(scores), together), []
    for key, own in scores.items():
        row: dict[str, Any] = {**key._asdict(), "size": np.median(own["size"])}
        for name in (name for name in own if name != "size"):
            row |= judge.level(name, own, level).columns(name)
            if key != baseline:
                row |= judge.change(name, own, scores[baseline], paired).columns(f"{name}_change")
        rows.append(row)
    return pd.DataFrame(rows)


def on_cohort(task: Task, fits: Mapping[Key, Fit], baseline: Key, together: bool) -> pd.DataFrame:
    """Each measure with its interval. For classes, also an exact test of the errors against the baseline's."""
    (level, paired), rows = levels(len(fits), together), []
    for key, fit in fits.items():
        y, units = task.outcome.take(fit.rows), np.unique(task.units[fit.rows], return_inverse=True)[1]
        groups = units if 0 < units.max() < units.size - 1 else None
        known = fits[baseline].predictions if fit.rows.size == fits[baseline].rows.size else None
        row: dict[str, Any] = {**key._asdict(), "size": fit.size}
        for name, estimate in performance(y, fit.predictions, groups, level).items() if fit.predictions else ():
            row |= estimate.columns(name)
        if key != baseline and fit.predictions and known and task.classes:
            change = (fit.predictions.codes != y.strata).astype(int) - (known.codes != y.strata)
            p_value = _sign_flip_test(change if groups is None else np.bincount(groups, change).astype(int))
            row |= {"risk_change": change.mean(), "p_value": min(p_value * ALPHA / (1 - paired), 1.0)}
        rows.append(row)
    return pd.DataFrame(rows)


def _sign_flip_test(changes: Indices) -> float:
    """Two-sided, of each unit's change in errors. Where every unit is one sample, it is McNemar's."""
    chances = np.ones(1)
    for size in np.abs(changes[changes != 0]):
        chances = (np.pad(chances, (0, size)) + np.pad(chances, (size, 0))) / 2
    return 2 * float(chances[: min(changes[changes > 0].sum(), -changes[changes < 0].sum()) + 1].sum())
