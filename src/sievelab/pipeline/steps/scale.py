"""Bringing samples to a common level, whatever their depth, loading and composition.

As in TMM and the median of ratios, a sample's level is a trimmed mean of its log ratios to a reference. That is here
the average training sample, so a new sample needs no other.

The mean is of the middle half of the ratios. The reference features are the stabler three quarters of up to 2,000
evenly spaced features that are nearly always measured. Intensities and logarithms are scaled only if the samples'
levels differ beyond chance. A new sample with under a quarter of the reference features gets no prediction, and a file
is refused if over a fifth of them would be missing, or over half are absent.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from sievelab.arrays import Indices, Mask, Matrix, Vector, columns
from sievelab.options import option
from sievelab.pipeline.step import Description, Moments, Progress, Step, signed

FEWEST_FEATURES = {"counts": 50, "shares": 50, "intensities": 100, "logs": 100}
"""In a smaller table, which is likely a targeted panel, a rise of everything is taken to be real."""

MOST_REFERENCES, PANEL_REFERENCES, FEWEST_REFERENCES = 2000, 20, 30
STABLE = 0.75
"""The share of the well measured features that serve as references."""


@dataclass(frozen=True)
class ScaleSamples(Step):
    name = "scale_samples"
    order = 8

    is_reference: Vector
    averages: Vector
    """Of the references' logarithms. Those of counts are per million."""
    logged: bool
    """Whether the values are logarithms already, from which the level is subtracted."""
    counts: bool
    least_depth: float = 0
    """Of counts, the smallest training library, rounded down to a power of two."""

    @dataclass(frozen=True)
    class Options:
        scale_samples: bool | None = option(
            None,
            "scale each sample for depth, loading and composition; by default for --normalize logcpm, and for counts"
            " and intensities unless the features are few",
        )
        reference_features: int | None = option(
            None,
            f"scale by the N most stable features; by default {PANEL_REFERENCES} for a panel, and otherwise many",
            "N",
            ge=1,
        )

    @classmethod
    def wanted(cls, options: Any, batched: bool) -> bool:
        return options.normalize == "auto" if options.scale_samples is None else options.scale_samples

    @classmethod
    def fit(cls, training: Progress) -> Self | None:
        X, options = training.values, training.options
        if (assay := training.assay).kind not in FEWEST_FEATURES and not options.scale_samples:
            return None
        if not options.scale_samples and X.shape[1] < (fewest := FEWEST_FEATURES[assay.kind]):
            if assay.kind != "shares":
                reason = f"with under {fewest} features a rise in all of them may be real"
                training.explain("unscaled", "Samples were not brought to a common level.", reason)
            return None
        logged, relative = not assay.unlogged, assay.kind in ("counts", "shares")
        least = np.fmin.reduce(X)
        candidates = _well_measured(X, least, logged, relative)
        if candidates.size < min(FEWEST_REFERENCES, X.shape[1] / 2):
            return None
        logs = _logarithms(columns(X, candidates), logged)
        averages = Moments.of(logs).mean
        ratios = logs - averages
        about_level = Moments.of(ratios - _middle_mean(ratios)[:, None])
        variances = about_level.squares / np.maximum(about_level.count - 1, 1)
        stable = np.argsort(variances, kind="stable")[: int(np.ceil(STABLE * candidates.size))]
        levels = _middle_mean(columns(ratios, stable))
        if not (options.scale_samples or relative or _differ(levels, variances[stable])):
            return None
        most = np.fmax.reduce(X)
        training.leave_out(
            "constant, so that scaling would leave only the level", (least != most) | ~(logged | (most > 0))
        )
        if assay.kind == "counts":
            averages = averages - np.log2(training.totals[training.totals > 0] / 1e6).mean()
        is_reference = np.zeros(X.shape[1])
        is_reference[candidates[stable[: options.reference_features]]] = 1
        spread = np.zeros(X.shape[1])
        spread[candidates] = averages
        low, high = np.quantile(levels, [0.1, 0.9])
        gap = f"by {high - low:.2g}" if logged else f"{2 ** (high - low):.2f}-fold"
        training.reasons[cls.name] = f"the samples' levels differ {gap} from the 10th to the 90th percentile"
        counts = assay.kind == "counts"
        least_depth = float(np.exp2(np.floor(np.log2(training.totals[training.totals > 0].min())))) if counts else 0
        return cls(is_reference, spread * is_reference, logged, counts, least_depth)

    def levels(self, X: Matrix) -> Vector:
        """Of each sample, as a logarithm; 0 if it has no value of any reference."""
        references = np.flatnonzero(self.is_reference)
        return _middle_mean(_logarithms(columns(X, references), self.logged) - self.averages[references])

    def lacks_level(self, X: Matrix) -> Mask:
        """The samples with a value in under a quarter of the references."""
        lacking = np.isnan(_logarithms(X[:, self.is_reference > 0], self.logged))
        return np.asarray(4 * (~lacking).sum(axis=1) < max(lacking.shape[1], 1))

    def depths(self, X: Matrix) -> Vector:
        """Of counts, the effective library sizes in reads; of other values, the relative loadings."""
        return np.exp2(self.levels(X)) * (1e6 if self.counts else 1)

    def transform(self, X: Matrix, batches: Sequence[str] | None) -> Matrix:
        levels = self.levels(X)[:, None]
        return X - levels if self.logged else X / np.exp2(levels)

    def inputs(self, features: Indices, width: int) -> Indices:
        return np.union1d(features, np.flatnonzero(self.is_reference)) if features.size else features

    def describe(self) -> Description:
        references = f"{np.count_nonzero(self.is_reference):,} stable reference features"
        aim = "to counts per million, allowing for composition" if self.counts else "for loading and composition"
        return Description(
            f"Each sample was scaled {aim}, by the trimmed mean of its log ratios to the average training sample in"
            f" {references}.",
            needs=f"Each sample is scaled by {references}, which it must have too." * bool(self.is_reference.any()),
        )

    def equation(self, shown: dict[int, str]) -> list[str]:
        references, form = np.flatnonzero(self.is_reference).tolist(), "{}" if self.logged else "log2({})"
        ratios = [f"{form.format(shown[j])} {signed(-self.averages[j])}" for j in references if j in shown]
        if len(ratios) < len(references):
            ratios = [f"{form.format('x')} less its average, for the {len(references):,} references in the model file"]
        return [
            f"The sample's log ratios are: {'; '.join(ratios)}",
            f"Leave out those of values that are missing{'' if self.logged else ' or not above 0'}, and then the lowest"
            " and the highest quarter (rounded down). The mean of the rest is the level.",
            f"Each value x becomes {'x - level' if self.logged else 'x / 2^level'}.",
        ]


