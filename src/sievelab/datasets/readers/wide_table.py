"""A matrix with margins: some columns describe its rows, and some rows its columns. The rest are measurements.

The ids are a column of text that tells the rows apart. Numbers are ids if their column has no name or one like
`patient_id`, counts up by one, has leading zeros, or matches the label file. The row numbers of R and pandas yield to a
column named as ids. Names stay literal, `NA` and `007` too.

A candidate for the label is a column of text with few values, a numeric one with a name like `status` or `group`, or a
first or last column that alone holds 0/1, -1/1 or 1/2. One named like `sex` or `batch` is used only on request.
`--label` also takes a column's number, `first` or `last`.
"""

from collections import Counter
from collections.abc import Collection
from dataclasses import replace

import numpy as np

from sievelab.datasets.dataset import Dataset
from sievelab.datasets.read_options import Orientation
from sievelab.datasets.readers import vocabulary
from sievelab.datasets.readers.controls import control_features, control_samples, marking_columns
from sievelab.datasets.readers.ids import find_id_columns
from sievelab.datasets.readers.quantities import companions_of_features, other_quantities, quantity_of
from sievelab.datasets.readers.request import Request
from sievelab.datasets.readers.table import Table, are_ranges
from sievelab.datasets.readers.values import checked_values, is_spoilt
from sievelab.names import by_name, find_name, listing


def read_wide(table: Table, request: Request, orientation: Orientation, declared: Collection[int] = ()) -> Dataset:
    """`declared` are the columns that the format says hold measurements."""
    source, by_sample = table.grid.source, orientation == "samples-in-rows"
    described = _rows_about_features(table) if by_sample else _rows_about_samples(table, request, bool(declared))
    attributes = table.attributes | {table.rows[place]: name for place, name in sorted(described.items())}
    olink = "olinkid" in map(vocabulary.word, attributes.values())
    body = table.without_rows(described)
    marks = marking_columns(body, request)
    body = body.without_rows(
        control_samples(marks, source, request, olink) if by_sample else control_features(marks, source)
    )
    if not body.rows.size:
        raise source.error("holds no row of numbers.")
    first = int(table.columns[0])
    if not by_sample and any(table.captions.get(place) == table.caption(place) for place in described):
        body = replace(body, leading=max(body.leading, first + 1))  # What names a row of classes is no sample.
    asked = _asked_columns(body, request) if by_sample else {}
    label = next((j for j, name in asked.items() if name not in request.info_columns), None)
    if by_sample:
        id_column, margin, zero_is_missing = *_columns_about_samples(body, request, asked, label, declared), False
    else:
        id_column, margin, zero_is_missing = _columns_about_features(body, request, declared)

    columns = body.columns_except(margin)
    fields = by_name((name, table.grid.cells(row, columns.tolist() or [0])) for row, name in attributes.items())
    fields[""] = tuple(table.header[column] for column in columns.tolist()) if table.header else ()
    controls = control_features(fields, source) if by_sample else control_samples(fields, source, request, olink)
    if controls:
        columns = np.delete(columns, sorted(controls))
        fields = {name: tuple(np.delete(np.array(cells, object), sorted(controls))) for name, cells in fields.items()}
    header, ids = fields.pop(""), () if id_column is None else body.texts([id_column])[id_column]
    X = checked_values(body, columns, request.options, () if by_sample else ids or body.texts([first])[first])
    X = np.array(X if by_sample else X.T, order="C")
    if zero_is_missing:
        source.notes.append("An intensity of 0 is a missing value.")
        X[X == 0] = np.nan

    copies, kept = Counter(map(body.name, margin)), [j for j in sorted(margin) if j != id_column or j in asked]
    if not by_sample:  # A companion of each sample is as large as the values, and no annotation.
        kept = [j for j in kept if copies[body.name(j)] == 1 and not quantity_of(body.name(j))]
    info = by_name((body.name(column), cells) for column, cells in body.texts(kept).items())
    names = dict(zip(kept, info, strict=True))
    if aside := dict.fromkeys(body.name(j) for j in sorted(margin) if j not in (id_column, label)):
        source.notes.append(f"Not taken as {'features' if by_sample else 'samples'}: {listing(aside)}.")
    if fields:
        source.notes.append(f"Not taken as {'samples' if by_sample else 'features'}: {listing(fields)}.")
    if by_sample:
        return Dataset(X, None, header, ids, info, fields, label=None if label is None else names[label])
    if vocabulary.repeats(header) and not request.label_names:  # The columns are headed by classes.
        corner = "" if first in columns else body.name(first)
        fields[corner if corner and not vocabulary.names_ids(corner) and corner not in fields else "header"] = header
        header = ()
    return Dataset(X, None, ids, header, fields, info, orientation=orientation)


def _rows_about_features(table: Table) -> dict[int, str]:
    """By their places: lines of units, kinds or accessions under the header, and limits of detection at either end."""
    wordy = ~table.is_number.any(axis=1) & table.is_text[:, ~table.wordy_columns].any(axis=1)
    found = {place: table.caption(place) for place in range(int(wordy.argmin()))}
    return found | {i: name for i, name in table.captions.items() if vocabulary.LIMITS.fullmatch(vocabulary.word(name))}


