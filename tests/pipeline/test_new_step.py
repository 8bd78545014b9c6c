"""A step is one file. The package's list of folders stands in here for dropping the file into it."""

import json
import subprocess
import sys

import numpy as np
import pandas as pd

STEP = """
from dataclasses import dataclass

import numpy as np

from sievelab.arrays import Vector
from sievelab.options import option
from sievelab.pipeline.step import Step


@dataclass(frozen=True)
class Cap(Step):
    name = "cap"
    order = 15
    highest: Vector

    @dataclass(frozen=True)
    class Options:
        cap: float | None = option(None, "lower each value to this quantile of its feature", "Q", gt=0, le=1)

    @classmethod
    def fit(cls, training):
        return cls(np.quantile(training.values, training.options.cap, axis=0))

    def transform(self, X, batches):
        return np.minimum(X, self.highest)

    def equation(self, shown):
        return [f"{name} is at most {self.highest[j]}" for j, name in shown.items()]
"""

PROGRAM = """
import json
import pandas as pd
import sievelab.pipeline.steps
sievelab.pipeline.steps.__path__.append(".")

from sievelab.cli.main import main
from sievelab.evaluation.settings import DataSource

main("fit table.csv --label y --size 2 --log --cap 0.8 --out model.json".split())
main("predict --model model.json --unlabeled table.csv --out labels.csv".split())
table = pd.read_csv("table.csv", index_col=0)
model = sievelab.fit(table.drop(columns="y"), table.y, size=2, log=True, cap=0.8)
print(json.dumps({"config": DataSource(path="table.csv", cap=0.8).steps, "equation": model.equation()}))
"""


def test_a_step_in_one_file_is_an_option_and_in_the_model(tmp_path):
    codes = np.arange(30) % 2
    X = np.exp(np.random.default_rng(0).normal(size=(30, 5)) + 6 * np.outer(codes, [0, 1, 0, 1, 0]))
    table = pd.DataFrame(X, pd.Index([f"s{i}" for i in range(30)], name="sample"), list("pqrst"))
    table.assign(y=np.array(["a", "b"])[codes]).to_csv(tmp_path / "table.csv")
    (tmp_path / "cap.py").write_text(STEP)
    done = subprocess.run([sys.executable, "-c", PROGRAM], cwd=tmp_path, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    found, steps = json.loads(done.stdout.splitlines()[-1]), json.loads((tmp_path / "model.json").read_text())["steps"]
    assert found["config"]["cap"] == 0.8
    assert [step["kind"] for step in steps] == ["log", "cap", "limits", "impute_mean"]
    np.testing.assert_allclose(steps[1]["highest"], np.quantile(np.log2(1 + X[:, [1, 3]]), 0.8, axis=0))
    assert f"s is at most {steps[1]['highest'][1]}" in found["equation"]
    assert pd.read_csv(tmp_path / "labels.csv")["label"].tolist() == ["a", "b"] * 15
