"""The role of each row and column of a table: values, ids, or a description of samples or of features."""

import re
from collections import Counter
from collections.abc import Collection, Sequence

import numpy as np

from sievelab.arrays import Indices, Matrix
from sievelab.datasets.dataset import Dataset
from sievelab.datasets.names import counted, find_name, listing, name_key, told_apart
from sievelab.datasets.readers import vocabulary
from sievelab.datasets.readers.grid import Grid
from sievelab.datasets.readers.ids import find_id_columns
from sievelab.datasets.readers.orientation import find_orientation
from sievelab.datasets.readers.request import Request
from sievelab.datasets.readers.table import Table, block, find_table

DRESSED_NUMBER = re.compile(r"[-+−<>≤≥~($€£'\s]*\d[\d.,'\s]*([eE][-+]?\d+)?[-%)$€£*\s]*")


def read_table(grid: Grid, request: Request) -> Dataset:
    return interpret(find_table(grid, request), request)


def interpret(table: Table, request: Request) -> Dataset:
    """An unlabelled data set, whose names may still be absent or repeated."""
    if table.header is None:
        table.grid.source.notes.append("The table has no header.")
    table = without_ignored(table, request.options.ignore)
    if find_orientation(table, request) == "samples-in-rows":
        return samples_in_rows(table, request)
    return features_in_rows(table, request)


def samples_in_rows(table: Table, request: Request) -> Dataset:
    grid, notes = table.grid, table.grid.source.notes
    if table.rows.size > 1 and not table.is_number[0].any() and table.is_text[0, ~table.wordy_columns].any():
        notes.append(f"Skipped line {grid.lines[table.rows[0]]}, which holds text under the header.")
        table = Table(grid, table.header, table.rows[1:], table.columns)
    asked = _asked_columns(table, request)
    wordy = {int(column) for column in table.columns[table.wordy_columns[table.columns]]}
    named = [
        j for j in table.columns.tolist() if table.header and table.header[j].casefold() in vocabulary.GROUPING_NAMES
    ]
    grouping = {j for j in named if _holds_groups(table.name(j), table.texts([j])[j], request)}
    label = next(
        (j for j, name in asked.items() if name in request.sample_fields[:1] and name not in request.info_columns), None
    )
    id_column, other_ids = find_id_columns(table, request, {*grouping, *([] if label is None else [label])}, set(asked))
    about = {*wordy, *asked, *grouping, *other_ids}
    features = np.setdiff1d(table.columns, [*about, *([] if id_column is None else [id_column])]).astype(np.intp)
    if (
        label is None
        and request.label_count is None
        and not any(table.name(j).casefold() in vocabulary.CLASS_NAMES for j in about)
    ):
        if request.like is None:
            about.update(table.coded_columns(features))
        features = np.setdiff1d(features, list(about))
    if id_column is not None and id_column not in asked:
        about.discard(id_column)
    texts = table.texts(sorted(about))
    for column in wordy - {id_column, *asked, *grouping, *other_ids}:
        _refuse_spoilt_numbers(table, texts[column], table.rows, np.full(table.rows.size, column))
    names = told_apart([table.name(column) for column in texts])[0]
    if aside := [table.name(column) for column in texts if column not in (label, id_column)]:
        notes.append(f"Not taken as features: {listing(aside)}.")
    return Dataset(
        X=np.array(_values(table, table.rows, features), order="C"),
        y=None,
        feature_names=tuple(table.header[column] for column in features.tolist()) if table.header else (),
        sample_ids=() if id_column is None else table.texts([id_column])[id_column],
        sample_info=dict(zip(names, texts.values(), strict=True)),
        label=None if label is None else names[list(texts).index(label)],
    )


