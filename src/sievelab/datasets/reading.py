"""Reading a user's data, in any of the formats that docs/input.md describes."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol

import numpy as np

from sievelab.arrays import Indices, columns
from sievelab.columns import Column
from sievelab.datasets.clinical import clinical_warnings
from sievelab.datasets.dataset import Dataset
from sievelab.datasets.matching import match_features
from sievelab.datasets.read_options import ReadOptions
from sievelab.datasets.readers.annotation import read_annotation as read_annotation
from sievelab.datasets.readers.formats import read_input
from sievelab.datasets.readers.joining import find_keys, join
from sievelab.datasets.readers.label_file import ROW_NUMBERS, read_label_file
from sievelab.datasets.readers.labels import LabelsNeeded, advice, choose_label
from sievelab.datasets.readers.request import Request
from sievelab.datasets.readers.source import Source
from sievelab.errors import SievelabError
from sievelab.names import counted, find_name, flags, is_integer, listing, name_key, numbered, told_apart
from sievelab.notation import Notation

if TYPE_CHECKING:
    from anndata import AnnData

File = str | os.PathLike[str]

NO_IDS = "The samples have no names, and are numbered from 1."


def read_dataset(
    path: "File | AnnData",
    labels: File | None = None,
    label: str | None = None,
    *,
    info_columns: Sequence[str] = (),
    unlabeled: bool = False,
    like: Dataset | None = None,
    **options: Any,
) -> Dataset:
    r"""Read samples and their classes. Where the file is ambiguous, a `SievelabError` says what settles it.

    Parameters
    ----------
    path : path or AnnData
        A file, a folder with one file for each sample, or an AnnData object.
    labels : path, optional
        A second file, with the classes.
    label : str, optional
        The name of the classes' column, row or characteristic. Samples without a label are left out.
    info_columns : sequence of str, default=()
        Columns that describe samples even if they hold numbers. They become keys of `sample_info`.
    unlabeled : bool, default=False
        Keep every sample. `y` is then None unless all have a label.
    like : Dataset, optional
        The training set, which settles the orientation, the width of a sparse file and the label.
    **options
        The flags for reading, with _ for -, such as `orientation`, `sheet`, `missing` or `ignore`.

    Examples
    --------
    >>> import pathlib, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     file = pathlib.Path(folder, "table.csv")
    ...     _ = file.write_text("id,state,TP53,MYC\na,ill,1.5,2\nb,healthy,0.5,3\n")
    ...     data = read_dataset(file, label="state")
    >>> data.feature_names, data.classes
    (('TP53', 'MYC'), {'healthy': 1, 'ill': 1})
    """
    request = Request(ReadOptions(**options), None if label is None else str(label), tuple(info_columns), like)
    return with_outcome(*read_samples(path, labels, request), request, unlabeled, labels)


def read_samples(path: "File | AnnData", labels: File | None, request: Request) -> tuple[Dataset, list[str]]:
    """Every sample, and the names of the columns among which to look for the outcome."""
    like = request.like
    if second := None if labels is None else read_label_file(Path(labels), request):
        ids = frozenset(filter(None, chain(*second.id_columns.values())))
        request = replace(request, label_names=ids, label_count=second.count, label_path=second.source.path)
    with np.errstate(invalid="ignore", over="ignore"):  # Infinite values are refused by name, but not at once.
        data, source = read_input(path, request)
    notes, fields = source.notes, list(data.sample_info)
    if second:
        try:
            data, fields = join(data, second, request)
        except SievelabError as error:
            hint = " A second set's own labels are given with --test-labels FILE." if like else ""
            raise SievelabError(f"{error}{hint}") from None
        notes += [note for note in second.source.notes if " is separated by " not in note]
        source.warnings += second.source.warnings
    data = _without_ignored(_with_names(data, like, notes), request, source)
    data = _without_empty(_with_columns(data, request, source.notation), request, notes)
    warnings = (*source.warnings, *([] if like else clinical_warnings(data)))
    return replace(data, notes=tuple(notes), warnings=warnings), fields


def with_outcome(
    data: Dataset, fields: Sequence[str], request: Request, unlabeled: bool, labels: File | None
) -> Dataset:
    notes = list(data.notes)
    name = choose_label(data, [name for name in fields if name in data.sample_info], request, labels)
    if name is not None:
        data = _with_labels(data, name, request, unlabeled, notes)
    data = replace(data, notes=tuple(notes))
    if data.y is None and not unlabeled:
        undecided = LabelsNeeded(f"{labels or data.source}: cannot tell which are the classes. {advice(data, request)}")
        undecided.data = data
        raise undecided
    return data


def described_by(dataset: Dataset, labels: File, **options: Any) -> Dataset:
    """The data set with the columns of a label file in its `sample_info`, if that file has ids for its samples."""
    request = Request(ReadOptions(**options), label="")
    second = read_label_file(Path(labels), request)
    if all(key.name == ROW_NUMBERS for key in find_keys(dataset, second)[:1]):
        return dataset
    return _with_columns(join(dataset, second, request)[0], request, Notation())


class Annotated(Protocol):
    @property
    def feature_names(self) -> Sequence[str]: ...
    @property
    def feature_info(self) -> Mapping[str, Sequence[str]]: ...


def align_features(dataset: Dataset, feature_names: Sequence[str], like: Annotated | None = None) -> Dataset:
    """The data set with just these features, in this order and under these names.

    `like` is the training set or task. Its annotation tells apart the features that share a name.
    """
    found = find_features(dataset, feature_names, like)
    if len(found.feature_names) < len(feature_names):
        raise SievelabError(describe_lack(dataset, found, feature_names))
    return found


def find_features(dataset: Dataset, feature_names: Sequence[str], like: Annotated | None = None) -> Dataset:
    """As `align_features`, without those that it lacks."""
    known, info = (like.feature_names, like.feature_info) if like else (feature_names, {})
    matches, notes, doubtful = match_features(known, dataset.feature_names, info, dataset.feature_info, feature_names)
    names, file = tuple(name for name in feature_names if name in matches), Path(dataset.source).name
    if names != dataset.feature_names:
        notes.insert(0, f"Features were aligned by name: {len(names):,} of the {dataset.X.shape[1]:,} in {file}.")
    warning = (
        f"Several features are named {listing(doubtful)}, and no annotation tells them apart, so those of {file} were "
        "matched in their order. If that order differs, give them distinct names."
    )
    found = _take_features(dataset, np.array([matches[name] for name in names], dtype=np.intp))
    warnings = (*dataset.warnings, *[warning] * bool(doubtful))
    return replace(found, feature_names=names, notes=(*dataset.notes, *notes), warnings=warnings)


def describe_lack(dataset: Dataset, found: Dataset, needed: Sequence[str]) -> str:
    present = set(found.feature_names)
    absent = [name for name in needed if name not in present]
    return (
        f"{dataset.source}: lacks {len(absent):,} of the {counted(len(needed), 'feature')} needed: "
        f"{listing(absent, 5)}. Its own are named {listing(dataset.feature_names, 3)}."
    )


def _with_columns(data: Dataset, request: Request, notation: Notation) -> Dataset:
    """Give each column about the samples its file's notation, and the caller's spelling if it was asked for."""
    info, origins, options = dict(data.sample_info), dict(data.as_read), request.options
    own = Column("", (), source=data.source, notation=replace(notation, marks=options.missing))
    for wanted in (*options.categorical, *request.info_columns):
        if name := find_name(wanted, info) or find_name(f"column {wanted}", info):
            info[wanted], origins[wanted] = info[name] if name == data.label else info.pop(name), origins.get(name, own)
        elif not (request.like or request.one_of_several):
            others = f"It has {listing(info)}." if info else "It has none that describes samples."
            raise SievelabError(f"{data.source}: has no column, row or characteristic {wanted!r}. {others}")
    kinds: dict[str, Any] = dict.fromkeys(map(name_key, options.categorical), "categorical")
    kinds |= dict.fromkeys(map(name_key, options.numeric), "numeric")
    for name, cells in info.items():
        origin = replace(origins.get(name, own), kind=kinds.get(name_key(name)))
        origins[name] = replace(origin, name=name, cells=cells, samples=data.sample_ids)
    return replace(data, sample_info=info, as_read=origins)


def _with_names(data: Dataset, like: Dataset | None, notes: list[str]) -> Dataset:
    def complete(names: tuple[str, ...], count: int, prefix: str, kind: str) -> tuple[str, ...]:
        if not names:
            notes.append(f"The {kind}s have no names, and are numbered from {prefix}1.")
            return numbered(prefix, count)
        if "" in names:
            notes.append(f"Numbered {counted(names.count(''), kind)} without a name.")
            names = tuple(name or f"{prefix}{place}" for place, name in enumerate(names, 1))
        names, repeated = told_apart(names)
        if repeated:
            notes.append(f"Some {kind}s share a name. All are kept, and told apart by a number: {listing(repeated)}.")
        return names

    samples, features = data.X.shape
    if not samples or not features:
        raise SievelabError(f"{data.source}: holds {counted(samples, 'sample')} and {counted(features, 'feature')}.")
    if like and not data.feature_names:
        if features == len(like.feature_names):
            notes.append("The features have no names, and were matched to the training set's by their order.")
            data = replace(data, feature_names=like.feature_names)
        elif features != like.width or not set(like.feature_names) <= set(numbered("V", features)):
            cause = f"has no names to align its {features:,} features with the {like.width:,} of {like.source}."
            raise SievelabError(f"{data.source}: {cause}")
    return replace(
        data,
        feature_names=complete(data.feature_names, features, "V", "feature"),
        sample_ids=complete(data.sample_ids, samples, "", "sample"),
    )


def _without_ignored(data: Dataset, request: Request, source: Source) -> Dataset:
    """Leave out what the reader has not. A second set need not have all that the first did."""
    ignored = request.options.ignore
    if wanted := {name_key(name): name for name in ignored if name not in source.ignored}:
        sides = [list(map(name_key, names)) for names in (data.feature_names, data.sample_info, data.sample_ids)]
        if (absent := wanted.keys() - set().union(*sides)) and not (request.like or request.one_of_several):
            raise source.error(f"has no column or row {listing(wanted[key] for key in sorted(absent))} to ignore.")
        ignored = tuple(name for name in ignored if name_key(name) not in absent)
        features = np.flatnonzero([key not in wanted for key in sides[0]])
        samples = np.flatnonzero([key not in wanted for key in sides[2]])
        if not features.size or not samples.size:
            raise source.error("nothing is left after --ignore.")
        info = {name: cells for name, cells in data.sample_info.items() if name_key(name) not in wanted}
        data = replace(data, sample_info=info, label=data.label if data.label in info else None)
        data = take_samples(_take_features(data, features), samples)
    if ignored:
        source.notes.append(f"Ignored as asked: {listing(ignored)}.")
    return replace(data, ignored=ignored)


def _without_empty(data: Dataset, request: Request, notes: list[str]) -> Dataset:
    """Apply the user's codes for a missing value, then drop the samples and features that have no value at all."""
    values = data.X if isinstance(data.X, np.ndarray) else data.X.data
    if values is not data.X and 0 in request.options.notation.codes:
        raise SievelabError(f"{data.source}: is sparse, so its zeros cannot be missing values. Leave out --missing 0.")
    for number in request.options.notation.codes:
        values[values == number] = np.nan
    if np.isfinite(values).all():
        return data
    if np.isinf(values).any():
        row, column = (places[0] for places in (abs(data.X) == np.inf).nonzero())
        raise SievelabError(
            f"{data.source}: {data.feature_names[column]!r} is infinite in sample {data.sample_ids[row]!r}. "
            f"To read such values as missing, give {flags('--missing', map(str, np.unique(values[np.isinf(values)])))}"
        )
    absent = np.isnan(values)
    if values is data.X:
        if absent.all():
            raise SievelabError(f"{data.source}: every value is missing.")
        # A test set keeps its empty features, as they must line up with the training set's.
        samples, features = absent.all(axis=1), absent.all(axis=0) & (request.like is None)
        for empty, names, kind in ((samples, data.sample_ids, "sample"), (features, data.feature_names, "feature")):
            if empty.any():
                dropped = _pick(names, np.flatnonzero(empty))
                notes.append(f"Dropped {counted(len(dropped), kind)} without values: {listing(dropped)}.")
        data = take_samples(_take_features(data, np.flatnonzero(~features)), np.flatnonzero(~samples))
    return data


