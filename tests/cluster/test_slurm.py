"""The quick study through each cluster profile, with a job cancelled, against a local run."""

import signal
import subprocess
import sys
import time
from collections import Counter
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
    (folder / "site.yaml").write_text(yaml.safe_dump({"datasets": {"search_paths": [str(SHARED)]}, **(config or {})}))
    as_make_does = [Path(sys.executable).with_name("sievelab"), "run", "--cores", "all"]
    command = [*as_make_does, "--configfile", "config/quick.yaml", folder / "site.yaml"]
    with (folder / "printed").open("w") as printed:
        run = subprocess.Popen([*command, "--directory", folder, *arguments], cwd=WORKFLOW_ROOT, stderr=printed)
    try:
        yield run
        assert run.wait(1800) == 0, (folder / "printed").read_text()
    finally:
        run.send_signal(signal.SIGINT)
        run.wait(60)


def jobs(slurm, *states):
    """The comment, memory and time of each job. Only the Slurm plugin gives a comment, which names the rule."""
    listed = slurm("squeue", "-h", "-t", ",".join(states), "-o", "%i|%k|%m|%l").splitlines()
    return {number: details for number, *details in (line.split("|") for line in listed)}


def cancel_a_running_job(slurm, run, comment):
    def of_the_run(state):
        return {number: job for number, job in jobs(slurm, state).items() if job[0].startswith(comment)}

    while not of_the_run("CANCELLED"):
        assert run.poll() is None, "the run ended before a job could be cancelled"
        for number in list(of_the_run("RUNNING"))[:1]:
            slurm("scancel", number)
            while number in jobs(slurm, "RUNNING", "COMPLETING"):
                time.sleep(0.2)
        time.sleep(0.5)


@pytest.fixture(scope="module")
def runs(slurm, tmp_path_factory):
    """The folders of three finished runs. They run side by side, as those on the cluster often wait."""
    local, plugin, generic = map(tmp_path_factory.mktemp, ("local", "plugin", "generic"))
    part = {"methods": ["rfe"], "simulation": {"n": [80]}}
    with (
        running(plugin, "--profile", "profiles/slurm", *WITHOUT_ACCOUNTING) as plugin_run,
        running(generic, "--profile", "profiles/cluster-generic", "--", PATHS[0], config=part) as generic_run,
        running(local, "--cores", "1", "--", *PATHS),
    ):
        cancel_a_running_job(slurm, generic_run, "(null)")
        cancel_a_running_job(slurm, plugin_run, "rule_")
    return local, plugin, generic


def test_the_slurm_profile_gives_the_same_files(runs):
    local, plugin, _ = runs
    for path in PATHS:
        assert (plugin / path).read_bytes() == (local / path).read_bytes(), path
    assert len(pd.read_parquet(plugin / PATHS[0])) == 480
    assert len(pd.read_parquet(plugin / PATHS[1])) == (240 if (SHARED / "prostate").is_dir() else 0)
    assert (plugin / "results/quick/report.html").exists()


def test_the_generic_profile_gives_the_same_rows(runs):
    local, _, generic = runs
    expected = pd.read_parquet(local / PATHS[0]).query("method == 'rfe' and n == 80").reset_index(drop=True)
    pd.testing.assert_frame_equal(pd.read_parquet(generic / PATHS[0]), expected, check_exact=True)


def test_only_fitting_is_submitted(slurm, runs):
    rules = Counter(comment.partition("_wildcards")[0] for comment, *_ in jobs(slurm, "COMPLETED").values())
    assert rules == {"rule_select": 18, "rule_select_split": 12, "rule_sweep": 3, "rule_sweep_split": 2, "(null)": 1}


def test_a_cancelled_job_comes_back_with_twice_the_resources(slurm, runs):
    completed = {comment: asked for comment, *asked in jobs(slurm, "COMPLETED").values()}
    attempts = [(asked, completed[comment]) for comment, *asked in jobs(slurm, "CANCELLED").values()]
    assert attempts == 2 * [(["800M", "5:00"], ["1600M", "10:00"])]
