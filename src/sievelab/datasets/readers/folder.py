"""A folder with one file for each sample, as HTSeq, STAR, Salmon, the GDC and their like leave it.

Files are sought up to two subfolders down, and the first of these kinds is read: `quant.sf` or `quant.genes.sf`
(`NumReads`), `abundance.tsv` (`est_counts`), `*star_gene_counts.tsv` or `*ReadsPerGene.out.tab` (`unstranded`),
`*genes.results` or `*isoforms.results` (`expected_count`), `*.RCC` (`Count`), or else the tables nearest the top that
share a suffix. STAR's other columns are `stranded_first` and `stranded_second`.

A sample is named by its file or subfolder. The sheet may give that name, its beginning or the whole file name, and is
refused without ids, as files have no order. Subfolders with several samples each become the column `folder`. After
training on a folder, `predict` also takes a single sample's file.
"""

import os
import re
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from statistics import mode

import numpy as np

from sievelab.datasets.dataset import Dataset
from sievelab.datasets.matching import match_ids
from sievelab.datasets.read_options import ReadOptions
from sievelab.datasets.readers import vocabulary
from sievelab.datasets.readers.controls import control_features, marking_columns
from sievelab.datasets.readers.delimited import read_grid
from sievelab.datasets.readers.grid import Grid
from sievelab.datasets.readers.layout import without_ignored
from sievelab.datasets.readers.limits import check_shape
from sievelab.datasets.readers.request import Request
from sievelab.datasets.readers.source import Source
from sievelab.datasets.readers.table import Table
from sievelab.datasets.readers.trimming import split_header, trim
from sievelab.datasets.readers.values import checked_values
from sievelab.datasets.sample_files import KINDS, PACKED, sample_files
from sievelab.errors import SievelabError
from sievelab.names import counted, listing

COUNTS = ("unstranded", "numreads", "estcounts", "expectedcount", "readcount", "count", "counts")
"""The column of raw counts, as the GDC, Salmon, kallisto, RSEM and NanoString name it."""
STAR_COLUMNS = ["gene_id", "unstranded", "stranded_first", "stranded_second"]
"""STAR writes no header. These are the GDC's names for its columns."""
ENDING = re.compile(
    rf"([._-]?({'|'.join(KINDS)})|[._-](txt|tsv|csv|tab|out|sf|counts?|htseq|featurecounts|quant))*{PACKED}",
    re.IGNORECASE,
)
ADVICE = "If it is not a sample, move it or name the samples' files with --pattern, as in --pattern '*.counts.txt'."
VOTERS = 7
"""So many files settle whether there are titles and a header."""


def read(source: Source, request: Request) -> Dataset:
    """The layout is decided once, and every file must then have it."""
    folder, options = source.path, request.options
    if folder.is_dir():
        files, others = sample_files(folder, options.pattern, [request.label_path] if request.label_path else [])
    else:  # One sample's file, which may take its name from its folder.
        files, others, folder = [folder.absolute()], [], folder.absolute().parent.parent
    if not files:
        sought = f"no file like {options.pattern!r}" if options.pattern else "no table of a sample"
        raise source.error(f"is a folder, and holds {sought}. Give a file, or name the samples' files with --pattern.")
    try:
        grids = (read_grid(Source.open(path, options.encoding), options) for path in files)
        voters = list(islice(grids, VOTERS))
        titles, headed = mode(_count_titles(grid) for grid in voters), options.header
        headed = 2 * sum(_has_header(grid, titles) for grid in voters) > len(voters) if headed is None else headed
        first = _table(voters[0], titles, headed, options)
        keys, value = _choose_columns(first, options)
        names = _feature_names(first, keys)
        check_shape(folder, len(files), len(names))
        X, headings = np.empty((len(files), len(names))), []
        for row, grid in enumerate(chain(voters, grids)):
            table = _table(grid, titles, headed, options) if row else first
            if table.columns.size != first.columns.size:
                raise grid.source.error(f"has {table.columns.size} columns, but {files[0]} has {first.columns.size}.")
            values = checked_values(table, np.array([value]), options)[:, 0]
            X[row] = values[_align(_feature_names(table, keys), names, grid.source, files[0])]
            headings.append(table.words[value])
    except SievelabError as error:
        raise SievelabError(f"{error} {ADVICE}") from None
    # The values are headed by their kind in every file, or by each file's own sample.
    if 1 < len(set(headings)) < len(files) or (len(set(headings)) > 1 and not set(headings).isdisjoint(COUNTS)):
        path, odd = next(pair for pair in zip(files, headings, strict=True) if pair[1] != mode(headings))
        raise source.error(f"the values are headed {odd!r} in {path}, but {mode(headings)!r} in others. {ADVICE}")
    paths = [path.relative_to(folder) for path in files]
    source.notes.append(f"Read {counted(len(files), 'file')}, one for each sample: {listing(map(str, paths), 3)}.")
    if others:
        left = listing((str(path.relative_to(folder)) for path in others), 5)
        source.notes.append(f"Not read as samples: {left}. --pattern picks the files.")
    source.notes += first.grid.source.notes
    source.ignored = first.grid.source.ignored
    about = first.texts([j for j in first.columns_except([*keys, value]) if first.wordy_columns[j]])
    tops = tuple(path.parts[0] if len(path.parts) > 1 else "" for path in paths)
    info = {"folder": tops} if 1 < len(set(tops)) < len(tops) else {}  # Subfolders may be classes or batches.
    return Dataset(X, None, names, _sample_ids(paths, request), info, {first.name(j): about[j] for j in about})


