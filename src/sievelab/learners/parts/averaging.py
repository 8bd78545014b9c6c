"""An average of ridge models on the best few, the best many and all features, weighted by cross-validation."""

from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np

from sievelab.arrays import Indices, Mask, Matrix, Vector
from sievelab.learners.parts.calibration import calibrate
from sievelab.learners.parts.cross_fitting import check_learnable
from sievelab.learners.parts.model import Model
from sievelab.methods.costs import ClassWeight
from sievelab.solvers.ridge import ALL, Columns, Design, Regression
from sievelab.solvers.weighing import weigh
from sievelab.task.outcomes import Outcome
from sievelab.task.sites import restore_class_mix, tuning_units
from sievelab.task.splitting import training_sets

LEAST_CONTRAST = 0.05
"""As a share of the strongest."""


class Sizes(NamedTuple):
    """How many features the candidates keep of each ranking, rising. One more candidate keeps them all."""

    by_correlation: tuple[int, ...] = ()
    by_weight: tuple[int, ...] = ()
    """In the ridge model on all features, which discounts what a feature shares with many others."""


def fit_average(
    X: Matrix,
    y: Outcome,
    sizes: Callable[[int], Sizes],
    *,
    covariates: Matrix | None,
    groups: Indices | None,
    class_weight: ClassWeight,
    rng: np.random.Generator,
    blocks: Indices | None = None,
    sites: Indices | None = None,
) -> Model:
    """Add standardised features to the model of the covariates alone. Every fold ranks them afresh.

    Each block, a run of columns, has candidates of its own with an equal prior, so a large one drowns no small one.
    """
    check_learnable(y, groups)
    n_samples, n_features = X.shape
    U = np.ones((n_samples, 1)) if covariates is None else np.column_stack([np.ones(n_samples), covariates])
    training = np.concatenate([training_sets(y, rng, tuning_units(y, sites, groups)), np.ones((1, n_samples), bool)])
    regression = y.regression(U, training)
    held_out, free = regression.held_out(), regression.coefficients[-1]
    weights = np.zeros((len(free), n_features))
    if n_features:
        parts = np.split(np.asarray(X, float), [] if blocks is None else np.flatnonzero(np.diff(blocks)) + 1, axis=1)
        candidates = [
            Candidates(np.ascontiguousarray(Z) if parts[1:] else Z, regression, sizes(Z.shape[1])) for Z in parts
        ]
        prior = np.concatenate([own.prior * (candidates[0].prior.sum() / own.prior.sum()) for own in candidates])
        importance = y.weights(class_weight)
        table = np.concatenate([*(own.scores for own in candidates), regression.left_by(held_out)[None]])
        n_units = n_samples if groups is None else len(set(groups.tolist()))
        factors, added = weigh(table, training, prior, importance / importance.sum(), n_units)
        shares = np.split(factors, np.cumsum([own.prior.size for own in candidates])[:-1])
        weights, held_out = np.hstack(list(map(Candidates.weights, candidates, shares))), held_out + added
        free = free - regression.regress(weights @ X.T, slice(-1, None))[0][0]
    weights, offset = np.concatenate([weights, free[:, 1:]], axis=1), free[:, 0]
    held_out = restore_class_mix(held_out.T, y, sites).T
    if len(weights) == 1:
        return calibrate(Model(weights[0], offset[0]), held_out[0], y, class_weight)
    mixing, held_out = _discriminants(held_out.T, regression.targets.T, training, sites is not None)
    return calibrate(Model(weights.T @ mixing, offset @ mixing), held_out, y, class_weight)


