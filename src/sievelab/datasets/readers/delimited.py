"""CSV, TSV and their relatives, as a grid."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain
from typing import Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from sievelab.arrays import Indices, Mask, Matrix
from sievelab.datasets.read_options import ReadOptions
from sievelab.datasets.readers.grid import Grid
from sievelab.datasets.readers.limits import check_shape
from sievelab.datasets.readers.numbers import find_notation, floats, parse, strings
from sievelab.datasets.readers.source import Source
from sievelab.notation import Notation

DELIMITERS = {"\t": "tabs", ";": "semicolons", ",": "commas", "|": "bars", " ": "spaces"}
"""In order of preference, where two fit equally well."""
WORDS = {"tab": "\t", "\\t": "\t", "space": " "}
NUMERIC = re.compile(r"\s*[-+−]?[\d.,]*\d([eE][-+]?\d+)?\s*")
QUOTE = '"'
SAMPLE_CHARACTERS = 40_000
BLOCK_CELLS = 1 << 19
HEAD_CELLS = 1 << 12
"""The top of a file holds titles, headers and labels, which would make pyarrow's parser refuse a whole block."""
NARROW = 3000
"""pyarrow's parser pays for each column of each block, so that wider tables are quicker without it."""
SECTION = re.compile(r'"?(\^TABLE_BEGIN|<Code_Summary>|![a-z_]+_table_begin|[A-Z_]+_DATA_START)\W*')
SECTION_END = re.compile(r'"?(</Code_Summary>|![a-z_]+_table_end|[A-Z_]+_DATA_END)\W*')
"""The lines around the table in the files of SomaScan, NanoString, GEO and the Metabolomics Workbench."""


@dataclass(frozen=True)
class Dialect:
    delimiter: str
    """A space stands for any run of spaces and tabs."""

    def split(self, line: str, most: int = -1) -> list[str]:
        """The cells of a record. With `most`, only the first `most` of them are sure to be right."""
        if self.delimiter == " " and QUOTE not in line:
            return line.split(None, most)
        last = line.rfind(QUOTE)
        if last < 0:
            return line.split(self.delimiter, most)
        if self.delimiter == " ":
            return self._unquote(line.strip().replace("\t", " "))
        # Mostly only a row's name is quoted, and what follows the last quote needs no parser.
        end = line.find(self.delimiter, last)
        if end < 0:
            return self._unquote(line)
        return self._unquote(line[:end]) + line[end + 1 :].split(self.delimiter, most)

    def is_open(self, line: str) -> bool:
        """Whether the line ends inside a quoted cell."""
        return line.count(QUOTE) % 2 == 1 and "".join(self._unquote(line + "\n")[-1:]).endswith("\n")

    def _unquote(self, line: str) -> list[str]:
        return next(csv.reader([line], delimiter=self.delimiter, skipinitialspace=True))


