"""R's .rda and .rds files: data frames, matrices, and lists of them.

rdata parses the file. Its conversion of whole objects loses names, and fails at objects that are not data.
"""

import warnings
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import rdata
import scipy.sparse
from rdata.parser import RObject

from sievelab.datasets.dataset import Dataset
from sievelab.datasets.matching import match_ids, matching_notes
from sievelab.datasets.readers import vocabulary
from sievelab.datasets.readers.grid import Column, grid_from_columns
from sievelab.datasets.readers.ids import R_ROW_NUMBERS
from sievelab.datasets.readers.layout import read_table
from sievelab.datasets.readers.limits import check_shape
from sievelab.datasets.readers.numbers import spell
from sievelab.datasets.readers.request import Request
from sievelab.datasets.readers.source import Source
from sievelab.datasets.readers.variables import NamedMatrix, read_variables
from sievelab.names import listing, numbered

NUMERIC = ("LGL", "INT", "REAL")
DATES = {"Date": "D", "POSIXct": "s"}
"""What R counts since 1970."""

Names = tuple[str, ...]


def read(source: Source, request: Request) -> Dataset:
    with source.parsing("an R file"), warnings.catch_warnings(action="ignore"):
        parsed = rdata.parser.parse_data(source.contents, extension=".rda" if source.contents[:2] == b"RD" else ".rds")
        variables = dict(_flatten(parsed.object, ""))
        tables = {name: table for name, node in variables.items() if (table := _table(node)) is not None}
        shapes = {name: _shape(table) for name, table in tables.items()}
        chosen = source.choose("matrix or data frame", shapes, request.sheet(shapes), "X")
        table, shape = tables[chosen], shapes[chosen]
        vectors = _vectors(source, request, variables, table) if isinstance(table, NamedMatrix) else {}
        if isinstance(table, list):
            check_shape(source.path, *shape)
            ids, heading = _row_names(variables[chosen])
            if not any(isinstance(cells, list) for _, cells in table):
                matrix = NamedMatrix(np.array([cells for _, cells in table]).T, ids, tuple(name for name, _ in table))
                vectors = _vectors(source, request, variables, matrix)
            if any(len(cells) in shape for cells in vectors.values()):
                table = matrix
    if isinstance(table, NamedMatrix):
        return read_variables(source, request, table, vectors)
    if len({len(cells) for _, cells in table} | ({len(ids)} - {0})) != 1:
        raise source.error(f"the data frame {chosen!r} has no columns, or columns of different lengths.")
    table = [(heading, list(ids)), *table] if ids else table
    grid = grid_from_columns(source, request.options, [name for name, _ in table], [cells for _, cells in table])
    return read_table(replace(grid, index=int(bool(ids))), request)


def _vectors(source: Source, request: Request, variables: dict[str, RObject], matrix: NamedMatrix) -> dict[str, Names]:
    """One with names is put in the order of the side that has those names, and is never taken by position."""
    vectors = {}
    for name, node in variables.items():
        if _kind(node) not in (*NUMERIC, "STR") or len(_words(_attributes(node).get("dim"))) > 1:
            continue
        cells, own = _words(node), _words(_attributes(node).get("names")) or _sides(node)[0]
        sides = [side for side in (matrix.row_names, matrix.column_names) if side]
        side, matches = max(
            ((side, match_ids(side, own)) for side in sides), key=lambda pair: len(pair[1]), default=((), {})
        )
        if not any(own) or own in sides or (own == numbered("", len(own)) and not matches) or own == cells:
            vectors[name] = cells
        elif len(matches) > min(len(side), len(own)) / 2 and len(set(own)) == len(own):
            named = dict(zip(own, cells, strict=True))
            vectors[name] = tuple(named.get(matches.get(sample, ""), "") for sample in side)
            source.notes += [f"{name!r} was joined to the values by its names.", *matching_notes(matches, "sample")]
        elif len(cells) in matrix.values.shape and vocabulary.repeats(cells) and not request.label_count:
            raise source.error(
                f"the names of {name!r} ({listing(own, 3)}) are not those of the matrix's rows or columns. "
                "Make them agree, or unname() it if it is in the samples' order."
            )
    return vectors


def _flatten(node: RObject, name: str) -> Iterator[tuple[str, RObject]]:
    """The members of a file's only list keep their own names."""
    if not _is_list(node) or (name and _kind(node) == "VEC" and "names" not in _attributes(node)):
        yield name or "data", node
        return
    members = _members(node)
    for key, member in members:
        alone = len(members) == 1 and _is_list(member)
        yield from _flatten(member, name if alone else f"{name}.{key}" if name else key)


