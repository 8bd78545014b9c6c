"""From what a Python user holds to a data set, as if it had been read from a file."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, cast

import numpy as np
import pandas as pd
from scipy import sparse

from sievelab.blocks import group_columns, mark_lacking, split_flag
from sievelab.columns import Column
from sievelab.datasets.dataset import Block, Dataset
from sievelab.datasets.joining_blocks import join_frames
from sievelab.datasets.reading import labelled
from sievelab.errors import SievelabError
from sievelab.evaluation.settings import DataSource
from sievelab.names import listing
from sievelab.notation import Notation
from sievelab.task.outcomes.survival import survival_fields

BY_SAMPLE = frozenset({"label", "group", "batch", "site", "covariates", "time", "event"})
"""The options that name columns about the samples. With values in memory, they may hold such a column instead."""

IN_MEMORY = {"label", "info_columns", "missing", "ignore", "categorical", "numeric"}
"""The options of reading that mean something without a file."""


def name_columns(options: Mapping[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
    """Those of `BY_SAMPLE` as names alone, and the values that were given for some of those names."""
    given, names, columns = {key: options[key] for key in BY_SAMPLE & options.keys()}, dict[str, Any](), {}
    if (roles := _survival_roles(given.get("label"))) and not given.keys() & roles.keys():
        y = given.pop("label")
        given |= {role: y[field] for role, field in roles.items()}
        names |= roles
    if ("label" in given) == ("event" in given):
        raise SievelabError("give either y, or both time and event")
    covariates = by_name(given.pop("covariates", {}))
    for role, values in sorted(given.items()):
        own = values if isinstance(values, str) else getattr(values, "name", None)
        name = names.setdefault(role, str(own or ("y" if role == "label" else role)))
        if name in columns and not isinstance(values, str):  # Two Series of one name.
            name = names[role] = role
        columns[name] = values
    columns = {name: values for name, values in (columns | covariates).items() if not isinstance(values, str)}
    return names | {"covariates": list(covariates) or None}, columns


def as_dataset(X: Any, columns: Mapping[str, Any], source: DataSource, name: str) -> Dataset:
    """`columns` are about the samples, beside any that X holds."""
    reading = source.read_options
    of_blocks = {split_flag(entry)[1] for entry in source.steps["block"]} - source.steps.keys()
    if unused := sorted(reading.keys() - IN_MEMORY | of_blocks):
        raise SievelabError(f"{name}: is in memory, and {unused[0]} is an option for reading a file.")
    wanted = [reading["label"], *reading["info_columns"]]
    blocks, X = isinstance(source.path, dict), _joined(X, source, name)
    values, described, features = _split(X, {*wanted, *reading.get("ignore", ())}, name)
    values = cast(Any, mark_lacking(values, list(features))) if blocks else values
    if features.has_duplicates:
        twice = listing(map(str, features[features.duplicated()].unique()))
        raise SievelabError(f"{name}: the features {twice} are named twice.")
    indexed, samples = hasattr(X, "obs") or isinstance(X, pd.DataFrame), tuple(map(str, described.index))
    series = {str(key): described[key] for key in described}
    series |= {key: _aligned(given, described.index, indexed, f"{name}: {key}") for key, given in columns.items()}
    if wanted[0] not in series:
        raise SievelabError(f"{name}: has no column {wanted[0]!r} about the samples, but {listing(series) or 'none'}.")
    notation = Notation(marks=reading.get("missing", ())).named("point")
    as_read = {
        key: Column(key, _cells(part), samples, name, notation, kind=_kind(part, key, reading))
        for key, part in series.items()
    }
    if notation.codes:
        values = np.where(
            np.isin(values := values.toarray() if sparse.issparse(values) else values, notation.codes), np.nan, values
        )
    dataset = Dataset(
        X=sparse.csr_array(values, dtype=float) if sparse.issparse(values) else np.ascontiguousarray(values, float),
        y=None,
        feature_names=tuple(map(str, features)),
        sample_ids=samples,
        sample_info={key: column.cells for key, column in as_read.items() if key != wanted[0] or key in wanted[1:]},
        source=name,
        label=wanted[0],
        width=features.size,
        as_read=as_read,
        blocks={block: Block(own.size, "samples-in-rows") for block, own in group_columns(list(features)).items()}
        if blocks
        else {},
    )
    notes: list[str] = []
    dataset = labelled(dataset, as_read[wanted[0]].labels(), notes)
    return replace(dataset, notes=tuple(notes))


def as_cohort(test: Any, training: Mapping[str, Any], source: DataSource) -> Dataset:
    """From `(X, y)`, or from an X that holds its outcome. Other columns are in X, or by its index in `training`."""
    X, y = cast(tuple[Any, Any], test if isinstance(test, tuple) else (test, None))
    X = _joined(X, source, "the test cohort")
    index = X.obs.index if hasattr(X, "obs") else X.index if isinstance(X, pd.DataFrame) else None
    columns = {
        name: values
        for name, values in training.items()
        if isinstance(values, pd.Series) and _has_names(index) and index.isin(values.index).all()  # type: ignore[union-attr]
    }
    if roles := _survival_roles(y):
        columns |= {getattr(source, role): y[field] for role, field in roles.items()}
    elif y is not None:
        label = source.read_options["label"]
        columns[label] = getattr(X, "obs", X)[y] if isinstance(y, str) else y
    return as_dataset(X, columns, source, "the test cohort")


def _joined(X: Any, source: DataSource, name: str) -> Any:
    """Several blocks as one DataFrame."""
    if not isinstance(X, Mapping):
        return X
    if set(map(str, X)) != set(blocks := source.path if isinstance(source.path, dict) else ()):
        raise SievelabError(f"{name}: has the blocks {listing(map(str, X))}, and training {listing(blocks) or 'none'}.")
    reading = source.read_options
    return join_frames(X, {reading["label"], *reading["info_columns"], *reading.get("ignore", ())})


def _has_names(index: pd.Index | None) -> bool:
    """Two tables that each count their rows do not hold the same samples."""
    return index is not None and not pd.api.types.is_numeric_dtype(index)


def _survival_roles(y: Any) -> dict[str, str]:
    """Of a structured array, the fields of `event` and `time`; of anything else, none."""
    structured = getattr(getattr(y, "dtype", None), "names", None)
    return dict(zip(("event", "time"), survival_fields(y), strict=True)) if structured else {}


def _split(X: Any, apart: set[str], name: str) -> tuple[Any, pd.DataFrame, pd.Index]:
    """The values, the columns about the samples, and the features' names."""
    if hasattr(X, "obs"):
        kept = ~X.var_names.isin(apart)
        return X.X if kept.all() else X.X[:, kept], X.obs, X.var_names[kept]
    if isinstance(X, pd.DataFrame):
        aside = [key for key, kind in X.dtypes.items() if str(key) in apart or not pd.api.types.is_numeric_dtype(kind)]
        others = (key for key in aside if str(key) not in apart)
        if text := [str(key) for key in others if pd.to_numeric(X[key], errors="coerce").notna().mean() > 0.5]:
            raise SievelabError(f"{name}: the columns {listing(text)} hold numbers as text. Convert or drop them.")
        return X.drop(columns=aside).to_numpy(float, na_value=np.nan), X[aside], X.columns.drop(aside)
    values = X if sparse.issparse(X) else np.asarray(X, float)
    if values.ndim != 2:
        raise SievelabError(f"{name}: X must be samples x features, but its shape is {values.shape}")
    return values, pd.DataFrame(index=range(values.shape[0])), pd.Index([f"x{j}" for j in range(values.shape[1])])


