import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from sievelab.errors import SievelabError
from sievelab.learners import adaptive, forest, ridge, svm
from sievelab.methods.none import keep_everything
from sievelab.pipeline.pipeline import Pipeline
from sievelab.pipeline.preprocessing import Steps, fit_preprocessor
from sievelab.resampling import splits


def on_batches(rng, sizes, tie):
    """Noise with batch effects. A share `tie` of the samples take their class from the batch."""
    batch = np.repeat(np.arange(len(sizes)), sizes)
    y = np.where(rng.random(batch.size) < tie, batch, np.arange(batch.size)) % 2
    return rng.normal(size=(batch.size, 100)) + 1.5 * rng.normal(size=(len(sizes), 100))[batch], y, batch


def held_out_auc(tasks, learner, steps):
    areas = []
    for seed, task in enumerate(tasks):
        trial = splits.Trial(next(splits.plan({"test_fraction": 0.3}, [0], seed, task)), task)
        pipeline = Pipeline("all", keep_everything, learner=learner, steps=steps)
        fitted = pipeline.fit(trial.training(), np.random.default_rng(seed))
        areas.append(roc_auc_score(trial.test().y, fitted.predict(trial.test()).decisions))
    return np.mean(areas)


@pytest.mark.parametrize(
    ("learner", "sizes", "tie"),
    [
        (svm, [2, 3, 3] * 10, 1),
        (ridge, [2, 3, 3] * 10, 0.8),
        (ridge, [2] * 40, 0),
        (ridge, [20] * 4, 0.8),
        (adaptive, [1, 2, 3, 4, 5] * 6, 1),
    ],
)
def test_noise_in_batches_of_any_size_predicts_nothing(rng, task_of, learner, sizes, tie):
    tasks = [task_of(X, y, batches=batch) for X, y, batch in (on_batches(rng, sizes, tie) for _ in range(15))]
    assert held_out_auc(tasks, learner.Learner(), Steps()) == pytest.approx(0.5, abs=0.1)


@pytest.mark.parametrize("learner", [ridge.Learner(), forest.Learner(trees=20)])
def test_what_a_whole_batch_lacks_does_not_give_its_class_away(rng, task_of, learner):
    tasks = []
    for _ in range(15):
        X, y, batch = on_batches(rng, [8] * 10, 0.8)
        tasks.append(task_of(np.where((rng.random((10, 100)) < 0.2)[batch], np.nan, X), y, batches=batch))
    assert held_out_auc(tasks, learner, Steps(impute="detection_limit")) == pytest.approx(0.5, abs=0.1)


def test_a_batch_for_each_sample_is_refused(rng):
    with pytest.raises(SievelabError, match="no two training samples share a batch"):
        fit_preprocessor(rng.normal(size=(4, 3)), Steps(), list("abcd"))


@pytest.mark.parametrize(
    ("sizes", "tie", "invalidating"),
    [
        ([30] * 3, 0, []),
        ([30] * 4, 0.7, [False]),
        ([30] * 2, 1, [True]),
        ([4] * 20, 0, [False]),
        ([40, 40, 1], 0, [False]),
        ([1] * 50 + [10], 0, [True]),
    ],
)
def test_declared_batches_that_are_tied_or_small(rng, warned, sizes, tie, invalidating):
    X, y, batch = on_batches(rng, sizes, tie)
    found = warned(X, y, {"batch": batch}, batches=batch)
    assert [(warning.kind, warning.invalidates) for warning in found] == [("batch", flag) for flag in invalidating]


@pytest.mark.parametrize(("tie", "invalidates"), [(0, False), (0.7, True)])
def test_a_batch_that_was_not_declared(rng, warned, tie, invalidates):
    X, y, batch = on_batches(rng, [25] * 4, tie)
    (warning,) = warned(X, y, {"Plate": batch})
    assert (warning.kind, warning.invalidates) == ("batch", invalidates)
    assert "--batch Plate" in warning.message


def test_a_batch_that_leaves_no_trace_needs_no_flag(rng, warned):
    assert not warned(rng.normal(size=(100, 100)), np.arange(100) % 2, {"plate": np.arange(100) // 25})
