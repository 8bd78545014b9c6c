"""Tests of association with the label, for one feature or for several together."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import betainc, betaincinv

from sievelab.arrays import BLOCK, Data, Indices, Labels, Matrix, Vector, constant_columns, dense, squared_norms


def unit_columns(X: Data) -> Matrix:
    """A centred dense copy with columns of length 1, or 0 if constant, so that inner products are correlations."""
    Z = np.array(dense(X), dtype=float, order="C")
    constant = constant_columns(Z)
    Z -= Z.mean(axis=0)
    length = np.sqrt(squared_norms(Z))
    Z *= np.divide(1.0, length, out=np.zeros_like(length), where=(length > 0) & ~constant)
    return Z


def unit_labels(y: Labels) -> Vector:
    return unit_columns(y[:, None])[:, 0]


def p_of_fit(explained: Vector, features: int | Indices, l: int) -> Vector:
    """The p-value of R² in a regression on that many features: the F-test, and for one feature Student's t-test.

    For a two-class label the F-test is Hotelling's T² test. Without degrees of freedom the p-value is 1.
    """
    spare = l - 1 - np.asarray(features)
    p = betainc(np.maximum(spare, 1) / 2, np.maximum(features, 1) / 2, np.clip(1 - explained, 0, 1))
    return np.where(spare > 0, p, 1.0)


def critical_correlation(p: float, l: int) -> float:
    """The absolute correlation that two independent Gaussian features exceed with probability p."""
    return float(np.sqrt(1 - betaincinv((l - 2) / 2, 0.5, min(p, 1.0)))) if l > 2 else np.inf


@dataclass(frozen=True)
class GroupAxes:
    """The principal axes of each group of features. They need no labels, so they serve any number of labellings."""

    Z: Matrix
    groups: Indices
    """The group of each feature, numbered from 0 without gaps."""
    loadings: Sequence[tuple[Indices, np.ndarray]]
    """Groups of one size: their members, and what takes those to orthonormal axes that span them, or to 0."""
    ranks: Indices
    leading: Indices
    """For each group, the member in whose place its first principal axis stands."""

    @classmethod
    def of(cls, Z: Matrix, groups: Indices) -> "GroupAxes":
        """From unit columns. One shorter than 1 counts as made up to that length by noise unrelated to anything."""
        sizes, by_group = np.bincount(groups), np.argsort(groups, kind="stable")
        loadings, ranks, leading = [], np.empty_like(sizes), np.empty_like(sizes)
        alike = [by_group[sizes[groups[by_group]] == size].reshape(-1, size) for size in np.unique(sizes)]
        for members in (part for rows in alike for part in np.array_split(rows, 1 + rows.size * len(Z) // BLOCK)):
            vectors, size, own = Z.T[members], members.shape[1], groups[members[:, 0]]
            correlations = vectors @ vectors.transpose(0, 2, 1)
            correlations[:, np.arange(size), np.arange(size)] = 1
            variances, directions = np.linalg.eigh(correlations)
            spanned = variances > 1e-10  # A copy of a column adds no degree of freedom.
            directions /= np.sqrt(np.where(spanned, variances, np.inf))[:, None, :]
            loadings.append((members, directions))
            ranks[own], leading[own] = spanned.sum(axis=1), members[:, -1]
        return cls(Z, groups, loadings, ranks, leading)

    def joint_p_values(self, y: Labels) -> Vector:
        """For each group, the F-test of all its features together."""
        return p_of_fit(np.bincount(self.groups, self._explained(y)), self.ranks, y.size)  # type: ignore[arg-type]

    def common_p_values(self, y: Labels) -> Vector:
        """For each group, the t-test of its first principal component."""
        return p_of_fit(self._explained(y)[self.leading], 1, y.size)

    def _explained(self, y: Labels) -> Vector:
        """R² of each axis."""
        correlations = unit_labels(y) @ self.Z
        for members, directions in self.loadings:
            correlations[members] = np.einsum("gm,gma->ga", correlations[members], directions)
        return correlations**2