def read_grid(source: Source, options: ReadOptions, start: int = 0) -> Grid:
    """The table in `source.lines[start:]`, or in the section of the file that is marked as its table."""
    whole, stop = source.lines, None
    marked = not start and any(line.lstrip('"').startswith(("!", "^", "<", "#METABOLOMICS")) for line in whole[:10])
    if marked and (start := next((n for n, line in enumerate(whole, 1) if SECTION.fullmatch(line)), 0)):
        stop = next((n for n in range(start, len(whole)) if SECTION_END.fullmatch(whole[n])), None)
        if stop is None and "^" not in whole[start - 1]:
            raise source.error("is cut short: the table that begins here does not end.", start)
    numbers = [number for number, line in enumerate(whole[start:stop], start + 1) if line and not line.isspace()]
    lines = [whole[number - 1] for number in numbers]
    given = options.delimiter
    if lines and (declared := re.fullmatch(r'"?sep=([\t -~])"?\W*', lines[0])):
        given, lines, numbers = given or declared[1], lines[1:], numbers[1:]
    if not lines:
        raise source.error("holds no table.")
    with source.parsing("a table"):
        dialect = _find_dialect(lines, given)
        lines, numbers = _join_quoted(source, dialect, lines, numbers)
        sample = [(numbers[row], dialect.split(lines[row])) for row in _sample_rows(lines)]
        sizes = [len(cells) for _, cells in sample if not cells[0].startswith("#")]
        width = _usual_length([size for size in sizes if size > 1] or [max(len(sample[-1][1]), 1)])[0]
        check_shape(source.path, len(lines), width)
        usual = "." if dialect.delimiter == "," else ".,"
        evidence = {line: cells[:200] for line, cells in sample if len(cells) == width}
        notation = find_notation(source, options, evidence, usual)
        values, text, bounds, lengths = _parse(lines, width, dialect, notation)
    if width > 1:
        between = DELIMITERS.get(dialect.delimiter, repr(dialect.delimiter))
        commas = ", and has decimal commas" if notation.decimal == "," else ""
        source.notes.append(f"{source.path.name} is separated by {between}{commas}.")

    def cells(row: int, wanted: list[int]) -> list[str]:
        found = dialect.split(lines[row], wanted[-1] + 1)
        return [found[place].strip() if place < len(found) else "" for place in wanted]

    def first_cells(rows: list[int]) -> list[str]:
        mark = dialect.delimiter
        found = [lines[row].partition(mark)[0] for row in rows]
        if mark == " " or QUOTE in "".join(found):
            return [cells(row, [0])[0] for row in rows]
        return list(map(str.strip, found))

    return Grid(source, values, text, bounds, np.array(numbers), lengths, cells, first_cells=first_cells)