def _with_labels(data: Dataset, name: str, request: Request, keep_all: bool, notes: list[str]) -> Dataset:
    cells, labels = data.sample_info[name], data.column(name).labels(list(request.like.classes) if request.like else ())
    if keep_all and not all(labels):
        return data
    notes[:] = [note for note in notes if note != f"Not taken as features: {name!r}."]
    notes.append(f"The labels are from {name!r}.")
    changed = sorted({(cell, label) for cell, label in zip(cells, labels, strict=True) if cell != label})
    if merged := [f"{cell[:40]!r} as {label[:40]!r}" for cell, label in changed if label and not is_integer(label)]:
        notes.append(f"Some labels were respelled: {listing(merged, 4, quote=False)}.")
    if words := [cell for cell, label in changed if not label]:
        notes.append(f"Taken as no label: {listing(words)}.")
    info = {key: value for key, value in data.sample_info.items() if key != name or key in request.info_columns}
    return labelled(replace(data, sample_info=info, label=name), labels, notes)


def labelled(data: Dataset, labels: Sequence[str], notes: list[str]) -> Dataset:
    """The samples whose label is not '', with their labels. The others are named in `notes`."""
    y = np.array(labels)
    if (y == "").all():
        raise SievelabError(f"{data.source}: no sample has a label in {data.label!r}.")
    if lacking := _pick(data.sample_ids, np.flatnonzero(y == "")):
        notes.append(f"Dropped {counted(len(lacking), 'sample')} without a label: {listing(lacking, 12)}.")
    data, y = take_samples(data, np.flatnonzero(y != "")), y[y != ""]
    return replace(data, y=y.astype(np.int64) if all(map(is_integer, set(y.tolist()))) else y)


def take_samples(data: Dataset, rows: Indices) -> Dataset:
    if rows.size == data.X.shape[0]:
        return data
    info = {name: _pick(cells, rows) for name, cells in data.sample_info.items()}
    return replace(data, X=data.X[rows], sample_ids=_pick(data.sample_ids, rows), sample_info=info)


def _take_features(data: Dataset, places: Indices) -> Dataset:
    if np.array_equal(places, np.arange(data.X.shape[1])):
        return data
    info = {name: _pick(cells, places) for name, cells in data.feature_info.items()}
    return replace(data, X=columns(data.X, places), feature_names=_pick(data.feature_names, places), feature_info=info)


def _pick(cells: tuple[str, ...], places: Indices) -> tuple[str, ...]:
    return tuple(cells[place] for place in places.tolist())
