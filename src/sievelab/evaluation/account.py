"""What was read, as the report tells it."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from sievelab.design import design_warnings
from sievelab.design.settling import Design
from sievelab.design.warning import DesignWarning
from sievelab.options import NONE
from sievelab.pipeline.cautions import cautions
from sievelab.pipeline.preprocessing import Steps
from sievelab.task.task import Task


@dataclass(frozen=True)
class Account:
    """Lists of counts have one for each class, or a single one for another outcome."""

    files: Sequence[Mapping[str, Any]]
    annotations: Mapping[str, Sequence[str]]
    """The columns that describe the features."""
    reading: Mapping[str, Any]
    """How the table was read, which a model remembers for new samples."""
    notes: Sequence[str]
    warnings: Sequence[DesignWarning]
    classes: Sequence[str]
    samples: Sequence[int]
    units: Sequence[int]
    """The groups that hold each class, or the event; without groups, its samples."""
    groups: int
    cohort: Sequence[int]
    batches: Mapping[str, Sequence[int]]
    missing_values: int
    features_with_missing: int
    design: Design

    @classmethod
    def of(
        cls,
        task: Task,
        steps: Steps,
        files: Sequence[Mapping[str, Any]] = (),
        annotations: Mapping[str, Sequence[str]] | None = None,
        reading: Mapping[str, Any] | None = None,
        design: Design | None = None,
    ) -> Self:
        own, cohort, missing = task.own(), task.cohort(), np.isnan(task.X)
        rows = {name: np.flatnonzero(np.array(own.batches) == name) for name in sorted(set(own.batches or ()))}

        def counts(part: Task, rows: Any = slice(None)) -> list[int]:
            return np.bincount(part.outcome.strata[rows] * bool(task.classes), minlength=len(task.classes)).tolist()

        return cls(
            files=files,
            annotations=annotations or {},
            reading=reading or {},
            notes=task.notes,
            warnings=warnings_of(task, steps, design),
            classes=task.classes,
            samples=counts(own),
            units=[np.unique(own.units[members]).size for members in own.outcome.informative],
            groups=np.unique(own.units).size,
            cohort=counts(cohort) if cohort else [0] * max(len(task.classes), 1),
            batches={name: counts(own, rows[name]) for name in rows},
            missing_values=int(missing.sum()),
            features_with_missing=int(missing.any(axis=0).sum()),
            design=design or Design(),
        )

    @property
    def faults(self) -> list[str]:
        """Why no answer can be given."""
        return faults_of(self.warnings)

    @property
    def majority_error(self) -> float | None:
        return 1 - max(self.samples) / sum(self.samples) if self.classes else None

    def left_out(self, cohort: bool = False) -> list[str]:
        """The samples that were read but not used, by cause, as in "2 samples without a time"."""
        pattern = "Cohort: " * cohort + r"(?:Dropped|Left out) ([\d,]+ samples? [^:.]+)"
        return [found[1] for note in self.notes if (found := re.match(pattern, note))]


def faults_of(warnings: Sequence[DesignWarning]) -> list[str]:
    """The warnings that withhold a result, each with how to overrule it."""
    overrule = {
        "batch": f" If these are not batches, or you accept the doubt, give --batch {NONE}.",
        "replicates": f" If the samples are independent, give --group {NONE}.",
    }
    return [warning.message + overrule.get(warning.kind, "") for warning in warnings if warning.invalidates]


def cautions_of(warnings: Sequence[DesignWarning]) -> list[str]:
    """What a model carries to `predict`: the doubts about what it has learned."""
    return [warning.message for warning in warnings if warning.kind in ("replicates", "batch", "confounding")]


def warnings_of(task: Task, steps: Steps, design: Design | None = None) -> list[DesignWarning]:
    others = {"reading": task.warnings, "values": cautions(task, steps)}
    return [
        *design_warnings(task, steps, design),
        *(DesignWarning(kind, text) for kind in others for text in others[kind]),
    ]
