"""A long table, with a row for each sample and feature, as Olink, NanoString and tidy exports write it."""

import numpy as np

from sievelab.arrays import Indices
from sievelab.datasets.dataset import Dataset
from sievelab.datasets.readers import vocabulary
from sievelab.datasets.readers.controls import control_features, control_samples, marking_columns
from sievelab.datasets.readers.limits import check_shape
from sievelab.datasets.readers.long_roles import Roles
from sievelab.datasets.readers.request import Request
from sievelab.datasets.readers.table import Table
from sievelab.datasets.readers.values import checked_values
from sievelab.datasets.readers.vocabulary import LOGBOOK
from sievelab.names import class_key, counted, listing

MOST_VALUES_A_ROW = 1000


def read_long(table: Table, roles: Roles, request: Request) -> Dataset:
    source = table.grid.source
    table.texts(table.columns_except([roles.value]))  # All in one pass over the rows.
    marks = {name: cells for name, cells in marking_columns(table, request).items() if name}
    probes = control_features({name: marks[name] for name in marks if not request.asks_for(name)}, source)
    table = table.without_rows(probes | control_samples(marks, source, request, "olinkid" in table.words.values()))
    (samples, sample_ids), (features, feature_names) = _axis(table, roles.samples), _axis(table, roles.features)
    check_shape(source.path, len(sample_ids), len(feature_names))
    if len(sample_ids) * len(feature_names) > MOST_VALUES_A_ROW * table.rows.size:
        raise source.error(
            f"its {table.rows.size:,} rows name {len(sample_ids):,} samples and {len(feature_names):,} features, so "
            "that nearly every value would be missing. Check --sample-column and --feature-column."
        )
    X = np.full((len(sample_ids), len(feature_names)), np.nan)
    X[samples, features] = values = checked_values(table, np.array([roles.value]), request.options)[:, 0]
    _, firsts, pairs = np.unique(samples * len(feature_names) + features, return_index=True, return_inverse=True)
    if copies := pairs.size - firsts.size:
        # A report by precursor repeats each protein's quantity, and one by well each pair's mean.
        chosen = request.options.feature_column or request.options.value_column
        if not (chosen and np.array_equal(X[samples, features], values, equal_nan=True)):
            second = int(np.argmax(firsts[pairs] != np.arange(pairs.size)))
            raise _second_value(table, roles, firsts[pairs[second]], second)
        source.notes.append(f"Passed over {counted(copies, 'row')} with the same sample, feature and value as another.")
    source.notes.append(
        f"The table is long: the samples are named by {listing(map(table.name, roles.samples))}, the features by "
        f"{listing(map(table.name, roles.features))}, and the values are from {table.name(roles.value)!r}."
    )
    if absent := X.size - firsts.size:
        source.notes.append(f"No row holds {absent:,} of the {X.size:,} values. They are missing, and not zero.")

    asked = {table.find_column(name) for name in request.sample_fields}
    keys = [columns[0] for columns in (roles.samples, roles.features) if len(columns) == 1]
    sample_info, feature_info, unused = {}, {}, []
    for column, cells in table.texts(table.columns_except([roles.value, *set(keys) - asked])).items():
        (by_sample, clash), name = _per_level(cells, samples), table.name(column)
        is_label = table.words.get(column) in vocabulary.CLASS_NAMES - {"target", "y"}
        if clash is None:
            sample_info[name] = by_sample
        elif column not in asked and (by_feature := _per_level(cells, features))[1] is None:
            feature_info[name] = by_feature[0]
        elif column in asked or (is_label and not (request.label or request.label_count)):
            cause = f"has both {by_sample[samples[clash]]!r} and {cells[clash]!r} in {name!r}."
            raise source.error(f"sample {sample_ids[samples[clash]]!r} {cause}", table.grid.lines[table.rows[clash]])
        else:
            unused.append(name)
    if unused:
        source.notes.append(f"Not used, as they describe neither a sample nor a feature: {listing(unused)}.")
    return Dataset(X, None, feature_names, sample_ids, sample_info, feature_info)


def _axis(table: Table, columns: list[int]) -> tuple[Indices, tuple[str, ...]]:
    """Each row's sample or feature, and their names."""
    texts = table.texts(columns)
    for column, cells in texts.items():
        if "" in cells:
            cause = f"{table.name(column)!r} is empty, but each row of a long table must name its sample and feature."
            raise table.grid.source.error(cause, table.grid.lines[table.rows[cells.index("")]])
    codes = table.codes(columns)
    firsts = np.unique(codes, return_index=True)[1].tolist()
    return codes, tuple("_".join(cells[row] for cells in texts.values()) for row in firsts)


def _second_value(table: Table, roles: Roles, first: int, second: int) -> Exception:
    texts, lines = table.texts(table.columns_except([roles.value])), table.grid.lines[table.rows]
    pair = " and ".join(listing(texts[j][first] for j in columns) for columns in (roles.samples, roles.features))
    advice = "Keep one row for each, or average them."
    differ = [j for j, cells in texts.items() if cells[first] != cells[second]]
    if apart := listing((table.name(j) for j in differ if not LOGBOOK.fullmatch(table.words.get(j, ""))), 4):
        advice += f" These differ in {apart}: repeat --sample-column or --feature-column to tell them apart by that."
    cause = f"this long table has a second value for {pair}, after line {lines[first]} gave one. {advice}"
    return table.grid.source.error(cause, lines[second])


def _per_level(cells: tuple[str, ...], codes: Indices) -> tuple[tuple[str, ...], int | None]:
    """The cell of each sample or feature, and the first row that contradicts it. Empty cells contradict nothing."""
    found = [""] * (int(codes.max()) + 1)
    for row, (code, cell) in enumerate(zip(codes.tolist(), cells, strict=True)):
        if not found[code]:
            found[code] = cell
        elif cell != found[code] and cell and class_key(cell) != class_key(found[code]):
            return tuple(found), row
    return tuple(found), None
