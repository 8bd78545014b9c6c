"""Logarithms: of values that are skewed, and of the odds of fractions. Both are defined everywhere."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from sievelab.arrays import Data, Matrix
from sievelab.options import option
from sievelab.pipeline.assay import some_columns
from sievelab.pipeline.step import Description, Progress, Step, round_to
from sievelab.pipeline.steps.normalize import Normalize, is_scaled

PRIOR_READS = 8
"""Added to each count, at the median depth. With fewer, the noise of small counts shows how deep a sample was read."""

PRIOR_FRACTION = 0.01


@dataclass(frozen=True)
class Log(Step):
    name = "log"
    order = 11
    sparse = True

    offset: float = 1.0

    @dataclass(frozen=True)
    class Options:
        log: bool = option(False, "take log2(1 + x), whatever the values look like")

    def __post_init__(self) -> None:
        if self.offset <= 0:
            raise ValueError("the logarithm's offset is not positive")

    @classmethod
    def wanted(cls, options: Any, batched: bool) -> bool:
        return options.log or options.normalize in ("auto", "logcpm")

    @classmethod
    def fit(cls, training: Progress) -> Step | None:
        if any(isinstance(step, Normalize) for step in training.done):
            return None
        if training.options.log or training.options.normalize == "logcpm":
            return cls()
        if not isinstance(training.raw, np.ndarray):
            return None
        if (assay := training.assay).unlogged or assay.kind == "fractions":
            step = cls.suited_to(training) if assay.unlogged else Logit()
            training.reasons[step.name] = assay.reason
            return step
        training.explain("no_logarithm", "No logarithm was taken.", assay.reason)
        return None

    @classmethod
    def suited_to(cls, training: Progress) -> Self:
        """With an offset at the level of the noise, below which ratios mean little."""
        values = some_columns(training.values)
        positive, negative = values[values > 0], values[values < 0]
        if training.assay.kind == "counts":
            offset = PRIOR_READS * 1e6 / np.median(training.totals) if is_scaled(training) else 1
        elif negative.size > values.size / 100:
            offset = np.quantile(-negative, 0.75)
        elif np.mean(values == 0) > 0.01:
            offset = np.quantile(positive, 0.25)
        else:
            offset = np.quantile(positive, 0.01) / 2
        return cls(float(round_to(offset, offset / 2)))

    def transform(self, X: Data, batches: Sequence[str] | None) -> Data:
        if not isinstance(X, np.ndarray):
            X = X.tocsc(copy=True)
            X.data = self.transform(X.data, None)
            return X
        logs = np.abs(X, dtype=float)
        logs += self.offset
        np.log2(logs, out=logs)
        return np.subtract(2 * np.log2(self.offset), logs, out=logs, where=X < 0)

    def describe(self) -> Description:
        return Description(f"Values were converted to log2({self.offset:.10g} + x).")

    def equation(self, shown: dict[int, str]) -> list[str]:
        offset, twice = f"{self.offset:.10g}", 2 * np.log2(self.offset)
        mirrored = f"{twice:.10g} - log2({offset} - x)" if twice else "-log2(1 - x)"
        return [f"Each value x becomes log2({offset} + x) or, if it is negative, {mirrored}."]


@dataclass(frozen=True)
class Logit(Step):
    """The M-values of methylation (Du et al. 2010), whose noise is alike from one end to the other."""

    name = "logit"
    formula = f"log2((x + {PRIOR_FRACTION}) / ({1 + PRIOR_FRACTION} - x))"

    def transform(self, X: Matrix, batches: Sequence[str] | None) -> Matrix:
        inside = np.clip(X, 0, 1)
        # What is no fraction stays far out, so that new samples on another scale are noticed.
        return np.log2((inside + PRIOR_FRACTION) / (1 + PRIOR_FRACTION - inside)) + (X - inside)

    def describe(self) -> Description:
        return Description(f"Fractions were converted to M-values, {self.formula}.")

    def equation(self, shown: dict[int, str]) -> list[str]:
        return [f"Each value x becomes {self.formula}. Beyond 0 or 1, the excess is added to that end's result."]
