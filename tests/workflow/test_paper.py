"""Whole runs of the paper on a tiny grid."""

import json
import re
import shutil
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pytest
import yaml

from sievelab.cli.main import main
from sievelab.locations import PACKAGE, WORKFLOW_ROOT
from sievelab.runtime.config import overlay, read_mapping, with_defaults
from sievelab.runtime.fingerprint import source_files
from sievelab.storage.ledger import Ledger, checksum
from sievelab.storage.tables import read_table, write_table

TABLES = ["simulation", "selections/simulation", "roc", "c_sweep_simulation"]
TARGETS = [f"results/tables/{name}.parquet" for name in TABLES]
MICROARRAY = ["results/tables/microarray.parquet", "results/tables/selections/microarray.parquet"]
RFE_FITS = {"jobs/simulation/selected/rfe/m4-8_n40_r0-3.parquet", "jobs/microarray/selected/rfe/n50_s0-3.parquet"}

NOTE_IMPORTS = """
import atexit, json, sys

def note():
    files = [module.__file__ for name, module in sys.modules.items() if name.startswith("sievelab.")]
    with open("imports.jsonl", "a") as notes:
        notes.write(json.dumps([sys.argv, files]) + "\\n")

if any("/scripts/" in word for word in sys.orig_argv[:3]):
    atexit.register(note)
"""


@pytest.fixture(scope="module")
def finished(new_project):
    """A run with only a truncated download of the prostate set, and what it printed."""
    project = new_project()
    (project.folder / "data/raw/prostate").mkdir(parents=True)
    (project.folder / "data/raw/prostate/prostate.train.rda").write_bytes(b"BZh91AY")
    (project.folder / "site").mkdir()
    (project.folder / "site/sitecustomize.py").write_text(NOTE_IMPORTS)
    return project, project.run(hooks=True, env={"PYTHONPATH": f"{project.folder / 'site'}:{PACKAGE.parent}"})


@pytest.fixture
def copied(finished, new_project):
    """The same results in another working folder, where Snakemake has no record of them."""
    project = new_project()
    shutil.copytree(finished[0].folder / "results", project.folder / "results")
    return project


@pytest.fixture(scope="module")
def with_prostate(finished, new_project, shared):
    """The finished run, continued once the prostate set is there: what it then had to do, and what it printed."""
    project = new_project()
    shutil.copytree(finished[0].folder, project.folder, dirs_exist_ok=True)
    raw = project.folder / "data/raw/prostate"
    shutil.copytree(shared / "data/prostate", raw, copy_function=shutil.copyfile, dirs_exist_ok=True)
    return project, project.pending(), project.run(*MICROARRAY)


def assert_same(table, whole, rows):
    expected = whole.query(rows).reset_index(drop=True)
    assert len(expected)
    pd.testing.assert_frame_equal(table.reset_index(drop=True), expected, check_exact=True)


def edited(folder, *files):
    """The environment in which Snakemake sees a copy of the package with these files changed."""
    shutil.copytree(PACKAGE, folder / "src/sievelab", ignore=shutil.ignore_patterns("kernels-*"))
    for name in ("config", "data", "envs", "scripts", "workflow"):
        (folder / name).symlink_to(WORKFLOW_ROOT / name)
    for file in files:
        with (folder / "src/sievelab" / file).open("a") as source:
            source.write("\nEDITED = True\n")
    return {"PYTHONPATH": str(folder / "src")}


def fits(files):
    return {file for file in files if "/selected/" in file}


def test_everything_is_made_without_the_prostate_set(finished):
    project, printed = finished
    results = project.folder / "results"
    for number in range(1, 8):
        assert (results / f"figures/fig{number}.pdf").read_bytes().startswith(b"%PDF")
        assert (results / f"figures/fig{number}.png").read_bytes().startswith(b"\x89PNG")
    table = project.table("simulation")
    assert len(table) == 2 * 2 * 4 and (table.status == "ok").all() and (table.risk > table.bayes_risk).all()
    assert list(project.table("selections/simulation").features.map(len)) == list(table["size"])
    assert project.table("microarray").empty
    assert "inconclusive" in (verdicts := set(pd.read_csv(results / "tables/claims.csv").verdict))
    assert verdicts <= {"holds", "fails", "inconclusive"}
    assert "set is missing" in (results / "report.html").read_text()
    last_lines = "\n".join(printed.splitlines()[-8:])
    assert "prostate.train.rda" in last_lines and "data/raw" in last_lines and "wrong " in last_lines
    assert len(printed.splitlines()) < 50


def test_a_second_run_has_nothing_to_do(finished):
    assert finished[0].pending() == set()


