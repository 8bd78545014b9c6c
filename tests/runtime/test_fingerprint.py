import json
import subprocess
import sys
from importlib import metadata
from pathlib import Path

import pytest

from sievelab.locations import WORKFLOW_ROOT
from sievelab.methods.registry import BUILT_IN
from sievelab.runtime.fingerprint import _version, fingerprint, source_files


def test_only_code_counts_and_neighbours_count_too(tmp_path):
    def hashed(folder, own, neighbour):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "mine.py").write_text(own)
        (tmp_path / folder / "beside.py").write_text(neighbour)
        return fingerprint(f"{tmp_path / folder}/mine.py:f")

    code = "def f():\n    import beside\n"
    original = hashed("a", code, "x = 1")
    assert hashed("b", f'"""Words."""\n# More.\n{code}', "x  =  1") == original
    assert hashed("c", code, "x = 2") != original
    assert hashed("d", code + "    return 1\n", "x = 1") != original


def test_a_method_is_covered_by_its_own_jobs_alone():
    names = {path.name for path in source_files(f"{WORKFLOW_ROOT}/scripts/fit.py:run", BUILT_IN["rfe"].use)}
    assert {"rfe.py", "shrinking.py", "smo.py", "reference.py"} <= names
    assert not names & {"pc.py", "arom.py", "lpsvm.py", "simplex.py", "registry.py", "truth_scoring.py"}


@pytest.mark.parametrize(
    ("upgraded", "stale"),
    [
        ("numpy", {"rfe", "rows", "mine"}),
        ("llvmlite", {"rfe"}),
        ("clarabel", {"rfe"}),
        ("scikit-learn", {"mine"}),
        ("PyYAML", {"mine"}),
        ("pyarrow", set()),
    ],
)
def test_an_upgrade_makes_stale_what_computes_with_it(tmp_path, monkeypatch, upgraded, stale):
    (tmp_path / "mine.py").write_text("import json, yaml\nfrom sklearn import svm\n")
    targets = {"rfe": BUILT_IN["rfe"].use, "rows": "sievelab.storage.rows", "mine": f"{tmp_path}/mine.py:f"}
    before, version = {name: fingerprint(target) for name, target in targets.items()}, metadata.version
    monkeypatch.setattr(metadata, "version", lambda name: "99" if name == upgraded else version(name))
    monkeypatch.setattr("sievelab.runtime.fingerprint._version", _version.__wrapped__)
    assert {name for name, target in targets.items() if fingerprint(target) != before[name]} == stale


def test_a_package_that_finds_its_modules_is_covered_whole(tmp_path):
    (tmp_path / "kinds").mkdir()
    (tmp_path / "kinds/__init__.py").write_text("from sievelab.loading import modules_of")
    (tmp_path / "kinds/new.py").write_text("")
    (tmp_path / "mine.py").write_text("import kinds")
    assert tmp_path / "kinds/new.py" in source_files(f"{tmp_path}/mine.py:f")


IMPORT_EACH_AFRESH = """
import importlib, json, sys

loaded = {}
for module in sys.argv[1:]:
    for name in [name for name in sys.modules if name.partition(".")[0] == "sievelab"]:
        del sys.modules[name]
    importlib.import_module(module)
    loaded[module] = [module.__file__ for name, module in sys.modules.items() if name.startswith("sievelab.")]
print(json.dumps(loaded))
"""


def test_a_fingerprint_covers_what_python_imports_for_each_job_and_method():
    targets = {f"scripts.{path.stem}": f"{path}:run" for path in WORKFLOW_ROOT.glob("scripts/*.py")}
    targets |= {definition.use.partition(":")[0]: definition.use for definition in BUILT_IN.values()}
    command = [sys.executable, "-c", IMPORT_EACH_AFRESH, *sorted(targets)]
    loaded = json.loads(subprocess.check_output(command, cwd=WORKFLOW_ROOT))
    assert len(loaded) > 20
    for module, files in loaded.items():
        assert {Path(file).resolve() for file in files} <= source_files(targets[module]), module
