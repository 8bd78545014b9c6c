"""Recognising a file's format, and handing it to its reader. A reader's libraries load only when it is needed.

- Text is UTF-8, UTF-16 with a byte-order mark, or Windows-1252. The delimiter is a tab, semicolon, comma, bar or
  spaces, or is named in a `sep=` line. A row of the wrong length is an error, unless it is a title, a comment, a
  repeated header or a final footnote.
- Excel: an error cell is a missing value. Parquet: a pandas index gives the ids, unless it only counts from 0.
- GCT 1.2 and 1.3: the declared sizes are checked. In a CLS file, GenePattern gives the first name to the code 0, and
  GSEA to the code that appears first. Where they differ, GenePattern is followed with a warning; `--cls-codes` settles
  it.
- ARFF: the label is the nominal attribute `class`, or else the last. Distinct whole numbers named like `id` at either
  end are no feature. Weights are not used.
- svmlight: index 7 is the feature `V7`, whether the file counts from 0 or 1. Beside +1 and -1, the label 0 means none.
- NIPS 2003: dense, `index:value`, or indices of ones, with labels in the `.labels` file. The width is from
  `--n-features`, the `.param` file or the largest index.
- MATLAB, 7.3 too: the only matrix, or `X`, or `--sheet`, oriented by the number of labels. Save a `table`, `string` or
  `categorical` with `table2array` or `cellstr`.
- R: a data frame, a matrix or a list of them. A named vector is joined by its names.
- AnnData is held in memory whole, and stays sparse. The layout of anndata 0.6 is not read.
"""

import importlib
import os
import re
from dataclasses import replace
from pathlib import Path
from typing import Any

from sievelab.datasets.dataset import Dataset
from sievelab.datasets.read_options import Format, ReadOptions
from sievelab.datasets.readers.grid import Grid
from sievelab.datasets.readers.layout import read_table
from sievelab.datasets.readers.request import Request
from sievelab.datasets.readers.source import BIOM, Source
from sievelab.datasets.sample_files import is_sample_file
from sievelab.errors import SievelabError

MAGIC: dict[Format, tuple[bytes, ...]] = {
    "xlsx": (b"PK\x03\x04", b"\xd0\xcf\x11\xe0"),
    "parquet": (b"PAR1",),
    "mat": (b"MATLAB ",),
    "h5ad": (b"\x89HDF",),
    "r": (b"RDX", b"RDA2\n", b"RDA3\n", b"X\n\0\0", b"A\n2\n1", b"A\n3\n2"),
}
SUFFIXES: dict[str, Format] = {".h5ad": "h5ad", ".mat": "mat", ".parquet": "parquet"}
SUFFIXES |= dict.fromkeys((".rda", ".rdata", ".rds"), "r")
GRIDS = ("text", "xlsx", "parquet")
"""Their modules have a `read_grid(source, options)`, and the others a `read(source, request)`."""
MODULES = {"text": "delimited", "xlsx": "workbook", "mat": "matlab", "r": "r_data"}
"""Where a format's module has another name."""


def detect_format(source: Source) -> Format:
    for name, starts in MAGIC.items():
        if source.contents.startswith(starts):
            return name
    if source.suffix in SUFFIXES:
        return SUFFIXES[source.suffix]
    top = [line[:2000].strip() for line in source.lines[:500] if line.strip()]
    if top[:1] and top[0].startswith("{") and re.search(r'"(matrix_type|format_url|rows)"\s*:', "".join(source.lines)):
        raise source.error(BIOM)
    if any(re.match(r'"?#1\.[23]\b', line) for line in top[:1]):
        return "gct"
    if any(re.match(r'"?!(Series_|Sample_|series_matrix)', line) for line in top[:10]):
        return "geo"
    if any(re.match(r"(?i)@(relation|attribute)\s", line) for line in top):
        return "arff"
    rows = [line for line in top if not line.startswith("#")][:20]
    if any(re.match(r"[^\s:]+\s+(qid:\d+\s+)?\d+:[-+.\deE]+(\s+\d+:|\s*$|\s*#)", line) for line in rows[:5]):
        return "svmlight"
    if any(re.match(r"\d+:[-+.\deE]+(\s|$)", line) for line in rows[:1]):
        return "nips"
    if source.suffix == ".data" and all(re.fullmatch(r"[-+.\deE\s]*", line) for line in rows):
        return "nips"
    return "text"


def open_grid(source: Source, options: ReadOptions) -> Grid:
    """A plain table, such as one of labels or of annotation."""
    name = detect_format(source)
    if name in MAGIC and name not in GRIDS:
        raise source.error("is not a table of text, a workbook or a Parquet file.")
    grid: Grid = _reader(name if name in GRIDS else "text").read_grid(source, options)
    return grid


def read_input(given: Any, request: Request) -> tuple[Dataset, Source]:
    """From a file, a folder or an AnnData object. Names may be absent or repeated. The source holds the notes."""
    of_folder = request.like is not None and request.like.format == "folder"
    if not isinstance(given, str | os.PathLike):
        if not hasattr(given, "obs_names"):
            raise SievelabError(f"the data must be a path or an AnnData object, not a {type(given).__name__}.")
        kind, source = "h5ad", Source(Path("the AnnData object"), b"")
        data = _reader(kind).read_object(given, source, request)
    # As a table, one more of Salmon's files would give the two samples TPM and NumReads.
    elif (str(given) and Path(given).is_dir()) or (of_folder and is_sample_file(Path(given))):
        kind, source = "folder", Source(Path(given), b"")
        data = _reader(kind).read(source, request)
    else:
        source = Source.open(given, request.options.encoding)
        reader = _reader(kind := request.options.format or detect_format(source))
        grid = reader.read_grid(source, request.options) if kind in GRIDS else None
        data = read_table(grid, request) if grid else reader.read(source, request)
    read = replace(data, format=kind, source=str(source.path), width=data.X.shape[1], sheet=request.options.sheet)
    return read, source


def _reader(name: str) -> Any:
    return importlib.import_module(f"{__package__}.{MODULES.get(name, name)}")
