"""Tests of association with the label, for one feature or for several together."""

import numpy as np
from scipy.special import betainc, betaincinv

from sievelab.arrays import Data, Indices, Labels, Matrix, Vector, columns, constant_columns, dense, squared_norms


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


def joint_p_values(Z: Matrix, y: Labels, groups: Indices) -> Vector:
    """For each feature, the p-value of the F-test of its group. Groups are numbered from 0, and Z has unit columns.

    A column shorter than 1 counts as made up to that length by noise unrelated to anything.
    """
    sizes = np.bincount(groups)[groups]
    by_group, with_label, p = np.argsort(groups, kind="stable"), unit_labels(y) @ Z, np.ones(groups.size)
    for size in np.unique(sizes):
        members = by_group[sizes[by_group] == size].reshape(-1, size)
        vectors = columns(Z, members.ravel()).T.reshape(*members.shape, -1)
        correlations = vectors @ vectors.transpose(0, 2, 1)
        correlations[:, np.arange(size), np.arange(size)] = 1
        variances, axes = np.linalg.eigh(correlations)
        spanned = variances > 1e-10  # A copy of a column adds no degree of freedom.
        along = np.einsum("gi,gij->gj", with_label[members], axes)
        explained = np.divide(along**2, variances, out=np.zeros_like(along), where=spanned).sum(axis=1)
        p[members] = p_of_fit(explained, spanned.sum(axis=1), y.size)[:, None]
    return p
