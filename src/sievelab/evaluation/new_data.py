"""Reading new samples for a locked model, as its training samples were read. `predict` and `validate` share this."""

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

import numpy as np

from sievelab.arrays import Indices, Mask
from sievelab.blocks import split_flag
from sievelab.datasets.dataset import Dataset
from sievelab.datasets.read_options import ReadOptions
from sievelab.datasets.reading_blocks import Files, read_tables
from sievelab.design.columns import batches_in_ids, combined_levels
from sievelab.errors import SievelabError
from sievelab.evaluation.settings import check_options, names_of
from sievelab.names import JOINED, counted, find_name, listing
from sievelab.options import NONE
from sievelab.pipeline.model_file import LockedModel
from sievelab.pipeline.outcomes import OutcomeOptions
from sievelab.pipeline.tasks import sample_column
from sievelab.storage.ledger import checksum
from sievelab.task.task import taken


def read_new_data(model: LockedModel, path: Files, options: Mapping[str, Any], further: Sequence[str] = ()) -> Dataset:
    """Every sample, with or without an outcome. `options` are those given; `further` columns describe samples too."""
    for block, name, value in map(split_flag, options.get("block", ())):
        if block not in model.layout.blocks or name not in names_of(ReadOptions):
            raise SievelabError(
                f"--block: of a locked model, it takes a flag of reading for {listing(model.blocks) or 'no block'}."
            )
        check_options({name: value}, [ReadOptions])
    reading = {name: options[name] for name in names_of(ReadOptions) & options.keys()}
    reading.setdefault("value_column", model.layout.columns.get("value_column"))
    reading["missing"] = (*model.layout.missing, *reading.get("missing", ()))
    return read_tables(
        path,
        options.get("labels"),
        options.get("label"),
        info_columns=[*describing_columns(model, options), *further],
        block=options.get("block", ()),
        unlabeled=True,
        like=model.layout.like(model.feature_names, model.classes),
        **reading,
    )


def describing_columns(model: LockedModel, options: Mapping[str, Any]) -> list[str]:
    """Those that are no features, even if they hold numbers."""
    outcome = outcome_options(model, options)
    of_outcome = outcome.reading(outcome.event)["info_columns"] if outcome else []
    group = None if options.get("group") == NONE else options.get("group")
    return list(filter(None, [group, *_batch_columns(model, options), *model.covariate_names, *of_outcome]))


def find_batches(model: LockedModel, new: Dataset, options: Mapping[str, Any]) -> tuple[str, ...] | None:
    """From the column that is named or, if the new samples have them, from those that training used."""
    names, rows = _batch_columns(model, options), np.arange(len(new.sample_ids))
    new = replace(new, sample_info={**new.sample_info, **batches_in_ids(new.sample_ids, new.sample_info)})
    if not (names and (options.get("batch") or all(find_name(name, new.sample_info) for name in names))):
        return None
    parts = [sample_column(new, "--batch", name, rows, complete=False) for name in names]
    return combined_levels(parts) if parts[1:] else parts[0]


def outcome_options(model: LockedModel, options: Mapping[str, Any]) -> OutcomeOptions | None:
    """Where the new samples' outcome is: as given, or else as in training. None if that is not known."""
    y = model.outcome
    given = {field.name: options.get(field.name) for field in fields(y.Options)}
    known = {name: model.layout.columns.get(name) if value is None else value for name, value in given.items()}
    if given.get("event") not in (None, model.layout.columns.get("event")):  # Another column has its own codes.
        known["event_value"] = given["event_value"]
    return OutcomeOptions(outcome=y.family, **known) if all(known[name] for name in y.implied_by) else None


def find_seen(model: LockedModel, new: Dataset, paths: Iterable[Path]) -> Mask:
    """The samples that the model was trained or recalibrated on. The first of its files hold its training values."""
    files = [file.get("sha256") for file in model.provenance.get("files") or []][: len(model.layout.blocks) or 1]
    recalibrated = "recalibrated" in model.provenance and model.provenance["recalibrated"]["sha256"] == digest(new)
    whole = recalibrated or any(path.is_file() and checksum(path) in files for path in paths)
    return model.known_samples.find(new.X, new.feature_names, otherwise=whole)


def digest(data: Dataset) -> str:
    """Of the values, by which a recalibrated model knows its own cohort again, however few its features."""
    return hashlib.sha256((data.X if isinstance(data.X, np.ndarray) else data.X.data).tobytes()).hexdigest()


def name_seen(new: Dataset, rows: Indices) -> str:
    return f"{counted(rows.size, 'sample')} that the model was fitted on ({listing(taken(new.sample_ids, rows), 3)})"


def _batch_columns(model: LockedModel, options: Mapping[str, Any]) -> list[str]:
    if not (named := options.get("batch")):
        return trained.split(JOINED) if (trained := model.layout.columns.get("batch")) else []
    if named != NONE and not (model.batched or options.get("adjust")):
        raise SievelabError("The model was fitted without batches, so --batch needs --adjust.")
    return [] if named == NONE else [named]
