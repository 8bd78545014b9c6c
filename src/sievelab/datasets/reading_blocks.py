"""Reading several files as the blocks of one data set, and telling which new file is which block of a model."""

import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import combinations
from os import PathLike
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np

from sievelab.blocks import block_options, group_columns, own_name
from sievelab.datasets.dataset import Dataset
from sievelab.datasets.joining_blocks import check_overlap, join_blocks
from sievelab.datasets.read_options import ReadOptions
from sievelab.datasets.readers.request import Request
from sievelab.datasets.reading import NO_IDS, File, find_features, read_dataset, read_samples, with_outcome
from sievelab.errors import SievelabError
from sievelab.names import find_name, listing
from sievelab.task.task import taken

Files: TypeAlias = File | Sequence[File] | Mapping[str, File]


def name_file(path: Path) -> str:
    return re.sub(r"[^A-Za-z0-9_+-]+", "_", path.name.partition(".")[0]).strip("_+-")[:80] or "data"


def name_files(files: Files) -> dict[str, Path]:
    """By the names of their blocks: as in NAME=FILE, or else the files' own."""
    if isinstance(files, Mapping):
        return {str(name): Path(path) for name, path in files.items()}
    named: dict[str, Path] = {}
    for path in map(Path, [files] if isinstance(files, str | PathLike) else files):
        explicit = not path.exists() and re.fullmatch(r"([^/=]+)=(.+)", str(path))
        name, path = (explicit[1], Path(explicit[2])) if explicit else (name_file(path), path)
        if name in named:
            raise SievelabError(f"{named[name]} and {path} would both be the block {name!r}. Name them as NAME=FILE.")
        named[name] = path
    return named


def read_tables(
    files: Files,
    labels: File | None = None,
    label: str | None = None,
    *,
    block: Sequence[str] = (),
    info_columns: Sequence[str] = (),
    unlabeled: bool = False,
    like: Dataset | None = None,
    **options: Any,
) -> Dataset:
    """As `read_dataset`, of one file or several. Any of them may hold the outcome. `block` has their own options."""
    paths = dict(sorted(name_files(files).items()))  # A workflow's settings do not keep their order.
    if not (like.blocks if like else len(paths) > 1):
        if len(paths) > 1:
            raise SievelabError(f"{listing(map(str, paths.values()))}: training had one table, so give one file.")
        (path,) = paths.values()
        return read_dataset(path, labels, label, info_columns=info_columns, unlabeled=unlabeled, like=like, **options)
    request = Request(ReadOptions(**options), None if label is None else str(label), tuple(info_columns), like)
    fields: dict[str, None] = {}
    ids: set[str] = set()

    def read(path: Path, name: str) -> Dataset:
        own = options | block_options(block, name, ReadOptions)
        own["ignore"] = [
            column.removeprefix(f"{name}:")
            for column in dict.fromkeys([*request.options.ignore, *own.get("ignore", ())])
        ]
        if like:
            own["missing"] = (*like.blocks[name].missing, *own.get("missing", ()))
        part = replace(request, options=ReadOptions(**own), like=like and _block_like(like, name), one_of_several=True)
        data, offered = read_samples(path, labels, replace(part, label_names=frozenset(ids)))
        fields.update(dict.fromkeys(offered))
        ids.update(sample for sample in data.sample_ids if not sample.isdecimal())
        return data

    parts = _read_like(paths, like, read) if like else _read_each(paths, read)
    ignored = {name for part in parts.values() for name in part.ignored}
    if not like and (absent := [name for name in request.options.ignore if not {name, own_name(name)} & ignored]):
        raise SievelabError(f"No file has a column or row {listing(absent)} to ignore.")
    joined, conflicts = join_blocks(parts)
    marks = {name: block_options(block, name, ReadOptions).get("missing", ()) for name in parts}
    joined = replace(joined, blocks={name: replace(own, missing=marks[name]) for name, own in joined.blocks.items()})
    if unnamed := [part.source for part in parts.values() if NO_IDS in part.notes and len(parts) > 1]:
        if len({len(part.sample_ids) for part in parts.values()}) > 1:
            raise SievelabError(f"{unnamed[0]}: has no ids to join its samples by, and the files differ in length.")
        doubt = f"{unnamed[0]} has no ids, so its samples were taken to be in the same order as the other files'."
        joined = replace(joined, warnings=(*joined.warnings, doubt))
    for wanted in () if like else info_columns:
        joined.column(wanted)
    _refuse_conflicts(conflicts, [label, *info_columns])
    joined = with_outcome(joined, list(fields), request, unlabeled, labels)
    _refuse_conflicts(conflicts, [joined.label])
    return joined


