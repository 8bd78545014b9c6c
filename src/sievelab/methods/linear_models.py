"""One linear model fitted to every feature, on the samples in which that feature is known.

Features are taken a chunk at a time. Arrays of weights and designs have an axis for the features, of length 1 where
all of them share one design, so complete features cost one matrix product and others a small factorisation each.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np
from scipy import sparse

from sievelab.arrays import Data, Indices, Matrix, Vector, columns, dense, squared_norms

CHUNK = 2**17
"""Values at a time: what a processor's cache holds."""
ALIASED = 1e-10
"""A term or a feature is taken as explained by the earlier terms when this share of its sum of squares is left."""


class Pooling(NamedTuple):
    """Replace rows by the weighted mean of each pool."""

    pools: Indices
    """For each row, its pool, numbered from 0 without gaps."""
    ratio: Vector | None = None
    """For each feature, the variance between pools over that within. None, or NaN, gives the means equal weights."""
    df: Vector | None = None
    """Of the variance within pools from which the ratio was estimated."""


class Shapes(NamedTuple):
    """How a feature's residuals bear on its contrast: the weights, of length 1, that sum its values to its effect."""

    variance_ratio: Vector
    """The contrast's variance from each row's own residual (the sandwich estimate HC2), over that from their pool."""
    contrast_df: Vector
    """The degrees of freedom of the sandwich estimate."""
    contrast_skew: Vector
    """The sum of the cubed weights. Times the skewness of the errors, it is the skewness of the effect."""
    residual_skew: Vector
    null_skew: Vector
    """The skewness of the residuals without the tested terms."""


@dataclass(frozen=True)
class Fits:
    """With the nuisance terms projected out, `effects` = `factor` @ coefficients + independent errors of `variance`."""

    effects: Matrix
    """Features x tested terms."""
    factor: np.ndarray
    """An upper triangle for each feature, with a row of zeros for each tested term that cannot be estimated."""
    variance: Vector
    df: Vector
    """Zero for a feature that does not vary once the nuisance terms are fitted."""
    pooled_noise: Vector
    """The mean variance that the last pooling passed on, in units of the variance within its pools."""
    shapes: Matrix
    """Features x the fields of `Shapes`, if they were asked for."""

    @property
    def rank(self) -> Indices:
        return rank_of(self.factor)


@dataclass(frozen=True)
class LinearModel:
    nuisance: Matrix
    tested: Matrix
    """Both have a row for each sample."""
    blocks: Indices
    """For each row that the poolings leave, its block, numbered from 0. Each block has an intercept."""
    poolings: tuple[Pooling, ...] = ()
    precisions: Matrix | None = None
    """A weight for each value."""

    def pooled(self, pooling: Pooling, blocks: Indices) -> Self:
        return replace(self, poolings=(*self.poolings, pooling), blocks=blocks)

    def fit(self, values: Data, shapes: bool = False) -> Fits:
        """Least squares for each column of `values`, in which NaN is a missing value."""
        n, terms = values.shape[1], self.tested.shape[1]
        design = np.hstack([self.nuisance, self.tested])
        design -= design.mean(axis=0)
        adders = [_adder(numbers) for numbers in (*(pooling.pools for pooling in self.poolings), self.blocks)]
        sizes = [(terms,), (terms, terms), (), (), (), (len(Shapes._fields) * shapes,)]
        fits = Fits(*(np.empty((n, *size)) for size in sizes))
        for features, _, Y, known in _chunks(values):
            weights = known if self.precisions is None else known * columns(self.precisions, features)
            parts = self._fit(features, Y, weights, design, adders, shapes)
            for whole, part in zip(vars(fits).values(), parts, strict=True):
                whole[features] = part
        return fits

    def _fit(
        self,
        features: Indices,
        Y: Matrix,
        weights: Matrix,
        design: Matrix,
        adders: list[sparse.csr_array],
        shapes: bool,
    ) -> tuple[np.ndarray, ...]:
        """The fields of `Fits` for one chunk."""
        D, noise, negligible = design[:, None, :], np.ones(1), ALIASED * squared_norms(Y)
        for pooling, adder in zip(self.poolings, adders, strict=False):
            Y, D, totals = _means(adder, Y, weights), _means(adder, D, weights), adder @ weights
            weights, noise = _weights_of_means(totals, None if pooling.ratio is None else pooling.ratio[features])
        Y = Y - _means(adders[-1], Y, weights)[self.blocks]
        D = D - _means(adders[-1], D, weights)[self.blocks]
        weighted = D * weights[:, :, None]
        gram = weighted.transpose(1, 2, 0) @ D.transpose(1, 0, 2)
        sums = Y.T @ weighted[:, 0] if len(gram) == 1 else (Y.T[:, None] @ weighted.transpose(1, 0, 2))[:, 0]
        factor, effects = factorise(gram, sums, ALIASED * squared_norms(design))

        first = self.nuisance.shape[1]
        left = squared_norms(Y if (weights == 1).all() else Y * np.sqrt(weights)) - squared_norms(effects.T[:first])
        df = np.count_nonzero(weights, axis=0) - np.count_nonzero(adders[-1] @ weights, axis=0) - rank_of(factor)
        variance = np.maximum(left - squared_norms(effects.T[first:]), 0) / np.maximum(df, 1)
        varies = left > negligible
        tested = factor[:, first:, first:] * varies[:, None, None]
        found = effects[:, first:] * varies[:, None], tested, variance, df * varies, noise
        if not shapes:
            return *found, np.empty(0)
        root, totals = np.sqrt(weights), (adders[-1] @ weights)[self.blocks]
        axes = _orthonormal(D * root[:, :, None], factor)
        leverage = weights / np.where(totals > 0, totals, 1.0) + np.square(axes).sum(axis=2)
        nuisance, fitted = ((axes[:, :, own] * effects[:, own]).sum(axis=2) for own in (np.s_[:first], np.s_[first:]))
        return *found, _shapes(Y * root - nuisance, fitted, leverage, np.count_nonzero(weights, axis=0), variance)