def test_batching_order_and_additions_change_no_row(finished, new_project):
    other = new_project()
    batching = {"m": [4], "replicates": 5, "replicates_per_job": 3}  # The finished run fitted m = 4 and 8 in one job.
    other.run("--cores", "1", "--", *TARGETS, config={"methods": ["pc", "rfe"], "simulation": batching})
    for name in TABLES:
        table = other.table(name).query("replicate < 4")
        only = "m == 4 and method == 'rfe'" if "method" in table else "m == 4"
        assert_same(table.query(only), finished[0].table(name), only)


@pytest.mark.parametrize(
    ("name", "batched", "rows", "jobs"),
    [("simulation", "finished", "replicate < 2", 4), ("microarray", "with_prostate", "split < 2", 2)],
)
def test_one_job_for_each_replicate_and_split_gives_the_batched_rows(new_project, request, name, batched, rows, jobs):
    batched, single = request.getfixturevalue(batched)[0], new_project()
    shutil.copytree(batched.folder, single.folder, dirs_exist_ok=True)
    shutil.rmtree(single.folder / "results/jobs" / name)
    (single.folder / (table := f"results/tables/{name}.parquet")).unlink()
    grid = {"methods": ["rfe"], "simulation": {"replicates": 2}, "microarray": {"splits": 2}}
    single.run(table, config=overlay(grid, read_mapping(WORKFLOW_ROOT / "config/per_replicate.yaml")))
    assert len(list(single.folder.glob(f"results/jobs/{name}/selected/rfe/*"))) == len(single.table(name)) == jobs
    assert_same(single.table(name), batched.table(name), f"method == 'rfe' and {rows}")


def test_editing_a_method_reruns_that_method_alone(finished, tmp_path):
    assert fits(finished[0].pending(env=edited(tmp_path, "methods/rfe.py"))) == RFE_FITS


def test_changing_a_parameter_reruns_that_method_alone(finished):
    assert fits(finished[0].pending(config={"method_definitions": {"rfe": {"params": {"step": 0.5}}}})) == RFE_FITS


def test_editing_a_figure_computes_no_table_even_in_a_copy(copied, tmp_path):
    pending = copied.pending(env=edited(tmp_path, "studies/paper/figures/fig2_risk.py"))
    assert "figures/fig2.png" in pending and not any(file.endswith(".parquet") for file in pending)


def test_editing_another_studys_template_remakes_nothing(finished, tmp_path):
    assert (
        finished[0].pending(env=edited(tmp_path, "studies/map/section.html", "studies/map/captions/map.rst")) == set()
    )


def test_another_seed_refits_everything_even_in_a_copy(copied):
    stored = {str(path.relative_to(copied.folder / "results")) for path in copied.folder.rglob("*.parquet")}
    assert copied.pending(config={"seed": 1}) >= stored - {"data/prostate.parquet"}


def test_additions_compute_only_what_is_new(finished):
    more = {"n": [40, 60], "replicates": 8, "replicates_per_job": 4}
    pending = finished[0].pending(config={"methods": ["none", "rfe", "pc"], "simulation": more})
    assert fits(pending) == {"jobs/microarray/selected/pc/n50_s0-3.parquet"} | {
        f"jobs/simulation/selected/{method}/m4-8_n{n}_r{replicates}.parquet"
        for method in ("none", "rfe", "pc")
        for n in (40, 60)
        for replicates in ("0-3", "4-7")
        if method == "pc" or (n, replicates) != (40, "0-3")
    }


def test_the_quick_study_uses_no_file_of_the_full_one(finished):
    plan = finished[0].run("--dry-run", config=yaml.safe_load((WORKFLOW_ROOT / "config/quick.yaml").read_text()))
    assert plan.count("results/") == plan.count("results/quick/") > 100


def test_each_job_loaded_only_code_that_its_fingerprints_cover(finished):
    jobs = [json.loads(line) for line in (finished[0].folder / "imports.jsonl").read_text().splitlines()]
    assert {"fetch", "score", "sweep", "figures", "report"} <= {Path(arguments[0]).stem for arguments, _ in jobs}
    for (job, *arguments), files in jobs:
        named = re.findall(r"sievelab\.[\w.]+", " ".join(arguments))
        if any("replicates" in name for name in named):
            named.append("sievelab.simulation.blocks")  # Covered by the job that writes the trials.
        covered = source_files(f"{job}:run", *named)
        assert {Path(file).resolve() for file in files} <= covered, job


