"""The default model on the atlas's sets as published, against no preparation, and `cv.glmnet` with one by hand."""

import subprocess
from collections.abc import Iterator
from typing import Any

import numpy as np

from benchmarks.accuracy import MEASURES, measure, predict_by_glmnet, start_glmnet
from sievelab.datasets.atlas import declarations, load_atlas_set
from sievelab.errors import SievelabError
from sievelab.evaluation.plan import ADAPTIVE, Plan
from sievelab.evaluation.settings import configure
from sievelab.learners import adaptive
from sievelab.methods.none import keep_everything
from sievelab.pipeline.pipeline import Pipeline
from sievelab.pipeline.preprocessing import Steps, fit_preprocessor
from sievelab.studies.atlas.questions import DEVELOPED_ON
from sievelab.task.outcomes import Classes
from sievelab.task.splitting import FOLDS, assign_folds
from sievelab.task.task import Task

REPEATS = 2
ALPHA = 0.5


def rows() -> Iterator[dict[str, Any]]:
    """For each set, the mean of its measure over the same 2 x 5 folds. `cv.glmnet` runs on those with classes."""
    for r in start_glmnet():
        for name, declared in declarations().items():
            if declared.role not in MEASURES:
                continue
            try:
                data = load_atlas_set(name)
            except SievelabError as error:
                print(f"Skipping {name}: {str(error).splitlines()[0]}")
                continue
            task, by_hand = data.task.own(), Steps(**data.steps)
            automatic = default_steps(task)
            chosen = fit_preprocessor(task.X, automatic, task.batches, task.outcome).preparation
            yield {
                "dataset": name,
                "developed_on": name in DEVELOPED_ON,
                "metric": MEASURES[declared.role],
                "chosen": ", ".join(part.step for part in chosen),
                "auto": np.mean([score_adaptive(task, *fold, automatic) for fold in folds(task)]),
                "none": np.mean([score_adaptive(task, *fold, Steps()) for fold in folds(task)]),
                "glmnet": np.mean([score_glmnet(task, *fold, by_hand, r) for fold in folds(task)])
                if task.classes
                else None,
            }


def default_steps(task: Task) -> Steps:
    """Those of the model on all the features, in `evaluate` without flags."""
    plan = Plan("data", configure("data", "data", task.outcome.as_table()[1], None))
    return Steps(**plan.arms[ADAPTIVE].spec.steps or {})


def folds(task: Task) -> Iterator[tuple[Task, Task]]:
    """The training and the test samples."""
    for repeat in range(REPEATS):
        fold_of = assign_folds(task.outcome.strata, np.random.default_rng(repeat), task.units)
        for fold in range(FOLDS):
            yield task.take(np.flatnonzero(fold_of != fold)), task.take(np.flatnonzero(fold_of == fold))


def score_adaptive(task: Task, training: Task, test: Task, steps: Steps) -> float:
    predictions = _pipeline(steps).fit(training, np.random.default_rng(0)).predict(test)
    predicted = predictions.codes if isinstance(task.outcome, Classes) else predictions.decisions
    return measure(test.outcome, predicted, task.outcome)


def score_glmnet(task: Task, training: Task, test: Task, steps: Steps, r: subprocess.Popen) -> float:
    prepared = _pipeline(steps).prepare(training)
    new = prepared.standardization.apply(prepared.preprocessor.apply_to_all(test.X, test.batches))
    inner = assign_folds(training.outcome.strata, np.random.default_rng(0), prepared.groups)
    (answer,) = predict_by_glmnet(r, prepared.task.X, training.outcome, new, inner, [ALPHA])
    return measure(test.outcome, answer[1:], task.outcome)


def _pipeline(steps: Steps) -> Pipeline:
    return Pipeline("none", keep_everything, learner=adaptive.Learner("balanced"), class_weight="balanced", steps=steps)
