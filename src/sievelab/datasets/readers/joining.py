"""Which rows of a label file belong to each sample.

Ids that match no sample are an error, and a join that misses over half of both files draws a warning. Where several
columns hold the samples' numbers, the first that is not named like `No` or `order` is used. Ids that are just 1 to n,
or 0 to n - 1, give the places of samples that have no ids.
"""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from sievelab.columns import Column
from sievelab.datasets.clinical import clinical_names
from sievelab.datasets.dataset import Dataset
from sievelab.datasets.matching import BARCODE, match_ids, matching_notes
from sievelab.datasets.readers import vocabulary
from sievelab.datasets.readers.label_file import ROW_NUMBERS, LabelFile, could_name
from sievelab.datasets.readers.request import Request
from sievelab.names import class_key, counted, listing

AGREE = "Make them agree, or give one label a line in the samples' order."


class Key(NamedTuple):
    """A column of the label file, the ids of the data that it matches, and its spelling of each."""

    name: str
    ours: Sequence[str]
    matches: dict[str, str]


def join(data: Dataset, labels: LabelFile, request: Request) -> tuple[Dataset, list[str]]:
    """The samples with the file's columns, and the names of those. A sample that it lacks has '' in each."""
    source, keys = labels.source, find_keys(data, labels)
    if keys and (keys[0].name != ROW_NUMBERS or set(keys[0].ours) <= keys[0].matches.keys()):
        key, rows = keys[0].name, _rows_by_id(labels, keys)
    else:
        key = next((name for name in labels.id_columns if _holds_ids(labels, name)), "")
        rows = [[row] for row in _rows_by_place(data, labels, key)]
    # Without a name for the label, any column may be it.
    named = [name for name in labels.columns if vocabulary.word(name) in vocabulary.CLASS_NAMES]
    used = [] if request.label is not None or (request.like and request.like.label) else named or list(labels.columns)
    added, unused = {}, []
    for name, cells in labels.columns.items():
        spelled = Column(name, cells, notation=source.notation).labels() if max(map(len, rows)) > 1 else cells
        if clash := next((own for own in rows if len({spelled[row] for row in own} - {""}) > 1), None):
            if request.asks_for(name) or name in used:
                sample, found = labels.columns[key][clash[0]], listing(dict.fromkeys(cells[row] for row in clash), 3)
                advice = " If that column is not needed, name the label with --label." * (len(used) > 2)
                advice = advice or " If each endpoint or visit has a row, keep those of one."
                raise source.error(f"{sample!r} is in several rows that disagree in {name!r}: {found}.{advice}")
            unused.append(name)
        else:
            added[name] = tuple(cells[max(own, key=lambda row: bool(spelled[row]))] if own else "" for own in rows)
    if unused:
        source.notes.append(f"Not used, as a sample's rows differ in them: {listing(unused, 4)}.")
    info = {f"{name} ({Path(data.source).name})" if name in added else name: c for name, c in data.sample_info.items()}
    origin = Column("", (), source=str(source.path), notation=source.notation, decimal_flag="--labels-decimal")
    joined = replace(
        data, sample_info=info | added, label=None, as_read={**data.as_read, **dict.fromkeys(added, origin)}
    )
    return joined, [name for name in added if name not in (key, ROW_NUMBERS)]


def find_keys(data: Dataset, labels: LabelFile) -> list[Key]:
    """The columns of the label file that name the most samples, from the likeliest."""
    found: list[tuple[tuple[int, ...], Key]] = []
    others = [cells for name, cells in data.sample_info.items() if could_name(name, cells)]
    for place, ours in enumerate([data.sample_ids, *others]):
        for name, theirs in labels.id_columns.items():
            matches = match_ids(ours, theirs)
            count = sum(sample in matches for sample in ours)
            # Some ages are also some samples' numbers.
            if count > (
                len(ours) / 2 if place else 0 if _holds_ids(labels, name) else 0.9 * min(len(ours), len(theirs))
            ):
                # Numbered samples also match a column that only counts the rows.
                named = vocabulary.word(name) not in vocabulary.COUNTERS
                found.append(((count, sum(a == b for a, b in matches.items()), named), Key(name, ours, matches)))
        if any(merit[0] > data.X.shape[0] / 2 for merit, _ in found):
            break
    found.sort(key=lambda item: item[0], reverse=True)
    return [key for merit, key in found if merit[:2] == found[0][0][:2]]


