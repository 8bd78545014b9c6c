"""Tables that give the gene symbol of each probe."""

from sievelab.datasets.names import listing
from sievelab.datasets.read_options import ReadOptions
from sievelab.datasets.readers import delimited, vocabulary
from sievelab.datasets.readers.formats import MAGIC, detect_format, open_grid
from sievelab.datasets.readers.source import Source
from sievelab.datasets.readers.trimming import split_header, trim

SYMBOLS = (
    "genesymbol",
    "symbol",
    "hgncsymbol",
    "genesymbols",
    "hugosymbol",
    "mgisymbol",
    "externalgenename",
    "ilmngene",
    "genename",
    "gene",
)
"""Headings of the symbols, in order of preference."""
UNKNOWN = ("", "---", "NA", "N/A", "#N/A")


def read_symbols(source: Source) -> dict[str, str]:
    options = ReadOptions(decimal="point")
    if detect_format(source) in MAGIC:
        grid = open_grid(source, options)
    else:  # GEO's platform files wrap the table in lines that start with ^, ! or #.
        lines = source.lines
        start = next((place for place, line in enumerate(lines) if line.strip() and line[0] not in "^!#"), 0)
        stop = next((place for place, line in enumerate(lines) if line.startswith("!platform_table_end")), None)
        grid = delimited.read_grid(source, options, start, stop)
    rows, columns = trim(grid)
    grid.lengths.clip(min=grid.values.shape[1], out=grid.lengths, where=grid.lines > grid.lines[rows[0]])
    words = [vocabulary.word(cell) for cell in grid.row(rows[0])]
    named = grid.named or vocabulary.names_ids(grid.row(rows[0])[columns[0]]) or not set(SYMBOLS).isdisjoint(words)
    table = split_header(grid, rows, columns, 0 if named else None)
    headings = {vocabulary.word(table.name(column)): int(column) for column in columns[::-1]}
    symbol = next((headings[name] for name in SYMBOLS if name in headings), None)
    if columns.size == 2 and (symbol is None or vocabulary.word(table.name(symbol)) == "gene"):
        symbol = symbol if symbol is not None and "probe" in "".join(words) else int(columns[1])
    if symbol is None or columns.size < 2:
        raise source.error(
            "expected two columns (probe, symbol), or a column named 'Gene Symbol', "
            f"but found {listing(map(table.name, columns))}."
        )
    others = [int(column) for column in columns if column != symbol]
    probe = next(
        (
            column
            for column in others
            if not vocabulary.is_serial(table.numbers(column)) or (table.header and table.header[column])
        ),
        others[0],
    )
    texts = table.texts([probe, symbol])
    found: dict[str, list[str]] = {}
    for name, gene in zip(texts[probe], texts[symbol], strict=True):
        if name and gene not in UNKNOWN and gene not in found.setdefault(name, []):
            found[name].append(gene)
    if not found:
        raise source.error("gives no probe a symbol.")
    return {name: " /// ".join(genes) for name, genes in found.items()}
