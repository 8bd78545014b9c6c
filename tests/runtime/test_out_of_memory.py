"""Lack of memory is a fact about the machine, not about a file or a method."""

import os
import subprocess
import sys

import numpy as np
import pyarrow as pa
import pytest

from sievelab.cli.main import main
from sievelab.pipeline.pipeline import Pipeline
from sievelab.resampling import splits
from sievelab.resampling.processes import Lost, isolated
from sievelab.storage.tables import opened, write_table
from sievelab.task.outcomes import Classes
from sievelab.task.task import Task
from tests.resampling.fitting import fit_trial


def swell(*_, **__):
    pa.allocate_buffer(2**60)


def test_a_command_says_so_and_does_not_blame_the_file(tmp_path, monkeypatch):
    (tmp_path / "a.csv").write_text("id,x,y\na,1,2\nb,3,4\n")
    monkeypatch.setattr("sievelab.datasets.readers.delimited._parse", swell)
    with pytest.raises(SystemExit, match="Error: out of memory"):
        main(["inspect", str(tmp_path / "a.csv")])


def test_a_result_file_is_not_called_damaged(tmp_path):
    write_table(tmp_path / "table.parquet", pa.table({"a": [1]}))
    with pytest.raises(MemoryError), opened(tmp_path / "table.parquet"):
        swell()


def test_it_is_not_stored_as_a_failed_fit(sample):
    X, y = sample(20, 5)
    task = Task(X, Classes.of_signs(y))
    trial = splits.Trial(next(splits.plan({"test_fraction": 0.2}, [0], 1, task)), task)
    assert fit_trial(Pipeline("wrong", lambda *_, **__: 1 / 0), trial, keep_going=True)["status"].startswith("failed")
    with pytest.raises(MemoryError):
        fit_trial(Pipeline("large", swell), trial, keep_going=True)


def test_an_isolated_fit_costs_no_other_its_result():
    found = isolated(lambda size: np.empty(size, np.uint8).size, [2**60, 3], timeout=300, kind=int)
    assert list(found) == [Lost("out of memory"), 3]


@pytest.mark.parametrize("entry", ["import sievelab.runtime.script", "main(['inspect', sys.argv[1]])"])
def test_our_processes_reserve_nothing_for_arrow(tmp_path, entry):
    (tmp_path / "a.csv").write_text("id,x,y\na,1,2\nb,3,4\n")
    code = f"import sys; from sievelab.cli.main import main; {entry}; import pyarrow as pa"
    command = [sys.executable, "-c", f"{code}; print(pa.default_memory_pool().backend_name)", tmp_path / "a.csv"]
    env = {name: value for name, value in os.environ.items() if not name.startswith("ARROW_")}
    assert subprocess.check_output(command, env=env, text=True).split()[-1] == "system"