def _rows_by_id(labels: LabelFile, keys: list[Key]) -> list[list[int]]:
    def find_rows(key: Key) -> list[list[int]]:
        places: dict[str | None, list[int]] = {}
        for row, sample in enumerate(labels.columns[key.name]):
            places.setdefault(sample, []).append(row)
        return [places.get(key.matches.get(sample), []) for sample in key.ours]

    source, file, (name, ours, matches) = labels.source, labels.source.path.name, keys[0]
    theirs, rows = labels.columns[name], find_rows(keys[0])
    if {_counted_from(ours), _counted_from(theirs)} == {0, 1} and len(ours) == len(theirs):
        cause = f"numbers the samples from {_counted_from(theirs)}, and the data from {_counted_from(ours)}."
        raise source.error(f"{cause} {AGREE}")
    source.notes += [f"Samples were joined to {file} by its column {name!r}.", *matching_notes(matches, "sample")]
    if unused := labels.count - len(set().union(*rows)):
        source.notes.append(f"{counted(unused, 'row')} of {file} matched no sample here.")
    if (found := sum(map(bool, rows))) < min(len(ours), len(set(theirs))) / 2:
        source.warnings.append(
            f"Only {found:,} of {len(ours):,} samples are in {file}. Do both files use the same ids?"
        )
    # In a TCGA barcode, 10 to 19 follow the patient where the tissue is normal.
    copies, codes = (
        Counter(matches.values()),
        {a: b for a, b in matches.items() if len(a) > len(b) and BARCODE.fullmatch(a)},
    )
    if kin := [a for a, b in codes.items() if copies[b] > 1 or (a[0] in "Tt" and re.match(r"\W1\d", a[len(b) :]))]:
        source.warnings.append(
            f"{listing(kin)} took the labels of their patients, but are normal tissue or one of a patient's several "
            "samples. Leave them out with --ignore, or give each a row of its own."
        )
    if rivals := [other.name for other in keys[1:] if find_rows(other) != rows]:
        source.warnings.append(
            f"The samples' ids are also in {listing(rivals)} of {file}, in other rows than in {name!r}. "
            f"If those are the ids, remove {name!r} from that file."
        )
    return rows


def _rows_by_place(data: Dataset, labels: LabelFile, key: str) -> list[int]:
    """`key` is the label file's column of ids, if it has one. Those may only count the samples."""
    source, size, ours = labels.source, data.X.shape[0], listing(data.sample_ids, 3)
    rows = list(range(labels.count))
    if key:
        theirs = labels.columns[key]
        counts = labels.count == size and _counted_from(theirs) is not None
        order = sorted(rows, key=lambda row: int(class_key(theirs[row]))) if counts else []
        if not counts or (data.sample_ids and (key != ROW_NUMBERS or order != rows or data.format == "folder")):
            shown = ours or "where no ids were found; --id-column names their column"
            raise source.error(
                f"none of its ids ({listing(theirs, 3)}) names a sample of {data.source} ({shown}). {AGREE}"
            )
        said = f"The {key!r} of {source.path.name} was taken as each sample's place in the data."
        (source.notes if order == rows else source.warnings).append(said)
        return order
    if data.format == "folder":
        raise source.error(f"has no ids, and the files of {data.source} have no order. Add a column of ids ({ours}).")
    if labels.count != size:
        advice = " If it has several rows for a sample, as for several endpoints, keep one." * (labels.count > size)
        counts_of_both = f"has {counted(labels.count, 'label')}, but {data.source} has {counted(size, 'sample')}."
        raise source.error(counts_of_both + advice)
    said = f"The labels of {source.path.name} were taken in the order of the samples, as there are no ids to join by."
    doubtful = len(labels.columns) > 1 and (data.sample_ids or labels.id_columns)
    (source.warnings if doubtful else source.notes).append(said)
    return rows


def _counted_from(ids: Sequence[str]) -> int | None:
    """0 or 1, if the ids are just the numbers from there, in any order."""
    keys = set(map(class_key, ids))
    return next((first for first in (0, 1) if ids and keys == set(map(str, range(first, first + len(ids))))), None)


def _holds_ids(labels: LabelFile, name: str) -> bool:
    """Whether a column is surely meant as ids, unlike one of ages. Such a file must not be taken in order."""
    cells = labels.columns[name]
    if vocabulary.names_ids(name) or all(re.search(r"[^\d.,eE+-]", cell) for cell in cells if cell):
        return True
    if clinical_names([name]) or vocabulary.word(name) in vocabulary.GROUPING_NAMES:
        return False
    return name == next(iter(labels.columns)) or (len(cells) > 5 and _counted_from(cells) is not None)
