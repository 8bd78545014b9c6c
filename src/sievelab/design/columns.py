"""The columns that describe the samples, and what their names say that they are."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, TypeAlias

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from sievelab.arrays import Indices, Mask, Vector
from sievelab.columns import Column as Written
from sievelab.datasets.dataset import REFERENCE_WORDS
from sievelab.errors import SievelabError
from sievelab.names import JOINED, class_key, find_name, name_key, without_time_of_day
from sievelab.task.labels import heading_words
from sievelab.task.task import Task

Role: TypeAlias = Literal["subject", "batch", "place", "trait", "diagnosis", "other"]

FILLERS = frozenset({"id", "ids", "no", "nr", "num", "number", "code", "name", "identifier", "barcode", "host", "ch"})
SUBJECTS = frozenset(
    {"patient", "subject", "donor", "individual", "participant", "person", "volunteer", "animal", "mouse", "rat"}
    | {"family", "household", "litter", "cage", "pair", "twin", "patientid", "subjectid", "pid"}
)
BATCHES = frozenset({"batch", "plate", "sentrix", "flowcell", "plex", "scanner", "sequencer"})
"""These name a batch whatever stands beside them. The next two sets do so only beside the `STEPS`."""
EQUIPMENT = frozenset(
    {"chip", "slide", "run", "lane", "kit", "lot", "operator", "technician", "scan", "instrument", "machine"}
    | {"platform", "lab", "laboratory", "charge", "platte", "lote", "placa", "lotto", "批次"}
)
PLACES = frozenset(
    {"site", "center", "centre", "hospital", "clinic", "institution", "study", "cohort", "country"}
    | {"zentrum", "standort", "centro"}
)
PROCESSING = frozenset({"processing", "extraction", "hybridization", "hybridisation", "sequencing", "prep", "assay"})
DATES = frozenset({"date", "day"})
STEPS = (
    {"clinical", "medical", "trial", "recruitment", "recruiting", "enrollment", "enrolment", "collection", "source"}
    | {"sample", "library", "seq", "rna", "dna", "ms", "lc", "tmt", "pcr", "array", "flow", "cell", "reagent", "bead"}
    | {"analysis", "acquisition", "testing", "model", "type", "of", "origin", "patient", "subject", "donor"}
    | FILLERS
    | PROCESSING
    | DATES
)
TRAITS = frozenset({"sex", "gender", "age", "race", "ethnicity", "ancestry", "bmi", "smoking", "smoker"})
DIAGNOSES = frozenset(
    {"class", "label", "group", "condition", "diagnosis", "disease", "phenotype", "outcome", "response", "severity"}
    | {"subtype", "subclass", "cluster", "stage", "grade", "histology", "histological", "pathology", "gleason", "tnm"}
    | {"tumor", "tumour", "cancer", "metastasis", "biopsy", "body", "anatomic", "anatomical", "primary"}
    | {"survival", "relapse", "recurrence", "death", "vital", "event"}
)
ENDPOINTS = frozenset(
    {"os", "pfs", "dfs", "rfs", "efs", "dss", "dmfs", "pfi", "dfi"}
    | {"surv", "survtime", "futime", "fu", "followup", "follow"}
)
TIMES = frozenset({"time", "days", "weeks", "months", "years"})


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    codes: Indices
    """Equal for samples with the same value, and -1 where it is unknown."""
    numbers: Vector | None
    """With NaN where unknown, if the values are numbers."""
    labels: Sequence[str] = ()
    """Of the codes."""

    @classmethod
    def of(cls, name: str, cells: Sequence[str]) -> "Column":
        written = Written(name, tuple(map(without_time_of_day, cells)))
        labels, codes = np.unique(["", *written.labels()], return_inverse=True)
        try:
            return cls(name, codes[1:] - 1, written.numbers(), labels[1:].tolist())
        except SievelabError:
            return cls(name, codes[1:] - 1, None, labels[1:].tolist())

    @property
    def known(self) -> Mask:
        return self.codes >= 0

    @property
    def levels(self) -> int:
        return int(self.codes.max()) + 1

    @cached_property
    def role(self) -> Role:
        """By its name, or else by the words that all its values share.

        >>> [Column.of(name, ["x"]).role for name in ("PatientID", "patient sex", "study_site", "tumour site")]
        ['subject', 'trait', 'place', 'diagnosis']
        >>> Column.of("V3", ["run1", "run2"]).role, Column.of("cohort", ["asthma", "healthy"]).role
        ('batch', 'diagnosis')
        """
        of_values = [_words(label) for label in self.labels[:100]] or [set()]
        if (role := _role(self._words)) == "other":
            shared = _role(set.intersection(*of_values))
            role = shared if shared in ("subject", "batch", "place") else role
        if role == "place" and (REFERENCE_WORDS - {"no", "non", "not"}) & set.union(*of_values):
            return "diagnosis"
        is_order = self.numbers is not None and 1.5 * self.levels > self.known.sum()
        return "other" if role in ("batch", "place") and is_order else role

    @property
    def is_technical(self) -> bool:
        """It says where or when the samples were handled, several at a time."""
        return self.role in ("batch", "place") and 1.5 * self.levels <= self.known.sum()

    @property
    def _words(self) -> set[str]:
        return _words(self.name)

    @property
    def is_follow_up(self) -> bool:
        """It tells what became of the subject. A bare time does so only if it has more values than visits would."""
        words = self._words
        return self.role == "other" and bool(words & ENDPOINTS or (words and words <= TIMES and self.levels > 10))

    @property
    def is_quantity(self) -> bool:
        """Its numbers measure something, and do not just name it."""
        return self.numbers is not None and self.levels > 2 and self.role not in ("subject", "batch", "place")


def undeclared_columns(task: Task) -> list[Column]:
    """Those that vary, and are not the outcome, a covariate, the groups, or told by the batches or the sites."""
    covariates, found = set(map(name_key, task.covariates)), []
    groups = task.units if task.groups else None
    batches = np.unique(task.batches, return_inverse=True)[1] if task.batches else None
    for name, cells in task.sample_info.items():
        column = Column.of(name, cells)
        if column.levels < 2 or name_key(name) in covariates or _is_outcome(task, column, cells):
            continue
        codes, known = column.codes[column.known], column.known
        if groups is not None and determines(groups[known], codes) and determines(codes, groups[known]):
            continue
        if not any(told is not None and determines(told[known], codes) for told in (batches, task.site_codes)):
            found.append(column)
    return found


def batches_in_ids(ids: Sequence[str], known: Collection[str]) -> dict[str, tuple[str, ...]]:
    """A column for a batch that every id names, unless one has its name.

    >>> batches_in_ids(["Plate2_A01", "plate-10_B02"], ["age"]), batches_in_ids(["run1", "run2"], [])
    ({'plate': ('2', '10')}, {})
    """
    found = {}
    for name in ("plate", "batch", "run"):
        numbers = [re.search(rf"(?i)(?<![a-z]){name}[\W_]?(\d+)", sample) for sample in ids]
        cells = tuple(number[1] for number in numbers if number)
        if ids and len(cells) == len(ids) and not find_name(name, known) and set(ids) != {x[0] for x in numbers if x}:
            found[name] = cells
    return found


def determines(first: Indices, second: Indices) -> bool:
    """Whether samples that agree in the first code always agree in the second."""
    return np.unique(first * (second.max(initial=0) + 1) + second).size == np.unique(first).size


def merge(first: Indices, second: Indices) -> Indices:
    """The finest sets that part neither samples that agree in the first code, nor those that agree in the second."""
    size = first.max() + second.max() + 2
    links = coo_array((np.ones(first.size), (first, first.max() + 1 + second)), (size, size))
    return np.unique(connected_components(links, directed=False)[1][first], return_inverse=True)[1]


def quantile_bins(numbers: Vector, count: int) -> Indices:
    """Up to `count` ranges that hold equally many, and -1 for NaN."""
    edges = np.nanquantile(numbers, np.linspace(0, 1, max(count, 1) + 1)[1:-1])
    return np.where(np.isnan(numbers), -1, np.searchsorted(edges, numbers))


def combined_levels(columns: Sequence[Sequence[str]]) -> tuple[str, ...]:
    """A name for each sample's batch. Those for which none is given make one more."""
    days = [tuple(map(without_time_of_day, cells)) for cells in columns]
    labels = [[label or "not given" for label in Written("", own).labels()] for own in days]
    return tuple(map(JOINED.join, zip(*labels, strict=True)))


def _words(text: str) -> set[str]:
    return set(filter(str.isalpha, heading_words(text)))


def _role(words: set[str]) -> Role:
    if (words & SUBJECTS and words <= SUBJECTS | FILLERS) or words == {"case", "id"}:
        return "subject"
    if words & TRAITS:
        return "trait"
    plain = words <= EQUIPMENT | PLACES | STEPS or words == {"tissue", "source", "site"}
    if words & BATCHES or (plain and (words & EQUIPMENT or (words & PROCESSING and words & DATES))):
        return "batch"
    return "diagnosis" if words & DIAGNOSES else "place" if plain and words & PLACES else "other"


def _is_outcome(task: Task, column: Column, cells: Sequence[str]) -> bool:
    y, numbers = task.outcome, column.numbers
    if y.names:
        return all(class_key(cell) == class_key(y.names[code]) for cell, code in zip(cells, y.strata, strict=True))
    is_equal = numbers is not None and any(np.allclose(numbers, values) for values in y.quantities)
    return is_equal and not column.is_technical
