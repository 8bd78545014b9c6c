"""Missing values: leaving out the features that have too many, and filling in the rest."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np

from sievelab.arrays import Data, Vector
from sievelab.options import option
from sievelab.pipeline.step import UNDETECTED, Description, Progress, Step, round_to, seen_often
from sievelab.pipeline.steps.normalize import Normalize

Imputation: TypeAlias = Literal["auto", "mean", "detection_limit"]


@dataclass(frozen=True)
class Impute(Step):
    order = 70
    fill: Vector

    def transform(self, X: Data, batches: Sequence[str] | None) -> Data:
        missing = isinstance(X, np.ndarray) and np.isnan(X)
        return np.where(missing, self.fill, X) if np.any(missing) else X

    def equation(self, shown: dict[int, str]) -> list[str]:
        return ["Where missing: " + "; ".join(f"{name} = {self.fill[j]:.10g}" for j, name in shown.items())]


class ImputeMean(Impute):
    name = "impute_mean"
    sparse = True
    before_tests = False
    across_blocks = True

    @dataclass(frozen=True)
    class Options:
        impute: Imputation | None = option(
            None,
            "what a missing value becomes: the mean; a value below the detection limit; or, with auto, the default,"
            " whichever suits each feature, and codes such as -999 are missing too",
        )
        round_fill: bool = False
        """Of a value below the detection limit, which otherwise gives away the feature's smallest."""

    @classmethod
    def wanted(cls, options: Options, batched: bool) -> bool:
        return options.impute != "detection_limit"

    @classmethod
    def fit(cls, training: Progress) -> Step:
        X = training.values
        if not isinstance(X, np.ndarray):
            return cls(np.ones(X.shape[0]) @ X / X.shape[0])
        if (training.moments.count[training.kept] < len(X)).any():
            reason = "nothing shows why they are missing" if training.options.impute == "auto" else Description.reason
            training.explain(cls.name, "Missing values were replaced by the feature's training mean.", reason)
        return cls(training.moments.mean)

    def describe(self) -> Description:
        return Description(fill="the feature's training mean")


class ImputeLimit(Impute):
    name = "impute_detection_limit"

    @classmethod
    def wanted(cls, options: ImputeMean.Options, batched: bool) -> bool:
        return options.impute == "detection_limit" and not batched

    @classmethod
    def fit(cls, training: Progress) -> Step | None:
        if any(isinstance(step, Normalize) for step in training.done):  # It has left no gaps.
            return None
        return cls(below_detection(training))

    def describe(self) -> Description:
        return Description(f"Missing values were replaced by {UNDETECTED}.", UNDETECTED)


class ImputeLimitBeforeBatches(Step):
    """Or what a whole batch lacks would still mark that batch."""

    order = 20

    @classmethod
    def wanted(cls, options: ImputeMean.Options, batched: bool) -> bool:
        return options.impute == "detection_limit" and batched

    @classmethod
    def fit(cls, training: Progress) -> Step | None:
        return ImputeLimit.fit(training)


class LeaveOutMissing(Step):
    order = 5
    sparse = True

    @classmethod
    def wanted(cls, options: ImputeMean.Options, batched: bool) -> bool:
        return True

    @classmethod
    def fit(cls, training: Progress) -> None:
        if not isinstance(training.raw, np.ndarray) or (known := ~np.isnan(training.values)).all():
            return
        if training.options.impute in ("auto", "detection_limit"):
            outcome = training.outcome if training.options.impute == "auto" else None
            training.leave_out("missing in over nine tenths of the samples", seen_often(known, outcome))
        else:
            training.leave_out("missing in over half of the samples", 2 * known.sum(axis=0) >= len(known))


def below_detection(training: Progress) -> Vector:
    """Half of the feature's smallest value or, if that is nearer, one standard deviation less.

    The first is the custom for intensities. On their logarithms it would be an outlier, and the second takes over.
    """
    smallest, deviations = np.nan_to_num(np.fmin.reduce(training.values, axis=0)), training.moments.sd
    fill = np.maximum(smallest - deviations, np.where(smallest >= 0, smallest / 2, -np.inf))
    if not training.options.round_fill:
        return fill
    gaps = np.where(fill < smallest, smallest - fill, np.where(deviations > 0, deviations, np.abs(smallest) / 2))
    return round_to(smallest - gaps, gaps, np.floor)
