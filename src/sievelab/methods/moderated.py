"""The list of features that depend on the outcome, by moderated t- and F-tests.

A linear model is fitted to each feature's unstandardised values, with an intercept for each batch and a term for each
covariate. Its residual variance s², on d degrees of freedom, becomes (d₀s₀² + ds²) / (d₀ + d), where the prior is
estimated from all the features that vary. For counts s₀² follows the feature's mean, as in `eBayes(trend = TRUE)`. With
missing values it equals limma before 3.62, or with `legacy = TRUE`. For survival, the martingale residuals of Cox's
model on the covariates and batches serve as a continuous outcome.

With `robust`, whether a value is present is tested too. The smaller p-value counts, by Bonferroni's rule, with the
share of missing values as the weight of that test.
"""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from sievelab.arrays import Data, Indices, Mask, Matrix, Vector
from sievelab.errors import SievelabError
from sievelab.methods.agreement import agreement_q_values, site_effects
from sievelab.methods.bh import check_rate
from sievelab.methods.cox_score import martingale_residuals
from sievelab.methods.linear_models import feature_moments
from sievelab.methods.multiclass import in_turns
from sievelab.methods.read_counts import log_reads, read_precisions
from sievelab.methods.results import Subset
from sievelab.methods.strata import Design, Tests, indicators
from sievelab.methods.tails import clip_wild_values, tied_features
from sievelab.stats.multiplicity import q_values
from sievelab.task.declarations import Takes
from sievelab.task.outcomes import KINDS, outcome_of

LEAST_P = 1e-300


@dataclass(frozen=True)
class ModeratedTests:
    """One entry for each feature, and NaN for one that cannot be tested, such as a constant."""

    statistic: Vector
    """t, with the sign of the difference; or F, for more than two classes."""
    p_value: Vector
    q_value: Vector
    """Benjamini and Hochberg's adjusted p-value, among the features that were tested."""
    coefficients: Matrix
    """Features x terms: each later class less the first, or the slope on a continuous outcome."""
    detection: Matrix | None = None
    """The coefficients of whether a value is present, if that was tested."""

    @property
    def difference(self) -> Vector:
        """The adjusted difference, which on log2 values is the log fold change.

        It is the positive class less the negative; the highest of more classes less the lowest; or the slope.
        """
        return _difference(self.coefficients)

    def columns(self) -> dict[str, Vector]:
        detection = {} if self.detection is None else {"detection_difference": _difference(self.detection)}
        return {name: getattr(self, name) for name in ("difference", "statistic", "p_value", "q_value")} | detection


def _difference(coefficients: Matrix) -> Vector:
    if coefficients.shape[1] == 1:
        return coefficients[:, 0]
    return coefficients.max(axis=1, initial=0) - coefficients.min(axis=1, initial=0)


