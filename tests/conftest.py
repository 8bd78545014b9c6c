import os
import shutil
import subprocess
from pathlib import Path

for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"):
    os.environ.setdefault(variable, "1")
os.environ["SIEVELAB_OFFLINE"] = "1"

import numpy as np  # noqa: E402
import pytest  # noqa: E402
from hypothesis import settings  # noqa: E402

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared():
    folder = Path(__file__).parents[2] / "shared"
    if not (folder / "data").is_dir():
        pytest.skip("needs the real data sets in ../shared")
    return folder


@pytest.fixture(scope="session")
def run_r():
    """Run R code in a folder, and return what it prints. Without R or the package, skip; under CI=true, fail."""

    def run(package, code, folder):
        absent = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        if not shutil.which("Rscript"):
            absent("needs R")
        (folder / "run.R").write_text(f'if (!requireNamespace("{package}", quietly = TRUE)) quit(status = 77)\n{code}')
        done = subprocess.run(["Rscript", "run.R"], cwd=folder, capture_output=True, text=True, check=False)
        if done.returncode == 77:
            absent(f"needs R's {package}")
        assert done.returncode == 0, done.stderr
        return done.stdout

    return run


@pytest.fixture(scope="session")
def sample():
    """Make noise in which the first `informative` columns are shifted by the label."""

    def make(l, n, seed=0, informative=2, shift=0.5, positives=None):
        y = np.where(np.arange(l) < (positives or l // 2), 1.0, -1.0)
        X = np.random.default_rng(seed).standard_normal((l, n))
        X[:, :informative] += shift * y[:, None]
        return X, y

    return make
