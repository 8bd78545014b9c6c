"""The loop on several cores."""

import os
from dataclasses import replace

import numpy as np
import pytest

from sievelab.errors import SievelabError
from sievelab.resampling.arms import Arm
from sievelab.resampling.processes import in_parallel
from sievelab.resampling.resample import resample
from sievelab.resampling.splits import draw_trials
from sievelab.runtime.config import load_settings
from sievelab.runtime.pipelines import learner, pipelines
from sievelab.task.outcomes import Classes
from sievelab.task.task import Task


def test_fits_depend_neither_on_the_cores_nor_on_the_other_arms(sample):
    X, y = sample(40, 60)
    settings, trials = load_settings({}), draw_trials(Task(X, Classes.of_signs(y)), range(9), 1, 0.2)
    spec = replace(pipelines(settings, ["pc"], size_rule=5, steps={})["pc"], learner=learner(settings, "ridge"))
    together = resample(trials, [Arm(replace(spec, steps={"log": True})), Arm(spec, sizes=[2, 5])], n_jobs=2)
    for (_, (_, (_, cut))), (_, ((alone,),)) in zip(together, resample(trials, [Arm(spec)]), strict=True):
        assert cut.split == alone.split
        np.testing.assert_array_equal(cut.predictions.decisions, alone.predictions.decisions)


def test_workers_are_other_processes_and_one_that_dies_is_reported():
    assert os.getpid() not in list(in_parallel(lambda _: os.getpid(), range(4), 2))
    with pytest.raises(SievelabError, match="--cores"):
        list(in_parallel(os._exit, range(4), 2))