@Takes(
    tuple(KINDS),
    sparse=True,
    keywords=("values", "groups", "batches", "sites", "covariates", "complete", "counts", "reads", "depths", "blocks"),
)
def select_by_moderated_test(
    X: Data,
    y: np.ndarray,
    *,
    rng: np.random.Generator | None = None,
    fdr: float = 0.1,
    robust: bool = True,
    values: Data | None = None,
    groups: Indices | None = None,
    batches: Indices | None = None,
    covariates: Matrix | None = None,
    complete: Mask | None = None,
    counts: bool = False,
    reads: Matrix | None = None,
    depths: np.ndarray | None = None,
    blocks: Indices | None = None,
    sites: Indices | None = None,
) -> Subset:
    """The features with a q-value of at most `fdr` in `robust_tests`, or else in `moderated_tests`.

    Every feature is scored by -log10 of its p-value, and ranked by that; more than two classes take turns.
    With `sites`, the tests are within them, and the q-value is for agreeing across them. Only `complete` samples
    are tested: in the others, a feature could stand in for the covariate that is missing.
    """
    check_rate(fdr)
    values = X if values is None else values
    if sites is not None:
        batches = sites if batches is None else batches * (sites.max() + 1) + sites
    if complete is not None and any(np.count_nonzero(own & complete) < 2 for own in outcome_of(y).informative):
        raise SievelabError("too few samples have all the covariates. Leave out the one that is most often missing")
    whole = values, reads, depths, y, groups, batches, covariates

    def test(rows: Indices | None = None) -> ModeratedTests:
        if complete is not None:
            rows = np.intersect1d(np.flatnonzero(complete), np.arange(y.size)[slice(None) if rows is None else rows])
        parts: list[Any] = [part if rows is None or part is None else part[rows] for part in whole]
        own, own_reads, own_depths, design = *parts[:3], Design(*parts[3:])
        if blocks is not None:
            return block_tests(own, design, blocks, own_reads, own_depths, robust)
        if robust:
            return robust_tests(own, design, counts=counts, reads=own_reads, depths=own_depths)
        return moderated_tests(own, **vars(design), counts=counts)

    tests = test()
    if sites is not None:
        effects = site_effects(X, outcome_of(y), sites, groups)
        q = agreement_q_values(tests.p_value, lambda rows: test(rows).p_value, sites, *effects, fdr)
        tests = replace(tests, q_value=q)
    beyond = np.where(tests.p_value < LEAST_P, np.log10(1 + np.abs(np.nan_to_num(tests.statistic))), 0.0)
    scores = np.nan_to_num(beyond - np.log10(np.maximum(tests.p_value, LEAST_P)))
    found = tests.q_value <= fdr
    order = _classes_in_turns(tests.coefficients, y, scores, found) if tests.coefficients.shape[1] > 1 else None
    return Subset(np.flatnonzero(found), scores=scores, statistics=tests.columns(), resizable=True, order=order)


def _classes_in_turns(coefficients: Matrix, y: np.ndarray, scores: Vector, found: Mask) -> Indices:
    """The discoveries, and then the rest. A feature stands for the class that is furthest from the others."""
    means, counts = np.pad(np.nan_to_num(coefficients), ((0, 0), (1, 0))), np.unique(y, return_counts=True)[1]
    distances = np.abs(means - (means @ counts / y.size)[:, None]) * np.sqrt(counts / (y.size - counts))
    order = in_turns(scores * (distances.argmax(axis=1) == np.arange(counts.size)[:, None]))
    return order[np.argsort(~found[order], kind="stable")]


def moderated_tests(
    values: Data,
    y: np.ndarray,
    *,
    groups: np.ndarray | None = None,
    batches: np.ndarray | None = None,
    covariates: Matrix | None = None,
    counts: bool = False,
) -> ModeratedTests:
    """Test whether each feature depends on the outcome, as limma does: for Gaussian errors of one variance.

    Parameters
    ----------
    values
        Samples x features, not standardised, with NaN for missing values.
    y
        An outcome's `target`: ±1, whole numbers from 0 for classes, or floats for a continuous outcome.
    groups, batches
        For each sample, its unit (a patient, say) and where or when it was measured.
    covariates
        Samples x terms to adjust for, with none missing.
    counts
        The values are logarithms of counts, so the prior variance follows each feature's mean.

    >>> rng = np.random.default_rng(0)
    >>> patient, y = np.arange(12) // 2, np.arange(12) % 2
    >>> values = rng.normal(size=(12, 100)) + rng.normal(scale=10, size=(6, 100))[patient]
    >>> values[:, 7] += 4 * y
    >>> int(moderated_tests(values, y, groups=patient).q_value.argmin())
    7
    """
    design = Design(np.asarray(y), groups, batches, covariates)
    if outcome_of(design.y).kind == "survival":
        raise SievelabError("the moderated test takes survival times only in its robust form")
    design.check()
    tests = design.test(values, feature_moments(values)[0] if counts else None)
    return ModeratedTests(tests.statistic, tests.p_value, q_values(tests.p_value), tests.coefficients)


