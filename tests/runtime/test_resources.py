from types import SimpleNamespace

import numpy as np
import pytest

from sievelab.runtime.experiment import Experiment
from sievelab.runtime.resources import needs
from sievelab.task.outcomes import Classes
from sievelab.task.stored import write_task
from sievelab.task.task import Task

CELL = {"l": 100, "n": 5000}


def asked(cells=(CELL, CELL), numbers="0-99", data=None, settings=()):
    stem = f"n0_s{numbers}"
    return SimpleNamespace(**needs(Experiment("toy", "splits", 0, {stem: cells}, {}), stem, data, *settings))


@pytest.mark.parametrize(
    ("l", "n", "seconds", "megabytes"),
    [(100, 5000, 0.057, 283), (100, 20_000, 0.15, 341), (400, 5000, 0.6, 341), (1000, 5000, 8.9, 465)],
)
def test_a_request_covers_the_measured_job_without_excess(l, n, seconds, megabytes):
    request = asked([{"l": l, "n": n}], "0-9999")
    assert 2 < 60 * request.runtime / (10_000 * seconds) < 6 and 2 < request.mem_mb / megabytes < 4


def test_more_cells_and_slower_settings_ask_for_more_time():
    assert asked().runtime < asked([CELL] * 20).runtime
    assert asked().runtime < asked(settings=["cv"]).runtime < asked(settings=["select", "cvxpy"]).runtime


def test_open_sizes_are_those_of_the_data(tmp_path):
    names = tuple(map(str, range(3000)))
    task = Task(np.zeros((40, 3000)), Classes.of_signs(np.resize([-1, 1], 40)), "mine", names, names[:40])
    write_task(path := tmp_path / "mine.parquet", task)
    known = asked([{"l": 40, "n": 3000}], "0-9999", path)
    assert asked([{}], "0-9999", path) == known != asked([{}], "0-9999", tmp_path / "not yet")
