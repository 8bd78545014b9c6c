"""Normalising each sample as a whole, and leaving out the features that are too rare for that to suit them.

- `logcpm` is log2(1 + counts per million), of a library size that allows for composition. A gene stays if a tenth of
  the samples, and at least two, have the equivalent of 10 reads at the median depth.
- `clr` is log2 of a value's share, less the sample's mean of those. Shares are raised to half of the smallest that the
  median training sample detects. Features that are zero in over nine tenths of the samples are then left out.
- `rank` is the share of the sample's values that are lower. It does not remove an effect on single features.

With these or `none`, there are no automatic limits or quantiles.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal, Self, TypeAlias

import numpy as np

from sievelab.arrays import Indices, Mask, Matrix
from sievelab.errors import SievelabError
from sievelab.options import option
from sievelab.pipeline.step import UNDETECTED, Description, Progress, Step, seen_often
from sievelab.pipeline.steps.scale import FEWEST_FEATURES, ScaleSamples
from sievelab.task.outcomes import Outcome

Method: TypeAlias = Literal["logcpm", "clr", "rank"]
Normalization: TypeAlias = Literal["auto", "none", Method]

LOW_COUNT = 10
"""A gene counts as seen in a sample with this many reads, at the median library size."""

METHODS = {
    "logcpm": "Counts were converted to log2(1 + counts per million), and genes with low counts removed.",
    "clr": "Abundances were converted to centred log-ratios.",
    "rank": "Values were replaced by their ranks within each sample.",
}


@dataclass(frozen=True)
class Normalize(Step):
    name = "normalize"
    order = 10

    method: Method
    floor: float
    """Under `clr`, smaller shares are raised to this."""
    undetected: bool
    """Whether a missing value is the least that there can be."""

    @dataclass(frozen=True)
    class Options:
        normalize: Normalization | None = option(
            None,
            "auto, the default: tell what the values are, and prepare them to suit; none: leave their scale alone;"
            " logcpm: log2(1 + counts per million), for read counts; clr: centred log-ratios, for microbiome data;"
            " rank: ranks within each sample, to carry a model to another laboratory",
        )

        def __post_init__(self: Any) -> None:
            if self.normalize in METHODS and self.log:
                ranked = self.normalize == "rank"
                cause = "is the same with or without a logarithm" if ranked else "takes the logarithm itself"
                raise SievelabError(f"--normalize {self.normalize} {cause}, so leave out --log")

        @property
        def takes_abundances(self) -> bool:
            """Whether values must be at least 0, and each sample must have one above it."""
            return self.normalize in ("logcpm", "clr")

    def __post_init__(self) -> None:
        if self.method == "clr" and self.floor <= 0:
            raise ValueError("clr lacks its floor")

    @classmethod
    def wanted(cls, options: Options, batched: bool) -> bool:
        return options.normalize in METHODS

    @classmethod
    def fit(cls, training: Progress) -> Step | None:
        method = training.options.normalize
        return None if method == "logcpm" and is_scaled(training) else cls.by(method, training)

    @classmethod
    def by(cls, method: Method, training: Progress) -> Self:
        X, undetected = training.values, training.options.impute == "detection_limit"
        if method == "clr":
            training.leave_out("zero in over nine tenths of the samples", seen_often(X > 0, _if_automatic(training)))
        return cls(method, _share_floor(X) if method == "clr" else 0.0, undetected)

    def transform(self, X: Matrix, batches: Sequence[str] | None) -> Matrix:
        if self.undetected:
            X = np.where(np.isnan(X), -np.inf if self.method == "rank" else 0, X)
        if self.method == "logcpm":
            return np.log2(1 + _shares(X, 1e6))
        return _centred_log_ratios(X, self.floor) if self.method == "clr" else ranks(X)

    def lacks_level(self, X: Matrix) -> Mask:
        return np.asarray(~np.nan_to_num(X).any(axis=1) & (self.method != "rank"))

    def inputs(self, features: Indices, width: int) -> Indices:
        return np.arange(width) if features.size else features

    def describe(self) -> Description:
        needs = f"--normalize {self.method} looks at the whole sample."
        return Description(METHODS[self.method], UNDETECTED if self.undetected else "", needs)

    def equation(self, shown: dict[int, str]) -> list[str]:
        becomes = {
            "logcpm": "log2(1 + counts per million)",
            "clr": f"log2 of its share of the sample (at least {self.floor:.10g}), less the sample's mean of those",
            "rank": "the share of the sample's values that are lower",
        }
        least = "the lowest" if self.method == "rank" else "0"
        return [*[f"A missing value is {least}."] * self.undetected, f"Each value becomes {becomes[self.method]}."]


class NormalizeSparseAbundances(Step):
    """Counts and shares with too few common features to scale by, as of microbes, become centred log-ratios."""

    order = 10

    @classmethod
    def wanted(cls, options: Any, batched: bool) -> bool:
        return options.normalize == "auto" and options.scale_samples is not False

    @classmethod
    def fit(cls, training: Progress) -> Step | None:
        if is_scaled(training):
            return None
        assay, many = training.assay, training.raw.shape[1] >= FEWEST_FEATURES["counts"]
        if not ((assay.kind == "shares" and not training.options.log) or (assay.kind == "counts" and many)):
            return None
        training.reasons[Normalize.name] = (
            f"{assay.reason}, and too few features are in nearly every sample to scale by"
        )
        return Normalize.by("clr", training)


class LeaveOutLowCounts(Step):
    order = 9

    @classmethod
    def wanted(cls, options: Any, batched: bool) -> bool:
        return options.normalize in ("auto", "logcpm")

    @classmethod
    def fit(cls, training: Progress) -> None:
        asked = training.options.normalize == "logcpm"
        if asked or (is_scaled(training) and training.assay.kind == "counts"):
            depths = np.where(training.totals > 0, training.totals, 1) / np.median(training.totals)
            passes = seen_often(training.raw >= (LOW_COUNT - 1e-9) * depths[:, None], _if_automatic(training))
            if asked or passes.any():
                training.leave_out("low counts", passes)


def _if_automatic(training: Progress) -> Outcome | None:
    return training.outcome if training.options.normalize == "auto" else None


def is_scaled(training: Progress) -> bool:
    return any(isinstance(step, ScaleSamples) for step in training.done)


def ranks(X: Matrix) -> Matrix:
    """For each value, the share of its sample's values that are lower. No increasing distortion changes it.

    Ties take their lowest rank, so that a zero is 0 however many zeros its sample has.
    """
    order = np.argsort(X, axis=1)
    rising = np.take_along_axis(X, order, axis=1)
    places = np.zeros(X.shape)
    places[:, 1:] = np.arange(1, X.shape[1]) * (rising[:, 1:] != rising[:, :-1])
    lower = np.empty(X.shape)
    np.put_along_axis(lower, order, np.maximum.accumulate(places, axis=1), axis=1)
    return np.where(np.isnan(X), np.nan, lower / _known(X))


def _centred_log_ratios(abundances: Matrix, floor: float) -> Matrix:
    """Aitchison's, in base 2."""
    logs = np.log2(np.maximum(_shares(abundances), floor))
    return logs - np.nansum(logs, axis=1, keepdims=True) / _known(logs)


def _share_floor(abundances: Matrix) -> float:
    """Half of the smallest share that a typical sample detects. One floor for all keeps depth out of the zeros."""
    shares = _shares(abundances)
    return float(np.median(shares.min(axis=1, where=shares > 0, initial=1)) / 2)


def _shares(counts: Matrix, whole: float = 1) -> Matrix:
    totals = np.nansum(counts, axis=1, keepdims=True)
    return counts * (whole / np.where(totals > 0, totals, 1))


def _known(X: Matrix) -> Matrix:
    return np.maximum(np.count_nonzero(~np.isnan(X), axis=1, keepdims=True), 1)
