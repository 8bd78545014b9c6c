"""A user's data, whatever file it came from."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sievelab.arrays import Data, Indices, Labels
from sievelab.columns import Column
from sievelab.datasets.read_options import Orientation
from sievelab.errors import SievelabError
from sievelab.names import class_key, find_name, listing

REFERENCE_WORDS = frozenset(
    {"control", "controls", "ctrl", "normal", "healthy", "benign", "untreated", "negative", "neg", "no", "non", "not"}
    | {"false", "wt", "wildtype", "placebo", "mock", "vehicle", "baseline"}
)
"""By default the negative class is one with such a word in its name, or with a minus at its end."""

LIKELY_REFERENCES = frozenset(
    {"ctl", "ctr", "con", "hc", "hd", "hv", "nc", "cn", "cu", "nat", "adjacent", "sham", "naive", "none", "well"}
    | {"alive", "living", "survivor", "survived", "remission", "stable", "unaffected", "uninfected", "unexposed"}
    | {"kontrolle", "gesund", "controle", "contrôle", "témoin", "sain", "controllo", "sano"}
)
"""Or else with one of these, some of which also name a disease."""


@dataclass(frozen=True)
class Block:
    """How the file of one assay, among several, was read."""

    width: int
    orientation: Orientation
    sheet: str | None = None
    missing: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False, repr=False)
class Dataset:
    """What `read_dataset` returns."""

    X: Data
    """Samples x features: float64 in C order with NaN for missing values, or CSR from a sparse format."""
    y: NDArray[Any] | None
    """The class of each sample: int64 if every label is a whole number, otherwise text. None if unlabelled."""
    feature_names: tuple[str, ...]
    sample_ids: tuple[str, ...]
    sample_info: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """The other columns that describe samples, from the file and the label file. A missing value is ''."""
    feature_info: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    notes: tuple[str, ...] = ()
    """Sentences on how the file was understood, and on what was dropped or renamed."""
    format: str = ""
    source: str = "the data"
    """The file, as messages name it."""
    label: str | None = None
    """The name of the column, row or characteristic that gave `y`."""
    orientation: Orientation = "samples-in-rows"
    """How the file was laid out. `X` always has samples in rows."""

    width: int = 0
    """The number of features in the file, before any was dropped."""
    warnings: tuple[str, ...] = ()
    """Sentences on what may have been misunderstood, each with what settles it."""
    sheet: str | None = None
    """The matrix or layer that was asked for."""
    as_read: Mapping[str, Column] = field(default_factory=dict)
    """The label and the columns of `sample_info` as their files wrote them, with the samples that were dropped."""
    ignored: tuple[str, ...] = ()
    """The names to ignore that the file had."""
    blocks: Mapping[str, Block] = field(default_factory=dict)
    """Of several assays, by the names with which their features' names begin."""

    def __repr__(self) -> str:
        return f"<Dataset {self.source}: {self.X.shape[0]} samples x {self.X.shape[1]} features, {self.classes}>"

    @property
    def classes(self) -> dict[str, int]:
        """The number of samples in each class, by its name as text, in sorted order."""
        counts = Counter([] if self.y is None else self.y.tolist())
        return {str(name): counts[name] for name in sorted(counts)}

    def column(self, name: str | None = None, *, with_dropped: bool = False) -> Column:
        """A column about the samples, by default the label. `with_dropped` adds those without a label or values."""
        columns = dict(self.sample_info)
        if self.y is not None and (name is None or find_name(name, columns) is None):
            columns[str(self.label)] = tuple(self.y.astype(str).tolist())
        if name is None and self.y is None:
            raise SievelabError(f"{self.source}: has no labels. Name them with --label NAME or --labels FILE.")
        if (found := find_name(name or str(self.label), columns)) is None:
            raise SievelabError(
                f"{self.source}: has no column {name!r} about the samples. Those are: {listing(columns) or 'none'}."
            )
        column = self.as_read.get(found) or Column(found, columns[found], self.sample_ids, self.source)
        if with_dropped or column.samples == self.sample_ids:
            return column
        places = {sample: place for place, sample in enumerate(column.samples)}
        return column.take([places[sample] for sample in self.sample_ids])

    def two_classes(
        self, classes: Sequence[str] | None = None, positive: str | None = None
    ) -> tuple[Indices, Labels, tuple[str, str]]:
        """The rows to keep, their labels as ±1, and the names of the (negative, positive) class.

        `classes` keeps two classes, and `positive` alone sets one against the rest. Without `positive`, a class named
        like a control is negative. Failing that, the positive one is the second of `classes`, or the later in sorted
        order, as in scikit-learn.
        """
        source, names = self.column().source, list(self.classes)
        if len(names) < 2:
            raise SievelabError(f"{source}: every sample is of class {names[0]!r}, and two classes are needed.")
        if classes is not None:
            names = [self.class_named(name) for name in classes]
            if len(names) != 2 or names[0] == names[1]:
                raise SievelabError(f"--classes takes two different classes, as A,B, but got {listing(names)}.")
        if positive is not None:
            chosen = self.class_named(positive)
            if chosen not in names:
                raise SievelabError(f"--positive {chosen!r} is not one of --classes ({listing(names)}).")
        elif len(names) > 2:
            raise SievelabError(
                f"{source}: has {len(names)} classes ({self._counts()}). "
                "Pick two with --classes A,B, or one against the rest with --positive A."
            )
        else:
            chosen = names[0] if find_negative(names) == names[1] else names[1]
        others = [name for name in names if name != chosen]
        text = np.asarray(self.y).astype(str)
        rows = np.flatnonzero(np.isin(text, names))
        negative = others[0] if len(others) == 1 else f"not {chosen}"
        return rows, np.where(text[rows] == chosen, 1.0, -1.0), (negative, chosen)

    def class_named(self, wanted: str) -> str:
        for name in self.classes:
            if class_key(name) == class_key(str(wanted)):
                return name
        raise SievelabError(f"{self.column().source}: has no class {wanted!r}. Its classes are {self._counts()}.")

    def _counts(self) -> str:
        return listing([f"{name[:40]}: {count}" for name, count in self.classes.items()], quote=False)


def find_negative(names: Sequence[str]) -> str | None:
    """Of two classes, that of the controls, if their names show it.

    >>> pairs = ("HD COVID", "HD control", "responder nonresponder", "Non-survivor Survivor", "ALL AML")
    >>> [find_negative(pair.split()) for pair in pairs]
    ['HD', 'control', 'nonresponder', 'Survivor', None]
    """
    words = ["".join(c if c.isalpha() else " " for c in name.casefold()).split() for name in names]
    ranks = [
        2 if name.endswith(("-", "−", "–")) or REFERENCE_WORDS & {*own} else int(bool(LIKELY_REFERENCES & {*own}))
        for name, own in zip(names, words, strict=True)
    ]
    for plain, other in ((0, 1), (1, 0)):
        if "".join(words[other]) in (prefix + "".join(words[plain]) for prefix in ("non", "not", "no", "un")):
            return names[plain if ranks[plain] else other]
    return None if ranks[0] == ranks[1] else names[ranks[1] > ranks[0]]
