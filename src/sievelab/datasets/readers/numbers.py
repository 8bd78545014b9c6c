"""Many cells at a time, as numbers. pyarrow reads the plain ones, and the file's notation the rest."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import zip_longest

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from sievelab.arrays import Mask, Vector
from sievelab.columns import doubt_message
from sievelab.datasets.read_options import ReadOptions
from sievelab.datasets.readers.source import Source
from sievelab.notation import BOUNDS, NUMBER, SPACES, Notation


def find_notation(source: Source, options: ReadOptions, rows: dict[int, list[str]], usual: str = ".") -> Notation:
    """From a sample of rows, by their line numbers. The first may be a header."""
    notation = Notation(usual=usual, marks=options.missing).named(options.decimal)
    notation = notation.fit(zip_longest(*(list(rows.values())[1:] or rows.values()), fillvalue=""))
    if notation.doubt:
        line = next(line for line, cells in rows.items() if notation.doubt in "".join(cells))
        raise source.error(f"has {doubt_message(notation.doubt, '--decimal')}", line)
    source.notation = replace(notation, given=False)  # A workbook's typed numbers are spelled with a point.
    return notation


def parse(cells: pa.Array, notation: Notation) -> tuple[Vector, Mask, Mask]:
    """The value of each cell, NaN where it has none; which cells are text; and which are bounds such as <0.5."""
    cells = pc.utf8_trim(cells, SPACES)
    plain = _matches(cells, f"^({NUMBER})$".replace(r"\.", f"[{notation.decimal}]"))
    values, text, bounds = np.full(len(cells), np.nan), ~plain, np.zeros(len(cells), dtype=bool)
    numbers = cells.filter(_mask(plain))
    values[plain] = floats((pc.replace_substring(numbers, ",", ".") if notation.decimal == "," else numbers).cast("f8"))
    if not plain.all():
        others = cells.filter(_mask(~plain))
        missing = _flags(pc.is_in(pc.utf8_lower(others), strings(sorted(notation.missing)).cast(cells.type)))
        odd = _matches(others, "^[^A-DF-Za-df-z]+$") & ~missing
        words = others.filter(_mask(odd)).to_pylist()
        read = {word: notation.read(word) for word in set(words)}
        places = np.flatnonzero(~plain)
        values[places[odd]] = np.array([read[word] for word in words], dtype=float)
        text[places] = np.isnan(values[places]) & ~missing
        bounds[places[odd]] = [word.startswith(BOUNDS) and read[word] is not None for word in words]
    return values, text, bounds


def strings(items: Sequence[str]) -> pa.Array:
    """As `pyarrow.array`, which would spend a second on importing pandas."""
    joined = "\0".join(items).encode(errors="replace")
    whole = pa.Array.from_buffers(
        pa.large_string(), 1, [None, pa.py_buffer(np.array([0, len(joined)], dtype=np.int64)), pa.py_buffer(joined)]
    )
    return pc.split_pattern(whole, "\0").values[: len(items)]


def floats(array: pa.Array) -> Vector:
    """A float64 array's values, with NaN for null."""
    if not len(array):
        return np.empty(0)
    values = np.frombuffer(array.buffers()[1], dtype=np.float64, count=len(array), offset=8 * array.offset)
    return np.where(_flags(array.is_valid()), values, np.nan) if array.null_count else values


def spell(cell: object) -> str:
    """A typed cell as a name or a label."""
    if isinstance(cell, float):
        return "" if cell != cell else repr(float(cell)).removesuffix(".0")
    return "" if cell is None else str(cell).replace("\0", "").strip()


def _matches(cells: pa.Array, pattern: str) -> Mask:
    return _flags(pc.match_substring_regex(cells, pattern))


def _flags(array: pa.Array) -> Mask:
    bits = np.unpackbits(np.frombuffer(array.buffers()[1], dtype=np.uint8), bitorder="little")
    return bits[array.offset : array.offset + len(array)].view(bool)


def _mask(flags: Mask) -> pa.Array:
    return pa.Array.from_buffers(pa.bool_(), flags.size, [None, pa.py_buffer(np.packbits(flags, bitorder="little"))])