def features_in_rows(table: Table, request: Request, declared: Collection[int] = ()) -> Dataset:
    """`declared` are the columns that the format says are annotation."""
    grid, notes = table.grid, table.grid.source.notes
    numeric = table.is_number.any(axis=0)
    wordy_rows = np.count_nonzero(table.is_text & numeric, axis=1) > np.count_nonzero(table.is_number, axis=1)
    if wordy_rows.all():
        raise grid.source.error("holds no row of numbers.")
    wordy_rows &= ~_like_most_rows(table, wordy_rows)
    margin = [int(table.columns[0]), *(int(j) for j in table.columns[1:4] if table.wordy_columns[j])]
    about = _sample_rows(table, request, margin, np.flatnonzero(wordy_rows))
    first = table.texts(margin[:1])[margin[0]]
    ends = {*range(min(5, len(first))), *range(max(len(first) - 5, 0), len(first))}
    counters = [
        place
        for place, name in enumerate(first)
        if (place in ends or name[:2] == "__") and vocabulary.is_counter_row(name)
    ]
    if counters:
        notes.append(f"Dropped the read counter's summary rows: {listing(first[place] for place in counters)}.")
    body = table.without_rows([*about, *counters])
    if not body.rows.size:
        raise grid.source.error("holds no row of numbers.")

    headed = [j for j in table.columns.tolist() if vocabulary.id_key(table.name(j)) not in request.label_ids]
    annotation = {j for j in headed if vocabulary.word(table.name(j)) in vocabulary.ANNOTATION_NAMES}
    id_column, other_ids = find_id_columns(body, request, annotation, set(), of_samples=False)
    annotation |= {*declared, *other_ids, *(int(j) for j in table.columns if body.wordy_columns[j])}
    for column in annotation - {id_column, *headed}:
        _values(body, body.rows, np.array([column]))
    samples = np.setdiff1d(table.columns, [*annotation, *([] if id_column is None else [id_column])]).astype(np.intp)
    annotation.discard(-1 if id_column is None else id_column)
    copies = Counter(table.name(column) for column in annotation)
    for name in (name for name, count in copies.items() if count > 1):
        notes.append(f"Dropped {copies[name]:,} columns of text named {name!r}.")
    texts = body.texts(sorted(column for column in annotation if copies[table.name(column)] == 1))
    for column in texts:
        if samples.size and samples[0] < column and column not in {*other_ids, *declared}:
            _refuse_spoilt_numbers(body, texts[column], body.rows, np.full(body.rows.size, column))
    if texts:
        notes.append(f"Taken as annotation, not as samples: {listing(map(table.name, texts))}.")
    X = np.array(_values(body, body.rows, samples).T, order="C")

    info = [tuple(grid.cells(table.rows[place], samples.tolist())) for place in about]
    for (place, name), cells in zip(about.items(), info, strict=True):
        if find_name(name, request.sample_fields) is None:
            _refuse_spoilt_numbers(table, cells, np.full(samples.size, table.rows[place]), samples)
    names = list(about.values())
    if names:
        notes.append(f"Not taken as features: {listing(names)}.")
    ids = tuple(table.header[column] for column in samples) if table.header else ()
    if table.header and vocabulary.repeats(ids) and not request.label_ids:
        corner = table.header[table.columns[0]] if table.columns[0] not in samples else ""
        names, info, ids = (
            [*names, corner if corner and not vocabulary.names_ids(corner) else "header"],
            [*info, ids],
            (),
        )
    return Dataset(
        X=X,
        y=None,
        feature_names=() if id_column is None else body.texts([id_column])[id_column],
        sample_ids=ids,
        sample_info=dict(zip(told_apart(names)[0], info, strict=True)),
        feature_info={table.name(column): cells for column, cells in texts.items()},
        orientation="features-in-rows",
    )


def _like_most_rows(table: Table, wordy_rows: np.ndarray) -> np.ndarray:
    """Rows whose text is all in columns of text. They are features, with missing values."""
    return (
        ~(table.is_text & ~table.wordy_columns).any(axis=1) & table.is_number.any(axis=1)
        if wordy_rows.any()
        else wordy_rows
    )


def _sample_rows(table: Table, request: Request, margin: list[int], wordy: Indices) -> dict[int, str]:
    """The places and names of the rows that describe samples."""
    fields = {name_key(name).replace(" ", "") for name in request.sample_fields}
    sought = fields | vocabulary.GROUPING_NAMES
    columns = table.texts(margin).values()
    found = {}
    for cells in columns:
        for place in [place for place, name in enumerate(cells) if name.casefold().replace(" ", "") in sought]:
            values = [cell for j, cell in enumerate(table.grid.row(table.rows[place])) if j not in margin]
            if cells[place].casefold().replace(" ", "") in fields or _holds_groups(cells[place], values, request):
                found[place] = cells[place]
    for place in wordy.tolist():
        name = next(
            (cells[place] for j, cells in zip(margin, columns, strict=True) if cells[place] and table.wordy_columns[j]),
            "",
        )
        found.setdefault(place, name or f"line {table.grid.lines[table.rows[place]]}")
    return dict(sorted(found.items()))