def test_the_stored_config_is_the_whole_config(finished):
    stored = yaml.safe_load((finished[0].folder / "results/resolved_config.yaml").read_text())
    assert stored["simulation"]["l"] == 30 and stored["precision"]["plane"]["cells"][0]["l"] == 100
    assert stored.keys() == with_defaults({}).keys()
    assert fits(finished[0].pending(config=stored)) == set()


def test_verify_needs_neither_the_jobs_nor_the_working_folder(copied, capsys):
    shutil.rmtree(copied.folder / "results/jobs")
    main(["verify", str(copied.folder / "results"), "--rows", "5"])
    assert "tables/simulation.parquet: 5 of 5 recomputed rows agree" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("name", "column", "forged", "complaint"),
    [
        ("simulation", "risk", False, r"simulation\.parquet is not as it was written"),
        ("simulation", "risk", True, r"m = 4, n = 40, replicate = 0, method = none: risk is 0\.\d+, recomputed 0\."),
        ("simulation", "replicate", True, r"replicate = 0, method = none: no such row"),
        ("selections/simulation", "features", True, r"method = none: features differ"),
    ],
)
def test_verify_finds_a_tampered_row(copied, name, column, forged, complaint):
    results, file = copied.folder / "results", f"tables/{name}.parquet"
    rows = (table := read_table(results / file)).to_pylist()
    rows[0][column] = {"risk": rows[0].get("risk", 0) - 1e-4, "replicate": 9, "features": [1, 2]}[column]
    write_table(results / file, pa.Table.from_pylist(rows, table.schema))
    if forged:
        (ledger := Ledger(results)).record(replace(ledger.entries[file], sha256=checksum(results / file)))
    with pytest.raises(SystemExit, match=complaint):
        main(["verify", str(results), "--rows", "16" if forged else "1"])


def test_verify_runs_a_strangers_code_only_when_told_to(copied, capsys):
    results, ran = copied.folder / "results", copied.folder / "ran"
    (copied.folder / "mine.py").write_text(f"open({str(ran)!r}, 'w')\nfrom sievelab.methods.rfe import *")
    ledger = results / "ledger.jsonl"
    ledger.write_text(ledger.read_text().replace("method rfe", f"{copied.folder}/mine.py:rank_by_elimination"))
    main(["verify", str(results), "--rows", "2"])
    code = f"({copied.folder}/mine.py:rank_by_elimination)"
    assert f"without --plugins: rfe in microarray {code}, rfe in simulation {code}" in capsys.readouterr().out
    assert not ran.exists()
    main(["verify", str(results), "--rows", "2", "--plugins"])
    assert ran.exists()


def test_snakemake_writes_its_own_report(finished):
    finished[0].run("--report", "snakemake.html")
    assert "fig7.png" in (finished[0].folder / "snakemake.html").read_text()


def test_bad_config_stops_before_any_job(new_project):
    project = new_project()
    printed = project.run(config={"simulation": {"replicate": 3}}, fails=True)
    assert "simulation.replicate: unknown key" in printed and "Traceback" not in printed
    assert not list(project.folder.glob("results/*"))


def test_an_error_in_one_study_stops_only_the_targets_that_need_it(new_project):
    project, config = new_project(), {"simulation": {"m": [10]}, "precision": {"fdr": 3}, "evaluation": {"split": 1}}
    assert "tables/challenge.csv" in project.pending("challenge", "results/tables/map.parquet", config=config)
    assert "precision.fdr: should be less than 1" in project.run("beyond", config=config, fails=True)
    assert "m must be a multiple of 4" in project.run("results/figures/fig1.png", config=config, fails=True)
    assert not list(project.folder.glob("results/jobs/*"))


def test_a_required_set_that_is_missing_is_an_error(new_project):
    printed = new_project().run("results/data/prostate.parquet", config={"datasets": {"required": True}}, fails=True)
    assert "prostate.train.rda" in printed and "Traceback" not in printed


def test_the_next_run_picks_up_the_prostate_set(with_prostate, capsys):
    project, pending, printed = with_prostate
    raw = project.folder / "data/raw"
    assert {file.split("/")[1] for file in fits(pending)} == {"microarray"}
    assert "prostate.train.rda" not in printed
    table = project.table("microarray")
    assert len(table) == 2 * 4 and set(table.test_size) == {36} and table.risk.mean() < 0.35
    main(["verify", str(project.folder / "results")])
    assert "tables/microarray.parquet: 8 of 8 recomputed rows agree" in capsys.readouterr().out
    shutil.copy(raw / "prostate/prostate.train.rda", raw)
    (raw / "prostate/prostate.train.rda").touch()
    assert project.pending(*MICROARRAY) == set()
