"""The wheel, outside the checkout, through the commands of the tutorial."""

import os
import re
import shutil
import site
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pandas as pd
import pytest
import yaml
from hatchling.builders.wheel import WheelBuilder
from numba.core.caching import UserProvidedCacheLocator

from sievelab.runtime.fingerprint import fingerprint
from sievelab.solvers.compiled import cache_folder

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """A shell in a new environment that has the wheel, and borrows this one's other packages."""
    folder = tmp_path_factory.mktemp("install")
    (wheel,) = WheelBuilder(str(ROOT)).build(directory=str(folder), versions=["standard"])
    venv.create(folder / "venv", symlinks=True)
    env = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    env["PATH"] = f"{folder}/venv/bin:{os.defpath}"
    env["NUMBA_CACHE_DIR"] = str(folder)
    pip = [sys.executable, "-m", "pip", "--python", folder / "venv/bin/python", "install", "--no-index", "--no-deps"]
    subprocess.run([*pip, wheel], env=env, check=True, capture_output=True)
    packages = Path(sysconfig.get_path("purelib", "venv", {"base": str(folder / "venv")}))
    # A folder that a .pth file names is searched last, and its own .pth files (an editable install's) are not read.
    (packages / "borrowed.pth").write_text("\n".join(site.getsitepackages()))
    (packages / "yaml").symlink_to(Path(yaml.__file__).parent)  # A real install has its dependencies beside it.
    # The wheel's kernels are the checkout's, which Numba files under their path: compile them once.
    ours, theirs = (
        UserProvidedCacheLocator.get_suitable_cache_subpath(str(place / "sievelab/solvers/compiled.py"))
        for place in (ROOT / "src", packages)
    )
    if (cache_folder() / ours).exists():
        shutil.copytree(cache_folder() / ours, folder / cache_folder().name / theirs)
    work = folder / "an analyst's folder"
    work.mkdir()

    def shell(script):
        done = subprocess.run(["bash", "-ec", script], cwd=work, env=env, text=True, capture_output=True, check=False)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout + done.stderr

    root = shell("python -c 'from sievelab.locations import WORKFLOW_ROOT; print(WORKFLOW_ROOT)'")
    assert Path(root.strip()) == packages.resolve() / "sievelab/_workflow"
    return shell, work


def test_the_tutorial(installed):
    shell, work = installed
    tutorial = re.sub(r"(splits[ =])\d+", r"\g<1>10", (ROOT / "docs/tutorial.md").read_text())
    tutorial = tutorial.replace("--out evaluation", "--splits 10 --out evaluation")
    blocks = re.findall(r"```sh\n(.*?)```", tutorial, re.DOTALL)
    output, out = shell("".join(blocks)), work / "example/evaluation"
    assert "Report: evaluation/report.html" in output
    assert "results/jobs/evaluate-biopsies/method-lpsvm" in output

    splits = pd.read_parquet(out / "tables/learners.parquet")
    assert splits.groupby("learner")["split"].nunique().to_dict() == {"adaptive": 10, "ridge": 10}
    true = pd.read_csv(out / "tables/differences.csv")["symbol"].str.startswith("SIGNAL")
    assert true.sum() >= 6
    assert true.mean() >= 0.7
    page = (out / "report.html").read_text()
    assert "On the independent cohort" in page
    assert "an analyst" not in page
    (patient,) = pd.read_csv(work / "example/patient_label.csv").to_dict("records")
    assert (patient["sample"], patient["label"], patient["probability_tumour"] > 0.5) == ("P41a", "tumour", True)
    (python,) = re.findall(r"```python\n(.*?)```", tutorial, re.DOTALL)
    assert "'answer': 'yes'" in shell(f"cd example; python - <<'END'\n{python}END")

    (command,) = (block for block in blocks if block.startswith("sievelab evaluate"))
    answer = (out / "answer.json").read_bytes()
    shell(f"cd example; touch expression.csv; {command}")
    assert (out / "answer.json").read_bytes() == answer


def test_fingerprints_are_those_of_the_checkout(installed):
    shell, _ = installed
    code = (
        "from sievelab.locations import WORKFLOW_ROOT; from sievelab.runtime.fingerprint import fingerprint;"
        'print(fingerprint(f"{WORKFLOW_ROOT}/scripts/fit.py:run"))'
    )
    assert shell(f"python -c '{code}'").strip() == fingerprint(f"{ROOT}/scripts/fit.py:run")


def test_every_target_can_be_planned_from_the_wheel(installed):
    shell, _ = installed
    assert "results/quick/figures/fig7.png" in shell("sievelab run all --configfile config/quick.yaml --dry-run")
