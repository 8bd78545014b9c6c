"""Counts of reads as values for a linear model: logarithms whose mean does not depend on depth, and their weights.

At r times less than the common depth, k reads become Σ (1 − (1 − r)ʲ) / j for j up to k. The common depth is twice that
of the sample at the fifth percentile. A value's weight is 1 / (φ + 1/μ), as in voom, where μ is its expected count and
φ the median variance beyond Poisson's.
"""

import numpy as np
from scipy.special import digamma

from sievelab.arrays import Matrix, Vector
from sievelab.methods.linear_models import feature_moments

SUMMED = 4096
"""Terms of the series that are added up. Beyond them it rises as the harmonic series does."""
SHALLOW = 0.05
"""The share of the samples that may be too shallow for an exact logarithm, so that a failed one does not blunt all."""


def log_reads(reads: Matrix, depths: Vector) -> Matrix:
    """About log2(1 + 1.8 x the count at a common depth).

    The logarithm of a small count is biased, the more so in a shallow sample. With r the common depth over its own,
    k reads become the sum of (1 - (1 - r)^j) / j for j up to k. For a Poisson count its mean is the same at any depth,
    as if reads had been dropped at random, but none is lost. It rises with k as long as r is at most 2.
    """
    logs, terms = np.empty(reads.shape), np.arange(1, SUMMED + 1)
    for row, ratio in enumerate(_common_depth(depths) / depths):
        counts = reads[row] * max(ratio / 2, 1)
        series = np.append(0, np.cumsum((1 - (1 - min(ratio, 2)) ** terms) / terms))
        beyond = digamma(np.maximum(counts, SUMMED) + 1) - digamma(SUMMED + 1)
        logs[row] = np.interp(counts, np.arange(SUMMED + 1), series) + beyond
    return logs / np.log(2)


def read_precisions(logs: Matrix, depths: Vector) -> Matrix:
    """The inverse of each value's variance: the typical one between samples, and Poisson's for its expected count.

    As in voom (Law et al. 2014), but without the outcome. Each feature's variances have a mean of 1.
    """
    level, variance = feature_moments(logs * np.log(2))
    poisson = np.outer(_common_depth(depths) / depths, np.exp(np.euler_gamma - level))
    variances = max(np.median(variance - poisson.mean(axis=0)), 0) + poisson
    return variances.mean(axis=0) / variances


def _common_depth(depths: Vector) -> float:
    return 2 * float(np.quantile(depths, SHALLOW, method="lower"))
