"""Tables that give the gene symbol of each probe."""

import os

from sievelab.datasets.read_options import ReadOptions
from sievelab.datasets.readers import vocabulary
from sievelab.datasets.readers.formats import open_grid
from sievelab.datasets.readers.source import Source
from sievelab.datasets.readers.trimming import split_header, trim
from sievelab.names import listing

SYMBOLS = (
    *("genesymbol", "symbol", "hgncsymbol", "genesymbols", "hugosymbol", "mgisymbol", "externalgenename", "ilmngene"),
    *("genename", "gene"),
)
"""Headings of the symbols, in order of preference."""
UNKNOWN = ("", "---", "NA", "N/A", "#N/A")


def read_annotation(path: str | os.PathLike[str]) -> dict[str, str]:
    """The gene symbol of each probe that has one, from two columns or from a table like GEO's for a platform."""
    grid = open_grid(Source.open(path), ReadOptions(decimal="point"))
    rows, columns = trim(grid)
    grid.lengths[rows[1:]] = grid.lengths[rows[1:]].clip(min=grid.values.shape[1])  # GEO omits empty cells at the end.
    top = grid.cells(rows[0], columns.tolist())
    named = grid.named or vocabulary.names_ids(top[0]) or not set(SYMBOLS).isdisjoint(map(vocabulary.word, top))
    table = split_header(grid, rows, columns, 0 if named else None)
    symbol = next((j for name in SYMBOLS for j, word in table.words.items() if word == name), None)
    if (
        columns.size == 2
        and table.words.get(symbol or columns[0]) not in SYMBOLS[:-1]
        and "probe" not in top[1].lower()
    ):
        symbol = int(columns[1])
    if symbol is None or columns.size < 2:
        raise grid.source.error(
            f"needs two columns (probe, symbol), or one named 'Gene Symbol'. It has {listing(top)}."
        )
    # R's row numbers have no heading.
    probe = min(table.columns_except([symbol]), key=lambda j: not top[0] and vocabulary.is_serial(table.numbers(j)))
    found: dict[str, dict[str, None]] = {}
    for name, gene in zip(*table.texts([probe, symbol]).values(), strict=True):
        if name and gene not in UNKNOWN:
            found.setdefault(name, {})[gene] = None
    if not found:
        raise grid.source.error("gives no probe a symbol.")
    return {name: " /// ".join(genes) for name, genes in found.items()}