def robust_tests(
    values: Data, design: Design, *, counts: bool = False, reads: Matrix | None = None, depths: Vector | None = None
) -> ModeratedTests:
    """The moderated tests, for any outcome, of values that may be skewed, rare, wild, missing or unequally variable.

    `depths` are the samples' size factors. Given those and the `reads` that the values came from, the reads are tested.
    """
    if (kind := outcome_of(design.y).kind) == "survival":
        design = replace(design, y=_excess_events(design))
    elif kind == "continuous":
        design = replace(design, y=clip_wild_values(design.y[:, None])[:, 0])
    design.check()
    precisions = None
    if reads is None or depths is None:
        values = clip_wild_values(values)
    else:
        values, counts = log_reads(reads, depths), True
        precisions = read_precisions(values, depths)
    tied = tied_features(values) & (not counts)  # A count of 0 is a measurement, of known precision.
    tests = design.test(values, feature_moments(values)[0] if counts else None, precisions, tied)
    detection = None
    if isinstance(values, np.ndarray) and (missing := np.isnan(values)).any():
        tests, detection = _with_detection(tests, missing, design, depths)
    return ModeratedTests(tests.statistic, tests.p_value, q_values(tests.p_value), tests.coefficients, detection)


def block_tests(
    values: Matrix, design: Design, blocks: Indices, reads: Matrix | None, depths: Matrix | None, robust: bool = True
) -> ModeratedTests:
    """Each block by itself, on the samples that have it. `blocks` are codes in rising order, one for each feature.

    The blocks share the false discovery rate equally, whatever their sizes: p-values are weighted as by Genovese,
    Roeder and Wasserman (2006).
    """
    parts = []
    for code in np.unique(blocks):
        rows = np.flatnonzero(~np.isnan(values[:, blocks == code]).all(axis=1))
        cells = np.ix_(rows, blocks == code)
        own: dict[str, Any] = {name: None if part is None else part[rows] for name, part in vars(design).items()}
        given = {
            "reads": None if reads is None else reads[cells],
            "depths": None if depths is None else depths[rows, code],
        }
        known = {name: part for name, part in given.items() if part is not None and not np.isnan(part).all()}
        counts = "reads" in known
        parts.append(
            robust_tests(values[cells], Design(**own), counts=counts, **known)
            if robust
            else moderated_tests(values[cells], counts=counts, **own)
        )
    statistic, p, coefficients = (
        np.concatenate([getattr(part, name) for part in parts]) for name in ("statistic", "p_value", "coefficients")
    )
    tested = np.bincount(blocks, ~np.isnan(p))
    q = np.minimum(q_values(p * tested[blocks] * np.count_nonzero(tested) / max(tested.sum(), 1)), 1)
    detections = [part.coefficients * np.nan if part.detection is None else part.detection for part in parts]
    detected = any(part.detection is not None for part in parts)
    return ModeratedTests(statistic, p, q, coefficients, np.concatenate(detections) if detected else None)


def _excess_events(design: Design) -> Vector:
    """Each sample's events less those that its covariates and batch predict. Replicates get their mean.

    A feature's covariance with these is the score of Cox's model.
    """
    y, terms = design.y, [np.empty((design.y.size, 0))]
    terms += [] if design.covariates is None else [np.reshape(design.covariates, (y.size, -1))]
    terms += [] if design.batches is None else [indicators(design.batches)]
    excess = martingale_residuals(y, np.hstack(terms))
    if design.groups is None:
        return excess
    group = np.unique(design.groups, return_inverse=True)[1]
    cell = np.unique(np.column_stack([group, y["event"], y["time"]]), axis=0, return_inverse=True)[1]
    return (np.bincount(cell, excess) / np.bincount(cell))[cell]


def _with_detection(tests: Tests, missing: Mask, design: Design, depths: Vector | None) -> tuple[Tests, Matrix | None]:
    """Also test whether a value is present, and keep the smaller p-value by Bonferroni's rule.

    That test is weighted by the share of missing values. It allows for the load, as a heavier one detects more.
    """
    if depths is not None:
        known = [] if design.covariates is None else [design.covariates]
        design = replace(design, covariates=np.column_stack([*known, np.log(depths)]))
    if not design.strata():
        return tests, None
    share = missing.mean(axis=0)
    present = design.test(1.0 - missing, tied=np.ones(share.size, bool))
    with np.errstate(divide="ignore", invalid="ignore"):
        of_values, of_presence = tests.p_value / (1 - share), present.p_value / share
    p = np.fmin(of_values, of_presence)
    statistic = np.where(p == of_presence, present.statistic, tests.statistic)
    return Tests(statistic, np.minimum(p, 1), tests.coefficients), present.coefficients
