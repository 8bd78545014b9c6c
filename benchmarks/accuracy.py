"""`adaptive` and `ridge` against R's `cv.glmnet`, on the sets of the atlas that they were not developed on."""

import shutil
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.external import HERE
from sievelab.arrays import Indices, Matrix, Vector, columns
from sievelab.datasets.atlas import AtlasSet, declarations, load_atlas_set
from sievelab.errors import SievelabError
from sievelab.learners import adaptive, ridge
from sievelab.learners.parts.contract import Learner
from sievelab.methods.costs import sample_weights
from sievelab.methods.none import keep_everything
from sievelab.pipeline.pipeline import Pipeline
from sievelab.pipeline.preprocessing import Steps
from sievelab.studies.atlas.questions import DEVELOPED_ON
from sievelab.task.outcomes import Classes, Continuous, Outcome, Survival
from sievelab.task.splitting import FOLDS, assign_folds

REPEATS = 2
ALPHAS = (1, 0.5)
FAMILIES = {"binary": "binomial", "multiclass": "multinomial", "continuous": "gaussian", "survival": "cox"}
MEASURES = {"classification": "balanced_error", "continuous": "r2", "survival": "concordance"}


def rows(roles: Sequence[str] = tuple(MEASURES)) -> Iterator[dict[str, Any]]:
    """For each set and learner, the mean of a measure and of the CPU seconds over 2 x 5 folds."""
    for r in start_glmnet():
        yield from _compare(roles, r)


def start_glmnet() -> Iterator[subprocess.Popen]:
    """One R process that awaits requests, or none if R or glmnet is lacking."""
    if shutil.which("Rscript"):
        command = ["Rscript", str(HERE / "glmnet_predict.R")]
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as r:
            if r.stdout and r.stdout.readline():
                yield r
                return
    print("Skipping the comparison: it needs R with glmnet.")


def _compare(roles: Sequence[str], r: subprocess.Popen) -> Iterator[dict[str, Any]]:
    for name, declared in declarations().items():
        if declared.role in roles and name not in DEVELOPED_ON:
            try:
                data = load_atlas_set(name)
            except SievelabError as error:
                print(f"Skipping {name}: {str(error).splitlines()[0]}")
                continue
            for learner, results in _cross_validate(data, r).items():
                value, seconds = np.mean(results, axis=0)
                row = {"dataset": name, "metric": MEASURES[declared.role], "learner": learner}
                yield row | {"value": value, "seconds": seconds}


def _cross_validate(data: AtlasSet, r: subprocess.Popen) -> dict[str, list[tuple[float, float]]]:
    task, rng, results = data.task.own(), np.random.default_rng(0), defaultdict(list)
    ours: dict[str, Learner] = {"adaptive": adaptive.Learner("balanced"), "ridge": ridge.Learner("balanced")}
    pipeline = Pipeline("none", keep_everything, learner=ours["ridge"], steps=Steps(**data.steps))
    for _ in range(REPEATS):
        folds = assign_folds(task.outcome.strata, rng, task.units)
        for fold in range(FOLDS):
            training = pipeline.prepare(task.take(np.flatnonzero(folds != fold)))
            test, X, y = task.take(np.flatnonzero(folds == fold)), training.task.X, training.task.outcome
            prepare = training.preprocessor
            new = prepare.apply(columns(test.X, prepare.inputs(prepare.features)), test.batches, prepare.features)
            new = training.standardization.apply(new)
            for name, learner in ours.items():
                start = time.process_time()
                model = learner.fit(X, y, covariates=None, groups=training.groups, rng=rng)
                seconds, predictions = time.process_time() - start, model.predict(new)
                predicted = predictions.codes if isinstance(y, Classes) else predictions.decisions
                results[name].append((measure(test.outcome, predicted, task.outcome), seconds))
            answers = predict_by_glmnet(r, X, y, new, assign_folds(y.strata, rng, training.groups))
            for alpha, answer in zip(ALPHAS, answers, strict=True):
                results[f"glmnet {alpha}"].append((measure(test.outcome, answer[1:], task.outcome), answer[0]))
    return results


def predict_by_glmnet(
    r: subprocess.Popen,
    X: Matrix,
    y: Outcome,
    test: Matrix,
    folds: Indices,
    alphas: Sequence[float] = ALPHAS,
    scores: bool = False,
) -> Matrix:
    """A row for each alpha: the CPU seconds, and then the predictions. With `scores`, log-odds in place of classes."""
    inputs: dict[str, Any] = {"X": X, "test": test, "folds": folds, "alphas": alphas, "weights": np.ones(len(X))}
    inputs["scores"] = scores
    if isinstance(y, Classes):
        inputs |= {"y": y.codes, "weights": sample_weights(y.codes, len(y.names), "balanced")}
    else:
        inputs |= {"y": y.event, "time": y.time} if isinstance(y, Survival) else {"y": y.target}
    with tempfile.TemporaryDirectory() as folder:
        for name, values in inputs.items():
            np.asarray(values, float).T.ravel().tofile(Path(folder, name))
        print(folder, FAMILIES[y.kind], sep="\n", file=r.stdin, flush=True)
        if not (r.stdout and r.stdout.readline()):
            sys.exit("Error: cv.glmnet failed")
        return np.fromfile(Path(folder, "answers")).reshape(len(alphas), -1)


def measure(y: Outcome, predicted: Vector | Indices, whole: Outcome) -> float:
    if isinstance(y, Classes):
        return float(np.mean([(predicted[y.codes == code] != code).mean() for code in np.unique(y.codes)]))
    if isinstance(y, Continuous):
        return float(1 - np.square(y.target - predicted).mean() / whole.target.var())
    assert isinstance(y, Survival)
    comparable = y.event[:, None] & (y.time[:, None] < y.time)
    return float((1 + np.sign(predicted[:, None] - predicted)[comparable].mean()) / 2)
