"""The distribution of a cell: tables drawn from it, and the exact measures of a linear model on it."""

from dataclasses import dataclass, replace
from functools import cached_property
from math import sqrt

import numpy as np
from scipy.special import expit, ndtr

from sievelab.arrays import Matrix, Vector
from sievelab.learners.parts.model import Model
from sievelab.resampling.measures import measured
from sievelab.simulation.scenario import GaussianScenario
from sievelab.studies.verdict.settings import Cell
from sievelab.task.outcomes import Classes, Continuous, Outcome, Survival
from sievelab.task.task import Task

FRESH = 2000
"""Samples on which a table's models are measured where there is no closed form. Every table draws its own."""

SHARED = 0.7
"""The correlation of a feature between two replicates of one unit, given their class."""

CENSORING, HORIZON = 0.4, 0.5
"""The rate of censoring and the time at which survival is judged, where the baseline hazard is 1."""

NODES, MASSES = np.polynomial.hermite_e.hermegauss(80)


@dataclass(frozen=True)
class Population:
    """Classes are normal with one covariance. Another outcome follows the scenario's mean, taken as coefficients."""

    cell: Cell

    @cached_property
    def scenario(self) -> GaussianScenario:
        return self.cell.distribution()

    @cached_property
    def means(self) -> Matrix:
        """Of two classes, ±μ. Of more, each has 2μ on m features of its own."""
        mean, classes = self.scenario.mean, len(self.cell.shares)
        if classes == 2:
            return np.array([-mean, mean])
        return np.array([np.roll(2 * mean, code * self.cell.m) for code in range(classes)])

    def table(self, rng: np.random.Generator) -> Task:
        cell = self.cell
        task = self._draw(cell.samples // cell.replicates, cell.replicates, rng)
        return replace(
            task,
            feature_names=tuple(f"f{number}" for number in range(cell.features)),
            sample_ids=tuple(f"s{number}" for number in range(cell.samples)),
        )

    def fresh(self, rng: np.random.Generator) -> Task | None:
        """Samples to measure models on; None where `exact` needs none."""
        closed = self.cell.outcome != "survival" and len(self.cell.shares) == 2
        return None if closed else self._draw(FRESH, 1, rng)

    def exact(self, model: Model, fresh: Task | None) -> dict[str, float | None]:
        """The measures on new units of a model that has a weight for every feature."""
        if fresh:
            return measured(fresh.outcome, model.predict(fresh.X))
        if self.cell.outcome == "continuous":
            return self._of_regression(model.weights, model.offset)
        return self._of_two_classes(model.weights, model.offset)

    def _of_two_classes(self, weights: Vector, offset: float) -> dict[str, float | None]:
        """Within a class the log-odds are normal, so the Brier score is an integral in one dimension."""
        shares, centres = np.array(self.cell.shares), self.means @ weights + offset
        spread = sqrt(self.scenario.variance(weights))
        probabilities = expit(centres[:, None] + spread * NODES)
        return {
            "risk": float(shares @ self.scenario.class_errors(weights, offset)),
            "auc": float(ndtr((centres[1] - centres[0]) / (sqrt(2) * spread))) if spread else 0.5,
            "brier": float(shares @ (probabilities - [[0], [1]]) ** 2 @ MASSES / MASSES.sum()),
        }

    def _of_regression(self, weights: Vector, offset: float) -> dict[str, float | None]:
        variance, true = self.scenario.variance, self.scenario.mean
        total, own, left = 1 + variance(true), variance(weights), 1 + variance(true - weights)
        return {
            "mse": left + offset**2,
            "r2": 1 - (left + offset**2) / total,
            "correlation": (total + own - left) / 2 / sqrt(total * own) if own else 0.0,
        }

    def _draw(self, units: int, replicates: int, rng: np.random.Generator) -> Task:
        X = self.scenario.draw(np.zeros(units), rng)
        if self.cell.outcome != "classes":
            return Task(X, self._following(X @ self.scenario.mean, rng))
        unit, groups = np.repeat(np.arange(units), replicates), None
        if replicates > 1:
            X = sqrt(SHARED) * X[unit] + sqrt(1 - SHARED) * self.scenario.draw(np.zeros(unit.size), rng)
            groups = tuple(f"u{number}" for number in unit)
        codes = np.cumsum(self.cell.shares).searchsorted((unit + 0.5) / units)
        y = Classes(codes, tuple(f"c{code}" for code in range(len(self.means))))
        return Task(X + self.means[codes], y, groups=groups)

    def _following(self, scores: Vector, rng: np.random.Generator) -> Outcome:
        if self.cell.outcome == "continuous":
            return Continuous(scores + rng.standard_normal(scores.size))
        time, censored = rng.exponential(np.exp(-scores)), rng.exponential(1 / CENSORING, scores.size)
        return Survival(time <= censored, np.minimum(time, censored), HORIZON)