def _well_measured(X: Matrix, floors: Vector, logged: bool, relative: bool) -> Indices:
    """Evenly spaced features that are nearly always above their floor, or of gappy intensities mostly so."""
    measured = np.count_nonzero((floors if logged else np.maximum(floors, 0)) < X, axis=0) / max(len(X) - 1, 1)
    least = 0.9 if relative else np.clip(np.sort(measured)[-3 * FEWEST_REFERENCES :][0], 0.5, 0.9)
    candidates = np.flatnonzero(measured >= least)
    return candidates[:: max(-(-candidates.size // MOST_REFERENCES), 1)]


def _differ(levels: Vector, variances: Vector) -> bool:
    """By more than the references' own noise explains, of which a mean of the middle half has 1.2 times a mean's."""
    return bool(levels.var() > 1.2 * variances.mean() / variances.size * (1 + 3 * np.sqrt(2 / levels.size)))


def _logarithms(X: Matrix, logged: bool) -> Matrix:
    return X if logged else np.log2(np.where(X > 0, X, np.nan))


def _middle_mean(ratios: Matrix) -> Vector:
    """Of each row's known values, without the lowest and the highest quarter."""
    known = np.count_nonzero(ratios == ratios, axis=1, keepdims=True)
    places = np.arange(ratios.shape[1])
    middle = (places >= known // 4) & (places < known - known // 4)
    return np.where(middle, np.sort(ratios), 0).sum(axis=1) / np.maximum(middle.sum(axis=1), 1)
