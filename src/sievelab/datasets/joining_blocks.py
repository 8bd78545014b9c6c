"""Joining the tables of several assays by their samples' ids."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from itertools import combinations
from typing import TYPE_CHECKING, Any

import numpy as np

from sievelab.arrays import Indices, dense
from sievelab.blocks import UNMEASURED, mark_lacking, name_features
from sievelab.columns import Column
from sievelab.datasets.dataset import Block, Dataset
from sievelab.datasets.matching import match_ids, matching_notes
from sievelab.errors import SievelabError
from sievelab.names import class_key, counted, listing

if TYPE_CHECKING:
    from pandas import DataFrame


def join_blocks(parts: Mapping[str, Dataset]) -> tuple[Dataset, dict[str, str]]:
    """Every sample of any table, from the first table on; and for each column that the tables disagree in, how.

    A table without features only describes the samples of the others.
    """
    check_overlap([part for part in parts.values() if part.feature_names])
    places: dict[str, int] = {}
    rows, notes = dict[str, Indices](), list[str]()
    for name, part in sorted(parts.items(), key=lambda pair: not pair[1].feature_names):
        matches = match_ids(part.sample_ids, places)
        if len(set(matches.values())) < len(matches):
            raise SievelabError(f"{part.source}: several of its samples match one of another file. Give them one id.")
        notes += [f"{name}: {note}" for note in (*part.notes, *matching_notes(matches, "sample"))]
        new = [sample for sample in part.sample_ids if sample not in matches and part.feature_names]
        places |= {sample: len(places) + number for number, sample in enumerate(new)}
        rows[name] = np.array([places.get(matches.get(sample, sample), -1) for sample in part.sample_ids], np.intp)
    values = [np.full((len(places), part.X.shape[1]), UNMEASURED) for part in parts.values()]
    for X, (name, part) in zip(values, parts.items(), strict=True):
        if part.feature_names:
            X[rows[name]] = dense(part.X)
    columns, conflicts = _join_columns(parts, rows, tuple(places))
    sizes = [f"{name} ({len(part.sample_ids):,})" for name, part in parts.items() if part.feature_names]
    notes += [f"The samples of {', '.join(sizes)} were joined by their ids."] * (len(sizes) > 1)
    joined = Dataset(
        np.hstack(values),
        None,
        tuple(feature for name, part in parts.items() for feature in name_features(name, part.feature_names)),
        tuple(places),
        sample_info={name: column.cells for name, column in columns.items()},
        feature_info=_join_annotations(parts),
        notes=tuple(notes),
        source=" + ".join(dict.fromkeys(part.source for part in parts.values())),
        label=next((part.label for part in parts.values() if part.label), None),
        warnings=tuple(dict.fromkeys(warning for part in parts.values() for warning in part.warnings)),
        as_read=columns,
        blocks={name: Block(part.width, part.orientation, part.sheet) for name, part in parts.items()},
    )
    return joined, conflicts


def join_frames(tables: Mapping[Any, Any], apart: Collection[str]) -> "DataFrame":
    """Of DataFrames, arrays or AnnData objects. The columns `apart`, and those of text, describe the samples."""
    import pandas as pd

    parts, labels, categorical = {}, dict[str, Any](), set()
    for name, table in tables.items():
        if hasattr(table, "obs"):
            frame, about = table.to_df(), table.obs
        else:
            frame = table.toarray() if hasattr(table, "toarray") else table
            frame = frame if isinstance(frame, pd.DataFrame) else pd.DataFrame(frame).add_prefix("x")
            kinds = frame.infer_objects().dtypes.items()
            about = frame[[key for key, kind in kinds if str(key) in apart or not pd.api.types.is_numeric_dtype(kind)]]
            frame = frame.drop(columns=about.columns)
        ids = tuple(map(str, frame.index))
        if len(set(ids)) < len(ids):
            raise SievelabError(f"{name}: its index names a sample twice, and the blocks are joined by their index.")
        labels = dict(zip(ids, frame.index, strict=True)) | labels
        categorical |= set(map(str, about.select_dtypes("category")))
        info = {str(key): tuple("" if pd.isna(cell) else str(cell) for cell in about[key]) for key in about}
        values = frame.to_numpy(float, na_value=np.nan)
        parts[str(name)] = Dataset(values, None, tuple(map(str, frame.columns)), ids, info, source=str(name))
    indexed = all(hasattr(table, "obs") or isinstance(table, pd.DataFrame) for table in tables.values())
    if not indexed and len({part.X.shape[0] for part in parts.values()}) > 1:
        raise SievelabError("The blocks differ in length, so each needs an index of sample ids to be joined by.")
    joined, conflicts = join_blocks(parts)
    for name in conflicts.keys() & set(apart):
        raise SievelabError(conflicts[name].partition(" If so")[0])
    values = pd.DataFrame(
        mark_lacking(joined.X, joined.feature_names),
        [labels[sample] for sample in joined.sample_ids],
        list(joined.feature_names),
    )
    about = pd.DataFrame(dict(joined.sample_info), values.index).replace("", None)
    return pd.concat([values, about.astype(dict.fromkeys(categorical, "category"))], axis=1)


def check_overlap(parts: Sequence[Dataset]) -> None:
    for one, other in combinations(parts, 2):
        shared, both = len(match_ids(one.sample_ids, other.sample_ids)), f"{one.source} and {other.source}"
        alike = 2 * len({*one.feature_names} & {*other.feature_names}) > max(one.X.shape[1], other.X.shape[1])
        if alike and 2 * shared < min(len(one.sample_ids), len(other.sample_ids)):
            raise SievelabError(
                f"{both} hold the same features of different samples, so they are not two assays of one study. Put"
                " their samples in one table, or give one as --test."
            )
        if not shared:
            raise SievelabError(
                f"{both} share no sample: their ids are {listing(one.sample_ids, 3)} and"
                f" {listing(other.sample_ids, 3)}. Several tables are joined by their samples' ids."
            )


def _join_columns(
    parts: Mapping[str, Dataset], rows: Mapping[str, Indices], samples: Sequence[str]
) -> tuple[dict[str, Column], dict[str, str]]:
    """Columns of one name fill each other's gaps. If they disagree, as two assays' plates may, both are kept."""
    columns, conflicts = dict[str, Column](), dict[str, str]()
    for block, part in parts.items():
        for name in part.sample_info:
            column = part.column(name)
            found = dict(zip(rows[block].tolist(), column.cells, strict=True))
            own = replace(
                column, cells=tuple(found.get(row, "") for row in range(len(samples))), samples=tuple(samples)
            )
            first = columns.setdefault(name, own)
            pairs = list(zip(first.labels(), own.labels(), strict=True))
            if differ := [row for row, (a, b) in enumerate(pairs) if a and b and class_key(a) != class_key(b)]:
                columns[f"{name} ({block})"] = replace(own, name=f"{name} ({block})")
                conflicts[name] = (
                    f"{first.source} and {own.source} disagree in {name!r} for {counted(len(differ), 'sample')}:"
                    f" {samples[differ[0]]!r} has {listing(pairs[differ[0]])}. Do the same ids mean the same samples?"
                    f" If so, --block {block}:ignore={name} keeps the first."
                )
            else:
                cells = (
                    b if b and not known else a for a, b, (known, _) in zip(first.cells, own.cells, pairs, strict=True)
                )
                columns[name] = replace(first, cells=tuple(cells))
    return columns, conflicts


def _join_annotations(parts: Mapping[str, Dataset]) -> dict[str, tuple[str, ...]]:
    def cells(part: Dataset, name: str) -> tuple[str, ...]:
        return part.feature_info.get(name) or ("",) * part.X.shape[1]

    names = dict.fromkeys(name for part in parts.values() for name in part.feature_info)
    return {name: tuple(cell for part in parts.values() for cell in cells(part, name)) for name in names}
