"""Choosing the column of classes."""

from collections import Counter
from collections.abc import Mapping, Sequence

from sievelab.columns import Column
from sievelab.datasets.dataset import Dataset
from sievelab.datasets.readers import vocabulary
from sievelab.datasets.readers.request import Request
from sievelab.errors import SievelabError
from sievelab.names import find_name, listing

MOST_CLASSES = 20
"""A column with more values than this is not offered as the label, though it may be asked for."""
NUISANCES = frozenset({"sex", "gender", "batch", "age", "site", "replicate", "folder"})
"""Such a column is the label only on request."""


class LabelsNeeded(SievelabError):
    """The file was read, but no column is clearly its label."""

    data: Dataset


def candidates(info: Mapping[str, Sequence[str]]) -> dict[str, dict[str, int]]:
    """The columns that could be classes, with the size of each class."""
    found = {name: list(filter(None, Column(name, tuple(cells)).labels())) for name, cells in info.items()}
    return {
        name: dict(sorted(Counter(labels).items()))
        for name, labels in found.items()
        if 2 <= len(set(labels)) <= MOST_CLASSES and vocabulary.repeats(labels)
    }


def describe(counts: Mapping[str, int], most: int = 5) -> str:
    return listing([f"{name[:40]} {count:,}" for name, count in counts.items()], most, quote=False)


def choose_label(data: Dataset, names: Sequence[str], request: Request, label_file: object) -> str | None:
    """The column asked for, or else the one of `names` that alone can be meant."""
    if data.label is not None:
        return data.label
    if request.label is not None:
        if name := find_name(request.label, data.sample_info) or find_name(f"column {request.label}", data.sample_info):
            return name
        if not (request.like and label_file):  # A second set's own label file may use another name.
            where, remedy = label_file or data.source, advice(data, request)
            raise SievelabError(f"{where}: has no column, row or characteristic {request.label!r}. {remedy}")
    if request.like and request.like.label and (name := find_name(request.like.label, names)):
        return name
    free = [name for name in names if find_name(name, request.info_columns) is None]
    named = [name for name in free if vocabulary.word(name) in vocabulary.CLASS_NAMES]
    if len(named) == 1 and f"{named[0]} (2)" not in free:
        return named[0]
    if label_file and len(free) == 1:
        cells = [cell for cell in data.sample_info[free[0]] if cell]
        return free[0] if len(cells) < 3 or len(set(cells)) < len(cells) else None
    if request.like and request.like.label and not label_file:
        free = [name for name in free if name not in request.like.sample_info]
    name, *others = candidates({name: data.sample_info[name] for name in free}) or [""]
    nuisance = vocabulary.word(name) in NUISANCES or vocabulary.LOGBOOK.fullmatch(vocabulary.word(name))
    return None if others or not name or nuisance or vocabulary.names_ids(name) else name


def advice(data: Dataset, request: Request) -> str:
    if request.like and request.like.label:
        return f"Name its classes {request.like.label!r}, as in {request.like.source}, or give them with --test-labels."
    found = [f"{name[:60]!r} ({describe(counts, 2)})" for name, counts in candidates(data.sample_info).items()]
    if not found:
        return "Name the classes' column or row with --label NAME, or their file with --labels FILE."
    return f"Pick one with --label NAME: {listing(found, 4, quote=False)}."
