"""A recipe is a list of named steps. This fits one, and chooses its open settings by cross-validation."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.decomposition import PCA
from sklearn.model_selection import RepeatedStratifiedKFold
from sklearn.preprocessing import StandardScaler
from sklearn.utils.validation import has_fit_parameter

from sievelab.arrays import Data, Indices, Labels, Vector
from sievelab.errors import SievelabError
from sievelab.estimators.rankers import ScoreSelector
from sievelab.estimators.scaling import RowColumnNormalizer, ScoreScaler
from sievelab.estimators.transductive import TransductiveSVC
from sievelab.estimators.transductive_rfe import TransductiveRFESelector
from sievelab.methods.kernels import spread
from sievelab.methods.tsvm import stack
from sievelab.resampling.measures import balanced_error

Steps = Mapping[str, Mapping[str, Any]]
"""Each step's parameters, by its name and in order. A list of values is a grid."""


class UnitVariance(BaseEstimator):
    """Divides every entry by one number, so that the columns' variances sum to 1."""

    def fit(self, X: Data) -> Self:
        self.spread_ = spread(X)
        return self

    def transform(self, X: Data) -> Data:
        return X / self.spread_


UNSUPERVISED = {
    "standardize": StandardScaler,
    "pca": PCA,
    "unit_variance": UnitVariance,
    "normalize": RowColumnNormalizer,
}
SUPERVISED = {
    "select": ScoreSelector,
    "scale": ScoreScaler,
    "tsvm_rfe": TransductiveRFESelector,
    "svm": TransductiveSVC,
}


@dataclass(frozen=True)
class Rows:
    """What passes from step to step. The rows to decide on have no labels here."""

    X: Data
    y: Labels
    new: Data
    unlabeled: Data | None = None
    transduce: bool = True
    """Whether the steps that use labels get the unlabelled rows too."""


@dataclass(frozen=True)
class Outcome:
    steps: Steps
    """With one value for each parameter."""
    decisions: Vector
    features: Indices
    """The original columns that the decisions draw on."""


def outcomes(steps: Steps, rows: Rows) -> Iterator[Outcome]:
    """Fit every combination in the grid. Combinations that begin alike share the fits of those steps."""
    return _descend(list(steps.items()), rows, {}, np.arange(rows.X.shape[1]), mixed=False)


def choose(steps: Steps, X: Data, y: Labels, *, folds: int, repeats: int, seed: int) -> tuple[Steps, float]:
    """The combination with the least balanced error in cross-validation, and that error."""
    if (fewest := min(np.sum(y > 0), np.sum(y < 0))) < folds:
        raise SievelabError(f"challenge.folds is {folds}, but one class has only {fewest} training rows")
    errors = []
    for train, test in RepeatedStratifiedKFold(n_splits=folds, n_repeats=repeats, random_state=seed).split(X, y):
        tried = list(outcomes(steps, Rows(X[train], y[train], X[test])))
        errors.append([balanced_error(outcome.decisions, y[test]) for outcome in tried])
    means = np.array(errors, float).mean(axis=0).round(12)
    return tried[means.argmin()].steps, float(means.min())


def open_settings(steps: Steps, chosen: Steps) -> str:
    """What was chosen from the grids, as `step.parameter=value` with spaces between."""
    return " ".join(
        f"{name}.{key}={chosen[name][key]}"
        for name, params in steps.items()
        for key, values in params.items()
        if isinstance(values, list)
    )


def _descend(
    steps: Sequence[tuple[str, Mapping[str, Any]]], rows: Rows, done: Steps, features: Indices, *, mixed: bool
) -> Iterator[Outcome]:
    """`mixed` says that the columns are no longer the original ones, so that selecting among them drops none."""
    (name, grid), *later = steps
    for values in product(*(value if isinstance(value, list) else [value] for value in grid.values())):
        params = dict(zip(grid, values, strict=True))
        fitted, chosen = _fit(name, params, rows), {**done, name: params}
        if not later:
            yield Outcome(chosen, fitted.decision_function(rows.new), features)
            continue
        unlabeled = None if rows.unlabeled is None else fitted.transform(rows.unlabeled)
        following = replace(rows, X=fitted.transform(rows.X), new=fitted.transform(rows.new), unlabeled=unlabeled)
        kept = features[fitted.support_] if hasattr(fitted, "support_") and not mixed else features
        yield from _descend(later, following, chosen, kept, mixed=mixed or name == "pca")


def _fit(name: str, params: Mapping[str, Any], rows: Rows) -> Any:
    step = (UNSUPERVISED | SUPERVISED)[name]()
    if unknown := params.keys() - (known := step.get_params()).keys():
        raise SievelabError(f"the step {name} has no parameter {min(unknown)!r}; known: {', '.join(known) or 'none'}")
    step.set_params(**params)
    try:
        if name in UNSUPERVISED:
            return step.fit(rows.X if rows.unlabeled is None else stack(rows.X, rows.unlabeled))
        if rows.transduce and has_fit_parameter(step, "X_unlabeled"):
            return step.fit(rows.X, rows.y, X_unlabeled=rows.unlabeled)
        return step.fit(rows.X, rows.y)
    except (ValueError, TypeError) as error:
        raise SievelabError(f"the step {name}: {error}") from None
