"""Telling numbers from missing values and text, in the notations that people use."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from sievelab.arrays import Mask, Vector
from sievelab.datasets.read_options import ReadOptions
from sievelab.datasets.readers.source import Source

MISSING = frozenset(
    {"", "na", "n/a", "n.a.", "n.a", "#n/a", "#na", "<na>", "nan", "-nan", "null", "?", ".", "-", "--", "–", "—"}
)
"""In lower case."""
SPACES = " \t\u00a0\u202f\u2009\u200b"
NUMBER = r"^[-+]?(([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?|[iI]nf|INF|[iI]nfinity)$"
EITHER = re.compile(r"[-+−]?[1-9]\d{0,2}[.,]\d{3}")
"""Three decimals, or thousands."""
PROOFS = {
    mark: re.compile(
        rf"[-+−]?([\d{other} '’\u00a0\u202f]*[{mark}]\d+([eE][-+]?\d+)?|\d{{1,3}}([{other}]\d{{3}}){{2,}})"
    )
    for mark, other in (".,", ",.")
}


@dataclass(frozen=True)
class Notation:
    decimal: str = "."
    grouped: bool = False
    """Whether the decimal mark is so certain that the other mark may be read as grouping thousands."""
    missing: frozenset[str] = MISSING

    @classmethod
    def infer(
        cls, source: Source, options: ReadOptions, rows: Iterable[tuple[int, list[str]]], usual: str
    ) -> "Notation":
        """From a sample of (line number, cells). `usual` holds the decimal marks that the delimiter makes likely."""
        missing = MISSING | {word.strip().lower() for word in options.missing}
        if options.decimal:
            return cls("." if options.decimal == "point" else ",", True, missing)
        proofs = dict.fromkeys(".,", 0)
        doubts: dict[int, tuple[int, str]] = {}
        whole: set[int] = set()
        for place, (line, cells) in enumerate(rows):
            if min(proofs.values()) == 0 and max(proofs.values()) > 300 + len(doubts):
                break
            for column, cell in enumerate(cell.strip(SPACES) for cell in cells):
                if EITHER.fullmatch(cell):
                    doubts.setdefault(column, (line, cell))
                elif cell.lstrip("-").isdigit():
                    whole.update([column] if place and column and cell != "0" else [])
                else:
                    for mark, proof in PROOFS.items():
                        proofs[mark] += bool(proof.fullmatch(cell))
        # A few cells such as the map position 1.2, or a list 3,4, prove nothing against many doubtful ones.
        mark = max(proofs, key=proofs.__getitem__)
        if (proofs[mark] and all(cell[-4] == mark for _, cell in doubts.values())) or proofs[mark] > len(doubts):
            return cls(mark, True, missing)
        mark = next((cell[-4] for _, cell in doubts.values()), ".")
        for column, (line, cell) in doubts.items():
            # Counts with a separator sit among whole numbers. An id or a label accounts for one column of those.
            if cell[-4] not in usual or (usual != "." and (column in whole or len(whole) > 1)) or cell[-4] != mark:
                raise source.error(
                    f"{cell!r} could have three decimals, or a thousands separator. "
                    "Name the decimal mark with --decimal point or --decimal comma.",
                    line,
                )
        return cls(mark, False, missing)

    def parse(self, cells: pa.Array) -> tuple[Vector, Mask]:
        """The value of each cell, NaN where it has none, and which cells are text."""
        cells = pc.utf8_trim(cells, SPACES)
        plain = cells if self.decimal == "." else _swap_marks(cells)
        values, found = _numbers(plain)
        text = np.zeros(len(cells), dtype=bool)
        if not found.all():
            rest = pc.invert(_mask(found))
            others = plain.filter(rest)
            spelled = pc.replace_substring(others, "−", "-")
            group = f"[{',' if self.grouped else ''} '’\u00a0\u202f\u2009]"
            grouped = pc.match_substring_regex(spelled, rf"^[-+]?[1-9][0-9]{{0,2}}({group}[0-9]{{3}})+(\.[0-9]*)?$")
            spelled = pc.if_else(grouped, pc.replace_substring_regex(spelled, group, ""), spelled)
            values[~found], late = _numbers(spelled)
            absent = pc.is_in(pc.utf8_lower(cells.filter(rest)), strings(sorted(self.missing)).cast(cells.type))
            text[~found] = ~late & ~_flags(absent)
        return values, text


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


def spell(value: float) -> str:
    """A number as a name or a label."""
    return "" if value != value else repr(float(value)).removesuffix(".0")


def _swap_marks(cells: pa.Array) -> pa.Array:
    _, offsets, characters = cells.buffers()
    swapped = characters.to_pybytes().translate(bytes.maketrans(b".,", b",."))
    return pa.Array.from_buffers(cells.type, len(cells), [None, offsets, pa.py_buffer(swapped)], offset=cells.offset)


def _numbers(cells: pa.Array) -> tuple[Vector, Mask]:
    matches = pc.match_substring_regex(cells, NUMBER)
    found = _flags(matches)
    values = np.full(len(cells), np.nan)
    values[found] = floats(cells.filter(matches).cast(pa.float64()))
    return values, found


def _flags(array: pa.Array) -> Mask:
    bits = np.unpackbits(np.frombuffer(array.buffers()[1], dtype=np.uint8), bitorder="little")
    return bits[array.offset : array.offset + len(array)].view(bool)


def _mask(flags: Mask) -> pa.Array:
    return pa.Array.from_buffers(pa.bool_(), flags.size, [None, pa.py_buffer(np.packbits(flags, bitorder="little"))])