def _holds_groups(name: str, cells: Sequence[str], request: Request) -> bool:
    if request.like and name in request.like.feature_names:
        return False
    return name.casefold() in vocabulary.CLASS_NAMES - {"y"} or vocabulary.repeats(cells) or not any(cells)


def _asked_columns(table: Table, request: Request) -> dict[int, str]:
    like, fields = request.like, request.sample_fields
    if like and table.header is None and not request.label:
        numeric = np.count_nonzero(~table.wordy_columns[table.columns])
        if numeric <= len(like.feature_names):  # A column's number may now be that of a feature.
            fields = list(request.info_columns)
    if request.label_count is not None:  # A number means a column of the label file.
        fields = [name for name in fields if find_name(name, table.header or []) is not None]
    return {column: name for name in reversed(fields) if (column := table.find_column(name)) is not None}


def without_ignored(table: Table, ignored: tuple[str, ...]) -> Table:
    for name in ignored:
        columns = [column for column in table.columns.tolist() if name_key(table.name(column)) == name_key(name)]
        first = table.texts(table.columns[:1])[int(table.columns[0])]
        rows = [] if columns else [place for place, cell in enumerate(first) if name_key(cell) == name_key(name)]
        if not columns and not rows:
            if (column := table.find_column(name)) is None:
                raise table.grid.source.error(f"has no column or row {name!r} to ignore.")
            columns = [column]
        table = Table(table.grid, table.header, np.delete(table.rows, rows), np.setdiff1d(table.columns, columns))
        if not table.rows.size or not table.columns.size:
            raise table.grid.source.error("nothing is left after --ignore.")
    if ignored:
        table.grid.source.notes.append(f"Ignored as asked: {listing(ignored)}.")
    return table


def _values(table: Table, rows: Indices, columns: Indices) -> Matrix:
    if not columns.size:
        raise table.grid.source.error(
            "holds no column of values. If it was split wrongly, give --delimiter or --decimal."
        )
    values = block(table.grid.values, rows, columns)
    bad = block(table.grid.text, rows, columns) | np.isinf(values)
    if bad.any():
        row, column = np.unravel_index(bad.argmax(), bad.shape)
        raise _not_a_number(table, rows[row], columns[column], int(bad.sum()))
    return values


def _refuse_spoilt_numbers(table: Table, cells: Sequence[str], rows: Indices, columns: Indices) -> None:
    """Measurements such as 12% or <0.1 must not pass for a description, and so drop out of the data."""
    text = np.flatnonzero(table.grid.text[rows, columns])
    values = table.grid.values[rows, columns]
    words = {cells[place] for place in text[:200]}
    dressed = all(map(DRESSED_NUMBER.fullmatch, words)) and len(words) > min(text.size, 200) / 2
    censored = len(words) <= 2 and ((values % 1 > 0).any() or np.unique(values[~np.isnan(values)]).size > 5)
    if text.size and (dressed or censored):
        raise _not_a_number(table, rows[text[0]], columns[text[0]], text.size)


def _not_a_number(table: Table, row: int, column: int, count: int) -> Exception:
    cell = table.grid.cells(row, [column])[0]
    where = f"column {column + 1}" + (f" ({table.header[column]!r})" if table.header and table.header[column] else "")
    others = f", nor {'is' if count == 2 else 'are'} {counted(count - 1, 'other cell')}" if count > 1 else ""
    if re.fullmatch(r"[-+\d.,]+", cell):
        advice = "Name the decimal mark with --decimal point or --decimal comma, or correct the cell."
    else:
        advice = "Correct it, or give --missing WORD if it marks a missing value, or --ignore NAME to leave it out."
    return table.grid.source.error(
        f"{listing([cell])} in {where} is not a finite number{others}. {advice}", table.grid.lines[row]
    )
