"""Covariates as numbers: fitted on training rows, and applied to any."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from sievelab.arrays import Mask, Matrix


@dataclass(frozen=True)
class Term:
    """One column: a numeric covariate, or whether a text covariate has one level."""

    covariate: str
    level: str | None
    mean: float
    scale: float

    @property
    def name(self) -> str:
        return self.covariate if self.level is None else f"{self.covariate} = {self.level}"


@dataclass(frozen=True)
class CovariateCoding:
    """Standardised columns. A missing value, or a level that training did not have, stands at the training mean."""

    terms: Sequence[Term]
    levels: Mapping[str, Sequence[str]]
    """Of each text covariate. The first is the commonest, and has no term."""

    @classmethod
    def fit(cls, covariates: Mapping[str, np.ndarray]) -> Self:
        terms, levels = [], {}
        for name, column in covariates.items():
            if column.dtype.kind == "U":
                found, counts = np.unique(column[column != ""], return_counts=True)
                levels[name] = found[np.argsort(-counts, kind="stable")].tolist()
            for level in levels[name][1:] if name in levels else [None]:
                values = _values(column, level, levels.get(name, ()))
                if (known := values[~np.isnan(values)]).size and np.ptp(known):
                    terms.append(Term(name, level, float(known.mean()), float(1 / known.std())))
        return cls(terms, levels)

    def apply(self, covariates: Mapping[str, np.ndarray]) -> Matrix | None:
        """None if no covariate varied in training."""
        coded = [
            (_values(covariates[term.covariate], term.level, self.levels.get(term.covariate, ())) - term.mean)
            * term.scale
            for term in self.terms
        ]
        return np.nan_to_num(np.column_stack(coded)) if coded else None


def is_known(column: np.ndarray) -> Mask:
    return column != "" if column.dtype.kind == "U" else ~np.isnan(column)


def _values(column: np.ndarray, level: str | None, levels: Sequence[str]) -> np.ndarray:
    return column if level is None else np.where(np.isin(column, levels), column == level, np.nan)
