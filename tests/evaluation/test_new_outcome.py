"""An outcome is three files. Here one is added to a copy of the package, with an option, a link and a measure."""

import json
import os
import shutil
import subprocess
import sys

import numpy as np
import pandas as pd

from sievelab.locations import PACKAGE
from sievelab.solvers.compiled import cache_folder

OUTCOME = """
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from sievelab.options import option
from sievelab.task.labels import LabelOption
from sievelab.task.outcomes.continuous import Continuous, Identity


@dataclass(frozen=True)
class TitreOptions(LabelOption):
    dilution: float | None = option(None, "the factor between two dilutions", "F")


@dataclass(frozen=True)
class SavedTitre:
    kind: Literal["titre"]
    half_width: float

    def restore(self, classes):
        return Titre(np.empty(0)), Identity(self.half_width)


class Titre(Continuous):
    family, kinds, figures, implied_by = "titre", {"titre": "titres"}, ("steps",), ("dilution",)
    Options, Saved = TitreOptions, SavedTitre

    @classmethod
    def read(cls, data, options, like=None):
        found = super().read(data, options, like)
        return replace(found, outcome=cls(np.log(found.outcome.target) / np.log(options.dilution)))

    def save_link(self, link):
        return SavedTitre("titre", link.half_width)

    def prediction_columns(self, predictions):
        return {"dilutions": predictions.decisions}
"""

MEASURES = """
from sievelab.resampling.measures import continuous
from sievelab.resampling.measures.continuous import describe_effect, effects, primary_measures
from sievelab.resampling.measures.measure import Measure

NEAR = Measure("Near", lambda y, p: (abs(y.target - p.decisions) < 1).mean(), "above")
MEASURES = continuous.MEASURES | {"near": NEAR}
"""

FIGURES = """
from sievelab.evaluation.figures.marks import Plot
from sievelab.evaluation.figures.samples import first_held_out


def plots(analysis):
    return {"steps": Plot(steps, "Dilutions", "Of the toy.")}


def steps(analysis, panel):
    table = first_held_out(analysis)
    panel.plot(table["observed"], table["dilutions"], "o")
    return table
"""

PROGRAM = """
from sievelab.cli.main import main
main("evaluate table.csv --label titre --dilution 2 --keep g0 --splits 4 --cores 1 --out out".split())
main("predict --model out/model.json --unlabeled table.csv --out predicted.csv".split())
"""


def test_a_new_outcome_is_evaluated_drawn_saved_and_predicted(tmp_path):
    copy = tmp_path / "src/sievelab"
    shutil.copytree(PACKAGE, copy, copy_function=os.symlink)
    for room, text in {
        "task/outcomes": OUTCOME,
        "resampling/measures": MEASURES,
        "evaluation/figures": FIGURES,
    }.items():
        (copy / room / "titre.py").write_text(text)
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(40, 6))).add_prefix("g").add_prefix("s", axis=0)
    table.assign(titre=2 ** (5 + 2 * table["g0"])).to_csv(tmp_path / "table.csv", index_label="id")
    environment = os.environ | {"PYTHONPATH": str(copy.parent), "NUMBA_CACHE_DIR": str(cache_folder().parent)}
    subprocess.run([sys.executable, "-c", PROGRAM], cwd=tmp_path, env=environment, check=True)

    out = tmp_path / "out"
    assert json.loads((out / "answer.json").read_text())["signal"] == "yes"
    assert pd.read_csv(out / "tables/performance.csv")["near"][0] > 0.9
    assert len(list(out.glob("figures/*steps.png"))) == 1
    assert "Of the toy." in (out / "report.html").read_text()
    np.testing.assert_allclose(pd.read_csv(tmp_path / "predicted.csv")["dilutions"], 5 + 2 * table["g0"], atol=0.5)
