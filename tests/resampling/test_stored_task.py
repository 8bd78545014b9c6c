import subprocess
import sys
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pytest

from sievelab.errors import SievelabError
from sievelab.storage.tables import write_table
from sievelab.task.outcomes import Classes
from sievelab.task.stored import read_task, write_task
from sievelab.task.task import Task

DATA = Task(
    name="toy",
    X=np.asfortranarray(np.random.default_rng(0).normal(size=(3, 2))),
    outcome=Classes.of_signs([1, -1, 1], ("no", "yes")),
    feature_names=("α", "b"),
    sample_ids=("s1", "s2", "s3"),
)
ANNOTATED = replace(DATA, groups=("p", "p", "q"), batches=("x", "y", "y"), held_out=np.array([False, False, True]))


@pytest.mark.parametrize("data", [DATA, ANNOTATED, Task.missing("toy")], ids=["plain", "annotated", "missing"])
def test_every_field_comes_back(tmp_path, data):
    write_task(tmp_path / "toy.parquet", data)
    read = read_task(tmp_path / "toy.parquet")
    np.testing.assert_equal(*(vars(task) | {"outcome": (task.y, task.classes)} for task in (read, data)))
    assert read.X.shape == data.X.shape
    assert read.X.flags.c_contiguous
    assert read.X.dtype == read.y.dtype == np.float64
    assert read.available == bool(data.sample_ids)


def test_reading_makes_no_slow_import(tmp_path):
    write_task(tmp_path / "toy.parquet", ANNOTATED)
    script = (
        "import sys; from sievelab.task.stored import read_task; read_task(sys.argv[1]);"
        "print(sorted({'pandas', 'scipy', 'rdata'} & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", script, tmp_path / "toy.parquet"], text=True) == "[]\n"


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"X": np.zeros(3)}, "samples x features"),
        ({"feature_names": ("a",)}, "1 feature names for 2 features"),
        ({"batches": ("x",)}, "batches has 1 entries for 3 samples"),
    ],
)
def test_parts_that_do_not_fit_are_refused(change, message):
    with pytest.raises(SievelabError, match=message):
        replace(DATA, **change)


def test_another_result_file_is_refused(tmp_path):
    write_table(tmp_path / "risks.parquet", pa.table({"risk": [0.1]}))
    with pytest.raises(SievelabError, match=r"risks\.parquet: not a prepared data set"):
        read_task(tmp_path / "risks.parquet")