def _count_titles(grid: Grid) -> int:
    return int(np.searchsorted(_top_rows(grid), trim(replace(grid, source=Source(grid.source.path, b"")))[0][0]))


def _top_rows(grid: Grid) -> list[int]:
    """Without comments, of which each file may have its own. A header may be written as one."""
    rows = [row for row in range(min(len(grid.values), 100)) if any(grid.row(row))]
    whole = [row for row in rows if not grid.row(row)[0].startswith("#") or grid.text[row].all()]
    return [row for row in whole if grid.lengths[row] > 1] or [0]


def _has_header(grid: Grid, titles: int) -> bool:
    """A header has a heading like 'gene' or none in its corner, text above numbers, or the file's own name."""
    corner, *cells = grid.row(row := _top_rows(grid)[: titles + 1][-1])
    named = not corner or (vocabulary.names_ids(corner) and not corner.isupper())  # NO and MRN are features.
    above_numbers = grid.text[row, 1:] & ~np.isnan(grid.values[row:, 1:]).all(axis=0)
    return named or bool(above_numbers.any()) or cells[-1:] == [ENDING.sub("", grid.source.path.name)]


def _table(grid: Grid, titles: int, headed: bool, options: ReadOptions) -> Table:
    table = split_header(grid, *trim(grid, _top_rows(grid)[: titles + 1][-1]), 0 if headed else None)
    if not headed and "N_noFeature" in table.captions.values() and grid.values.shape[1] == len(STAR_COLUMNS):
        table = replace(table, header=STAR_COLUMNS)
    return without_ignored(
        table.without_rows(control_features(marking_columns(table, Request()), grid.source)), options.ignore
    )


def _choose_columns(table: Table, options: ReadOptions) -> tuple[list[int], int]:
    """Those of the features' names, and that of the values."""
    source, words = table.grid.source, {word: column for column, word in table.words.items()}
    keys = [table.named_column(name, "--feature-column") for name in options.feature_column]
    keys = keys or [words["name"] if {"codeclass", "name"} <= words.keys() else int(table.columns[0])]
    numeric = table.columns_except([*keys, table.columns[0]]).tolist()
    if len(numeric) > 1:
        numeric = [
            j for j in numeric if not table.wordy_columns[j] and not vocabulary.ANNOTATION.fullmatch(table.words[j])
        ]
    counts = [words[name] for name in COUNTS if name in words]
    if options.value_column:
        value = table.named_column(options.value_column, "--value-column")
    elif counts or len(numeric) == 1:
        value = (counts or numeric)[0]
    else:
        cause = f"has several columns of numbers. Pick one with --value-column: {listing(map(table.name, numeric))}."
        raise source.error(cause if numeric else "has no column of numbers beside its names.")
    if rest := [table.name(column) for column in numeric if column != value]:
        source.notes.append(f"The values are from {table.name(value)!r}. --value-column picks among {listing(rest)}.")
    return keys, value


def _feature_names(table: Table, keys: list[int]) -> tuple[str, ...]:
    return tuple(map("_".join, zip(*table.texts(keys).values(), strict=True)))


def _align(names: tuple[str, ...], wanted: tuple[str, ...], source: Source, first: Path) -> list[int] | slice:
    """The places in a file of the first file's features."""
    if names == wanted:
        return slice(None)
    places = {name: place for place, name in enumerate(names)}
    odd = {"lacks": sorted(set(wanted) - places.keys()), "adds": sorted(places.keys() - set(wanted))}
    if faults := ", and ".join(f"{verb} {listing(found, 3)}" for verb, found in odd.items() if found):
        raise source.error(f"does not list the features of {first}: it {faults}.")
    if not len(places) == len(names) == len(wanted):
        raise source.error(f"cannot be aligned with {first}: names are repeated, and their order differs.")
    return [places[name] for name in wanted]


def _sample_ids(paths: list[Path], request: Request) -> tuple[str, ...]:
    """Of the ways to name every file differently, the one that the sample sheet uses most, or else the plainest."""
    stems, folders = ([ENDING.sub("", part.name) for part in parts] for parts in (paths, [p.parent for p in paths]))
    spellings = [stems, folders, [path.parent.name for path in paths], [path.parts[0] for path in paths]]
    spellings += [[path.name for path in paths], [path.as_posix() for path in paths]]
    for names in (stems, folders):
        # What precedes the sample's name is GEO's accession, or is the same in every file.
        shared = re.sub(r"[^._-]*$", "", os.path.commonprefix(names))  # noqa: RUF071
        cut = [re.sub(r"^GSM\d+_", "", name.removeprefix(shared)) for name in names]
        # A number cut from a name, as 1 from mouse_1, could meet any column of numbers.
        spellings += [*_beginnings(names), *(rest for rest in _beginnings(cut) if not "".join(rest).isdecimal())]
    distinct = [names for names in spellings if all(names) and len(set(names)) == len(names)]
    return tuple(max(distinct, key=lambda names: len(match_ids(names, request.label_names))))


def _beginnings(names: list[str]) -> list[list[str]]:
    """The names without their last 0, 1, 2, ... parts, and then their first parts alone."""
    parts = [re.split(r"(?=[._])", name) for name in names]
    return [["".join(pieces[:stop]) for pieces in parts] for stop in (None, *range(-1, -min(len(parts[0]), 8), -1), 1)]
