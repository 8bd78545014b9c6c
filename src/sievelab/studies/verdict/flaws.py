"""What instruments and designs do to a table: the kinds of values, and the flaws that mislead a plain analysis."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from sievelab.arrays import Mask, Matrix, Vector
from sievelab.task.outcomes import Continuous, Outcome, Survival

Rng = np.random.Generator


@dataclass
class Table:
    """The user's samples come first, and fresh ones from the same source follow. A flaw changes it in place."""

    X: Matrix
    """In standard deviations, until an assay has measured them."""
    outcome: Outcome
    true: Mask
    """The features that it is right to list."""
    columns: dict[str, np.ndarray] = field(default_factory=dict)

    @property
    def risk(self) -> Vector:
        """From 0 to 1: the class, or the rank of the quantity or of an early event."""
        y = self.outcome
        values = np.unique(-y.time if isinstance(y, Survival) else y.target, return_inverse=True)[1]
        return values / values.max()


def _abundances(X: Matrix, rng: Rng, spread: float) -> Matrix:
    """Each feature has its own level, and each sample its own depth or loading."""
    return np.exp(rng.normal(0, 1.5, X.shape[1]) + rng.normal(0, 0.2, (len(X), 1)) + spread * X)


ASSAYS: dict[str, Callable[[Matrix, Rng], Matrix]] = {
    "logs": lambda X, rng: X,
    "counts": lambda X, rng: rng.poisson(50 * _abundances(X, rng, 0.4)).astype(float),
    "intensities": lambda X, rng: 1e6 * _abundances(X, rng, 1.0),
}


def depth(table: Table, rng: Rng) -> None:
    """Cases were sequenced twice as deeply. Intensities, which vary more, are loaded 5.7 times as heavily."""
    table.X += np.log(2) / 0.4 * table.risk[:, None]


def composition(table: Table, rng: Rng) -> None:
    """Three abundant features rise in cases, and take reads from all the others."""
    table.X[:, -3:] += 6 + 4 * table.risk[:, None]
    table.X -= 0.8 * table.risk[:, None]
    table.true[-3:] = True


def on_off(table: Table, rng: Rng) -> None:
    """Five features are seldom detected in controls."""
    table.X += 20
    table.X[:, -5:][rng.random((len(table.X), 5)) < 0.7 - 0.6 * table.risk[:, None]] = np.nan
    table.true[-5:] = True


def wild_cell(table: Table, rng: Rng) -> None:
    """One value of the first feature is a thousand times too large."""
    table.X += 8
    table.X[3, 0] *= 1000


def sentinel(table: Table, rng: Rng) -> None:
    """−999 stands for 2% of the values."""
    table.X = np.where(rng.random(table.X.shape) < 0.02, -999, table.X + 8)


def wild_outcome(table: Table, rng: Rng) -> None:
    """One quantity was typed as 999."""
    table.outcome = Continuous(np.where(np.arange(len(table.X)) == 7, 999, 25 + table.outcome.target))


def unequal_variance(table: Table, rng: Rng) -> None:
    """Cases vary twice as much."""
    table.X *= 1 + table.risk[:, None]


def batch(table: Table, rng: Rng) -> None:
    """Two plates shift every feature, and one holds most of the cases."""
    _plates(table, rng.random(len(table.X)) < 0.15 + 0.7 * table.risk, rng)


def nested_batch(table: Table, rng: Rng) -> None:
    """Each plate holds one class."""
    _plates(table, table.risk > 0.5, rng)


def stage(table: Table, rng: Rng) -> None:
    """Ten features rise with the cases' stage, which is no batch."""
    level = (table.risk > 0.5) * rng.integers(1, 4, len(table.X))
    table.X[:, -10:] += 0.4 * level[:, None]
    table.true[-10:], table.columns["stage"] = True, np.array(["healthy", "I", "II", "III"])[level]


def subtypes(table: Table, rng: Rng) -> None:
    """Each class has three subtypes, which a column names. They are no replicates."""
    subtype = 3 * (table.risk > 0.5) + rng.integers(3, size=len(table.X))
    table.X += 0.25 * rng.standard_normal((6, table.X.shape[1]))[subtype]
    table.true[:], table.columns["subtype"] = True, np.array(list("abcdef"))[subtype]


def copy(table: Table, rng: Rng) -> None:
    """A feature restates the outcome, in another unit."""
    y = table.outcome
    table.X[:, -1] = 30.44 * (y.time if isinstance(y, Survival) else y.target)


def _plates(table: Table, second: Mask, rng: Rng) -> None:
    table.X += np.outer(second, rng.standard_normal(table.X.shape[1]))
    table.columns["plate"] = np.where(second, "B", "A")


FLAWS: dict[str, Callable[[Table, Rng], None]] = {
    flaw.__name__: flaw
    for flaw in (
        *(depth, composition, on_off, wild_cell, sentinel, wild_outcome, unequal_variance),
        *(batch, nested_batch, stage, subtypes, copy),
    )
}
WITH_SIGNAL = {"composition", "on_off", "stage", "subtypes"}
"""The flaws that bring true features of their own."""
MISLEADING = {"batch", "nested_batch"}
"""Those for which it may be right to withhold the answer."""
