"""The moderated test of each feature (Smyth 2004), in the design that the samples were collected in.

Samples of one group and outcome are replicates, and are averaged into a cell. The outcome may then vary within groups,
as in pairs, or between them, or both. These two *strata* have independent errors with different variances, so each is
fitted and moderated by itself.

A cell of m values has the weight 1 / (τ² + σ²/m), from the feature's moderated variances between and within cells, and
Satterthwaite's formula lowers the degrees of freedom. The two strata's estimates are weighted by their prior variances,
and their degrees of freedom are averaged harmonically. On Gaussian noise in ten small designs, the share of p-values
under 0.05 is 0.77 to 1.07 times that level, and under 0.001 it is 0.34 to 1.10 times.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from scipy.special import fdtrc

from sievelab.arrays import Data, Indices, Mask, Matrix, Vector, squared_norms
from sievelab.errors import SievelabError
from sievelab.methods.linear_models import ALIASED, Fits, LinearModel, Pooling, factorise, rank_of
from sievelab.methods.tails import allow_for_shapes
from sievelab.stats.variances import Moderated, moderate
from sievelab.task.outcomes import Classes, outcome_of

NUDGE = 0.01
"""The relative step of a numerical derivative."""


class Tests(NamedTuple):
    statistic: Vector
    p_value: Vector
    coefficients: Matrix


@dataclass(frozen=True)
class Design:
    y: np.ndarray
    """Classes or a quantity."""
    groups: np.ndarray | None = None
    batches: np.ndarray | None = None
    covariates: Matrix | None = None

    def __post_init__(self) -> None:
        if self.covariates is not None and not np.isfinite(self.covariates).all():
            raise SievelabError("a covariate has missing or infinite values")

    def strata(self) -> list[LinearModel]:
        """Those that say something of the outcome."""
        models = _strata(self.y, self.groups, self.batches, self.covariates)
        return [model for model in models if _informs(_trial(model))]

    def check(self) -> None:
        _check_design(self.y, self.groups, self.batches, self.covariates)

    def test(
        self, values: Data, level: Vector | None = None, precisions: Matrix | None = None, tied: Mask | None = None
    ) -> Tests:
        """The prior variance follows `level`. Given the `tied` features, errors need not be Gaussian or alike."""
        fits = []
        for stratum in self.strata():
            model = _weighted(replace(stratum, precisions=precisions), values, level)
            own = model.fit(values, shapes=tied is not None)
            moderated = _moderate(model, own, values, level)
            fits.append((own, moderated if tied is None else allow_for_shapes(own, moderated, tied)))
        with np.errstate(divide="ignore", invalid="ignore"):
            factor, effects, standardised, df = _combined(fits)
            rank = np.where(rank_of(factor) > 0, rank_of(factor), np.nan)
            F = squared_norms(standardised.T) / rank
        statistic = np.sign(effects[:, 0]) * np.sqrt(F) if effects.shape[1] == 1 else F
        return Tests(statistic, fdtrc(rank, df, F), _coefficients(factor, effects))


def _numbered(labels: np.ndarray) -> Indices:
    return np.unique(labels, return_inverse=True)[1]


def indicators(labels: np.ndarray) -> Matrix:
    """A column for each label but the first."""
    return (np.asarray(labels)[:, None] == np.unique(labels)[1:]).astype(float)


def _strata(
    y: np.ndarray, groups: np.ndarray | None, batches: np.ndarray | None, covariates: Matrix | None
) -> list[LinearModel]:
    """The models within groups and between them; without repeated samples, the one model."""
    tested = indicators(y) if isinstance(outcome_of(y), Classes) else y[:, None].astype(float)
    nuisance = np.empty((y.size, 0)) if covariates is None else np.reshape(covariates, (y.size, -1))
    batch = np.zeros(y.size, np.intp) if batches is None else _numbered(batches)
    if groups is None or (group := _numbered(groups)).max() + 1 == y.size:
        return [LinearModel(nuisance, tested, batch)]
    within = LinearModel(np.hstack([indicators(batch), nuisance]), tested, group)
    _, first, cell = np.unique(group * y.size + _numbered(y), return_index=True, return_inverse=True)
    if first.size < y.size:
        within = within.pooled(Pooling(cell), group[first])
    together = np.zeros(group.max() + 1, np.intp)
    if first.size == together.size:
        return [replace(within, blocks=together)]
    return [within, within.pooled(Pooling(within.blocks), together)]


def _trial(model: LinearModel) -> Fits:
    """The fit of one complete feature of noise, which shows what the design can estimate."""
    # The seed is unusual, so that a simulated covariate is not this very noise.
    return model.fit(np.random.default_rng(0x5EED1E55).standard_normal((len(model.tested), 1)))


def _informs(trial: Fits) -> bool:
    return bool(trial.rank[0] and trial.df[0])


def _check_design(
    y: np.ndarray, groups: np.ndarray | None, batches: np.ndarray | None, covariates: Matrix | None
) -> None:
    """Refuse a design in which some difference cannot be estimated, and name the first part of it that is to blame."""
    if np.unique(y).size < 2:
        raise SievelabError("every sample has the same outcome, so there is nothing to test")

    def estimable(batches: np.ndarray | None, covariates: Matrix | None, needs_df: bool = False) -> bool:
        trials = [_trial(model) for model in _strata(y, groups, batches, covariates)]
        factors = np.vstack([trial.factor[0] * (_informs(trial) or not needs_df) for trial in trials])
        return bool(np.linalg.matrix_rank(factors, rtol=ALIASED**0.5) == factors.shape[1])

    if estimable(batches, covariates, needs_df=True):
        return
    what, units = (
        "class" if isinstance(outcome_of(y), Classes) else "outcome",
        "samples" if groups is None else "groups",
    )
    terms = 0 if covariates is None else np.size(covariates) // y.size
    if estimable(batches, covariates) or terms + 1 >= np.unique(np.arange(y.size) if groups is None else groups).size:
        raise SievelabError(
            f"too few independent {units} for the moderated test: none is left to estimate the variance once the"
            f" {what}, and any batches and covariates, are fitted"
        )
    if batches is not None and not estimable(batches, None):
        raise SievelabError(
            f"the batches determine the {what}, or part of it, so no test can tell its effect from theirs. Without"
            " --batch the test runs, but what it finds may be batch effects"
        )
    raise SievelabError(
        f"the covariates{' and batches' if estimable(None, covariates) else ''} determine the {what}, or"
        f" part of it, so no test can tell its effect from theirs. Leave out the covariate that repeats the {what}"
    )


def _weighted(model: LinearModel, values: Data, level: Vector | None) -> LinearModel:
    """The model with the variance ratio of each pooling whose means rest on unequal numbers of values.

    With equal weights, a small class of single samples beside a large one of averages would give false discoveries.
    """
    if not model.poolings:
        return model
    *earlier, (pools, *_) = model.poolings
    inner = _weighted(replace(model, poolings=tuple(earlier), blocks=pools), values, level)
    equal = not np.ptp(np.bincount(pools)) and all(pooling.ratio is None for pooling in inner.poolings)
    if equal and not np.isnan(values.sum()):
        return model
    within, between = inner.fit(values), inner.pooled(Pooling(pools), model.blocks).fit(values)
    small, large = (moderate(fit.variance, fit.df, level) for fit in (within, between))
    ratio = large.variance / np.where((within.df > 0) & (small.variance > 0), small.variance, np.nan)
    return inner.pooled(Pooling(pools, np.maximum(ratio - between.pooled_noise, 0.0), small.df), model.blocks)


def _moderate(model: LinearModel, fits: Fits, values: Data, level: Vector | None) -> Moderated:
    """Estimated weights cost degrees of freedom, by Satterthwaite's formula.

    It needs the elasticity of an estimate's variance to the variance between pools, which a second fit gives.
    """
    moderated = moderate(fits.variance, fits.df, level)
    if not model.poolings or (last := model.poolings[-1]).ratio is None or last.df is None:
        return moderated
    raised = last._replace(ratio=last.ratio + NUDGE * (last.ratio + fits.pooled_noise))
    nudged = replace(model, poolings=(*model.poolings[:-1], raised)).fit(values)
    before, after = (np.diagonal(each.factor, axis1=1, axis2=2) for each in (fits, nudged))
    logs = 2 * np.log(np.divide(before, after, out=np.ones_like(before), where=(before > 0) & (after > 0)))
    elasticity = 1 + logs.sum(axis=1) / np.maximum(fits.rank, 1) / np.log1p(NUDGE)
    loss = elasticity**2 + (1 - elasticity) ** 2 * moderated.df / np.maximum(last.df, 1)
    return replace(moderated, df=moderated.df / np.maximum(loss, 1))


def _combined(strata: Sequence[tuple[Fits, Moderated]]) -> tuple[np.ndarray, Matrix, Matrix, Vector]:
    """The factor and effects of the estimate from all strata, the effects in standard errors, and their df.

    Strata are weighted by their prior variances, which do not depend on the feature's own errors. The degrees of
    freedom are a harmonic mean, and not Satterthwaite's sum: a feature that is noisy in one is noisy in the other.
    """
    if len(strata) == 1:
        fits, moderated = strata[0]
        return fits.factor, fits.effects, fits.effects / np.sqrt(moderated.variance)[:, None], moderated.df
    information, sums, spreads, dfs = [], [], [], []
    for fits, moderated in strata:
        known = moderated.variance > 0
        weight = np.where(known, 1 / moderated.prior_variance, 0.0)
        information.append(fits.factor.transpose(0, 2, 1) @ fits.factor * weight[:, None, None])
        sums.append((fits.effects[:, None] @ fits.factor)[:, 0] * weight[:, None])
        spreads.append(information[-1] * np.where(known, weight * moderated.variance, 0.0)[:, None, None])
        dfs.append(np.where(known, moderated.df, 1.0))
    (factor, effects), (_, standardised) = (
        factorise(total, np.sum(sums, axis=0), ALIASED * np.diagonal(total, axis1=1, axis2=2))
        for total in (np.sum(information, axis=0), np.sum(spreads, axis=0))
    )
    shares = np.trace(np.array(spreads), axis1=2, axis2=3)
    return factor, effects, standardised, shares.sum(axis=0) / (shares / np.array(dfs)).sum(axis=0)


def _coefficients(factor: np.ndarray, effects: Matrix) -> Matrix:
    """By back substitution; NaN for a feature in which any term cannot be estimated."""
    solved, full = np.zeros_like(effects), rank_of(factor) == effects.shape[1]
    for term in reversed(range(effects.shape[1])):
        rest = effects[:, term] - (factor[:, term] * solved).sum(axis=1)
        solved[:, term] = rest / np.where(full, factor[:, term, term], np.nan)
    return solved
