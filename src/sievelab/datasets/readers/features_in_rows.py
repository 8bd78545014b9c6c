"""A table with a row for each feature. Some columns annotate the features, and some rows describe the samples."""

from collections import Counter
from collections.abc import Collection

import numpy as np

from sievelab.arrays import Indices
from sievelab.datasets.dataset import Dataset
from sievelab.datasets.names import find_name, listing, name_key, told_apart
from sievelab.datasets.readers import vocabulary
from sievelab.datasets.readers.ids import find_id_columns
from sievelab.datasets.readers.request import Request
from sievelab.datasets.readers.table import Table
from sievelab.datasets.readers.values import checked_values, refuse_spoilt_numbers


def features_in_rows(table: Table, request: Request, declared: Collection[int] = ()) -> Dataset:
    """`declared` are the columns that the format says are annotation."""
    described = _sample_rows(table, request)
    body = table.without_rows([*described, *_counter_rows(table)])
    if not body.rows.size:
        raise table.grid.source.error("holds no row of numbers.")
    id_column, annotation, samples = _column_roles(body, request, declared)
    X = np.array(checked_values(body, body.rows, samples).T, order="C")

    info = [(name, tuple(table.grid.cells(table.rows[place], samples.tolist()))) for place, name in described.items()]
    for place, (name, cells) in zip(described, info, strict=True):
        if find_name(name, request.sample_fields) is None:
            refuse_spoilt_numbers(table, cells, np.full(samples.size, table.rows[place]), samples)
    if described:
        table.grid.source.notes.append(f"Not taken as features: {listing(described.values())}.")
    ids = tuple(table.header[column] for column in samples) if table.header else ()
    if table.header and vocabulary.repeats(ids) and not request.label_ids:  # The columns are headed by their classes.
        corner = "" if table.columns[0] in samples else table.header[table.columns[0]]
        info.append((corner if corner and not vocabulary.names_ids(corner) else "header", ids))
        ids = ()
    return Dataset(
        X=X,
        y=None,
        feature_names=() if id_column is None else body.texts([id_column])[id_column],
        sample_ids=ids,
        sample_info=dict(zip(told_apart([name for name, _ in info])[0], (cells for _, cells in info), strict=True)),
        feature_info={table.name(column): cells for column, cells in body.texts(annotation).items()},
        orientation="features-in-rows",
    )


def _column_roles(body: Table, request: Request, declared: Collection[int]) -> tuple[int | None, list[int], Indices]:
    """The column of ids, those of annotation, and those of samples."""
    notes = body.grid.source.notes
    labelled = {j for j in body.columns.tolist() if vocabulary.id_key(body.name(j)) in request.label_ids}
    named = {
        j for j in body.columns.tolist() if vocabulary.word(body.name(j)) in vocabulary.ANNOTATION_NAMES
    } - labelled
    id_column, other_ids = find_id_columns(body, request, named, set(), of_samples=False)
    ids = set() if id_column is None else {id_column}
    explained = {*declared, *named, *other_ids, *ids}
    wordy = set(body.columns[body.wordy_columns[body.columns]].tolist()) - labelled - explained
    samples = body.columns_except(explained | wordy)
    copies = Counter(body.name(column) for column in (explained | wordy) - ids)
    notes += [f"Dropped {count:,} columns of text named {name!r}." for name, count in copies.items() if count > 1]
    annotation = sorted(column for column in (explained | wordy) - ids if copies[body.name(column)] == 1)
    for column, cells in body.texts(annotation).items():
        if column in wordy and samples.size and column > samples[0]:
            refuse_spoilt_numbers(body, cells, body.rows, np.full(body.rows.size, column))
    if annotation:
        notes.append(f"Taken as annotation, not as samples: {listing(map(body.name, annotation))}.")
    return id_column, annotation, samples


def _counter_rows(table: Table) -> list[int]:
    (names,) = table.texts(table.columns[:1]).values()
    if vocabulary.COUNTER_ROWS.isdisjoint(names):
        return []
    places = [place for place, name in enumerate(names) if name in vocabulary.COUNTER_ROWS]
    table.grid.source.notes.append(f"Dropped the read counter's summary rows: {listing(names[n] for n in places)}.")
    return places


def _sample_rows(table: Table, request: Request) -> dict[int, str]:
    """The places and names of the rows that describe samples."""
    margin = table.texts([int(table.columns[0]), *(int(j) for j in table.columns[1:4] if table.wordy_columns[j])])
    others = table.columns_except(margin).tolist() or [0]
    asked = {name_key(name).replace(" ", "") for name in request.sample_fields}
    sought = asked | vocabulary.GROUPING_NAMES
    found = {}
    for names in margin.values():
        keys = "\0".join(names).casefold().replace(" ", "").split("\0")
        for place in [place for place, key in enumerate(keys) if key in sought]:
            if keys[place] in asked or request.means_groups(names[place], table.grid.cells(table.rows[place], others)):
                found[place] = names[place]
    for place in _wordy_rows(table).tolist():
        name = next((names[place] for j, names in margin.items() if names[place] and table.wordy_columns[j]), "")
        found.setdefault(place, name or f"line {table.grid.lines[table.rows[place]]}")
    return dict(sorted(found.items()))


def _wordy_rows(table: Table) -> Indices:
    """The rows that have mostly text where the others have numbers."""
    words, has_number = np.count_nonzero(table.is_text, axis=0), table.is_number.any(axis=0)
    if not has_number.any():
        raise table.grid.source.error("holds no row of numbers.")
    # In a short table such rows can outnumber the features, but they put as much text in every sample's column.
    samples = has_number & (~table.wordy_columns | (words <= np.median(words[has_number])))
    suspects = np.flatnonzero((table.is_text & samples).any(axis=1))
    return suspects[table.is_text[suspects][:, samples].sum(axis=1) > table.is_number[suspects][:, samples].sum(axis=1)]