class Candidates:
    """A ridge model for each size and penalty, on each of a regression's training sets. The last has all samples."""

    def __init__(self, X: Matrix, regression: Regression, sizes: Sizes) -> None:
        self._columns, self._regression, self._sizes = Columns(X), regression, sizes
        self.penalties, places, self.prior = _grid(*X.shape, sizes)
        self.scores = np.zeros((self.prior.size, *regression.targets.shape))
        """Candidates x targets x samples, held out."""
        self._whole: dict[int, tuple[slice, Indices, bool, np.ndarray]] = {}
        for sets, number, features, design in self._designs():
            solutions = regression.ridge(design, self.penalties[number], sets)
            regression.predict(design, solutions, self.scores[places[number]], sets)
            self._whole[number] = places[number], features, design.dual, solutions[-1]

    def weights(self, factors: Vector) -> Matrix:
        """Targets x features, in the sum of the candidates on all samples times their factors."""
        weights = np.zeros((self.scores.shape[1], self._columns.X.shape[1]))
        for places, features, dual, solutions in self._whole.values():
            summed = factors[places] @ solutions.swapaxes(0, 1)
            weights[:, features] += self._columns.products(summed, features) if dual else summed
        return weights

    def _designs(self) -> Iterator[tuple[slice, int, Indices, Design]]:
        """Each with the training sets that it is for, the number of its size, and its features."""
        columns, regression, sizes = self._columns, self._regression, self._sizes
        everything = np.arange(columns.X.shape[1])
        (full,) = columns.designs(everything, [everything.size])
        yield ALL, 0, everything, full
        if sizes.by_correlation:
            yield from self._ranked(map(self._correlations, range(len(regression.training))), sizes.by_correlation, 1)
        if sizes.by_weight:
            solutions = regression.least_squares(full, np.array([everything.size], float))[:, 0]
            weights = map(columns.products, solutions) if full.dual else iter(solutions)
            yield from self._ranked(map(np.abs, weights), sizes.by_weight, 1 + len(sizes.by_correlation))

    def _ranked(
        self, strengths: Iterator[Matrix], sizes: tuple[int, ...], first: int
    ) -> Iterator[tuple[slice, int, Indices, Design]]:
        for fold, order in enumerate(_in_turns(rows, sizes[-1]) for rows in strengths):
            for number, design in enumerate(self._columns.designs(order, sizes)):
                yield slice(fold, fold + 1), first + number, order[: sizes[number]], design

    def _correlations(self, fold: int) -> Matrix:
        """Targets x features: squared partial correlations, but for a factor in each row."""
        residuals, train = self._regression.residuals[fold], self._regression.training[fold]
        products = np.square(self._columns.products(np.vstack([residuals, self._regression.training_basis[fold]])))
        variances = self._columns.squares(train) - products[len(residuals) :].sum(axis=0)
        return products[: len(residuals)] / np.maximum(variances, 1e-9 * np.count_nonzero(train))


@lru_cache(256)
def _grid(n_samples: int, n_features: int, sizes: Sizes) -> tuple[list[Vector], list[slice], Vector]:
    """For each size its penalties and their places among the candidates; and each candidate's prior weight.

    Penalties run from nearly none to well above the Gram matrix's mean eigenvalue, in steps of about 7. The candidates
    on all features weigh as much as the others together.
    """
    kept = [n_features, *sizes.by_correlation, *sizes.by_weight]
    ranges = [(0.03 * size, 10 * max(size, n_samples) / (0.03 * size)) for size in kept]
    penalties = [low * span ** np.linspace(0, 1, 1 + round(np.log(span) / 2)) for low, span in ranges]
    counts, shares = [grid.size for grid in penalties], [max(len(kept) - 1, 1)] + [1] * (len(kept) - 1)
    places = [slice(*ends) for ends in pairwise(accumulate(counts, initial=0))]
    return penalties, places, np.repeat(np.divide(shares, counts), counts)


def _in_turns(strengths: Matrix, size: int) -> Indices:
    """The best `size` features. Each row in turn takes its strongest, so that easy classes cannot take every place."""
    best = np.argpartition(strengths, -size, axis=1)[:, -size:]
    rows = np.arange(len(best))[:, None]
    turns = best[rows, np.argsort(-strengths[rows, best], axis=1)].T.ravel()
    return turns if len(best) == 1 else turns[np.sort(np.unique(turns, return_index=True)[1])][:size]


def _discriminants(scores: Matrix, members: Matrix, training: Mask, forward: bool = False) -> tuple[Matrix, Matrix]:
    """The matrix of a linear discriminant analysis of the classes' scores, and its held-out results.

    Regression on indicators shrinks the scores of a small class, and masks a class that lies between two others. This
    undoes both (Hastie, Tibshirani and Buja 1994). With `forward`, a contrast that the folds predict backwards, as a
    few sites easily do, keeps a little of its direction.
    """
    inside, counts, n_classes = training[:, :, None], training.sum(axis=1)[:, None, None], scores.shape[1]
    centred, members = (scores - training[:, None] @ scores / counts) * inside, members * inside
    products = members.mT @ centred
    if forward:
        sizes, contrasts = np.linalg.eigh((products + products.mT) / 2)
        products = (
            contrasts * np.maximum(sizes, LEAST_CONTRAST * np.abs(sizes).max(axis=1)[:, None])[:, None] @ contrasts.mT
        )
    means = products / members.sum(axis=1)[:, :, None]
    deviations = centred - members @ means
    within = deviations.mT @ deviations / counts
    shrinkage = (np.linalg.trace(within) + 1e-3 * np.square(means).mean(axis=(1, 2))) / n_classes + 1e-300
    mixing = np.linalg.solve(within + shrinkage[:, None, None] * np.eye(n_classes), means.mT)
    return mixing[-1], ((scores * ~inside) @ mixing).sum(axis=0)
