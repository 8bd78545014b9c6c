"""Each value as its smoothed quantile among the training values of its feature: a logistic curve of two parameters.

The curve is centred on the feature's median, and is three quarters of a robust standard deviation wide.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from sievelab.arrays import Matrix, Vector
from sievelab.options import option
from sievelab.pipeline.step import Description, Progress, Step, round_to, signed

SMOOTHING = 0.75
"""The curve's width in standard deviations. That of a normal distribution's own quantiles is about 0.6."""

TYPICAL_SD = 0.25
"""Of the results."""


@dataclass(frozen=True)
class Quantiles(Step):
    name = "quantiles"
    order = 80
    before_tests = False
    saturates = True
    across_blocks = True

    centres: Vector
    widths: Vector

    @dataclass(frozen=True)
    class Options:
        quantiles: bool | None = option(
            None,
            "give the models each value's smoothed quantile in its feature; by default under --normalize auto, for"
            " models of classes on all the features",
        )

    def __post_init__(self) -> None:
        if not (self.widths > 0).all():
            raise ValueError("a feature's quantiles lack a width")

    @classmethod
    def fit(cls, training: Progress) -> Self:
        _, low, median, high, _ = training.quantiles
        deviations = (high - low) / 1.935
        if (tied := np.flatnonzero(deviations == 0)).size:
            deviations[tied] = training.values[:, tied].std(axis=0)
        widths = SMOOTHING * np.where(deviations > 0, deviations, 1)
        return cls(round_to(median, widths / 8), round_to(widths, widths / 16))

    def transform(self, X: Matrix, batches: Sequence[str] | None) -> Matrix:
        curve = X - self.centres
        curve /= 2 * self.widths
        np.tanh(curve, out=curve)
        curve += 1
        curve /= 2
        return curve

    def invert(self, quantiles: Vector) -> Vector:
        return self.centres + 2 * self.widths * np.arctanh(np.clip(2 * quantiles - 1, -0.999, 0.999))

    def describe(self) -> Description:
        return Description(
            "For the models on all the features, each value was replaced by its smoothed quantile in its feature.",
            reason="skewed features would otherwise mislead them",
        )

    def equation(self, shown: dict[int, str]) -> list[str]:
        curves = (
            f"{name} = 1 / (1 + exp(-({name} {signed(-self.centres[j])}) / {self.widths[j]:.10g}))"
            for j, name in shown.items()
        )
        return ["; ".join(curves)]


def before_quantiles(steps: Sequence[Step]) -> list[Step]:
    return [step for step in steps if not isinstance(step, Quantiles)]


def weights_before_quantiles(steps: Sequence[Step], weights: np.ndarray | None, sd: Vector) -> np.ndarray | None:
    """Roughly the weights that a model has on the values before their quantiles, which have this spread."""
    if weights is None or len(before_quantiles(steps)) == len(steps):
        return weights
    return (weights.T * TYPICAL_SD / np.where(sd > 0, sd, np.inf)).T
