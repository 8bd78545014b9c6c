"""A quantity."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import NormalDist
from typing import TYPE_CHECKING, Any, ClassVar, Literal, Self

import numpy as np

from sievelab.arrays import Indices, Vector
from sievelab.names import counted
from sievelab.task.labels import Labelled, LabelOption, label_column
from sievelab.task.outcomes.outcome import Calibration, ClassWeight, Outcome, Reading
from sievelab.task.predictions import Predictions

if TYPE_CHECKING:
    from sievelab.solvers.losses import Loss

COVERAGE = 0.95
"""Of a prediction interval."""


@dataclass(frozen=True)
class Identity:
    """The scores are the predicted values."""

    half_width: float
    """Of a prediction interval, from the errors on held-out samples."""

    def predict(self, scores: np.ndarray) -> Predictions:
        return Predictions(scores, intervals=np.column_stack([scores - self.half_width, scores + self.half_width]))

    def widen(self, variance: float) -> "Identity":
        """For a further error, such as that of a site's mean."""
        return Identity(float(np.hypot(self.half_width, NormalDist().inv_cdf((1 + COVERAGE) / 2) * variance**0.5)))


@dataclass(frozen=True)
class SavedIdentity:
    kind: Literal["identity"]
    half_width: float

    def restore(self, classes: Sequence[str]) -> tuple["Continuous", Identity]:
        if classes or self.half_width < 0:
            raise ValueError("the classes do not suit the link" if classes else "half_width is negative")
        return Continuous(np.empty(0)), Identity(self.half_width)


@dataclass(frozen=True, eq=False)
class Continuous(Outcome):
    target: Vector

    family = "continuous"
    kinds: ClassVar = {"continuous": "a continuous outcome"}
    Options, Saved = LabelOption, SavedIdentity
    ordered = True
    figures = ("predicted", "residuals")

    @classmethod
    def read(cls, data: Labelled, options: LabelOption, like: Self | None = None) -> Reading:
        column = label_column(data, options.label)
        values = column.numbers()
        known = ~np.isnan(values)
        if not like and np.unique(values[known]).size < 3:
            raise column.error("has under three values, so leave out --outcome.")
        notes = [f"Left out {counted((~known).sum(), 'sample')} without an outcome."] * (not known.all())
        return Reading(np.flatnonzero(known), cls(values[known]), [*column.notes(), *notes])

    def as_table(self) -> tuple[dict[str, np.ndarray], dict[str, Any]]:
        return {"outcome": self.target}, {"label": "outcome", "outcome": self.family}

    def describe(self) -> str:
        return f"an outcome from {self.target.min():.4g} to {self.target.max():.4g}"

    @property
    def strata(self) -> Indices:
        """Up to four bins of equal counts, with at least ten samples in each."""
        bins = min(max(self.target.size // 10, 1), 4)
        return self.target.argsort(kind="stable").argsort() * bins // max(self.target.size, 1)

    @property
    def bands(self) -> tuple[Indices, tuple[str, ...]]:
        """The thirds, or fewer where values are tied."""
        edges = np.unique(np.quantile(self.target, np.linspace(0, 1, 4)))[1:-1]
        codes = np.unique(edges.searchsorted(self.target), return_inverse=True)[1]
        parts = (self.target[codes == code] for code in range(codes.max() + 1))
        return codes, tuple(f"{part.min():.4g} to {part.max():.4g}" for part in parts)

    @property
    def quantities(self) -> list[np.ndarray]:
        return [self.target]

    def loss(self) -> "Loss":
        """Of the standardised outcome, so that the balance of penalties does not depend on its unit."""
        from sievelab.solvers.losses import gaussian

        return gaussian((self.target - self.target.mean()) / (self.target.std() or 1.0))

    def calibrate(self, scores: Vector, class_weight: ClassWeight, steepest: float) -> Calibration:
        """By least squares."""
        from sievelab.solvers.slope import BARRIER

        n_samples, mean = scores.size, self.target.mean()
        slope = scores @ (self.target - mean) / n_samples
        variance = max(self.target.var() - slope**2, 0) / n_samples
        slope = min((slope + np.sqrt(slope**2 + 4 * BARRIER * variance)) / 2, steepest)
        errors = np.sort(np.abs(self.target - mean - slope * scores))
        # The conformal quantile, widened for the slope and the intercept, which were fitted to these errors.
        quantile = errors[min(int(np.ceil(COVERAGE * (n_samples + 1))), n_samples) - 1]
        return slope, mean, Identity(float(quantile * np.sqrt((n_samples + 2) / max(n_samples - 2, 1))))

    def save_link(self, link: Identity) -> SavedIdentity:
        return SavedIdentity("identity", link.half_width)

    def explain(self, link: Identity) -> list[str]:
        return ["The score is the predicted value."]

    def prediction_columns(self, predictions: Predictions) -> dict[str, np.ndarray]:
        lower, upper = np.asarray(predictions.intervals).T
        return {"prediction": predictions.decisions, "lower": lower, "upper": upper}

    def held_out_columns(self, predictions: Predictions) -> dict[str, np.ndarray]:
        return {"observed": self.target} | self.prediction_columns(predictions)
