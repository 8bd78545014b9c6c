"""Which columns name the rows of a table. Ids may be numbers, and must then not pass for values."""

import numpy as np

from sievelab.datasets.names import listing
from sievelab.datasets.readers import vocabulary
from sievelab.datasets.readers.request import Request
from sievelab.datasets.readers.table import Table

FEW_ROWS = 6
"""Fewer whole numbers than this are often distinct, or in order, by chance."""


def find_id_columns(
    table: Table, request: Request, barred: set[int], asked: set[int], of_samples: bool = True
) -> tuple[int | None, set[int]]:
    """The column of ids, and all the numeric columns that are ids of some kind. `barred` ones have another role."""
    source, wanted = table.grid.source, request.options.id_column
    free = np.setdiff1d(table.columns, list(barred)).astype(np.intp)
    wordy, numeric = free[table.wordy_columns[free]].tolist(), free[~table.wordy_columns[free]].tolist()
    if wanted == "none":
        return None, set()
    numbered = {column for column in _named_as_ids(table, numeric, request, of_samples) if _is_whole(table, column)}
    first = next((column for column in numeric if column not in asked), None)
    if first is not None and _looks_like_ids(table, first, request, of_samples):
        numbered.add(first)
    if wanted is not None:
        if (column := table.find_column(wanted)) is None:
            raise source.error(
                f"has no column {wanted!r} for --id-column. It has {listing(map(table.name, table.columns))}."
            )
        return column, numbered

    def merit(column: int) -> tuple[bool, ...]:
        cells, name = table.texts([column])[column], table.header[column] if table.header else ""
        distinct, named = len(set(cells) - {""}), vocabulary.names_ids(name)
        return (
            distinct > 0.75 * len(cells)
            or (distinct > len(cells) / 2 and column == table.columns[0])
            or (named and not of_samples),
            not any(word in vocabulary.word(name) for word in ("description", "title")),
            not (
                vocabulary.is_serial(table.numbers(column))
                and vocabulary.word(name) in ("", "unnamed0", "index", "row", "no", "x")
            ),
            of_samples and distinct == len(cells),
            named or not name,
        )

    candidates = {column: merit(column) for column in sorted({*wordy[:5], *wordy[-1:], *numbered})}
    best = max(candidates, key=candidates.__getitem__, default=None)
    if best is not None and candidates[best][0]:
        source.notes.append(f"The {'sample' if of_samples else 'feature'}s are named by {table.name(best)!r}.")
        return best, numbered
    if first is not None and first not in numbered and _could_be_ids(table, first, numeric, request):
        raise source.error(
            f"{table.name(first)!r} holds whole numbers that all differ, and could be ids or values. "
            f"Say which with --id-column {first + 1} or --id-column none."
        )
    return None, numbered


def _named_as_ids(table: Table, columns: list[int], request: Request, of_samples: bool) -> list[int]:
    if table.header is None:
        return []
    header, top = table.header, np.nan_to_num(table.grid.values[table.rows[:3]], posinf=0, neginf=0)
    whole = (top == np.floor(top)).all(axis=0)
    named = [column for column in columns if whole[column] and vocabulary.names_ids(header[column])]
    if not of_samples:  # Samples may be called Run or Case, and genes ID or NO.
        return [column for column in named if vocabulary.id_key(header[column]) not in request.label_ids]
    inner = set(columns[3:-3])
    return [
        j for j in named if j not in inner or not (header[j].isupper() and header[j].isalpha() and header[j] != "ID")
    ]


def _is_whole(table: Table, column: int) -> bool:
    return not (table.numbers(column) % 1 > 0).any()


def _looks_like_ids(table: Table, column: int, request: Request, of_samples: bool) -> bool:
    values = table.numbers(column)
    leading = column == table.columns[0]
    if table.header and leading and not table.header[column]:
        return True
    if not vocabulary.are_distinct_integers(values) or _is_known_value(table, column, request):
        return False
    cells = table.texts([column])[column]
    if of_samples and np.mean([vocabulary.id_key(cell) in request.label_ids for cell in cells]) > 0.9:
        return True
    if any(len(cell) > 1 and cell[0] == "0" and cell.isdigit() for cell in cells):
        return True
    if not of_samples and request.label_ids and table.header and leading:
        return True
    return values.size >= (4 if leading else FEW_ROWS) and vocabulary.is_serial(
        np.sort(values) if values.size >= FEW_ROWS else values
    )


def _could_be_ids(table: Table, column: int, numeric: list[int], request: Request) -> bool:
    values = table.numbers(column)
    if values.size < FEW_ROWS or not vocabulary.are_distinct_integers(values) or values.min() < 0:
        return False
    if _is_known_value(table, column, request):
        return False
    others = [table.numbers(other) for other in numeric[:31] if other != column]
    alike = any(map(vocabulary.are_distinct_integers, others))
    fractions = any((other % 1 > 0).any() for other in others)
    return bool((np.diff(values) > 0).all()) or (not alike and (fractions or len(others) >= 30 or values.size >= 100))


def _is_known_value(table: Table, column: int, request: Request) -> bool:
    name = table.name(column)
    return vocabulary.id_key(name) in request.label_ids or bool(request.like and name in request.like.feature_names)