def _rows_about_samples(table: Table, request: Request, declared: bool) -> dict[int, str]:
    """By their places: those that were asked for, those with a name that says so, and those of text."""
    margin = table.texts([int(table.columns[0]), *(int(j) for j in table.columns[1:4] if table.wordy_columns[j])])
    others = table.columns_except(margin).tolist() or [0]
    asked = {name.casefold().replace(" ", "") for name in request.sample_fields}
    sought = asked | (set() if declared else vocabulary.GROUPING_NAMES)
    found: dict[int, str] = {}
    for names in margin.values():
        keys = "\0".join(names).casefold().replace(" ", "").split("\0")
        places = [place for place, key in enumerate(keys) if key in sought]
        copies = Counter(keys[place] for place in places)
        for place in places:
            cells = table.grid.cells(table.rows[place], others)
            if keys[place] in asked or (copies[keys[place]] == 1 and request.means_groups(names[place], cells)):
                found.setdefault(place, names[place])
    if not declared:
        names = margin[table.columns[0]]
        found |= {place: names[place] for place in vocabulary.beside_clades(names)}
        found |= {place: name for place, name in table.captions.items() if request.is_logbook(name)}
    words, has_number = np.count_nonzero(table.is_text, axis=0), table.is_number.any(axis=0)
    if not has_number.any():
        raise table.grid.source.error("holds no row of numbers.")
    # In a short table rows of text can outnumber the features, but they put as much text in every sample's column.
    samples = np.flatnonzero(has_number & (~table.wordy_columns | (words <= np.median(words[has_number]))))
    for place in np.flatnonzero(table.is_text[:, samples].any(axis=1)).tolist():
        row = table.rows[place]
        wordy = table.is_text[place, samples].sum() > table.is_number[place, samples].sum()
        if wordy and not is_spoilt(table, table.grid.cells(row, samples.tolist()), row, samples):
            found.setdefault(place, table.caption(place))
    ranges = [place for place in table.of_bounds(axis=1).tolist() if are_ranges(table.grid.row(table.rows[place]))]
    return found | {place: table.caption(place) for place in ranges}


def _asked_columns(table: Table, request: Request) -> dict[int, str]:
    """The columns that the caller says describe samples, with the name by which each was asked for."""
    like, fields = request.like, request.sample_fields
    numeric = np.count_nonzero(~table.wordy_columns[table.columns])
    if like and table.header is None and not request.label and numeric <= len(like.feature_names):
        fields = list(request.info_columns)  # The label's number may now be that of a feature.
    if request.label_count is not None:  # A number means a column of the label file.
        fields = [name for name in fields if find_name(name, table.header or []) is not None]
    return {column: name for name in reversed(fields) if (column := table.find_column(name)) is not None}


def _columns_about_samples(
    table: Table, request: Request, asked: Collection[int], label: int | None, declared: Collection[int]
) -> tuple[int | None, set[int]]:
    """The column of ids, and all that are no features."""
    named = table.texts([column for column in table.grouping_columns if column not in declared])
    grouping = {j for j, cells in named.items() if request.means_groups(table.name(j), cells)}
    id_column, ids = find_id_columns(table, request, {*grouping, *declared, *([] if label is None else [label])}, asked)
    clades = vocabulary.beside_clades([table.header[j] for j in table.columns.tolist()] if table.header else [])
    about = {
        *asked,
        *grouping,
        *ids,
        *table.columns[clades].tolist(),
        *table.leading_columns,
        *companions_of_features(table),
    }
    about.update(j for j in table.words if j not in declared and request.is_logbook(table.name(j)))
    wordy = set(table.columns[table.wordy_columns[table.columns]].tolist()).difference(about, declared)
    about.update(j for j, cells in table.texts(sorted(wordy)).items() if not is_spoilt(table, cells, table.rows, j))
    # Where the laboratory's records fill the first columns, the few unknown ones among them are records too.
    last = max((j for j in about if j < 40 and request.is_logbook(table.name(j))), default=0)
    front = set(table.columns[table.columns <= last].tolist()) - set(declared)
    if len(front & about) > 0.7 * len(front):
        about.update(column for column in front if not request.knows_as_values(table.name(column)))
    labelled = request.like or request.label or request.label_count
    if not labelled and not any(table.words.get(column) in vocabulary.CLASS_NAMES for column in grouping):
        about.update(table.coded_columns(table.columns_except(about)))
    return id_column, about


def _columns_about_features(
    table: Table, request: Request, declared: Collection[int]
) -> tuple[int | None, set[int], bool]:
    """The column of ids, all that are no samples, and whether a 0 in the samples is missing."""
    columns = table.columns.tolist()
    labelled = set(declared) or {j for j in columns if request.is_labelled(table.name(j))}
    known = request.like.feature_info if request.like else {}
    named = {j for j, word in table.words.items() if vocabulary.ANNOTATION.fullmatch(word) or table.name(j) in known}
    id_column, ids = find_id_columns(table, request, named | labelled, (), of_samples=False)
    if declared:
        return id_column, set(columns) - labelled, False
    about = (named - labelled) | ids | set(table.leading_columns)
    others, zero_is_missing = other_quantities(table, table.columns_except(about).tolist(), request)
    about |= others
    # Where the label file names samples, any text in another column makes that one annotation.
    wordy = np.count_nonzero(table.is_text, axis=0) if len(labelled) > 1 else table.wordy_columns
    suspects = [j for j in columns if wordy[j] and j not in labelled and j not in about]
    start = table.columns_except([*about, *suspects]).min(initial=columns[-1])
    copies = Counter(map(table.name, suspects))
    among = table.texts([j for j in suspects if len(labelled) < 2 and j > start and copies[table.name(j)] == 1])
    about.update(j for j in suspects if j not in among or not is_spoilt(table, among[j], table.rows, j))
    return id_column, about, zero_is_missing
