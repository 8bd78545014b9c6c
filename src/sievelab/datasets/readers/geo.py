"""GEO's series matrix: lines that describe the samples, then a table with probes in rows."""

import re
from dataclasses import replace
from itertools import pairwise, takewhile

from sievelab.datasets.dataset import Dataset
from sievelab.datasets.readers.delimited import SECTION, Dialect, read_grid
from sievelab.datasets.readers.layout import read_declared
from sievelab.datasets.readers.request import Request
from sievelab.datasets.readers.source import Source
from sievelab.datasets.readers.trimming import declared_table
from sievelab.names import by_name, name_key

ACCESSION = "geo_accession"
BOOKKEEPING = ("contact_", "supplementary_file", "relation", "data_row_count")


def read(source: Source, request: Request) -> Dataset:
    if not any(map(SECTION.fullmatch, source.lines)):
        raise source.error("has no !series_matrix_table_begin line: it may be cut short.")
    grid = read_grid(source, request.options)
    if len(grid.values) < 2:
        raise source.error(
            "describes samples but holds no values, as is usual for sequencing. "
            "Read the series' supplementary table instead, and give this file as --labels."
        )
    data = read_declared(declared_table(grid), request, 1)
    described = read_characteristics(source)
    places = {sample: place for place, sample in enumerate(described.pop(ACCESSION))}
    if unknown := [sample for sample in data.sample_ids if sample not in places]:
        raise source.error(f"the table's sample {unknown[0]!r} is not in !Sample_geo_accession.")
    info = {name: tuple(cells[places[sample]] for sample in data.sample_ids) for name, cells in described.items()}
    return replace(data, sample_info=info)


def read_characteristics(source: Source) -> dict[str, tuple[str, ...]]:
    """The accessions, the characteristics, and the other fields in which the samples differ."""
    lines = list(takewhile(lambda line: not SECTION.fullmatch(line), source.lines))
    # A line break inside a quoted cell leaves a line that starts no field.
    starts = [place for place, line in enumerate(lines) if re.match(r'"?![A-Za-z]+_', line)]
    rows = []
    for start, stop in pairwise([*starts, len(lines)]):
        line = " ".join(lines[start:stop]).rstrip(" ") if '"' in "".join(lines[start + 1 : stop]) else lines[start]
        if found := re.match(r'"?!Sample_([\w/]+)"? *([\t,;])', line):
            with source.parsing("a series matrix"):
                rows.append((start + 1, found[1], [cell.strip() for cell in _cells(line[found.end() :], found[2])]))
    accessions = next((tuple(filter(None, cells)) for _, field, cells in rows if field == ACCESSION), ())
    if not accessions:
        raise source.error("has no !Sample_geo_accession line.")
    size = len(accessions)
    keyed: dict[str, list[str]] = {}
    spellings: dict[str, str] = {}
    plain, others = [], []
    for number, field, cells in rows:
        if len(cells) < size or any(cells[size:]):
            raise source.error(f"describes {len(cells):,} samples, but the series has {size:,}.", number)
        cells = cells[:size]
        if field.startswith("characteristics"):
            # A sample that lacks one characteristic has its later ones moved up, so keys are read cell by cell.
            for sample, cell in enumerate(cells):
                key, colon, value = (part.strip() for part in cell.partition(":"))
                if colon and key:
                    key += "" if field.endswith("ch1") else f" ({field.rpartition('_')[2]})"
                    column = keyed.setdefault(spellings.setdefault(name_key(key), key), [""] * size)
                    column[sample] = f"{column[sample]}; {value}" if column[sample] else value
                    cells[sample] = ""
            plain += [(field, cells)] if any(cells) else []
        elif field != ACCESSION and not field.startswith(BOOKKEEPING) and len(set(cells)) > 1:
            others.append((field, cells))
    return by_name([(ACCESSION, accessions), *keyed.items(), *plain, *others])


def _cells(line: str, delimiter: str) -> list[str]:
    """GEO quotes every cell, and does not escape the quotes inside one."""
    cells = line[1:-1].split('"\t"')
    quoted = line[:1] == line[-1:] == '"' and len(cells) == line.count("\t") + 1 > 1
    return cells if quoted else Dialect(delimiter).split(line)
