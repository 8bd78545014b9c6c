"""What solvers return, and how they say that they fell short."""

import warnings
from dataclasses import dataclass

from sievelab.arrays import Data, Vector

OPTIMAL, UNFINISHED, BELOW_FLOOR = 0, 1, 2

TOLERANCE = 1e-9
"""The default largest violation of the optimality conditions, in units of the margin."""


class ConvergenceWarning(UserWarning):
    """A solver stopped short of the optimum. Workflow jobs record this in the `status` column."""


def report_shortfall(problem: str, cause: str) -> None:
    warnings.warn(f"{problem} did not reach its optimum: {cause}", ConvergenceWarning, stacklevel=3)


@dataclass(frozen=True)
class Hyperplane:
    weights: Vector
    offset: float

    def decide(self, X: Data) -> Vector:
        return X @ self.weights + self.offset
