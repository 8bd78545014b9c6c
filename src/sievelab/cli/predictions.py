"""What `predict` gives: its table and, where the new samples have labels, the model's performance on them."""

import argparse
from collections.abc import Sequence

import numpy as np
import pandas as pd

from sievelab.arrays import Indices
from sievelab.cli.preparing import print_cautions
from sievelab.datasets.dataset import Dataset
from sievelab.datasets.names import class_key, counted, find_name, listing
from sievelab.datasets.readers.labels import one_spelling
from sievelab.errors import SievelabError
from sievelab.evaluation.measures import MEASURES
from sievelab.evaluation.performance import performance
from sievelab.pipeline.model_file import LockedModel
from sievelab.pipeline.new_samples import Scored
from sievelab.pipeline.outcomes import OutcomeOptions, as_numbers
from sievelab.pipeline.tasks import sample_column
from sievelab.task.outcomes import Classes, Continuous, Outcome, Survival


def prediction_table(model: LockedModel, samples: Sequence[str], scored: Scored, horizon: float | None) -> pd.DataFrame:
    """A row for each sample, which is blank if it could not be scored."""
    predictions, decisions = scored.predictions, scored.predictions.decisions
    if model.classes:
        if decisions.ndim > 1:  # The lead over the next best class.
            decisions = np.diff(np.sort(decisions)[:, -2:])[:, 0]
        table = {"label": np.array(model.classes, object)[predictions.codes], "decision": decisions}
        if predictions.probabilities is not None:
            names = [f"probability_{name}" for name in model.classes]
            table |= dict(zip(names, predictions.probabilities.T, strict=True))
    elif predictions.intervals is not None:
        table = {"prediction": decisions, "lower": predictions.intervals[:, 0], "upper": predictions.intervals[:, 1]}
    else:
        assert horizon is not None
        table = {
            "risk": decisions,
            "horizon": np.full(decisions.size, horizon),
            "survival": predictions.survival(horizon),
        }
    frame = pd.DataFrame(table, np.flatnonzero(~scored.blank)).reindex(range(len(samples)))
    frame.insert(0, "sample", list(samples))
    return frame


def print_performance(model: LockedModel, new: Dataset, scored: Scored, arguments: argparse.Namespace) -> None:
    """On the samples that have both a prediction and an outcome."""
    group, survival = arguments.group, model.kind == "survival"
    if not (found := _times(model, new, arguments) if survival else _outcomes(model, new, arguments.label)):
        return
    column, outcome, known = found
    if not (rows := np.flatnonzero(known & ~scored.blank)).size:
        return
    groups = None
    if group and find_name(group, new.sample_info):
        groups = np.unique(sample_column(new, "--group", group, rows, complete=False), return_inverse=True)[1]
    estimates = performance(outcome.take(rows), scored.predictions.take(np.flatnonzero(known[~scored.blank])), groups)
    print(f"Performance on {counted(rows.size, 'sample')}, against {column!r}, with 95% intervals:")
    for name, estimate in estimates.items():
        form = ".1%" if MEASURES[name].percent else ".3f"
        bounds = f"{estimate.low:{form}} to {estimate.high:{form}}"
        if np.isnan(estimate.low):
            bounds = f"too few {'samples' if groups is None else 'groups'} for an interval"
        print(f"  {MEASURES[name].label:<22}{estimate.value:>7{form}}  ({bounds})")


def survival_columns(model: LockedModel, arguments: argparse.Namespace) -> dict[str, str]:
    """The names of the new samples' `time` and `event`: as given, or else as in training."""
    return {
        flag: name for flag in ("time", "event") if (name := getattr(arguments, flag) or model.layout.columns.get(flag))
    }


def _times(model: LockedModel, new: Dataset, arguments: argparse.Namespace) -> tuple[str, Outcome, np.ndarray] | None:
    info = {**new.sample_info, **({new.label: tuple(map(str, new.y))} if new.label and new.y is not None else {})}
    names = [find_name(name, info) for name in survival_columns(model, arguments).values()]
    if len(names) < 2 or not (names[0] and names[1]):
        return None
    time, cells = as_numbers(info[names[0]]), np.array(info[names[1]])
    known, event = (time >= 0) & (cells != ""), np.zeros(time.size, bool)
    options = OutcomeOptions(
        time=names[0], event=names[1], event_value=arguments.event_value or model.layout.columns.get("event_value")
    )
    try:
        event[known], value = options.events(cells[known].tolist(), new.source)
    except SievelabError as error:  # The predictions are written, and stand without this.
        print_cautions([f"No performance is given. {error}"])
        return None
    horizon = model.horizon if arguments.horizon is None else arguments.horizon
    print(f"The event is {value or 'absent'}, and the Brier score is at time {horizon:g}.")
    return names[1], Survival(event, time, horizon), known


def _outcomes(model: LockedModel, new: Dataset, label: str | None) -> tuple[str, Outcome, np.ndarray] | None:
    """The column of outcomes, those, and which of them are known."""
    wanted = label or model.layout.columns.get("label")
    if new.y is not None and new.label:
        column, cells = new.label, [str(cell) for cell in new.y.tolist()]
    elif name := wanted and find_name(wanted, new.sample_info):
        column, cells = name, one_spelling(new.sample_info[name], list(model.classes))
    else:
        return None
    if model.kind == "continuous":
        values = as_numbers(cells)
        return column, Continuous(values), np.isfinite(values)
    codes = _codes(cells, model.classes)
    if others := [cell for cell, code in zip(cells, codes, strict=True) if cell and code < 0]:
        if not (wanted and find_name(wanted, [column])) and (codes < 0).all():
            return None
        print_cautions(
            [
                f"In {counted(len(others), 'sample')}, {column!r} is {listing(dict.fromkeys(others), 4)}, and the"
                f" model's classes are {listing(model.classes)}. Those samples do not count in its performance."
            ]
        )
    return column, Classes(codes, model.classes), codes >= 0


def _codes(cells: Sequence[str], classes: Sequence[str]) -> Indices:
    """-1 for no class of the model's. One that was set against the rest leaves no such label."""
    places = {class_key(name): code for code, name in enumerate(classes)}
    rest = 0 if classes[0] == f"not {classes[1]}" and class_key(classes[1]) in map(class_key, cells) else -1
    return np.array([places.get(class_key(cell), rest) if cell else -1 for cell in cells])
