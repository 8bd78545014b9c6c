"""Panels ranked by `forward` against those of the top correlations, on the sets of the atlas."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from benchmarks.lists import atlas_sets
from sievelab.learners import ridge
from sievelab.methods.forward import rank_forward
from sievelab.methods.pc import score_by_correlation
from sievelab.pipeline.pipeline import Pipeline
from sievelab.pipeline.preprocessing import Steps
from sievelab.resampling.measures import measured
from sievelab.studies.atlas.questions import DEVELOPED_ON
from sievelab.task.splitting import FOLDS, assign_folds

REPEATS, SIZES = 3, (2, 3, 5, 10, 20)
METHODS = {"pc": score_by_correlation, "forward": rank_forward}


def rows() -> Iterator[dict[str, Any]]:
    """The means over the sets of each kind. Spectra stand apart, as their neighbouring features are near copies."""
    groups = pd.DataFrame(_score_sets()).groupby(["kind", "developed_on", "metric", "method"])
    yield from groups.size().to_frame("sets").join(groups.mean()).reset_index().to_dict("records")


def _score_sets() -> Iterator[dict[str, Any]]:
    """For each set and method, the mean balanced error or R² of each size, over 3 x 5 folds."""
    for name, data in atlas_sets(("classification", "continuous")):
        task, rng, scores = data.task.own(), np.random.default_rng(0), defaultdict(list)
        base = Pipeline("", rank_forward, {}, ridge.Learner("balanced"), 1, steps=Steps(**data.steps), nested=False)
        measure = "balanced_error" if task.classes else "r2"
        for folds in [assign_folds(task.outcome.strata, rng, task.units) for _ in range(REPEATS)]:
            for fold in range(FOLDS):
                training, test = (
                    base.prepare(task.take(np.flatnonzero(folds != fold))),
                    task.take(np.flatnonzero(folds == fold)),
                )
                values = training.preprocessor.apply_to_all(test.X, test.batches)
                for method, function in METHODS.items():
                    ranking = replace(base, method=function).select(training, rng)
                    for size in SIZES:
                        fitted = base.learn(training, ranking.cut(size), np.random.default_rng(0))
                        predictions = fitted.predict_values(values[:, fitted.selection.features], test.covariates)
                        scores[method, size].append(measured(test.outcome, test.outcome.complete(predictions))[measure])
        for method in METHODS:
            kind = "spectra" if name == "cookie_nir" else task.outcome.kind
            row = {"kind": kind, "developed_on": name in DEVELOPED_ON, "metric": measure, "method": method}
            yield row | {f"size_{size}": np.nanmean(np.array(scores[method, size], float)) for size in SIZES}
