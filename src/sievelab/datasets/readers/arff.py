"""Weka's ARFF, dense and sparse. SciPy's reader is of no use here: it lacks strings and sparse rows."""

import re
from dataclasses import dataclass, replace

import numpy as np

from sievelab.datasets.dataset import Dataset
from sievelab.datasets.names import class_key, find_name, listing
from sievelab.datasets.readers.delimited import read_grid
from sievelab.datasets.readers.dialect import Dialect
from sievelab.datasets.readers.layout import without_ignored
from sievelab.datasets.readers.request import Request
from sievelab.datasets.readers.samples_in_rows import samples_in_rows
from sievelab.datasets.readers.source import Source
from sievelab.datasets.readers.sparse import assemble, read_pairs
from sievelab.datasets.readers.trimming import split_header

WORD = r"""'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|"""
ATTRIBUTE = re.compile(rf"(?i)@attribute\s+({WORD}[^\s{{]+)\s*(numeric|real|integer|string|date|\{{.*\}}).*")
VALUE = re.compile(rf"\s*({WORD}[^,]+)")
ENTRY = re.compile(rf"\s*(\d{{1,9}})\s+({WORD}[^,\s]+)\s*(?:,|$)")


@dataclass(frozen=True)
class Attribute:
    name: str
    kind: str
    """'numeric', 'nominal' or 'text'."""
    levels: tuple[str, ...] = ()


def read(source: Source, request: Request) -> Dataset:
    """The label is the last attribute, as in Weka, if that is nominal and none is named 'class'."""
    attributes, start = _read_header(source)
    lines = source.lines
    lines[start:] = ["" if line.lstrip().startswith("%") else line for line in lines[start:]]
    first = next((line.strip() for line in lines[start:] if line.strip()), None)
    if first is None:
        raise source.error("has no rows after @data.")
    nominal = [attribute.name for attribute in attributes if attribute.kind == "nominal"]
    if request.label is None and request.label_count is None:
        last = attributes[-1].name if attributes[-1].kind == "nominal" else None
        request = replace(request, label=find_name("class", nominal) or last)
    data = (_read_sparse if first.startswith("{") else _read_dense)(source, request, attributes, start)
    for attribute in attributes:
        if attribute.name == data.label and attribute.levels:
            allowed = {"?", "", *map(class_key, attribute.levels)}
            if strange := {cell for cell in data.sample_info[attribute.name] if class_key(cell) not in allowed}:
                raise source.error(f"{listing(sorted(strange))} is not a declared value of {attribute.name!r}.")
    return data


def _read_header(source: Source) -> tuple[list[Attribute], int]:
    attributes: list[Attribute] = []
    for number, line in enumerate(map(str.strip, source.lines), 1):
        if line[:5].lower() == "@data" and attributes:
            return attributes, number
        if found := ATTRIBUTE.fullmatch(line):
            name, kind = _unquote(found[1]), found[2].lower()
            if kind.startswith("{"):
                attributes.append(Attribute(name, "nominal", tuple(map(_unquote, VALUE.findall(found[2][1:-1])))))
            else:
                attributes.append(Attribute(name, "text" if kind in ("string", "date") else "numeric"))
        elif line and not line.lower().startswith(("%", "@relation")):
            raise source.error(f"expected a numeric, nominal, string or date @attribute, not {line[:60]!r}.", number)
    raise source.error("has no @data line.")


def _read_dense(source: Source, request: Request, attributes: list[Attribute], start: int) -> Dataset:
    rows = [line for line in source.lines[start:] if line.strip()]
    delimiter = "," if "," in rows[0] else "\t" if "\t" in rows[0] else " "
    doubled = any(re.search(r'(^|[,\s])"', line) for line in rows if '"' in line)
    single = any(re.search(r"(^|[,\s])'", line) for line in rows if "'" in line)
    options = replace(request.options, decimal="point")
    grid = read_grid(source, options, start, dialect=Dialect(delimiter, '"' if doubled and not single else "'"))
    for row in np.flatnonzero(grid.lengths != len(attributes))[:1]:
        raise source.error(f"has {grid.lengths[row]:,} values for {len(attributes):,} attributes.", grid.lines[row])
    table = split_header(replace(grid, named=True), np.arange(len(grid.lines)), np.arange(len(attributes)), None)
    table = replace(table, header=[attribute.name for attribute in attributes])
    described = {place for place, attribute in enumerate(attributes) if attribute.kind == "text"}
    table = without_ignored(table, options.ignore)
    for place in table.columns[table.wordy_columns[table.columns]]:
        if attributes[place].kind == "numeric":
            row = grid.text[:, place].argmax()
            raise source.error(f"the value of {attributes[place].name!r} is not a number.", grid.lines[row])
    grid.text[:, list(described)] = True
    grid.values[:, list(described)] = np.nan
    return samples_in_rows(replace(table), request)


def _read_sparse(source: Source, request: Request, attributes: list[Attribute], start: int) -> Dataset:
    """An omitted value is 0, or a nominal attribute's first."""
    names = [attribute.name for attribute in attributes]
    asked = {find_name(name, names) for name in (*request.sample_fields, *request.options.ignore)}
    aside = {
        place: attribute.levels[0] if attribute.levels else "0" if attribute.kind == "numeric" else ""
        for place, attribute in enumerate(attributes)
        if attribute.name in asked or (attribute.kind != "numeric" and attribute.levels != ("0", "1"))
    }
    rows, descriptions = [], []
    for number, line in enumerate(map(str.strip, source.lines[start:]), start + 1):
        if not line:
            continue
        if line[0] + line[-1] != "{}" or ENTRY.sub("", line[1:-1]).strip():
            raise source.error("expected a row of the form {index value, index value}.", number)
        entries = [(int(index), _unquote(value)) for index, value in ENTRY.findall(line[1:-1])]
        descriptions.append(aside | {index: value for index, value in entries if index in aside})
        pairs = [f"{index}:{'nan' if value == '?' else value}" for index, value in entries if index not in aside]
        rows.append((number, *read_pairs(source, number, " ".join(pairs))))
    features = [place for place in range(len(attributes)) if place not in aside]
    info = {names[place]: tuple(row[place] for row in descriptions) for place in aside}
    if info:
        source.notes.append(f"Not taken as features: {listing(info)}.")
    return Dataset(
        X=assemble(source, rows, len(attributes), first=0)[:, features],
        y=None,
        feature_names=tuple(names[place] for place in features),
        sample_ids=(),
        sample_info=info,
        label=find_name(request.label, info) if request.label else None,
    )


def _unquote(word: str) -> str:
    word = word.strip()
    return re.sub(r"\\(.)", r"\1", word[1:-1]) if len(word) > 1 and word[0] == word[-1] and word[0] in "'\"" else word