def _refuse_conflicts(conflicts: Mapping[str, str], used: Sequence[str | None]) -> None:
    for name in filter(None, (find_name(name, conflicts) for name in used if name)):
        raise SievelabError(conflicts[name])


def _block_like(like: Dataset, name: str) -> Dataset:
    places, own = group_columns(like.feature_names).get(name, np.arange(0)), like.blocks[name]
    return replace(
        like,
        X=np.empty((0, len(places))),
        feature_names=tuple(map(own_name, taken(like.feature_names, places))),
        feature_info={key: taken(cells, places) for key, cells in like.feature_info.items()},
        width=own.width,
        orientation=own.orientation,
        sheet=own.sheet,
        blocks={},
    )


def _read_each(paths: Mapping[str, Path], read: Callable[[Path, str], Dataset]) -> dict[str, Dataset]:
    parts = {}
    for name, path in paths.items():
        with suppress(SievelabError):  # The other files' ids may yet show which way it lies.
            parts[name] = read(path, name)
    for name, path in paths.items():
        try:
            parts[name] = parts.get(name) or read(path, name)
        except SievelabError:
            for part in parts.values():  # The cause may be that it holds further samples, and no further assay.
                cohort = None
                with suppress(SievelabError):
                    cohort = read_dataset(path, unlabeled=True, like=part)
                check_overlap([part, cohort] if cohort and part.feature_names[0] in cohort.feature_names else [])
            raise
    return {name: parts[name] for name in paths}


def _read_like(paths: Mapping[str, Path], like: Dataset, read: Callable[[Path, str], Dataset]) -> dict[str, Dataset]:
    """Each block that is needed from the file that is named for it, or else that has most of its features."""
    called = {name: _closest_block(name, list(like.blocks)) for name in paths}
    parts, needed = dict[str, Dataset](), group_columns(like.feature_names)
    for block in needed:
        own, found, faults = _block_like(like, block), [], []
        for name in [block] if block in paths else (name for name in paths if called[name] in (block, None)):
            try:
                data = read(paths[name], block)
            except SievelabError as error:
                faults.append(error)
                continue
            found.append(_respell(data, block, own))
        counts = [len({*data.feature_names} & {*own.feature_names}) for data in found]
        if faults and not any(counts):
            raise faults[0]
        if not any(counts) or counts.count(max(counts)) > 1:
            doubt = ", and several files have those" * any(counts)
            raise SievelabError(
                f"The model needs {block!r}, with the features {listing(own.feature_names, 3)}{doubt}."
                f" Give its file as {block}=FILE."
            )
        parts[block] = found[counts.index(max(counts))]
    for (a, one), (b, other) in combinations(parts.items(), 2):
        namesakes = {*_block_like(like, a).feature_names} & {*_block_like(like, b).feature_names}
        if one.source == other.source and namesakes and not {a, b} <= paths.keys():
            raise SievelabError(f"{one.source}: could be {a!r} or {b!r}, and both are needed. Give each as NAME=FILE.")
    for name, path in paths.items():  # It may hold the outcome or a covariate.
        if str(path) not in (part.source for part in parts.values()):
            data = read(path, called[name] or next(iter(like.blocks.keys() - needed or like.blocks)))
            unused = ("Its values are not needed.",)
            parts[path.name] = replace(data, X=data.X[:, :0], feature_names=(), feature_info={}, notes=unused)
    return parts


def _respell(data: Dataset, block: str, like: Dataset) -> Dataset:
    """With the names of training for the features that match, as the rules for that cannot see past a block's name."""
    names = tuple(feature.removeprefix(f"{block}:") for feature in data.feature_names)
    found = find_features(replace(data, X=np.arange(len(names))[None], feature_names=names), like.feature_names, like)
    matched, known = dict(zip(found.X[0].tolist(), found.feature_names, strict=True)), set(like.feature_names)
    names = tuple(matched.get(place, name + " (unmatched)" * (name in known)) for place, name in enumerate(names))
    return replace(data, feature_names=names, notes=found.notes, warnings=found.warnings)


def _closest_block(name: str, blocks: Sequence[str]) -> str | None:
    """The one of that name, or else the only one that shares most words with it."""
    words = [set(re.findall(r"[a-z\d]+", text.lower())) for text in (name, *blocks)]
    shared = [len(words[0] & own) for own in words[1:]]
    return name if name in blocks else blocks[shared.index(max(shared))] if shared.count(max(shared)) == 1 else None
