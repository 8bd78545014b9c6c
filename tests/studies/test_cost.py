import numpy as np

from sievelab.pipeline.memory import is_changed, working_memory
from sievelab.pipeline.preprocessing import Steps
from sievelab.studies.evaluate.cost import estimate
from sievelab.task.outcomes import Classes, Survival
from sievelab.task.task import Task


def told(samples, features, splits, methods=5, outcome=None):
    task = Task(np.broadcast_to(0.0, (samples, features)), outcome or Classes(np.arange(samples) % 2, ("a", "b")))
    return estimate(task, splits, methods, cores=2, job_bytes=working_memory(samples, features))


def test_a_long_run_is_announced_with_remedies_and_a_short_one_is_not():
    assert all(word in told(200, 450_000, 10) for word in ("minutes", "GB", "--splits", "--methods", "--cores"))
    assert told(60, 2000, 100) is None
    assert told(86, 7000, 50, 2, Survival(np.ones(86, bool), np.arange(86.0))) and not told(86, 7000, 50, 2)
    assert told(200, 50_000, 25) and not told(200, 50_000, 2, methods=0)
    assert told(1000, 200, 25) and not told(100, 2000, 25)


def test_memory_allows_for_preprocessing_and_for_pairs_of_samples():
    X = np.ones((3, 4))
    assert not is_changed(X, Steps(), batched=False)
    assert is_changed(X, Steps(log=True), False) and is_changed(X, Steps(), True)
    assert is_changed(X * np.nan, Steps(), False)
    assert working_memory(200, 450_000) < 8e9 < working_memory(200, 450_000, changed=True)
    assert working_memory(10_000, 200) < 8 * 10_000**2 * 2 < working_memory(10_000, 3000)