def _aligned(given: Any, index: pd.Index, indexed: bool, place: str) -> pd.Series:
    if indexed and isinstance(given, pd.Series) and not given.index.equals(index):
        if given.index.has_duplicates or not index.isin(given.index).all():
            raise SievelabError(f"{place}: its index does not name each sample once. To go by position, pass an array.")
        given = given.reindex(index)
    if np.shape(given) != index.shape:
        raise SievelabError(
            f"{place} must have a value for each of {index.size} samples, not the shape {np.shape(given)}."
        )
    return pd.Series(given)


def _cells(column: pd.Series) -> tuple[str, ...]:
    """As a file would hold them, with '' for a missing one. A gap does not turn whole numbers into fractions."""
    known = column.dropna().astype(object).infer_objects()
    whole = known.dtype.kind in "iuf" and (known % 1 == 0).all()
    return tuple("" if pd.isna(value) else str(int(value) if whole else value) for value in column.tolist())


def _kind(column: pd.Series, name: str, reading: Mapping[str, Any]) -> Any:
    named = (kind for kind in ("categorical", "numeric") if name in reading.get(kind, ()))
    return next(named, "categorical" if isinstance(column.dtype, pd.CategoricalDtype) else None)


def by_name(covariates: Any) -> dict[str, Any]:
    if isinstance(covariates, Mapping | pd.DataFrame):
        return {str(name): values for name, values in covariates.items()}
    if isinstance(covariates, str | pd.Series):
        return {str(getattr(covariates, "name", covariates) or "covariate"): covariates}
    if isinstance(covariates, list | tuple) and all(isinstance(name, str) for name in covariates):
        return {name: name for name in covariates}
    table = np.asarray(covariates)
    return {f"covariate{j}": values for j, values in enumerate(table.reshape(len(table), -1).T)}
