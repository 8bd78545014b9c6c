"""Whether a table's rows are samples or features. It takes evidence: the shape alone never decides."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence

from sievelab.arrays import Indices
from sievelab.datasets.matching import id_key
from sievelab.datasets.read_options import Orientation
from sievelab.datasets.readers import vocabulary
from sievelab.datasets.readers.controls import COUNTER_ROWS
from sievelab.datasets.readers.request import Request
from sievelab.datasets.readers.table import EDGE, Table
from sievelab.names import listing, name_key

Evidence = tuple[object, object, str]
"""What speaks for samples in rows, what for features in rows, and the kind of evidence."""


def find_orientation(table: Table, request: Request) -> Orientation:
    if request.options.orientation:
        return request.options.orientation
    for_samples, for_features, kind = next((found for found in _evidence(table, request) if any(found[:2])), (0, 0, ""))
    if bool(for_samples) == bool(for_features):
        ids = sorted(request.label_names)[-3:] * (not kind)
        advice = f"or give the samples the label file's ids ({listing(ids)})" if ids else ""
        raise table.grid.source.error(
            f"{f'by {kind}, it is unclear' if kind else 'nothing shows'} whether its {table.rows.size:,} rows are "
            "samples or features. Give --orientation samples-in-rows or --orientation features-in-rows, "
            f"{advice or 'or name the labels with --label or --labels'}."
        )
    table.grid.source.notes.append(f"Each row is a {'sample' if for_samples else 'feature'}, by {kind}.")
    return "samples-in-rows" if for_samples else "features-in-rows"


def _evidence(table: Table, request: Request) -> Iterator[Evidence]:
    """From the strongest kind to the weakest."""
    like, unlabelled = request.like, request.label_count is None
    wordy, numeric = (
        table.columns[table.wordy_columns[table.columns]],
        table.columns[~table.wordy_columns[table.columns]],
    )
    header = [table.header[column] for column in table.columns] if table.header else []
    margins = list(table.texts([table.columns[0], *wordy[:3], *table.leading_columns]).values())
    captions = [*table.attributes.values(), *table.captions.values()]

    if request.label_names:
        yield *_better_match(header, margins, request.label_ids, id_key), "the label file's ids"
    for key in (str, id_key) if like else ():
        features = frozenset(map(key, like.feature_names if like else ()))
        yield *_better_match(header, margins, features, key)[::-1], "the training set's features"
    for field in map(name_key, request.sample_fields):
        is_column = field in map(name_key, header[0 if vocabulary.repeats(margins[0]) else 1 :])
        is_row = not is_column and any(field in map(name_key, cells) for cells in (captions, *margins))
        yield is_column, is_row, f"the place of {field!r}"
    if like:
        yield like.orientation == "samples-in-rows", like.orientation == "features-in-rows", "the training set's layout"
    corner, *across = map(vocabulary.word, header[:EDGE] or [""])
    about_features = vocabulary.FEATURE_NAME.fullmatch(corner) or corner in (
        *vocabulary.OWN_IDS,
        "sequence",
        "codeclass",
    )
    down = set(map(vocabulary.word, captions))
    assays = down & {"olinkid", "seqid"} or any(map(vocabulary.LIMITS.fullmatch, down))
    wells = any(map(vocabulary.LOGBOOK.fullmatch, across)) or any(
        map(vocabulary.SAMPLE_NAME.fullmatch, across[: max(table.leading - 1, 0)])
    )
    yield (assays or wells) and not about_features, False, "the instrument's headings"
    if table.leading:
        yield vocabulary.SAMPLE_NAME.fullmatch(corner), not vocabulary.SAMPLE_NAME.fullmatch(corner), "its headings"

    columns = [
        cells for cells in table.texts(table.grouping_columns[:5]).values() if _like_classes(cells) or len(cells) == 2
    ]
    rows = _has_row_of_classes(table, numeric, margins[0])
    if rows and (about_features or not columns):
        yield False, True, "a row of classes"
    if columns and unlabelled:
        yield True, rows or about_features, "its ids and a column of classes"
    yield False, re.search(f"(?m)^({COUNTER_ROWS})$", "\n".join(captions)), "a read counter's summary rows"
    yield _mostly_genes(header), any(map(_mostly_genes, margins)), "names like those of genes or probes"
    if table.rows.size != numeric.size:
        yield request.label_count == table.rows.size, request.label_count == numeric.size, "the number of labels"
    yield False, about_features, "the first column's heading"
    yield False, header and numeric.size > 3 and _like_classes([*map(table.name, numeric)]), "a header of classes"
    if unlabelled:
        texts = table.texts([j for j in (*wordy[:10], *wordy[-10:]) if header.count(table.name(j)) < 2])
        numbered = request.label and table.find_column(request.label) is not None
        yield (
            numbered or any(map(_like_classes, texts.values())) or table.coded_columns(numeric),
            False,
            "a column of classes",
        )
    yield vocabulary.SAMPLE_NAME.fullmatch(corner), False, "the first column's heading"


def _has_row_of_classes(table: Table, numeric: Indices, names: Sequence[str]) -> bool:
    # In a column that repeats, 'cancer' is a class and not the name of a row.
    classes = vocabulary.repeats(names) and all(names)
    return any(
        _like_classes(table.grid.cells(table.rows[place], numeric[1:].tolist() or [0]))
        for place, name in table.captions.items()
        if (vocabulary.word(name) in vocabulary.GROUPING_NAMES and not classes)
        or table.is_text[place, numeric].sum() > len(numeric) / 2
    )


def _better_match(
    header: list[str], margins: Iterable[Sequence[str]], known: frozenset[str], key: Callable[[str], str]
) -> tuple[bool, bool]:
    """Whether the known names are found among the rows' names, and whether among the columns'."""

    def share(names: Sequence[str]) -> float:
        distinct = set(names[:3000])
        found = len(known.intersection(map(key, distinct)))
        return found / len(distinct) if found > 1 or len(distinct) == 1 else 0

    down, across = max(map(share, margins)), share(header)
    return down > 2 * across, across > 2 * down


def _like_classes(cells: Sequence[str]) -> bool:
    return vocabulary.repeats(cells) and len(set(cells) - {""}) > 1


def _mostly_genes(names: Sequence[str]) -> bool:
    return sum(bool(vocabulary.FEATURE_ID.match(name)) for name in names[:200]) > len(names[:200]) / 2
