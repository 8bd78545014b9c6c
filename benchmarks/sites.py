"""`--site` on real collections beside `cv.glmnet`, its answer on simulated sites, and needless stops of `predict`.

The method was chosen on simulated sites and on `bader_alzheimer`, `singh_prostate` and `qin_t2d`. Runs on the four
collections then showed faults, which were mended: sites on different scales, a contrast of classes that was learned
backwards, exposure to the training sites' own shifts, and panels chosen by luck. So they are no independent test.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

import sievelab
from benchmarks.accuracy import predict_by_glmnet, start_glmnet
from benchmarks.lists import atlas_sets
from sievelab.datasets.atlas import load_atlas_set
from sievelab.learners import ridge
from sievelab.methods.forward import rank_forward
from sievelab.methods.none import keep_everything
from sievelab.pipeline.model_file import LockedModel
from sievelab.pipeline.new_samples import as_dataset, score
from sievelab.pipeline.pipeline import Pipeline
from sievelab.pipeline.preprocessing import Steps
from sievelab.resampling.measures import measured
from sievelab.task.predictions import Predictions
from sievelab.task.splitting import assign_folds, holdout
from sievelab.task.task import Task, taken

COLLECTIONS = ("wirbel_crc", "ibd_species", "stemcells", "aml_subtype", "bader_alzheimer")
OF_ABUNDANCES, PSEUDOCOUNT = COLLECTIONS[:2], 1e-5
MEASURES = ("balanced_error", "auc")
TABLES, SITE_SIZE, FEATURES, TRUE = 10, 50, 150, 10
MOST_FEATURES = 1500
QUIET: dict[str, Any] = {"cores": 1, "progress": False}


def real_rows() -> Iterator[dict[str, Any]]:
    """Means over the studies, from the values as published, with balanced weights and ten random splits."""
    for name in COLLECTIONS:
        task = load_atlas_set(name).task
        X, y = pd.DataFrame(task.X, task.sample_ids, task.feature_names), np.array(task.classes)[task.outcome.strata]
        answer = sievelab.evaluate(
            X, y, sites=np.array(task.batches), class_weight="balanced", splits=10, **QUIET
        ).answer
        for way, key in {
            "one at a time": "performance",
            "adjusted": "adjusted",
            "random splits": "random_splits",
        }.items():
            figures = {measure: answer["sites"][key][measure]["value"] for measure in MEASURES}
            yield {"collection": name, "way": way, **figures, "panel": answer["model"]["size"]}
        if name in OF_ABUNDANCES:
            yield from ({"collection": name, "way": "cv.glmnet lasso", **figures} for figures in _lasso(task))


def _lasso(task: Task) -> Iterator[dict[str, float]]:
    """On log abundances, with balanced weights, at lambda.min of five ordinary folds."""
    logs, sites, rng, rows = np.log10(task.X + PSEUDOCOUNT), np.array(task.batches), np.random.default_rng(0), []
    for r in start_glmnet():
        for site in np.unique(sites):
            y, tested = (task.outcome.take(np.flatnonzero(part)) for part in (sites != site, sites == site))
            folds = assign_folds(y.strata, rng)
            (answer,) = predict_by_glmnet(r, logs[sites != site], y, logs[sites == site], folds, [1], scores=True)
            rows.append(measured(tested, Predictions(answer[1:]), MEASURES))
        yield pd.DataFrame(rows).mean().to_dict()


def simulated_rows() -> Iterator[dict[str, Any]]:
    """Sites differ in every feature and in the outcome. With an effect, ten features follow it at all the sites."""
    for kind, count, effect in product(("classes", "continuous", "survival"), (2, 4), (0, 0.6)):
        tables, found = TABLES if not effect else TABLES // 4, Counter[str]()
        for seed in range(tables):
            rng, site = np.random.default_rng([seed, count]), np.repeat(np.arange(count), SITE_SIZE)
            risk = rng.normal(np.linspace(-0.7, 0.7, count)[site])
            X = rng.normal(size=(site.size, FEATURES)) + rng.normal(size=(count, FEATURES))[site]
            X[:, :TRUE] += effect * np.outer(risk, (-1) ** np.arange(TRUE))
            outcomes: dict[str, dict[str, Any]] = {
                "classes": {"y": risk > 0},
                "continuous": {"y": risk, "outcome": "continuous"},
                "survival": {"time": np.exp(-risk), "event": rng.random(site.size) < 0.7},
            }
            result = sievelab.evaluate(X, **outcomes[kind], sites=site, size=3, splits=2, **QUIET)
            true = result.tables["differences"]["feature"].str[1:].astype(int) < TRUE * bool(effect)
            found.update({result.answer["signal"]: 1, "false_share": (~true).sum() / max(true.size, 1)})
            found["found"] += true.sum() / TRUE
        shares = {name: found[name] / tables for name in ("yes", "cannot_tell", "no", "false_share", "found")}
        yield {"outcome": kind, "sites": count, "effect": effect, "tables": tables} | shares


def stop_rows() -> Iterator[dict[str, Any]]:
    """Models of five sizes on 70% of each set of the atlas, applied to parts of the other 30%."""
    rows = []
    for name, data in atlas_sets(("classification", "continuous", "survival")):
        task, rng = replace(data.task.own(), batches=None, covariates={}), np.random.default_rng(0)
        kept = np.sort(rng.permutation(task.X.shape[1])[:MOST_FEATURES])
        task = replace(task, X=task.X[:, kept], feature_names=taken(task.feature_names, kept))
        tested = holdout(task, 0.3, rng)
        training, new = task.take(np.flatnonzero(~tested)), task.take(np.flatnonzero(tested))
        order, strata = rng.permutation(tested.sum()), new.outcome.strata
        parts: dict[str, Any] = {
            "all": [order],
            "one class": [np.flatnonzero(strata == code) for code in np.unique(strata)],
            "five": np.array_split(order, max(order.size // 5, 1))[:4],
            "one": order[:20, None],
        }
        for size in (1, 2, 3, 10, None):
            steps, method = (
                Steps(reference_features=size and 20).with_defaults(),
                rank_forward if size else keep_everything,
            )
            pipeline = Pipeline("", method, {}, ridge.Learner(), size or "cv", steps=steps, nested=False)
            model = LockedModel.of(training, pipeline, pipeline.fit(training, rng))
            X = pd.DataFrame(new.X, columns=new.feature_names)[list(model.feature_names)].to_numpy()
            for samples, part in ((kind, rows) for kind in parts for rows in parts[kind]):
                if np.isfinite(X[part]).any():
                    scored = score(model, as_dataset(model, X[part], None))
                    rows.append((name, samples, bool(scored.shift), scored.markers["far_more_missing"].any()))
    for samples, own in pd.DataFrame(rows, columns=["set", "samples", "stops", "markers"]).groupby("samples"):
        counts = {"stops": own["stops"].sum(), "markers_named": own["markers"].sum()}
        yield {"new_samples": samples, "sets": own["set"].nunique(), "trials": len(own)} | counts
