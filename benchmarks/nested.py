"""A nested evaluation of a filter, its size and a ridge penalty, against the same pipeline in `GridSearchCV`."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from sklearn.feature_selection import SelectKBest, f_regression
from sklearn.linear_model import Ridge
from sklearn.model_selection import GridSearchCV, StratifiedKFold
from sklearn.pipeline import make_pipeline

from benchmarks.samples import prostate_sample, simulated
from benchmarks.speed import measure
from benchmarks.tasks import OURS, Task, distance
from sievelab.arrays import Indices, Labels, Matrix, Vector
from sievelab.learners.adaptive import candidate_sizes
from sievelab.learners.parts.averaging import Candidates, Sizes
from sievelab.learners.parts.cross_fitting import Folds
from sievelab.task.outcomes import Classes


def rows() -> Iterator[dict[str, Any]]:
    for data, sample in {"simulated": simulated(100, 5000), "prostate": prostate_sample()}.items():
        if sample:
            yield from measure(nested(*sample), data)


def nested(X: Matrix, y: Labels) -> Task:
    """The grid and its solver are `adaptive`'s. Both sides take the best candidate, where `adaptive` averages them."""
    sizes = Sizes(candidate_sizes(X.shape[1]).by_correlation)

    def fit(train: Indices) -> tuple[Candidates, Vector]:
        """The candidates, and the sums of their folds' mean squared errors."""
        signs, rows = y[train], np.arange(train.size)
        training = np.array([np.isin(rows, inner) for inner, _ in [*_folds(signs), (rows, None)]])
        candidates = Candidates(X[train], Classes.of_signs(signs).regression(np.ones((train.size, 1)), training), sizes)
        errors = [candidates.scores[:, 0, ~inner] + signs[inner].mean() - signs[~inner] for inner in training[:-1]]
        return candidates, np.sum([np.square(fold).mean(axis=1) for fold in errors], axis=0)

    def ours(train: Indices, test: Indices) -> Vector:
        (candidates, errors), signs = fit(train), y[train]
        (weights,) = candidates.weights(1.0 * (errors == errors.min()))
        return (X[test] - X[train].mean(axis=0)) @ weights + signs.mean()

    def theirs(train: Indices, test: Indices) -> Vector:
        candidates = zip(["all", *sizes.by_correlation], fit(train)[0].penalties, strict=True)
        grid = [{"selectkbest__k": [size], "ridge__alpha": penalties} for size, penalties in candidates]
        pipeline = make_pipeline(SelectKBest(f_regression), Ridge())
        search = GridSearchCV(pipeline, grid, scoring="neg_mean_squared_error", cv=_folds(y[train]))
        return search.fit(X[train], y[train]).predict(X[test])

    contenders = {
        OURS: lambda: np.concatenate([ours(*fold) for fold in _folds(y)]),
        "GridSearchCV": lambda: np.concatenate([theirs(*fold) for fold in _folds(y)]),
    }
    return Task("Nested evaluation, 5 x 5 folds", contenders, "relative distance of the predictions", distance, 1e-6)


def _folds(y: Labels) -> Folds:
    return list(StratifiedKFold(5, shuffle=True, random_state=0).split(y, y))
