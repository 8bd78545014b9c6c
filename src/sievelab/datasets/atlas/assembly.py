"""From a set's tables to its task, as its declaration says."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import reduce

import numpy as np
import pandas as pd

from sievelab.datasets.atlas.declarations import Declaration
from sievelab.errors import SievelabError
from sievelab.task.outcomes import Classes, Continuous, Outcome, Survival, joined
from sievelab.task.task import Task

TRUTH = "truth"
"""The column of `feature_info` that says 'yes' of a true feature."""


def assemble(declared: Declaration, tables: Mapping[str, pd.DataFrame]) -> Task:
    task = _stack_parts(declared, tables) if declared.parts else _read_part(declared, tables)
    _check(declared, task.X)
    return task


def _stack_parts(declared: Declaration, tables: Mapping[str, pd.DataFrame]) -> Task:
    parts = {name: _read_part(replace(declared, **fields), tables) for name, fields in declared.parts.items()}
    frames = [pd.DataFrame(part.X, part.sample_ids, part.feature_names) for part in parts.values()]
    values = pd.concat(frames, join="outer" if declared.absent_is_zero else "inner")
    if declared.absent_is_zero:
        values = values.loc[:, values.sum() > 0].fillna(0)
    studies = tuple(name for name, part in parts.items() for _ in part.sample_ids)
    return Task(
        X=np.array(values, order="C"),
        outcome=reduce(joined, (part.outcome for part in parts.values())),
        name=declared.name,
        feature_names=tuple(values.columns),
        sample_ids=tuple(values.index),
        batches=studies,
        sample_info={"study": studies},
    )


def _read_part(declared: Declaration, tables: Mapping[str, pd.DataFrame]) -> Task:
    table = tables[declared.values]
    about = [tables[name] for name in declared.about_features]
    if declared.feature_columns:
        about.append(table[list(declared.feature_columns)])
    table = _by_id(table.T if declared.samples_in_columns else table, declared.id_column)
    samples = _samples(declared, table, tables)
    table = table.drop(columns=list(declared.sample_columns), errors="ignore")
    features = _features(declared, table.columns, about)

    X = np.array(table.to_numpy()[np.ix_(samples.index, features.index)], dtype=np.float64, order="C")
    if declared.zero_is_missing:
        X[X == 0] = np.nan
    columns = {name: tuple(column) for name, column in samples.items()}
    return Task(
        X=X / declared.divisor,
        outcome=_outcome(declared, samples),
        name=declared.name,
        feature_names=_distinct(table.columns[features.index].str.extract(declared.feature_name, expand=False)),
        sample_ids=_distinct(table.index[samples.index]),
        groups=columns.get(declared.group),
        batches=columns.get(declared.batch),
        covariates={name: _covariate(samples[name]) for name in declared.covariates},
        feature_info={name: tuple(column) for name, column in features.items()},
        sample_info={
            name: column
            for name, column in columns.items()
            if name not in (declared.label, declared.target, declared.time, declared.event)
        },
    )


def _by_id(table: pd.DataFrame, column: str | None) -> pd.DataFrame:
    table = table.set_index(column) if column in table else table
    return table.set_axis(table.index.astype(str).str.strip()).set_axis(table.columns.astype(str), axis=1)


def _text(parts: Sequence[pd.DataFrame], rows: int) -> pd.DataFrame:
    """The parts side by side as text, with '' for what is missing. The index is the position."""
    columns = {str(name): list(map(_spell, column)) for part in parts for name, column in part.items()}
    return pd.DataFrame(columns, index=range(rows), dtype=object)


def _spell(cell: object) -> str:
    if pd.isna(cell) or cell in ("nd", "na"):
        return ""
    return repr(float(cell)).removesuffix(".0") if isinstance(cell, float) else str(cell).strip()


def _samples(declared: Declaration, table: pd.DataFrame, tables: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
    parts = [table.loc[:, table.columns.isin(declared.sample_columns)], *(tables[name] for name in declared.beside)]
    kept = ~table.index.isin(declared.drop)
    for name in declared.joined:
        other = _by_id(tables[name], declared.id_column)
        parts.append(other[~other.index.duplicated()].reindex(table.index))
        kept &= table.index.isin(other.index)
    if declared.id_parts:
        parts.append(table.index.str.extract(f"^{declared.id_parts}"))
        kept &= parts[-1].notna().all(axis=1).to_numpy()
    samples = _text(parts, len(table))
    for name, wanted in {**declared.keep, **({declared.label: declared.class_of} if declared.label else {})}.items():
        kept &= samples[name].isin(list(wanted)).to_numpy()
    samples = samples.loc[kept, list(declared.sample_columns) or samples.columns]
    if declared.order:
        samples = samples.sort_values(declared.order, key=pd.to_numeric, kind="stable")
    return samples.drop_duplicates(declared.first_of).sort_index() if declared.first_of else samples


def _features(declared: Declaration, names: pd.Index, about: Sequence[pd.DataFrame]) -> pd.DataFrame:
    features, true = _text(about, len(names)), np.zeros(len(names), bool)
    for column, pattern in declared.truth.items():
        true |= features[column].str.contains(pattern).to_numpy(bool)
    if declared.truth:
        features[TRUTH] = np.where(true, "yes", "no")
    flagged = (features[list(declared.flagged)] != "").any(axis=1).to_numpy()
    return features[names.str.contains(declared.features) & (true | ~flagged)]


def _outcome(declared: Declaration, samples: pd.DataFrame) -> Outcome:
    if declared.label:
        names = tuple(dict.fromkeys(declared.class_of.values()))
        return Classes(np.array([names.index(declared.class_of[label]) for label in samples[declared.label]]), names)
    if declared.target:
        target = np.array(samples[declared.target], float)
        return Continuous(np.log10(target) if declared.log_target else target)
    return Survival(
        pd.to_numeric(samples[declared.event].replace({"True": "1", "False": "0"})).to_numpy() == 1,
        np.array(samples[declared.time], float),
    )


def _covariate(column: pd.Series) -> np.ndarray:
    try:
        return np.array([float(cell or "nan") for cell in column])
    except ValueError:
        return np.array(column, str)


def _distinct(names: pd.Index) -> tuple[str, ...]:
    """A repeated name is numbered, as the readers do."""
    repeats = pd.Series(names).groupby(list(names)).cumcount()
    return tuple(f"{name} ({repeat + 1})" if repeat else name for name, repeat in zip(names, repeats, strict=True))


def _check(declared: Declaration, X: np.ndarray) -> None:
    if X.shape != tuple(declared.shape):
        raise SievelabError(f"{declared.name}: read the shape {X.shape}, where {tuple(declared.shape)} is declared.")
    if not np.isclose(total := np.nansum(X), declared.total, rtol=1e-8, atol=1e-4):
        raise SievelabError(
            f"{declared.name}: its values add up to {total:.9g}, where {declared.total:.9g} is declared."
        )