def _sample_rows(lines: list[str]) -> list[int]:
    """The first lines and some from all over, fewer where they are long."""
    count = min(max(SAMPLE_CHARACTERS // (len(lines[len(lines) // 2]) + 1), 5), 200)
    return sorted({*range(min(len(lines), max(count // 4, 2))), *range(len(lines) - 1, -1, -1 - len(lines) // count)})


def _find_dialect(lines: list[str], given: str | None) -> Dialect:
    """The delimiter that gives most lines one length, and then the most numbers."""
    if given:
        return Dialect(WORDS.get(given, given))
    sample = [lines[row] for row in _sample_rows(lines)]
    sample = [line for line in sample if not line.startswith("#")] or sample
    scores, divides_all = {}, False
    for delimiter in DELIMITERS:
        rows = [Dialect(delimiter).split(line) for line in sample if delimiter in line]
        width, count = _usual_length([len(row) for row in rows if len(row) > 1] or [0])
        if width and count >= len(sample) / 3:
            cells = [cell for row in rows if len(row) == width for cell in row[:50]]
            numbers = sum(bool(NUMERIC.fullmatch(cell)) for cell in cells) / len(cells)

            # Spaces also divide wherever tabs do, or where commas are followed by one.
            scores[delimiter] = count / len(sample) + numbers / 4 - (delimiter == " ") / 10
            divides_all |= delimiter in "\t;" and count == len(sample)
    if divides_all and "," not in sample[0]:  # Decimal commas also divide each row alike, but not the header.
        scores.pop(",", None)
    if " " in scores and any(mark in sample[-1] for mark in scores if mark in "\t;"):
        del scores[" "]
    return Dialect(max(scores, key=scores.__getitem__, default="\t"))


def _usual_length(lengths: list[int]) -> tuple[int, int]:
    """The most common length, the greater of equals, and how often it occurs."""
    return max(Counter(lengths).items(), key=lambda item: item[::-1])


def _join_quoted(source: Source, dialect: Dialect, lines: list[str], numbers: list[int]) -> tuple[list[str], list[int]]:
    """Put each record on one line. A line break inside a quoted cell becomes a space."""
    if not any(QUOTE in line and dialect.is_open(line) for line in lines):
        return lines, numbers
    records, starts = [], []
    remaining: Iterator[tuple[str, int]] = zip(lines, numbers, strict=True)
    for line, number in remaining:
        parts = [line]
        while (unclosed := dialect.is_open(" ".join(parts))) and len(parts) <= 100 and parts[-1]:
            parts.append(next(remaining, ("", 0))[0])
        records.append(" ".join(parts))
        # Whole rows in one record come from a stray quote, not from a cell of several lines.
        widths = {len(dialect.split(part.replace(QUOTE, ""))) for part in parts} if len(parts) > 1 else None
        if unclosed or (widths and widths == {len(dialect.split(records[-1]))}):
            raise source.error("a quotation mark opens a cell and is not closed.", number)
        starts.append(number)
    return records, starts


def _parse(lines: list[str], width: int, dialect: Dialect, notation: Notation) -> tuple[Matrix, Mask, Mask, Indices]:
    order: Literal["C", "F"] = "F" if width <= NARROW else "C"  # As the parser gives them.
    values = np.empty((len(lines), width), order=order)
    text, bounds = (np.zeros(values.shape, dtype=bool, order=order) for _ in range(2))
    lengths = np.full(len(lines), width)
    head = min(max(HEAD_CELLS // width, 8), len(lines))
    step = max(BLOCK_CELLS // width, 1) if width > NARROW else max(BLOCK_CELLS // width, NARROW)
    edges = sorted({0, *range(head, len(lines), step), max(len(lines) - 8, head), len(lines)})
    for block in map(slice, edges, edges[1:]):
        inner = block.start > 0 and block.stop < len(lines) and width <= NARROW and dialect.delimiter != " "
        if inner and _parse_regular(lines[block], dialect, notation, text[block.start - 1], values[block], text[block]):
            continue
        parsed = parse(_cells(lines[block], width, dialect, lengths[block]), notation)
        values[block], text[block], limits = (part.reshape(-1, width) for part in parsed)
        bounds[block][limits.nonzero()] = True  # Memory that is not written to costs nothing.
    return values, text, bounds, lengths


def _cells(lines: list[str], width: int, dialect: Dialect, lengths: Indices) -> pa.Array:
    """Every cell, with the rows cut or padded to the width. Their true lengths go to `lengths`."""
    if dialect.delimiter != " " and not any(QUOTE in line for line in lines):
        split = pc.split_pattern(strings(lines), dialect.delimiter)
        if pc.unique(pc.list_value_length(split)).to_pylist() == [width]:
            return split.values
    rows = [dialect.split(line) for line in lines]
    for place, row in enumerate(rows):
        if len(row) != width:
            lengths[place] = len(row) if len(row) < width or "".join(row[width:]).strip() else width
            rows[place] = row[:width] + [""] * (width - len(row))
    return strings(list(chain.from_iterable(rows)))


def _parse_regular(
    lines: list[str], dialect: Dialect, notation: Notation, wordy: Mask, values: Matrix, text: Mask
) -> bool:
    """Fill `values` and `text` by pyarrow's parser, if all rows are whole and only `wordy` columns hold text."""
    names = [str(place) for place in range(wordy.size)]
    data = "\n".join(lines).encode()
    try:
        table = pyarrow.csv.read_csv(
            pa.py_buffer(data),
            pyarrow.csv.ReadOptions(column_names=names, block_size=min(len(data) + 1, 1 << 30), use_threads=False),
            pyarrow.csv.ParseOptions(delimiter=dialect.delimiter),
            pyarrow.csv.ConvertOptions(
                column_types={
                    name: pa.string() if word else pa.float64() for name, word in zip(names, wordy, strict=True)
                },
                null_values=[form for word in notation.missing for form in (word, word.upper())],
                decimal_point=notation.decimal,
            ),
        )
    except pa.ArrowInvalid:
        return False
    if table.num_rows != len(lines):
        return False
    for place, column in enumerate(table.columns):
        cells = column.chunk(0) if column.num_chunks == 1 else column.combine_chunks()
        if wordy[place]:
            values[:, place], text[:, place], bounds = parse(cells, notation)
            if bounds.any():
                return False
        else:
            values[:, place] = floats(cells)
    return True
