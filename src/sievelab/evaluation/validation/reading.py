"""From what `validate` was given to a labelled cohort."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from sievelab.blocks import name_features
from sievelab.datasets.dataset import Dataset
from sievelab.datasets.reading import take_samples
from sievelab.datasets.reading_blocks import name_files
from sievelab.design.nonfeatures import sample_facts
from sievelab.design.settling import grouping
from sievelab.errors import SievelabError
from sievelab.evaluation.arrays import by_name
from sievelab.evaluation.fitting import say
from sievelab.evaluation.inputs import Inputs, is_names
from sievelab.evaluation.new_data import find_batches, find_seen, name_seen, outcome_options, read_new_data
from sievelab.evaluation.settings import TABLE, names_of
from sievelab.evaluation.sources import find_cohort_replicates, with_columns
from sievelab.evaluation.validation.cohort import Cohort, find_subgroups
from sievelab.names import JOINED, counted, find_name
from sievelab.options import NONE
from sievelab.pipeline.lacking_blocks import warn_of_lacking
from sievelab.pipeline.model_file import LockedModel
from sievelab.pipeline.new_blocks import check_tables
from sievelab.pipeline.tasks import sample_column, without_impossible
from sievelab.task.task import Task, taken

SEEN = "This is no independent test, as the model was fitted on these samples: the results look better than they are."
UNCHECKED = "With only these features, a training sample would not be recognised: make sure that the cohort has none."


def read_cohort(
    model: LockedModel, X: Any, columns: Mapping[str, Any], options: Mapping[str, Any]
) -> tuple[Cohort, list[Path]]:
    """With the files that were read. `columns` are the options that may hold values, where X does."""
    options = {**options, **{name: given for name, given in columns.items() if given is not None}}
    subgroups, trained = by_name(options.pop("subgroups", {})), model.layout.columns.get("group")
    if needed := [name for name in subgroups if find_name(name, model.feature_names)]:
        raise SievelabError(f"--subgroups: {needed[0]!r} is one of the model's features. Copy it under another name.")
    files = list(name_files(X).values()) if is_names(X) else []
    if files:
        if held := [name for name in columns if not isinstance(options.get(name, ""), str)]:
            raise SievelabError(f"{files[0]}: is a file, so {held[0]} takes a name and not values.")
        data = read_new_data(model, X, options, [*subgroups, *filter(None, [trained])])
    else:
        data, options = _from_memory(model, X, options, subgroups)
    if not (wanted := outcome_options(model, options)):
        raise SievelabError(f"{data.source}: name the cohort's outcome with --time COLUMN and --event COLUMN.")
    # The cohort's column may have another name than that of training.
    if wanted.label and not options.get("label") and not find_name(wanted.label, [*data.sample_info, data.label or ""]):
        wanted = replace(wanted, label=None)  # type: ignore[call-arg]
    rows, y, notes = wanted.read(data, like=model.outcome)
    if not rows.size:
        raise SievelabError(f"{data.source}: no sample has an outcome. Name it with --label NAME or --labels FILE.")
    warnings = list(data.warnings)
    if model.options.impute == "auto":
        rows, y = without_impossible(data, rows, y, notes, warnings)
    if (known := find_seen(model, data, files)).any() and (new := np.flatnonzero(~known[rows])).size:
        warnings.append(f"Left out {name_seen(data, np.flatnonzero(known))}.")
        data, rows, y = take_samples(data, np.flatnonzero(~known)), np.cumsum(~known)[rows[new]] - 1, y.take(new)
    elif not (known.any() or model.known_samples.can_tell(data.feature_names)):
        notes.append(UNCHECKED)
    facts = sample_facts(Task(data.X[rows], y, feature_names=data.feature_names))
    data = with_columns(replace(data, warnings=tuple(warnings)), [x for x in facts if x not in model.feature_names])
    label = wanted.outcome_type.wanted_columns(wanted)[0]
    info = {name: taken(cells, rows) for name, cells in data.sample_info.items() if name != label}
    task = Task(
        data.X[rows],
        y,
        data.source,
        data.feature_names,
        taken(data.sample_ids, rows),
        sample_info=info,
        blocked=bool(data.blocks),
    )
    units, group = task.units, options.get("group") or find_name(trained or "", info)
    if group and group != NONE:
        units = np.unique(sample_column(data, "--group", group, rows), return_inverse=True)[1]
    elif not group and (replicates := find_cohort_replicates(task, model.options)):
        units, notes = replicates[-1].units, [*notes, str(grouping(replicates))]
    notes = [*data.notes, *notes]
    say(f"Read {counted(rows.size, 'sample')} ({y.describe()}). {y.words.setting}".strip(), notes)
    seen = [SEEN] * bool(known.any() and not new.size) + warn_of_lacking(task)
    levels, batches = find_subgroups(data, rows, task, list(subgroups)), find_batches(model, data, options)
    return Cohort(data, rows, y, units, levels, batches, notes, seen), [*files, *filter(None, [options.get("labels")])]


def _from_memory(
    model: LockedModel, X: Any, options: Mapping[str, Any], subgroups: Mapping[str, Any]
) -> tuple[Dataset, dict[str, Any]]:
    """With the options as names alone."""
    trained = {key: name for key, name in model.layout.columns.items() if key in ("label", "time", "event")}
    if not options.keys() & {"label", "event"}:
        options = {**options, **trained, **({"label": None} if "event" in trained else {})}
    given = by_name(options.get("covariates", list(model.covariate_names)))
    design = (model.layout.columns.get(key, "") for key in ("group", "batch") if key not in options)
    held = list(getattr(getattr(X, "obs", X), "columns", ()))
    given |= {name: name for names in design for name in names.split(JOINED) if name in held}
    table = {name: options[name] for name in names_of(*TABLE) & options.keys()} | {"covariates": {**given, **subgroups}}
    table |= {"outcome": model.outcome.family, "missing": (*model.layout.missing, *options.get("missing", ()))}
    inputs = Inputs.of(X, {}, table, TABLE, "cohort")
    data = inputs.read()
    if not (hasattr(X, "columns") or hasattr(X, "obs") or isinstance(X, Mapping)) and data.X.shape[1] == len(
        model.feature_names
    ):
        data = replace(data, feature_names=model.feature_names)
    elif model.blocks and set(data.feature_names).isdisjoint(model.feature_names):
        check_tables(model, X)
        data = replace(data, feature_names=name_features(model.blocks[0], data.feature_names))
    return data, {**options, **inputs.options}
