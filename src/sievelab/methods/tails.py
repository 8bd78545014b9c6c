"""What keeps a moderated test's small p-values rare where errors are not Gaussian with one variance.

Each correction learns from all the features how much of it is called for, so a table that needs none loses little.

A feature gets the largest of its plain p-value and these:

- Unequal variances: the sandwich estimate HC2. Its ratio to the pooled variance is noisy, so the p-value is averaged
  over the true ratios that all the features suggest. A ratio under 1 counts as 1.
- Skew: a gamma distribution with the skewness that the residuals and the design give the difference.
- Ties: if a third of the values, and at least three, are the lowest or the highest, the variance and skewness that
  shuffling the outcome would give. Counts are exempt, so that a silenced gene is found in three samples against three.

From 12 samples on, wild values are first brought back to the furthest other value, except in counts.
"""

from dataclasses import replace

import numpy as np
from scipy.special import betaincinv, chdtrc, chdtri, fdtrc

from sievelab.arrays import Data, Mask, Vector, squared_norms
from sievelab.methods.linear_models import Fits, Shapes
from sievelab.stats.mixtures import posterior_on_grid
from sievelab.stats.variances import Moderated

RATIOS = 2 ** (np.arange(-18, 37) / 6)
SKEWS = np.sinh(np.arange(-30, 31) / 10)
"""The values that a feature's true variance ratio and skewness may take."""
FINEST = 0.07
"""No estimate counts as more exact than this share, which is about half a step of those grids."""
FEWEST_TO_CLIP = 12


def clip_wild_values(values: Data) -> Data:
    """Bring each wild value back to the furthest that is not wild. A sparse table is left alone.

    Set aside a feature's highest and lowest fiftieth. A wild value lies further from the rest than their range, or
    somewhat more among few samples. If the rest are all equal the feature is rare, and has no wild values.
    """
    if not isinstance(values, np.ndarray):
        return values
    rising, count = np.sort(values, axis=0), np.count_nonzero(~np.isnan(values), axis=0)
    outer = np.minimum(1 + count // 50, len(values) - 1)
    low, high = np.take_along_axis(rising, np.array([outer, count - 1 - outer]), axis=0)
    reach = (high - low) * (1 + FEWEST_TO_CLIP / np.maximum(count, 1))
    wild = ((values < low - reach) | (values > high + reach)) & (count >= FEWEST_TO_CLIP) & (reach > 0)
    tame = np.where(wild, np.nan, values)
    return np.clip(values, np.fmin.reduce(tame, axis=0), np.fmax.reduce(tame, axis=0))


def tied_features(values: Data) -> Mask:
    """Those with a third of their values, and at least three, at their lowest or their highest."""
    if not isinstance(values, np.ndarray):
        return values.count_nonzero(axis=0) <= 2 * values.shape[0] / 3
    ties = np.maximum(*((values == end.reduce(values, axis=0)).sum(axis=0) for end in (np.fmin, np.fmax)))
    return ties >= np.maximum(np.count_nonzero(~np.isnan(values), axis=0) / 3, 3)


def allow_for_shapes(fits: Fits, moderated: Moderated, tied: Mask) -> Moderated:
    """Raise each variance until the test gives the largest of its own p-value and the corrected ones."""
    explained = squared_norms(fits.effects.T)
    own = np.flatnonzero((explained > 0) & (fits.df > 0) & (moderated.variance > 0))
    if not own.size:
        return moderated
    shapes, rank = Shapes(*fits.shapes[own].T), fits.rank[own].astype(float)
    df, residual_df = moderated.df[own], fits.df[own]
    F = explained[own] / rank / moderated.variance[own]
    plain = fdtrc(rank, df, F)

    skewed = _skewed_p(chdtri(rank, plain), rank, shapes.contrast_skew * _true_skew(shapes, residual_df))
    # Tied values can fit the outcome exactly by chance, so they are judged as a permutation test would judge them.
    score = (residual_df + rank) * explained[own] / (explained[own] + residual_df * fits.variance[own])
    permuted = _skewed_p(score, rank, shapes.contrast_skew * shapes.null_skew) * tied[own]
    p = np.max([_unequal_p(F, rank, df, shapes, residual_df), skewed, permuted], axis=0)

    raised = (p > plain * (1 + 1e-6)) & (p < 1 - 1e-6) & (p > 1e-300)
    unexplained = betaincinv(df[raised] / 2, rank[raised] / 2, p[raised])
    variance = moderated.variance.copy()
    variance[own[raised]] *= (F * rank / df)[raised] * unexplained / np.maximum(1 - unexplained, 1e-16)
    return replace(moderated, variance=variance)


def _unequal_p(F: Vector, rank: Vector, df: Vector, shapes: Shapes, residual_df: Vector) -> Vector:
    """The p-value, averaged over what the contrast's true variance may be in units of the pooled one.

    A ratio under 1 counts as 1: a small class that happens to lack a skewed feature's high values also seems steady.
    A ratio above it rests on fewer residuals, which lowers the degrees of freedom.
    """
    noise = 1 / shapes.contrast_df - 1 / residual_df  # Half the variance of the estimated ratio; 0 in equal classes.
    p, own = np.zeros(F.size), noise > 1e-9
    if own.any():
        relative = np.maximum(shapes.variance_ratio[own], RATIOS[0])[:, None] / RATIOS
        gamma = (np.log(relative) - relative) / np.maximum(2 * noise[own], FINEST**2)[:, None]
        posterior = posterior_on_grid(gamma, RATIOS == 1)
        ratios = np.append(1.0, RATIOS[RATIOS > 1])
        chances = np.column_stack([posterior[:, RATIOS <= 1].sum(axis=1), posterior[:, RATIOS > 1]])
        lowered = 1 / (1 / df[own, None] + (1 - 1 / ratios) * noise[own, None])
        tails = fdtrc(rank[own, None], lowered, F[own, None] / ratios, out=np.zeros_like(chances), where=chances > 1e-9)
        p[own] = (chances * tails).sum(axis=1)
    return p


def _true_skew(shapes: Shapes, residual_df: Vector) -> Vector:
    """The residuals' skewness, less what Gaussian errors would give by chance."""
    variance = 6 / (residual_df[:, None] + 6) + (FINEST * np.cosh(np.arcsinh(shapes.residual_skew[:, None]))) ** 2
    return posterior_on_grid(-((shapes.residual_skew[:, None] - SKEWS) ** 2) / (2 * variance), SKEWS == 0) @ SKEWS


def _skewed_p(chi_square: Vector, rank: Vector, skew: Vector) -> Vector:
    """The tail of a gamma variable with this skewness (Wilson and Hilferty), where it is longer than the Gaussian."""
    z, skew = np.sqrt(chi_square), np.maximum(skew, 1e-9)
    gaussian = 6 / skew * np.expm1(np.log1p(skew * z / 2) / 3) + skew / 6
    return chdtrc(rank, np.minimum(z, gaussian) ** 2)
