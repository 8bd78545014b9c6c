"""What the catalogue says of each set of the atlas."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any, Literal

from sievelab.datasets.catalogue import load_catalogue
from sievelab.errors import SievelabError
from sievelab.names import listing
from sievelab.task.outcomes import Kind


@dataclass(frozen=True)
class Declaration:
    """A table is named by its file or, in an R file, as `variable.member`."""

    name: str
    role: Literal["classification", "survival", "continuous", "external", "truth", "cohorts", "block"]
    """A set of `cohorts` is a collection of studies, which are its batches. A `block` is one assay of several."""
    outcome: Kind
    assay: str
    entry: str
    """The entry of the catalogue that holds its files."""
    values: str
    """The table of measurements."""
    shape: Sequence[int]
    total: float
    """The sum of the values that are kept, as published."""
    steps: Mapping[str, Any] = field(default_factory=dict)
    """The arguments of `pipeline.preprocessing.Steps`."""
    cohort: str | None = None
    """The set that is its independent cohort."""
    family: str | None = None
    """Shared by the sets that have people or a source in common. By default, its own name."""
    parts: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    """Tables to be stacked, each with the fields in which it differs. The sample column `study` names them."""
    absent_is_zero: bool = False
    """Whether the parts are joined on every feature that is ever above zero, and not on those that all have."""

    samples_in_columns: bool = False
    id_column: str | None = None
    id_parts: str | None = None
    """A pattern whose named groups become sample columns. What it does not match is no sample."""
    beside: Sequence[str] = ()
    """Tables and vectors about the samples, matched by position."""
    joined: Sequence[str] = ()
    """Tables about the samples, matched by id. A sample that they lack is left out."""
    sample_columns: Sequence[str] = ()
    """The columns that describe the samples, if they stand among the values or only some are wanted."""
    keep: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """The values of a sample column whose samples are kept."""
    drop: Sequence[str] = ()
    """The ids of samples that repeat another."""
    first_of: str | None = None
    """Of the samples that agree in this column one is kept: the first in the table, or by the numbers in `order`."""
    order: str | None = None

    features: str = ""
    """A pattern that the name of every feature contains."""
    feature_name: str = "(.*)"
    """A pattern whose group is the part of that name to go by."""
    about_features: Sequence[str] = ()
    feature_columns: Sequence[str] = ()
    flagged: Sequence[str] = ()
    """A feature with a mark in one of these columns is left out, unless it is a true one."""
    truth: Mapping[str, str] = field(default_factory=dict)
    """A feature is a true one if any of these columns contains its pattern."""
    zero_is_missing: bool = False
    divisor: float = 1

    label: str | None = None
    classes: Sequence[str] | Mapping[str, str] = ()
    """The labels that are kept, or the class of each. Of two classes, the second is the positive one."""
    target: str | None = None
    log_target: bool = False
    time: str | None = None
    event: str | None = None
    group: str | None = None
    batch: str | None = None
    covariates: Sequence[str] = ()

    @property
    def class_of(self) -> Mapping[str, str]:
        return self.classes if isinstance(self.classes, Mapping) else {label: label for label in self.classes}


@cache
def declarations() -> Mapping[str, Declaration]:
    return {
        name: Declaration(name, entry=holder, **fields)
        for holder, entry in load_catalogue().items()
        for name, fields in entry.sets.items()
    }


def declaration(name: str) -> Declaration:
    if name not in (known := declarations()):
        raise SievelabError(f"The atlas has no set {name!r}. It has {listing(known, len(known))}.")
    return known[name]
