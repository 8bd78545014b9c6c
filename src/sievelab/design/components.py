"""The samples' principal components, to plot them by."""

from dataclasses import dataclass

import numpy as np

from sievelab.arrays import Mask, Matrix, Vector
from sievelab.design.outliers import outlying
from sievelab.design.values import finished_values
from sievelab.methods.standardize import standardize
from sievelab.pipeline.preprocessing import Steps
from sievelab.task.task import Task


@dataclass(frozen=True)
class PrincipalComponents:
    scores: Matrix
    """A row for every sample of the task. Those of a cohort are projected, and have no part in the components."""
    shares: Vector
    """Of the variance. Both are zero for a component that the data do not have."""
    outliers: Mask
    """The samples that the warning `outliers` names."""


def principal_components(task: Task, steps: Steps, count: int = 2, adjusted: bool = False) -> PrincipalComponents:
    """Of the finished, standardised values. Unless `adjusted`, the batches keep their effects, so that these show."""
    rows, values = task.own_rows, finished_values(task, steps, adjusted)
    Z, standardization = standardize(values[rows])
    wide = Z.shape[0] < Z.shape[1]
    variances, vectors = np.linalg.eigh(Z @ Z.T if wide else Z.T @ Z)
    kept = np.flatnonzero(variances > 1e-9 * variances.sum())[::-1][:count]
    axes = Z.T @ vectors[:, kept] / np.sqrt(variances[kept]) if wide else vectors[:, kept]
    scores, shares = np.zeros((len(values), count)), np.zeros(count)
    scores[:, : kept.size] = standardization.apply(values) @ (axes * np.where(axes.sum(axis=0) < 0, -1, 1))
    shares[: kept.size] = variances[kept] / variances.sum()
    outliers = np.zeros(len(values), bool)
    outliers[rows] = outlying(standardize(finished_values(task, steps)[rows])[0] if task.batches or task.sites else Z)
    return PrincipalComponents(scores, shares, outliers)
