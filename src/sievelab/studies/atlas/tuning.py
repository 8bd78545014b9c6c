"""A selector whose parameters are chosen by cross-validation within the training samples that it is given."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np

from sievelab.arrays import Data, Indices, Labels, columns
from sievelab.learners import ridge
from sievelab.loading import load
from sievelab.methods.results import Method, Result
from sievelab.methods.selection import select
from sievelab.resampling.measures import MEASURES, measured, primary_measures
from sievelab.task.outcomes import outcome_of
from sievelab.task.splitting import inner_folds


def run_tuned(
    X: Data,
    y: Labels,
    *,
    rng: np.random.Generator,
    candidates: Sequence[Mapping[str, Any]],
    sizes: Sequence[int],
    takes_groups: bool,
    groups: Indices | None = None,
    **keywords: Any,
) -> Result:
    """The result of the candidate after which ridge predicts best, on average over `sizes` or on its own subset."""
    outcome, learner = outcome_of(y), ridge.Learner()
    folds, seed = inner_folds(outcome, rng, groups), rng.integers(2**31)
    measures = primary_measures(outcome)
    name = measures.told if outcome.kind == "survival" else measures.proper
    keywords |= {"groups": groups} if takes_groups and groups is not None else {}

    def loss(method: Method) -> float:
        scores, draws = [], np.random.default_rng(seed)
        for train, test in folds:
            given = {key: value[train] if isinstance(value, np.ndarray) else value for key, value in keywords.items()}
            selection = select(partial(method, **given), X[train], y[train], rng=draws, size=max(sizes))
            for cut in map(selection.cut, sizes) if selection.size_by == "fixed" else [selection]:
                kept, together = columns(X, cut.features), None if groups is None else groups[train]
                model = learner.fit(kept[train], outcome.take(train), covariates=None, groups=together, rng=draws)
                scores.append(measured(outcome.take(test), model.predict(kept[test], None), [name])[name])
        mean = np.nansum(np.array(scores, float)) / max(len(scores), 1)
        return mean if MEASURES[name].better == "below" else -mean

    methods = [partial(load(each["use"]), **each["params"]) for each in candidates]
    return min(methods, key=loss)(X, y, rng=rng, **keywords)
