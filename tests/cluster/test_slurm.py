"""The quick study through each cluster profile, with a job cancelled, against a local run."""

import signal
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import pandas as pd
import pytest
import yaml

from sievelab.locations import WORKFLOW_ROOT

TABLES = [
    *("simulation", "microarray", "selections/simulation", "selections/microarray"),
    *("c_sweep_simulation", "c_sweep_microarray", "roc"),
]
PATHS = [f"results/quick/tables/{name}.parquet" for name in TABLES]
SHARED = WORKFLOW_ROOT.parent / "shared/data"
WITHOUT_ACCOUNTING = [
    "--slurm-no-account",
    "--slurm-status-command=squeue",
    "--slurm-init-seconds-before-status-checks=3",
]


@contextmanager
def running(folder, *arguments, config=None):
    """Start the quick study in a folder, and at the end of the block wait for it to succeed."""
    folder.mkdir(exist_ok=True)
    (folder / "site.yaml").write_text(yaml.safe_dump({"datasets": {"search_paths": [str(SHARED)]}, **(config or {})}))
    command = [Path(sys.executable).with_name("snakemake"), "--configfile", "config/quick.yaml", folder / "site.yaml"]
    with (folder / "printed").open("w") as printed:
        run = subprocess.Popen([*command, "--directory", folder, *arguments], cwd=WORKFLOW_ROOT, stderr=printed)
    try:
        yield run
        assert run.wait(1800) == 0, (folder / "printed").read_text()
    finally:
        run.send_signal(signal.SIGINT)
        run.wait(60)


@pytest.fixture(scope="module")
def local(slurm, tmp_path_factory):
    with running(folder := tmp_path_factory.mktemp("local"), "--cores", "2", "--", *PATHS):
        return folder


def jobs(slurm, *states):
    listed = slurm("squeue", "-h", "-t", ",".join(states), "-o", "%i|%k|%m|%l").splitlines()
    return {int(number): details for number, *details in (line.split("|") for line in listed)}


def cancel_a_running_job(slurm, run):
    before = set(jobs(slurm, "CANCELLED"))
    while run.poll() is None and not (cancelled := set(jobs(slurm, "CANCELLED")) - before):
        for number in list(jobs(slurm, "RUNNING"))[:1]:
            slurm("scancel", str(number))
            while number in jobs(slurm, "RUNNING", "COMPLETING"):
                time.sleep(0.2)
        time.sleep(0.5)
    return cancelled


def test_the_slurm_profile(slurm, local, tmp_path):
    with running(tmp_path, "--profile", "profiles/slurm", *WITHOUT_ACCOUNTING) as run:
        cancelled = cancel_a_running_job(slurm, run)
    for path in PATHS:
        assert (tmp_path / path).read_bytes() == (local / path).read_bytes(), path
    assert len(pd.read_parquet(tmp_path / PATHS[0])) == 480
    assert len(pd.read_parquet(tmp_path / PATHS[1])) == (240 if (SHARED / "prostate").is_dir() else 0)
    assert (tmp_path / "results/quick/report.html").exists()

    completed = {name: asked for name, *asked in jobs(slurm, "COMPLETED").values() if name.startswith("rule_")}
    assert len(completed) == 35 and all(name.startswith(("rule_select", "rule_sweep")) for name in completed)
    name, *first_attempt = jobs(slurm, "CANCELLED")[cancelled.pop()]
    assert (first_attempt, completed[name]) == (["800M", "5:00"], ["1600M", "10:00"])


def test_the_generic_profile(slurm, local, tmp_path):
    part = {"methods": ["rfe"], "simulation": {"n": [80]}}
    with running(tmp_path, "--profile", "profiles/cluster-generic", "--", PATHS[0], config=part) as run:
        assert cancel_a_running_job(slurm, run)
    expected = pd.read_parquet(local / PATHS[0]).query("method == 'rfe' and n == 80").reset_index(drop=True)
    pd.testing.assert_frame_equal(pd.read_parquet(tmp_path / PATHS[0]), expected, check_exact=True)
