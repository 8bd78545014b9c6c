"""What earlier releases promised: their names still work, and their rows come out again. See README.md."""

import contextlib
import json
import pkgutil
import shutil
from importlib.metadata import version
from pathlib import Path
from types import SimpleNamespace

import pandas as pd
import pytest
import yaml

from sievelab.cli.main import main
from sievelab.locations import WORKFLOW_ROOT
from sievelab.resampling.seeds import derive_seed
from tests.compat import snapshot

HARMLESS = {"command fit --annotation", "command predict --annotation", "python evaluate(*, name='data')"}
"""Two flags that were only ever refused, and a default that now depends on X and is the same for values in memory."""
SHOWN_RULES = {"paper", "challenge", "beyond", "atlas", "verdict", "evaluate", "all", "select", "select_split"}
"""The targets, and the rules whose resources docs/run.md sets. Other rule names are free."""

UNSHOWN_IMPORTS = {"sievelab.studies.evaluate.api", "sievelab.pipeline.model_file", "sievelab.datasets.dataset"}
"""c375aba's list has these from directives of the reference, which prints the classes without their modules."""

UNPREPARED = {"79b9453", "c375aba"}
"""The releases that prepared no values and found no groups unasked."""

UPGRADING = (WORKFLOW_ROOT / "docs/upgrading.md").read_text()


@pytest.fixture(params=sorted((snapshot.HERE / "releases").iterdir()), ids=lambda folder: folder.name)
def release(request, tmp_path, monkeypatch):
    """Work in a copy of the release's inputs and results."""
    for folder in (request.param, request.param / "inputs"):
        shutil.copytree(folder, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    return SimpleNamespace(folder=request.param, **json.loads(Path("promised.json").read_text()))


@pytest.fixture
def superseded(release):
    """The slow reruns wait until there is a later version: until then they would test the code against itself."""
    if release.folder.name == version("sievelab"):
        pytest.skip("this is the present version")


def assert_same_rows(new, old, only=None):
    """Further columns are allowed."""
    new, old = snapshot.read(new), snapshot.read(old)
    old = old.query(only).reset_index(drop=True) if only else old
    if "protocol" in old:  # Intervals over splits were too narrow, and a cohort's took no account of its groups.
        corrected = old.columns[old.columns.str.fullmatch(r".*_(low|high)|p_value")]
        assert set(corrected) <= set(new.columns)
        old = old.drop(columns=corrected)
    pd.testing.assert_frame_equal(new[old.columns], old, rtol=1e-6, atol=1e-6)


def as_released(release, name):
    if release.folder.name not in UNPREPARED:
        return release.commands[name].split()
    command = release.commands[name] + " --normalize none --impute mean"
    command += " --group none" * ("--group" not in command)
    if release.folder.name == "79b9453":  # Its defaults are flags now.
        command += " --threshold margin" + " --size-rule auto" * ("--size" not in command)
    return (command + " --learner svm" * command.startswith("predict")).split()


@pytest.fixture(scope="module")
def today(tmp_path_factory):
    with contextlib.chdir(shutil.copytree(snapshot.HERE / "inputs", tmp_path_factory.mktemp("names") / "inputs")):
        return {*snapshot.python_names(), *snapshot.command_names(), *snapshot.workflow_names()}


def test_names_parameters_flags_and_targets_remain(release, today):
    # The selectors' default size rule is `cv` now, as docs/upgrading.md says.
    promised = Path("names.txt").read_text().replace("size_rule='auto'", "size_rule='cv'")
    gone = set(promised.splitlines()) - today - HARMLESS
    assert sorted(name for name in gone if not name.startswith("rule ") or name[5:] in SHOWN_RULES) == []


def test_import_paths_lead_somewhere(release):
    """Those that only a ledger holds are migrated as it is read, and the changelog names the others."""
    ledgers = "".join(ledger.read_text() for ledger in Path().glob("*/ledger.jsonl"))
    for path in set(release.imports) - UNSHOWN_IMPORTS:
        if path not in ledgers and f"`{path.replace(':', '.')}`" not in UPGRADING:
            pkgutil.resolve_name(path if ":" in path else f"{path}:")


def test_seeds_are_the_same(release):
    assert [[values, derive_seed(*values)] for values, _ in release.seeds] == release.seeds


def test_select_and_predict_write_the_same_tables(release):
    for name in (name for name in release.commands if name.endswith(".csv")):
        main([*as_released(release, name), "--out", f"new_{name}"])
        assert_same_rows(Path(f"new_{name}"), Path(name))


@pytest.mark.parametrize("folder", ["paper", "beyond", "evaluate", "sites"])
def test_verify_recomputes_the_rows(release, folder, capsys):
    if folder not in release.files:
        pytest.skip("this release wrote no such folder")
    main(["verify", folder, "--rows", "1000", "--seed", "0", *(["--plugins"] if folder == "beyond" else [])])
    said = capsys.readouterr().out
    assert "passes the audit" in said
    assert "Not recomputed" not in said


@pytest.mark.usefixtures("superseded")
def test_the_workflow_runs_in_an_old_folder_and_gives_its_rows(release):
    table = Path("paper/tables/simulation.parquet")
    Path("fewer.yaml").write_text(yaml.safe_dump({"methods": ["bh"], "results_dir": "paper"}))
    snapshot.sievelab_command("run", table, "--no-hooks", "--cores", "2", "--configfile", "study.yaml", "fewer.yaml")
    assert_same_rows(table, release.folder / table, only="method == 'bh'")


@pytest.mark.usefixtures("superseded")
def test_every_config_key_is_accepted_and_the_same_files_are_planned(release):
    release.config["datasets"]["sources"] = {"train": release.source}
    Path("all.yaml").write_text(yaml.safe_dump(release.config | {"results_dir": "new"}))
    plan = snapshot.sievelab_command("run", "all", "--dry-run", "--configfile", "all.yaml", "beyond.yaml")
    public = [file for files in release.files.values() for file in files if file.startswith(("tab", "fig", "re"))]
    assert [file for file in public if f"new/{file}" not in plan] == []


@pytest.mark.usefixtures("superseded")
def test_evaluate_runs_in_an_old_folder_and_gives_its_files(release):
    folder = Path("evaluate")
    for file in (folder / name for name in release.files["evaluate"] if name.startswith("logs/")):
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text("An old job's message\n")
    plain = {"moderated": {"params": {"robust": False}}} if release.folder.name in UNPREPARED else {}
    Path("plain.yaml").write_text(yaml.safe_dump({"method_definitions": plain}))
    snapshot.sievelab_command(*as_released(release, "evaluate"), "--configfile", "plain.yaml")
    for name in release.files["evaluate"]:
        assert name.startswith(("jobs/", "logs/", "benchmarks/")) or (folder / name).is_file()
        if name.startswith("tables/"):
            assert (folder / name).stat().st_mtime > (release.folder / folder / name).stat().st_mtime
            assert_same_rows(folder / name, release.folder / folder / name)
