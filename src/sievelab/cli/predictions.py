"""What `predict` gives: its table and, where the new samples have labels, the model's performance on them."""

import argparse
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from sievelab.arrays import Mask
from sievelab.datasets.dataset import Dataset
from sievelab.errors import SievelabError
from sievelab.evaluation.fitting import warn
from sievelab.evaluation.new_data import outcome_options
from sievelab.names import counted, find_name
from sievelab.pipeline.model_file import LockedModel
from sievelab.pipeline.new_samples import Scored
from sievelab.pipeline.tasks import sample_column
from sievelab.resampling.measures import MEASURES
from sievelab.resampling.performance import performance


def prediction_table(model: LockedModel, samples: Sequence[str], scored: Scored, horizon: float | None) -> pd.DataFrame:
    """A row for each sample, which is blank if it could not be scored."""
    y = model.outcome if horizon is None else replace(model.outcome, horizon=horizon)
    frame = pd.DataFrame(y.prediction_columns(scored.predictions), np.flatnonzero(~scored.blank))
    if model.operating_point.rate and not model.classes:
        frame["high_risk"] = np.where(scored.predictions.decisions > 0, "yes", "no")
    frame = frame.reindex(range(len(samples)))
    frame.insert(0, "sample", list(samples))
    if len(scored.lacks) > 1:
        frame["lacks"] = ["; ".join(name for name, own in scored.lacks.items() if own[row]) for row in frame.index]
    return frame


def print_performance(
    model: LockedModel, new: Dataset, scored: Scored, seen: Mask, arguments: argparse.Namespace
) -> None:
    """On the samples that have a prediction and an outcome. Those that the model has `seen` count only if all are."""
    if not (options := outcome_options(model, vars(arguments))):
        return
    label, others = options.outcome_type.wanted_columns(options)
    named = label and find_name(label, [*new.sample_info, new.label or ""])
    if not (named or (new.classes and not others)) or not all(find_name(name, new.sample_info) for name in others):
        return
    try:
        found = options.outcome_type.read(new, options, model.outcome)
    except SievelabError as error:  # The predictions are written, and stand without this.
        warn(*[f"No performance is given. {error}"] * bool(named))
        return
    if found.doubt and (named or found.rows.size):
        warn(f"{found.doubt} Those samples do not count in its performance.")
    own = seen[found.rows].all()
    kept = np.flatnonzero(~(scored.blank | (seen & ~own))[found.rows])
    if not (rows := found.rows[kept]).size:
        return
    groups, predictions = None, scored.predictions.take(np.cumsum(~scored.blank)[rows] - 1)
    if (group := arguments.group) and find_name(group, new.sample_info):
        groups = np.unique(sample_column(new, "--group", group, rows, complete=False), return_inverse=True)[1]
    for line in filter(None, [*found.notes, found.outcome.words.setting]):
        print(line)
    which = " that the model was fitted on" if own else " that are new to the model" * bool(seen.any())
    print(f"Performance on {counted(rows.size, 'sample')}{which}, against {named or new.label!r}, with 95% intervals:")
    for name, estimate in performance(found.outcome.take(kept), predictions, groups).items():
        if name == "brier" and model.operating_point.prevalence:  # Its probabilities are not for this mix of classes.
            continue
        form = ".1%" if MEASURES[name].percent else ".3f"
        bounds = f"{estimate.low:{form}} to {estimate.high:{form}}"
        if np.isnan(estimate.low):
            bounds = f"too few {'samples' if groups is None else 'groups'} for an interval"
        print(f"  {MEASURES[name].label:<22}{estimate.value:>7{form}}  ({bounds})")