def _orthonormal(design: np.ndarray, factor: np.ndarray) -> np.ndarray:
    """`design` @ R⁻¹, with zeros for a term that cannot be estimated."""
    axes = np.zeros_like(design)
    for term in range(design.shape[2]):
        rest = design[:, :, term] - (axes[:, :, :term] * factor[:, :term, term]).sum(axis=2)
        axes[:, :, term] = rest / np.where(factor[:, term, term] > 0, factor[:, term, term], np.inf)
    return axes


def _shapes(values: Matrix, fitted: Matrix, leverage: Matrix, count: Indices, variance: Vector) -> Matrix:
    """`values` are without the nuisance terms. A row that is fitted exactly counts with the pooled variance."""
    contrast, residuals, free = _unit(fitted), values - fitted, leverage < 1 - 1e-8
    shares, inflation = np.square(contrast), free / np.where(free, 1 - leverage, 1.0)
    relative = np.where(free, inflation * np.square(residuals) / np.where(variance > 0, variance, np.inf), 1.0)
    df = 1 / np.maximum((np.square(shares) * inflation).sum(axis=0), ALIASED)
    skews = (_cubes(_unit(each)) * np.sqrt(count) for each in (residuals, values))
    return np.column_stack([(shares * relative).sum(axis=0), df, _cubes(contrast), *skews])


def _unit(X: Matrix) -> Matrix:
    return X / np.sqrt(np.where((squares := squared_norms(X)) > 0, squares, 1.0))


def _cubes(X: Matrix) -> Vector:
    return np.einsum("ij,ij,ij->j", X, X, X)


def factorise(gram: np.ndarray, sums: Matrix, least: np.ndarray) -> tuple[np.ndarray, Matrix]:
    """For a stack of matrices, the Cholesky factors R and R⁻ᵀ `sums`. A pivot of at most `least` gives zeros."""
    factor, solved = np.zeros_like(gram), np.zeros_like(sums)
    for term in range(gram.shape[1]):
        above = factor[:, :term, term]
        row = gram[:, term, term:] - (above[:, None] @ factor[:, :term, term:])[:, 0]
        scale = np.where(row[:, 0] > least[..., term], row[:, 0], np.inf) ** -0.5
        factor[:, term, term:] = row * scale[:, None]
        solved[:, term] = (sums[:, term] - (above * solved[:, :term]).sum(axis=1)) * scale
    return factor, solved


def rank_of(factor: np.ndarray) -> Indices:
    return np.count_nonzero(np.diagonal(factor, axis1=1, axis2=2), axis=1)


def feature_moments(values: Data) -> tuple[Vector, Vector]:
    """The mean and variance of each feature's known values. With under two of them the variance is 0."""
    means, variances = np.empty(values.shape[1]), np.empty(values.shape[1])
    for features, origin, Y, known in _chunks(values):
        count = known.sum(axis=0)
        offset = Y.sum(axis=0) / np.maximum(count, 1)
        means[features] = origin + offset
        variances[features] = np.maximum(squared_norms(Y) - count * offset**2, 0) / np.maximum(count - 1, 1)
    return means, variances


def _chunks(values: Data) -> Iterator[tuple[Indices, Vector, Matrix, Matrix]]:
    """Features, their origins, their values from there with 0 for a missing one, and weights of 0 and 1.

    The origin is one of a feature's own values, so a constant is exactly zero, and squares do not cancel. Complete
    features come apart from the others.
    """
    samples, n = values.shape
    width = max(CHUNK // samples, 1)
    for start in range(0, n, width):
        part = dense(values[:, start : start + width])
        origin = np.nan_to_num(np.fmax.reduce(part, axis=0))
        Y = np.subtract(part, origin, dtype=float)
        incomplete = np.isnan(Y.sum(axis=0))
        whole, gaps = np.flatnonzero(~incomplete), np.flatnonzero(incomplete)
        if whole.size:
            yield start + whole, origin[whole], columns(Y, whole) if gaps.size else Y, np.ones((samples, 1))
        if gaps.size:
            known = ~np.isnan(Y := columns(Y, gaps))
            yield start + gaps, origin[gaps], np.where(known, Y, 0.0), known.astype(float)


def _adder(pools: Indices) -> sparse.csr_array:
    return sparse.csr_array((np.ones(pools.size), (pools, np.arange(pools.size))))


def _means(adder: sparse.csr_array, rows: np.ndarray, weights: Matrix) -> np.ndarray:
    """Weighted, for each pool; 0 for one without weight."""
    totals = adder @ weights
    if rows.ndim == 3:
        weights, totals = weights[:, :, None], totals[:, :, None]
    if weights.shape[1] > 1 or (weights != 1).any():
        rows = rows * weights
    sums = (adder @ rows.reshape(len(rows), -1)).reshape(len(totals), *rows.shape[1:])
    return sums / np.where(totals > 0, totals, 1.0)


def _weights_of_means(totals: Matrix, ratio: Vector | None) -> tuple[Matrix, Vector]:
    """The inverses of the variances ratio + 1/total, scaled to a mean variance of 1; and the mean of 1/total."""
    known = totals > 0
    inherited = known / np.where(known, totals, 1.0)
    noise = inherited.sum(axis=0) / np.maximum(known.sum(axis=0), 1)
    if ratio is None:
        return known.astype(float), noise
    return known * np.nan_to_num((ratio + noise) / np.where(known, ratio + inherited, 1.0), nan=1.0), noise
