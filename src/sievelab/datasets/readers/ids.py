"""Which columns name the rows of a table. Ids may be numbers, and must then not pass for values."""

from collections.abc import Collection
from itertools import takewhile

import numpy as np

from sievelab.datasets.readers import vocabulary
from sievelab.datasets.readers.request import Request
from sievelab.datasets.readers.table import Table

R_ROW_NUMBERS = "row.names"
"""The heading given to R's integer row names. They may be mere leftovers of subsetting, so other ids prevail."""
FEW_ROWS = 6
"""Fewer whole numbers than this are often distinct, or in order, by chance."""


def find_id_columns(
    table: Table, request: Request, barred: set[int], asked: Collection[int], of_samples: bool = True
) -> tuple[int | None, set[int]]:
    """The column that names the rows, and all that hold ids of some kind. `barred` ones have another role."""
    source, wanted = table.grid.source, request.options.id_column
    if wanted == "none":
        return None, set()
    free = table.columns_except(barred)
    wordy, numeric = free[table.wordy_columns[free]].tolist(), free[~table.wordy_columns[free]].tolist()
    ends = [*numeric[:10], *numeric[10:][-10:]]
    ids = {j for j in numeric if j in table.words and _is_named_as_ids(table, j, request, of_samples, j in ends)}
    ids.update(j for j in ends if j < table.grid.index or (j == table.columns[0] and j < table.leading))
    front = [column for column in numeric[:12] if column not in asked][:2]  # Row numbers may stand before the ids.
    ids.update(takewhile(lambda column: _looks_like_ids(table, column, request, of_samples), front))
    if of_samples and request.label_names and not any(_is_labelled(table, j, request) for j in [*wordy, *ids]):
        ids.update([j for j in ends if _is_labelled(table, j, request)][:1])
    if wanted is not None:
        return (column := table.named_column(wanted, "--id-column")), {*ids, column}

    def merit(column: int) -> tuple[int, ...]:
        cells, name = table.texts([column])[column], table.header[column] if table.header else ""
        distinct, word, leads = len(set(cells) - {""}), vocabulary.word(name), column == table.columns[0]
        named = vocabulary.names_ids(name) and not vocabulary.LOGBOOK.fullmatch(word)
        named &= bool(table.wordy_columns[column]) or not word.endswith(("peptides", "proteins"))  # Those are counts.
        counter = word in vocabulary.COUNTERS or not (of_samples or leads)
        counter &= vocabulary.are_distinct_integers(table.numbers(column))
        return (
            distinct > len(cells) * (0.5 if leads else 0.75) or (named and not of_samples),
            vocabulary.OWN_IDS.index(word) if word in vocabulary.OWN_IDS else -1,
            "description" not in word and "title" not in word,
            not counter and name != R_ROW_NUMBERS,
            column < table.grid.index,
            of_samples and distinct == len(cells),
            named or not name,
            of_samples and word.startswith("sample"),
        )

    places = {*wordy[:5], *wordy[-1:], *ids, *(j for j in wordy if j < table.leading)}
    candidates = {column: merit(column) for column in sorted(places)}
    best = max(candidates, key=candidates.__getitem__, default=None)
    if best is not None and (candidates[best][0] or table.words.get(best) in vocabulary.OWN_IDS):
        source.notes.append(f"The {'sample' if of_samples else 'feature'}s are named by {table.name(best)!r}.")
        return best, {*ids, best}
    if front and (first := front[0]) not in ids and _could_be_ids(table, first, numeric, request):
        raise source.error(
            f"{table.name(first)!r} holds whole numbers that all differ, and could be ids or values. "
            f"Say which with --id-column {first + 1} or --id-column none."
        )
    return None, ids


def _is_named_as_ids(table: Table, column: int, request: Request, of_samples: bool, at_end: bool) -> bool:
    """Of whole numbers, or of decimals that all differ under a heading that ends in 'id'."""
    name = table.name(column)
    if not table.header or not vocabulary.names_ids(name):
        return False
    # Genes may be called NO or MRN, and samples Run or Case.
    if name.isupper() and name.isalpha() and name != "ID" and of_samples and not at_end:
        return False
    if not of_samples and (request.is_labelled(name) or table.header.count(name) > 1):
        return False
    distinct = len(set(table.texts([column])[column])) == table.rows.size
    decimal_ids = distinct and at_end and table.words[column].endswith(("id", "sample", "samplename"))
    return decimal_ids or not (table.numbers(column) % 1 > 0).any()


def _is_labelled(table: Table, column: int, request: Request) -> bool:
    """Whether the column has nearly all the label file's ids, or the label file nearly all of the column's."""
    found = set(filter(request.is_labelled, table.texts([column])[column]))
    return len(found) > max(0.9 * min(table.rows.size, request.label_count or 0), 1)


def _looks_like_ids(table: Table, column: int, request: Request, of_samples: bool) -> bool:
    values, leads = table.numbers(column), column == table.columns[0]
    if table.header and leads and not table.header[column]:
        return True
    if not vocabulary.are_distinct_integers(values) or request.knows_as_values(table.name(column)):
        return False
    padded = any(map(vocabulary.PADDED.fullmatch, table.texts([column])[column]))
    # No sample stands before the annotation.
    annotated = table.wordy_columns[table.columns[1:2]].any() and not table.wordy_columns[table.columns[3:]].any()
    if padded or (not of_samples and leads and table.header and (request.label_names or annotated)):
        return True
    if values.size >= FEW_ROWS:
        return vocabulary.is_serial(np.sort(values))
    return leads and values.size > 3 and vocabulary.is_serial(values)


def _could_be_ids(table: Table, column: int, numeric: list[int], request: Request) -> bool:
    values = table.numbers(column)
    if values.size < FEW_ROWS or not vocabulary.are_distinct_integers(values) or values.min() < 0:
        return False
    others = [table.numbers(other) for other in numeric[:31] if other != column]
    alike = any(map(vocabulary.are_distinct_integers, others))
    unlike = not alike and (any((other % 1 > 0).any() for other in others) or len(others) >= 30 or values.size >= 100)
    return (unlike or bool((np.diff(values) > 0).all())) and not request.knows_as_values(table.name(column))
