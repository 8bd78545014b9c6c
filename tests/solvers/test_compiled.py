"""The cache of compiled kernels, as the nodes of a cluster share it."""

import fcntl
import os

import numba
import numpy as np
import pytest

from sievelab.solvers import compiled


def total(values):
    return values[0] + values[1]


@pytest.fixture
def new_process(tmp_path, monkeypatch):
    """Make the kernel as a process that has just started would."""

    def start():
        compiled.cache_folder.cache_clear()
        return compiled.kernel(total)

    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    yield start
    compiled.cache_folder.cache_clear()


def loads(kernel, values=(1.5, 2.0)):
    """Check the answer, and say whether the code came from the cache."""
    before = kernel.stats.cache_hits.total()
    assert kernel(np.array(values)) == sum(values)
    return kernel.stats.cache_hits.total() > before


def test_each_form_is_kept(new_process):
    assert not loads(new_process()) and not loads(new_process(), (1, 2))
    assert loads(new_process()) and loads(new_process(), (1, 2))


def test_no_other_process_can_save_while_one_does(new_process, monkeypatch):
    def is_locked():
        with (compiled.cache_folder() / "lock").open("a") as lock:
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                return True
        return False

    locked, replace = [], os.replace
    monkeypatch.setattr(os, "replace", lambda *paths: locked.append(is_locked()) or replace(*paths))
    loads(new_process())
    assert locked == [True, True] and not is_locked()  # The index and the code.


def test_another_cpu_has_another_folder(new_process, monkeypatch):
    new_process()
    here = compiled.cache_folder()
    monkeypatch.setattr(numba.config, "CPU_NAME", "another")
    new_process()
    assert compiled.cache_folder() != here


def test_kernels_run_where_nothing_can_be_written(new_process, monkeypatch, tmp_path):
    monkeypatch.setattr(compiled, "_writable", lambda folder: False)
    assert not loads(new_process()) and not list(tmp_path.iterdir())
