"""Samples, their outcome, and the design that they were collected in."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from sievelab.arrays import Data, Indices, Mask
from sievelab.blocks import group_columns, is_measured, own_name
from sievelab.errors import SievelabError
from sievelab.task.outcomes import Classes, Outcome

TEXT_BY_SAMPLE = ("sample_ids", "groups", "batches", "sites")


@dataclass(frozen=True, eq=False)
class Task:
    X: Data
    """Samples x features, with NaN for missing values."""
    outcome: Outcome
    name: str = "the data"
    feature_names: tuple[str, ...] = ()
    sample_ids: tuple[str, ...] = ()
    groups: tuple[str, ...] | None = None
    """For each sample, the unit (a patient, say) whose samples must stay on one side of a split."""
    batches: tuple[str, ...] | None = None
    """For each sample, where or when it was measured."""
    covariates: Mapping[str, np.ndarray] = field(default_factory=dict)
    """By name: numbers with NaN for missing ones, or text with ''. They are never selected."""
    held_out: Mask | None = None
    """The samples of an independent cohort."""
    feature_info: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    sample_info: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """The other columns that describe the samples. Nothing is fitted on them."""
    notes: tuple[str, ...] = ()
    """What was read and left out."""
    warnings: tuple[str, ...] = ()
    """What may have been misread."""
    blocked: bool = False
    """Whether the features are of several assays, and named after them."""
    sites: tuple[str, ...] | None = None
    """For each sample, its hospital or study. A model learns within them, and is meant for another."""

    def __post_init__(self) -> None:
        if self.X.ndim != 2:
            raise SievelabError(f"{self.name}: X must be samples x features, but its shape is {self.X.shape}")
        samples, features = self.X.shape
        if self.feature_names and len(self.feature_names) != features:
            raise SievelabError(f"{self.name}: {len(self.feature_names)} feature names for {features} features")
        for name in ("y", *TEXT_BY_SAMPLE, "held_out"):
            if (column := getattr(self, name)) is not None and len(column) not in (0, samples):
                raise SievelabError(f"{self.name}: {name} has {len(column)} entries for {samples} samples")

    @classmethod
    def missing(cls, name: str) -> Self:
        """Stand for a set that could not be had: no samples and no features."""
        return cls(np.empty((0, 0)), Classes.of_signs(np.empty(0)), name)

    @property
    def available(self) -> bool:
        return self.X.shape[0] > 0

    @property
    def y(self) -> np.ndarray:
        return self.outcome.target

    @property
    def classes(self) -> tuple[str, ...]:
        return self.outcome.names

    @property
    def units(self) -> Indices:
        """For each sample, the number of its group; without groups, its own."""
        return np.unique(self.groups, return_inverse=True)[1] if self.groups else np.arange(self.X.shape[0])

    @property
    def site_codes(self) -> Indices | None:
        return np.unique(self.sites, return_inverse=True)[1] if self.sites else None

    @property
    def units_by_class(self) -> list[int]:
        """How many independent units hold each class, or stratum of another outcome."""
        strata = self.outcome.strata
        return [np.unique(self.units[strata == code]).size for code in range(len(self.classes) or strata.max() + 1)]

    @property
    def own_rows(self) -> Indices:
        """The samples outside the independent cohort."""
        return np.arange(self.X.shape[0]) if self.held_out is None else np.flatnonzero(~self.held_out)

    def own(self) -> Self:
        return self if self.held_out is None else self.take(self.own_rows)

    def cohort(self) -> Self | None:
        return None if self.held_out is None else self.take(np.flatnonzero(self.held_out))

    def take(self, rows: Indices) -> Self:
        changes: dict = {name: taken(text, rows) for name in TEXT_BY_SAMPLE if (text := getattr(self, name))}
        changes["held_out"] = None if self.held_out is None else self.held_out[rows]
        changes["covariates"] = {name: column[rows] for name, column in self.covariates.items()}
        changes["sample_info"] = {name: taken(column, rows) for name, column in self.sample_info.items()}
        return replace(self, X=self.X[rows], outcome=self.outcome.take(rows), **changes)

    @property
    def blocks(self) -> dict[str, Indices]:
        """The columns of each assay; empty for a single table."""
        return group_columns(self.feature_names) if self.blocked else {}

    def has_block(self, name: str) -> Mask:
        return is_measured(self.X, self.blocks[name])

    def block(self, name: str) -> Self:
        """As a table by itself, of the samples that have it."""
        own, columns = self.take(np.flatnonzero(self.has_block(name))), self.blocks[name]
        names = tuple(map(own_name, taken(self.feature_names, columns)))
        return replace(own.with_values(own.X.take(columns, axis=1)), feature_names=names)

    def with_values(self, X: Data) -> Self:
        """The same samples with other, unnamed features."""
        return replace(self, X=X, feature_names=(), feature_info={}, blocked=False)

    def averaged(self) -> Self:
        """One row for each group and outcome: the mean of its samples."""
        key = self.units * self.y.size + np.unique(self.y, return_inverse=True)[1]
        _, first, row = np.unique(key, return_index=True, return_inverse=True)
        means = np.array([self.X[row == number].mean(axis=0) for number in range(first.size)])
        return replace(self.take(first), X=means)


def taken(values: Sequence[str], positions: Indices) -> tuple[str, ...]:
    return tuple(values[position] for position in positions)
