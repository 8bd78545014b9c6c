"""A column about the samples, as its file wrote it, and its reading as classes or as numbers."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal, Self

import numpy as np

from sievelab.arrays import Indices, Mask, Vector
from sievelab.errors import SievelabError
from sievelab.names import class_key, counted, flags, is_integer, listing, numbered
from sievelab.notation import BOUNDS, MISSING, Notation

UNKNOWN = re.compile(
    r"[\[(<']?(?:unk(?:nown)?|missing(?:: .*)?|un(?:determined|specified|available|labell?ed)|no[ _]data|--+|-666|-999+"
    r"|not[ _.]?(?:available|applicable|evaluated|reported|known|provided|collected|determined|specified|performed"
    r"|assessed|tested|done|recorded))[\])>]?|\[(?:discrepancy|pending|completed)\]|#(?:value!|ref!|null!|div/0!)"
)
"""What TCGA, the GDC, GCT 1.3 and others write where something is not known of a sample."""


INITIALS = {"male": "m", "female": "f"}
"""Words that are one level with their initial."""


@dataclass(frozen=True)
class Column:
    """
    >>> age = Column("age", ("61,5", "-9", ">89", "[Not Available]"), notation=Notation(marks=("-9",)))
    >>> age.numbers().tolist(), Column("state", ("Tumor", "tumor ", "Normal", "NA")).labels()
    ([61.5, nan, 89.0, nan], ['Tumor', 'Tumor', 'Normal', ''])
    """

    name: str
    cells: tuple[str, ...]
    samples: tuple[str, ...] = ()
    """Without ids, the samples are known by their numbers."""
    source: str = "the data"
    """The file that holds the column, as messages name it."""
    notation: Notation = field(default_factory=Notation)
    decimal_flag: str = "--decimal"
    kind: Literal["categorical", "numeric"] | None = None
    """What the user says that it holds."""

    def take(self, rows: Indices | Sequence[int]) -> Self:
        ids = self.samples or numbered("", len(self.cells))
        cells, samples = (tuple(side[row] for row in rows) for side in (self.cells, ids))
        return replace(self, cells=cells, samples=samples, notation=self._notation)

    def error(self, cause: str) -> SievelabError:
        return SievelabError(f"{self.source}: {self.name!r} {cause}")

    def where(self, chosen: Mask, most: int = 4) -> str:
        """Some samples with their cells, for a message."""
        part = self.take(np.flatnonzero(chosen))
        places = zip(part.samples, part.cells, strict=True)
        return listing((f"{listing([cell])} for {sample}" for sample, cell in places), most, quote=False)

    def labels(self, known: Sequence[str] = ()) -> list[str]:
        """Each cell as it is `known`, or else as it is most often written. A missing one is ''.

        A word such as 'Unknown', or one of `--missing`, is a class where there would be no second class without it.
        """
        keys = {cell: _level_key(cell) for cell in set(self.cells)}
        absent = MISSING - {"-"} if "+" in keys.values() else MISSING
        unknown = {keys[cell] for cell in self._unknown}
        codes = {key for key in keys.values() if re.fullmatch("-9+|99+", key)}
        if all(re.fullmatch("-?[0-5]", key) for key in {*keys.values()} - absent - unknown - codes):
            unknown |= codes
        if len({*keys.values(), *map(_level_key, known)} - absent - unknown) > 1:
            absent |= unknown
        spellings = dict.fromkeys(absent, "") | {_level_key(name): name for name in known}
        for cell, _ in Counter(self.cells).most_common():
            spellings.setdefault(keys[cell], keys[cell] if is_integer(keys[cell]) else " ".join(cell.split()))
        return [spellings[keys[cell]] for cell in self.cells]

    @property
    def is_text(self) -> Mask:
        """The cells that are neither missing nor a finite number."""
        values = (self._values[cell] for cell in self.cells)
        wrong = np.array([value is None or abs(value) == np.inf for value in values], dtype=bool)
        return wrong & np.array([cell not in self._unknown for cell in self.cells], dtype=bool)

    @property
    def is_bound(self) -> Mask:
        """The cells such as <0.5 and >89."""
        bounds = [cell.lstrip().startswith(BOUNDS) and cell not in self._unknown for cell in self.cells]
        return np.array(bounds, dtype=bool) & np.isfinite(np.array([self._values[c] for c in self.cells], dtype=float))

    def numbers(self) -> Vector:
        """NaN where one is missing. Text is refused."""
        if doubt := self._notation.doubt:
            raise self.error(f"has {doubt_message(doubt, self.decimal_flag)}")
        if (text := self.is_text).any():
            words = sorted(set(self.take(np.flatnonzero(text)).cells))
            markable = len(words) <= 3 and not any(map(str.isdigit, "".join(words))) and len("".join(words)) < 60
            advice = f", or give {flags('--missing', words)} if that means no value" * markable
            raise self.error(f"must hold numbers, but has {self.where(text)}. Correct the file{advice}.")
        values = np.array([np.nan if cell in self._unknown else self._values[cell] for cell in self.cells], dtype=float)
        grouped = np.array([self._notation.has_one_group(cell) for cell in self.cells], dtype=bool)
        others = np.abs(values[~grouped & ~np.isnan(values)])
        if grouped.any() and others.size >= 10 and np.abs(values[grouped]).min() > 30 * others.max():
            raise self.error(
                f"has {self.where(grouped, 2)}, among far smaller numbers. Use one decimal mark throughout."
            )
        return values

    def notes(self) -> list[str]:
        """On what `numbers` made of bounds."""
        bounds = self.is_bound
        return [f"In {self.name!r}: {bounds_note(int(bounds.sum()), self.where(bounds, 2))}"] * bool(bounds.any())

    @cached_property
    def _notation(self) -> Notation:
        return self.notation.fit([dict.fromkeys(self.cells)])

    @cached_property
    def _values(self) -> dict[str, float | None]:
        return {cell: self._notation.read(cell) for cell in set(self.cells)}

    @cached_property
    def _unknown(self) -> set[str]:
        codes = set(self.notation.codes)
        if 0 in codes:  # It is mostly meant for intensities. Here it is a class or a count, unless it stands apart.
            others = np.unique([x for x in self._values.values() if x and np.isfinite(x) and x not in codes])
            codes -= set() if others.size > 2 and others[0] > np.diff(others).max() else {0}
        words = {class_key(mark) for mark in self.notation.marks if Notation().read(mark) not in self.notation.codes}
        return {
            cell
            for cell, value in self._values.items()
            if value in codes or class_key(cell) in words or UNKNOWN.fullmatch(class_key(cell))
        }


def _level_key(cell: str) -> str:
    return INITIALS.get(key := class_key(cell), key)


def doubt_message(cell: str, flag: str) -> str:
    return (
        f"{cell!r}, which could have three decimals or a thousands separator. "
        f"Name the decimal mark with {flag} point or {flag} comma."
    )


def bounds_note(count: int, examples: str) -> str:
    return (
        f"{counted(count, 'value')} beyond a limit ({examples}). A value below a positive limit is taken as half of "
        "it, and any other as the limit."
    )
