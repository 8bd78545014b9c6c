"""Weka's ARFF, dense and sparse. SciPy's reader is of no use here: it lacks strings and sparse rows."""

import re
from dataclasses import dataclass
from itertools import groupby

import numpy as np

from sievelab.datasets.dataset import Dataset
from sievelab.datasets.readers import vocabulary
from sievelab.datasets.readers.numbers import parse, spell, strings
from sievelab.datasets.readers.request import Request
from sievelab.datasets.readers.source import Source
from sievelab.datasets.readers.sparse import assemble
from sievelab.names import by_name, class_key, find_name, listing

QUOTED = r"""'(?:\\.|[^'\\])*+'|"(?:\\.|[^"\\])*+\""""
ATTRIBUTE = re.compile(rf"(?i)@attribute\s+({QUOTED}|[^\s{{]+)\s*(numeric|real|integer|string|date|relational|\{{).*")
TOKEN = re.compile(rf"{QUOTED}|%.*|[{{}},]|[^\s{{}},%]+")
MARKS = re.compile(r"""['"%{]""")
KINDS = {"{": "nominal", "string": "text", "date": "text", "relational": "text"}
WEIGHTS = "The file gives its samples weights, which are not used."
Row = list[str] | dict[int, str]


@dataclass(frozen=True)
class Attribute:
    name: str
    kind: str
    """'numeric', 'nominal' or 'text'."""
    levels: tuple[str, ...] = ()

    @property
    def omitted(self) -> str:
        """What a sparse row leaves out."""
        return self.levels[0] if self.levels else "0" * (self.kind == "numeric")

    def is_number(self, sparse: bool) -> bool:
        return self.kind != "text" and all(map(str.isdecimal, self.levels)) and (self.omitted == "0" or not sparse)


def read(source: Source, request: Request) -> Dataset:
    """The class is the nominal attribute so named, or else the last one if that is nominal, as in Weka."""
    attributes, start = _read_header(source)
    lines = enumerate(source.lines[start:], start + 1)
    rows = {number: row for number, line in lines if (row := _read_row(source, line, number)) != []}
    if not rows:
        raise source.error("has no rows after @data.")
    names, nominal = [a.name for a in attributes], [a.name for a in attributes if a.kind == "nominal"]
    target = find_name("class", nominal) or (names[-1] if attributes[-1].kind == "nominal" else None)
    sparse, asked = any(isinstance(row, dict) for row in rows.values()), [target, request.options.id_column]
    asked = [find_name(name, names) for name in (*asked, *request.sample_fields, *request.options.ignore) if name]
    if not nominal and not request.label:
        asked += [
            name
            for name in names
            if name.casefold() in vocabulary.CLASS_NAMES
            or (name == names[-1] and name.casefold() in vocabulary.GROUPING_NAMES)
        ]
    about: dict[int, list[str]] = {
        j: [] for j, a in enumerate(attributes) if a.name in asked or not a.is_number(sparse)
    }
    notation, values = request.options.notation, []
    for number, row in rows.items():
        if isinstance(row, list) and len(row) != len(attributes):
            raise source.error(f"has {len(row):,} values for {len(attributes):,} attributes.", number)
        entries = row if isinstance(row, dict) else dict(enumerate(row))
        for place, cells in about.items():
            cells.append(entries.pop(place, attributes[place].omitted).strip())
        indices, (numbers, text, _) = np.array(list(entries)), parse(strings(list(entries.values())), notation)
        if text.any() and (place := indices[text.argmax()]) < len(names):
            raise source.error(f"{entries[place]!r} in column {place + 1} ({names[place]!r}) is not a number.", number)
        values.append((number, indices, numbers))
    X = assemble(source, values, len(attributes), first=0)
    # A numeric attribute is a feature, unless it is plainly an id.
    for place in (j for j in {0, len(names) - 2, len(names) - 1} - {-1, *about} if vocabulary.names_ids(names[j])):
        ids = X[:, [place]].toarray().ravel()
        if vocabulary.are_distinct_integers(ids) and (names[place].lower().endswith("id") or request.label_names):
            about[place] = list(map(spell, ids))
    info = by_name((names[place], about[place]) for place in sorted(about))
    for attribute in (a for a in attributes if a.levels and a.name in info):
        if strange := set(map(class_key, info[attribute.name])) - {"?", "", *map(class_key, attribute.levels)}:
            raise source.error(f"{listing(sorted(strange))} is not a declared value of {attribute.name!r}.")
    label = find_name(request.label or ("" if request.label_count else target or ""), info)
    distinct = [name for name, cells in info.items() if name not in asked and len(set(cells)) == len(cells) > 1]
    id_column = find_name(request.options.id_column or max(distinct, key=vocabulary.names_ids, default=""), info)
    source.notes += [f"Not taken as features: {listing(info)}."] * bool(info)
    features = [place for place in range(len(names)) if place not in about]
    X = X[:, features] if sparse else X[:, features].toarray()
    return Dataset(X, None, tuple(names[j] for j in features), info.get(id_column or "", ()), info, label=label)


def _read_header(source: Source) -> tuple[list[Attribute], int]:
    """A relational attribute is one cell of text, and those inside it are no columns."""
    attributes: list[Attribute] = []
    depth = 0
    for number, line in enumerate(map(str.strip, source.lines), 1):
        if line[:5].lower() == "@data" and attributes:
            return attributes, number
        if found := ATTRIBUTE.fullmatch(line):
            kind = KINDS.get(found[2].lower(), "numeric")
            levels = _cells(_tokens(line[found.end(2) :])[:-1]) if kind == "nominal" else []
            attributes += [] if depth else [Attribute(_unquote(found[1]), kind, tuple(levels))]
            depth += found[2].lower() == "relational"
        elif depth and line[:4].lower() == "@end":
            depth -= 1
        elif line and not line.lower().startswith(("%", "@relation")):
            raise source.error(f"expected a numeric, nominal, string or date @attribute, not {line[:60]!r}.", number)
    raise source.error("has no @data line.")


def _read_row(source: Source, line: str, number: int) -> Row:
    if "," in line and not MARKS.search(line):
        return line.rstrip().removesuffix(",").split(",")
    tokens = _tokens(line)
    if len(tokens) > 3 and tokens[-3] == "{" and tokens[-1] == "}":
        if class_key(tokens[-2]) != "1" and WEIGHTS not in source.warnings:
            source.warnings.append(WEIGHTS)
        tokens = tokens[: -3 - (tokens[-4] == ",")]
    if tokens[:1] != ["{"]:
        return _cells(tokens)
    words = [token for token in tokens[1:-1] if token != ","]
    indices = [int(word) for word in words[::2] if word.isascii() and word.isdecimal() and len(word) < 10]
    if tokens[-1] != "}" or 2 * len(set(indices)) != len(words):
        raise source.error("expected a row of the form {index value, index value}, with each index once.", number)
    return dict(zip(indices, map(_unquote, words[1::2]), strict=True))


def _tokens(line: str) -> list[str]:
    return [token for token in TOKEN.findall(line) if token[0] != "%"]


def _cells(tokens: list[str]) -> list[str]:
    """Commas part the cells, or else spaces do."""
    if "," not in tokens:
        return list(map(_unquote, tokens))
    return [" ".join(map(_unquote, words)) for comma, words in groupby(tokens, ",".__eq__) if not comma]


def _unquote(word: str) -> str:
    if len(word) < 2 or word[0] != word[-1] or word[0] not in "'\"":
        return word
    return re.sub(r"\\(.)", lambda escape: " " if escape[1] in "nrt" else escape[1], word[1:-1])
