"""Sites, such as hospitals or studies: comparing samples within them, and holding them out.

A model learns from values that are standardised over all the sites and then centred within each. That gives the weights
of a regression with an intercept for each site, so a difference between sites cannot pass for an effect of the outcome.
The sites' shifts then return as noise, so that a feature which differs much between them gets little weight.
An outcome that is a quantity is centred too, and its prediction intervals allow for the errors of the sites' means.
"""

import numpy as np

from sievelab.arrays import Indices, Matrix, squared_norms
from sievelab.task.outcomes import Outcome

FEWEST_TO_SCALE = 5

LARGEST_SHARE = 2 / 3
"""A site with more of the samples leaves too few to tune on when it is held out."""


def centre_within(values: np.ndarray, sites: Indices) -> np.ndarray:
    """Every site gets the mean of all the samples."""
    centred = values + values.mean(axis=0)
    for site in np.unique(sites):
        centred[sites == site] -= values[sites == site].mean(axis=0)
    return centred


def average_sites(values: np.ndarray, sites: Indices) -> np.ndarray:
    return np.array([values[sites == site].mean(axis=0) for site in np.unique(sites)])


def align_sites(X: Matrix, sites: Indices) -> tuple[Matrix, float]:
    """Standardised values, centred within the sites and brought to one spread; and the factor that new samples need.

    A site has one factor for all its features, unless it is too small to tell its own spread.
    """
    X, freedom = centre_within(X, sites), np.bincount(sites) - 1
    squares = np.bincount(sites, np.square(X).sum(axis=1)) / max(int(X.any(axis=0).sum()), 1)
    if (pooled := squares.sum() / max(freedom.sum(), 1)) < 1e-20:
        return np.zeros_like(X), 1.0
    variances = np.where((freedom >= FEWEST_TO_SCALE) & (squares > 1e-20), squares / np.maximum(freedom, 1), pooled)
    X /= np.sqrt(variances)[sites, None]
    return X, float(pooled**-0.5)


def scatter_shifts(aligned: Matrix, pooled: Matrix, y: Outcome, sites: Indices) -> Matrix:
    """Each sample gets its site's shift back with a sign that alternates, and so has nothing to do with the outcome.

    A learner then comes to ignore the ways in which sites differ. `pooled` is centred, and on the scale of `aligned`.
    A shift leaves out what the site's mix of outcomes explains, and together they are no larger than the noise.
    """
    scores = y.responses if y.ordered else y.rank_scores
    within = centre_within(scores := scores - scores.mean(axis=0), sites)
    plain = pooled - centre_within(pooled, sites)
    between, slopes = scores - within, np.linalg.lstsq(within, aligned, rcond=1e-8)[0]
    if y.ordered and within.any():  # The sites may lie so far apart that the slopes' errors would pass for shifts.
        reach = 2 / np.linalg.norm(within)
        slopes = np.clip(np.linalg.lstsq(between, plain, rcond=1e-8)[0], slopes - reach, slopes + reach)
    shifts = plain - between @ slopes
    if not y.names:  # A site's mean or hazard may differ for reasons that move no feature.
        shifts = np.where(squared_norms(plain) < squared_norms(shifts), plain, shifts)
    signs = (-1.0) ** np.lexsort([*scores.T[::-1], sites]).argsort()
    shifts *= signs[:, None] / max(np.sqrt(np.square(shifts).mean()), 1)
    return aligned + centre_within(shifts, sites) - shifts.mean(axis=0)


def count_varying(y: Outcome, sites: Indices) -> int:
    """The sites within which the outcome varies."""
    scores = y.rank_scores
    return sum(bool(np.ptp(scores[sites == site], axis=0).any()) for site in np.unique(sites))


def tuning_units(y: Outcome, sites: Indices | None, groups: Indices | None) -> Indices | None:
    """What inner folds hold out: whole sites where the others can stand in for each, and otherwise the groups."""
    if sites is None or np.bincount(sites).max() > LARGEST_SHARE * sites.size:
        return groups
    held = np.array([np.bincount(sites, y.strata == stratum) > 0 for stratum in np.unique(y.strata)])
    shared = groups is not None and len(set(zip(groups, sites, strict=True))) > len(set(groups))
    return groups if shared or held.sum(axis=1).min() < 2 or count_varying(y, sites) < 2 else sites


def restore_class_mix(scores: Matrix, y: Outcome, sites: Indices | None) -> Matrix:
    """Held-out scores, with each site's mean where its mix of classes puts it.

    Centring takes that away too, and calibration would then find the classes closer than they are in new samples.
    """
    if sites is None or not y.names:
        return scores
    scores, within = centre_within(scores, sites), centre_within(y.responses, sites)
    slopes = np.linalg.lstsq(within - within.mean(axis=0), scores - scores.mean(axis=0), rcond=1e-8)[0]
    return scores + (y.responses - within) @ slopes