def _table(node: RObject) -> list[tuple[str, Column]] | NamedMatrix | None:
    attributes = _attributes(node)
    if "data.frame" in _classes(node):
        return list(_columns(node, ""))
    if "dgCMatrix" in _classes(node):
        x, i, p, shape = (attributes[slot].value for slot in ("x", "i", "p", "Dim"))
        matrix = scipy.sparse.csc_array((x, i, p), shape=tuple(shape))
        matrix.check_format()
        return NamedMatrix(matrix, *_sides(node))
    if _kind(node) in NUMERIC and "dim" in attributes and len(attributes["dim"].value) == 2:
        return NamedMatrix(_numbers(node).reshape(attributes["dim"].value, order="F"), *_sides(node))
    return None


def _shape(table: list[tuple[str, Column]] | NamedMatrix) -> tuple[int, int]:
    return table.values.shape if isinstance(table, NamedMatrix) else (len(table[0][1]) if table else 0, len(table))


def _columns(node: RObject, name: str) -> Iterator[tuple[str, Column]]:
    """A column may itself be a matrix, as `scale` leaves one, or a data frame. A list holds no plain values."""
    if "data.frame" in _classes(node):
        for key, member in _members(node):
            yield from _columns(member, key)
    elif isinstance(matrix := _table(node), NamedMatrix):
        width = matrix.values.shape[1]
        names = (name,) if width == 1 else matrix.column_names or numbered(f"{name}.", width)
        yield from zip(names, matrix.values.T, strict=True)
    elif unit := next((DATES[kind] for kind in _classes(node) if kind in DATES and _kind(node) in NUMERIC), None):
        yield name, ["" if np.isnan(x) else str(np.datetime64(int(x), unit)) for x in _numbers(node)]  # type: ignore[call-overload]
    elif _kind(node) == "STR" or {"factor", "integer64"}.intersection(_classes(node)):  # Long ids keep their digits.
        yield name, list(_words(node))
    elif _kind(node) in NUMERIC:
        yield name, _numbers(node)


def _row_names(frame: RObject) -> tuple[Names, str]:
    """The names and a heading for them. There are none where R only counts the rows, which it marks by an NA."""
    node = _attributes(frame)["row.names"]
    ids = _words(node)
    if _kind(node) == "STR":
        return ids, ""
    return () if "" in ids or ids == numbered("", len(ids)) else ids, R_ROW_NUMBERS


def _kind(node: RObject) -> str:
    return node.info.type.name


def _is_list(node: RObject) -> bool:
    return _kind(node) == "LIST" or (_kind(node) == "VEC" and "data.frame" not in _classes(node))


def _members(node: RObject | None) -> list[tuple[str, RObject]]:
    if node is not None and _kind(node) == "VEC":
        names = _words(_attributes(node).get("names")) or numbered("V", len(node.value))
        return list(zip(names, node.value, strict=True))
    members = []
    while node is not None and _kind(node) == "LIST":
        members.append((_convert(node.tag) if node.tag else "", node.value[0]))
        node = node.value[1]
    return members


def _attributes(node: RObject) -> dict[str, RObject]:
    return dict(_members(node.attributes))


def _classes(node: RObject) -> Names:
    return _words(_attributes(node).get("class"))


def _sides(node: RObject) -> list[Names]:
    sides = _attributes(node).get("dimnames") or _attributes(node).get("Dimnames")
    return [_words(side) for side in sides.value] if sides else [(), ()]


def _convert(node: RObject) -> Any:
    return rdata.conversion.convert(replace(node, attributes=None), default_encoding="utf-8")


def _numbers(node: RObject) -> Any:
    if "integer64" in _classes(node):
        return np.array([word or "nan" for word in _words(node)], dtype=np.float64)
    return np.ma.filled(node.value.astype(np.float64), np.nan)


def _words(node: RObject | None) -> Names:
    """The cells of a vector, with '' for NA."""
    if node is None or _kind(node) not in (*NUMERIC, "STR"):
        return ()
    if "integer64" in _classes(node):  # bit64 keeps the bits of each integer in a double, and the least is NA.
        whole = np.asarray(node.value, dtype=np.float64).view(np.int64).tolist()
        return tuple("" if x == np.iinfo(np.int64).min else str(x) for x in whole)
    cells = _convert(node).tolist()
    if levels := _words(_attributes(node).get("levels")):
        return tuple("" if code is None else levels[code - 1] for code in cells)
    return tuple(map(spell, cells))
