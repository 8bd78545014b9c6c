"""Whole runs of the paper on a tiny grid."""

import shutil

import pandas as pd
import pytest

from sievelab.locations import PACKAGE, WORKFLOW_ROOT

TABLES = ["simulation", "selections/simulation", "roc", "c_sweep_simulation"]
TARGETS = [f"results/tables/{name}.parquet" for name in TABLES]


@pytest.fixture(scope="module")
def finished(new_project):
    """A run without the prostate set, and what it printed."""
    project = new_project()
    return project, project.run()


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
    assert set(pd.read_csv(results / "tables/claims.csv").verdict) <= {"holds", "fails", "inconclusive"}
    assert "missing" in (results / "report.html").read_text()
    last_lines = "\n".join(printed.splitlines()[-8:])
    assert "prostate.train.rda" in last_lines and "data/raw" in last_lines
    assert len(printed.splitlines()) < 50


def test_a_second_run_has_nothing_to_do(finished):
    assert finished[0].pending() == set()


def test_batching_order_and_additions_change_no_row(finished, new_project):
    other = new_project()
    batching = {"replicates": 5, "m_per_job": 1, "replicates_per_job": 3}
    other.run("--cores", "1", "--", *TARGETS, config={"methods": ["pc", "none", "rfe"], "simulation": batching})
    for name in TABLES:
        table = other.table(name).query("replicate < 4")
        table = table.query("method != 'pc'") if "method" in table else table
        pd.testing.assert_frame_equal(table.reset_index(drop=True), finished[0].table(name), check_exact=True)


def test_editing_a_method_reruns_that_method_alone(finished, tmp_path):
    shutil.copytree(PACKAGE, tmp_path / "src/sievelab", ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("config", "data", "envs", "workflow"):
        (tmp_path / name).symlink_to(WORKFLOW_ROOT / name)
    with (tmp_path / "src/sievelab/methods/rfe.py").open("a") as source:
        source.write("\nEDITED = True\n")
    assert fits(finished[0].pending(env={"PYTHONPATH": str(tmp_path / "src")})) == {
        "jobs/simulation/selected/rfe/m4-8_n40_r0-3.parquet",
        "jobs/microarray/selected/rfe/n50_s0-3.parquet",
    }


def test_bad_config_stops_before_any_job(new_project):
    project = new_project()
    printed = project.run(config={"simulation": {"replicate": 3}}, fails=True)
    assert "simulation.replicate: unknown key" in printed and "Traceback" not in printed
    assert not (project.folder / "results").exists()


def test_a_required_set_that_is_missing_is_an_error(new_project):
    printed = new_project().run("results/data/prostate.parquet", config={"datasets": {"required": True}}, fails=True)
    assert "prostate.train.rda" in printed and "Traceback" not in printed


def test_the_next_run_picks_up_the_prostate_set(finished, new_project, shared):
    project = new_project()
    shutil.copytree(finished[0].folder, project.folder, dirs_exist_ok=True)
    shutil.copytree(shared / "data/prostate", project.folder / "data/raw/prostate", copy_function=shutil.copyfile)
    assert {file.split("/")[1] for file in fits(project.pending())} == {"microarray"}
    assert "prostate.train.rda" not in project.run()
    table = project.table("microarray")
    assert len(table) == 2 * 4 and set(table.test_size) == {36} and table.risk.mean() < 0.35
    assert project.pending() == set()
