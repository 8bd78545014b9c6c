"""The last commit beside a release: the time and memory of the default `evaluate`, of `make` and of `make test`."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from benchmarks.scale import write_table
from benchmarks.usage import Usage, measure

ROOT = Path(__file__).parents[1]
RELEASE = "c375aba"
SIEVELAB, PYTEST = (str(Path(sys.executable).with_name(name)) for name in ("sievelab", "pytest"))

TABLES = {
    "example": "examples/expression.csv --labels examples/samples.csv --label diagnosis --group patient --batch batch",
    "100x5000": "../100x5000/values.csv --labels ../100x5000/labels.csv",
    "1000x5000": "../1000x5000/values.csv --labels ../1000x5000/labels.csv",
    "beer_lung": "atlas:beer_lung",
}
TARGETS = {
    "make": [SIEVELAB, "run", "--cores", "all", "paper"],
    "test": [PYTEST, "-n", "auto", "--maxprocesses", "4", "--dist", "loadfile"],
}
"""What the Makefile runs once it has set up. Both commits use this interpreter's packages."""


def rows(release: str, cases: Sequence[str], keep: Path | None) -> Iterator[dict[str, Any]]:
    """A ratio is the last commit's figure over the release's. The clones and their results stay in `keep`, if given."""
    with tempfile.TemporaryDirectory() as temporary:
        scratch = (keep or Path(temporary)).resolve()
        scratch.mkdir(parents=True, exist_ok=not keep)
        (scratch / "shared").symlink_to(ROOT.parent / "shared")
        clones = [_check_out(release, scratch / "release"), _check_out("HEAD", scratch / "head")]
        for case in cases:
            if case[0].isdigit():
                (scratch / case).mkdir()
                write_table(scratch / case, *map(int, case.split("x")))
            before, after = (_run_case(case, clone) for clone in clones)
            for figure, old, new in zip(Usage._fields, before, after, strict=True):
                print(f"{case}: {figure} {old:,.1f} -> {new:,.1f}", flush=True)
                yield {"case": case, "figure": figure, "release": old, "head": new, "ratio": new / old}


def _check_out(commit: str, clone: Path) -> Path:
    """With its bytecode, and with this folder's downloads."""
    named = subprocess.check_output(["git", "rev-parse", "--verify", commit], cwd=ROOT, text=True).strip()
    subprocess.run(["git", "clone", "--quiet", "--no-checkout", ROOT, clone], check=True)
    subprocess.run(["git", "checkout", "--quiet", "--detach", named], cwd=clone, check=True)
    subprocess.run([sys.executable, "-m", "compileall", "-q", "src"], cwd=clone, check=True)
    if (ROOT / "data/raw").exists():
        (clone / "data/raw").symlink_to(ROOT / "data/raw")
    return clone


def _run_case(case: str, clone: Path) -> Usage:
    """A first run, which is not counted, compiles the kernels."""
    environment = os.environ | {"PYTHONPATH": str(clone / "src")}
    if case in TARGETS:
        first, second = [sys.executable, "-m", "sievelab.runtime.kernels"], TARGETS[case]
        environment |= {"SIEVELAB_OFFLINE": "1"} if case == "test" else {}
    else:
        command = [SIEVELAB, "evaluate", *TABLES[case].split(), "--out"]
        first, second = [*command, f"evaluated/{case}_first", "--splits", "2"], [*command, f"evaluated/{case}"]
    measure(first, clone, environment)
    return measure(second, clone, environment)
