"""Runs that are disturbed, started again by the same command, and must end as an undisturbed one does."""

import os
import shlex
import shutil
import signal
import subprocess
import time
from contextlib import contextmanager, suppress

import pytest

from sievelab.runtime.lock import owner

TABLE = "results/tables/simulation.parquet"
SELECTED = "results/jobs/simulation/selected/mine/m4_n40_r0-3.parquet"
CONFIG = {"methods": ["mine"], "method_definitions": {"mine": {"use": "mine.py:rank"}}, "simulation": {"m": [4]}}

METHOD = """
import contextlib, os, pathlib, time

from sievelab.methods.results import Scores

def rank(X, y, *, rng):
    if os.environ.get("FAULT") == "stall":
        pathlib.Path("pid").write_text(f"{os.getpid()}.")
        time.sleep(600)
    if os.environ.get("FAULT") == "fill the disk":
        with contextlib.suppress(OSError), open("filler", "ab", buffering=0) as filler:
            for _ in range(2000):
                filler.write(bytes(4096))
    return Scores(abs(y @ X) + rng.random(X.shape[1]))
"""


@pytest.fixture(scope="module")
def fresh(new_project):
    def make():
        project = new_project()
        (project.folder / "mine.py").write_text(METHOD)
        return project

    return make


@pytest.fixture(scope="module")
def undisturbed(fresh):
    project = fresh()
    project.run(TABLE, config=CONFIG)
    assert len(project.table("simulation")) == 4
    return project


@pytest.fixture
def recovers(undisturbed):
    def check(project, *flags):
        printed = project.run(TABLE, *flags, config=CONFIG)
        assert (project.folder / TABLE).read_bytes() == (undisturbed.folder / TABLE).read_bytes()
        assert not list(project.folder.glob("results/**/.*"))
        return printed

    return check


@contextmanager
def stalled(project, *flags):
    """A run in its own process group, as a terminal starts it, and the process of a job that is in mid-fit."""
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True, "start_new_session": True}
    run = subprocess.Popen(
        project.command(TABLE, *flags, config=CONFIG),
        cwd=project.folder,
        env=os.environ | {"FAULT": "stall"},
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # A background shell has it ignored.
        **options,
    )
    try:
        pid = project.folder / "pid"
        while not (pid.exists() and pid.read_text().endswith(".")):
            assert run.poll() is None, run.stdout.read()
            time.sleep(0.1)
        yield run, int(pid.read_text()[:-1])
    finally:
        with suppress(ProcessLookupError):
            os.killpg(run.pid, signal.SIGKILL)
        run.communicate()


def test_a_job_is_killed(fresh, recovers):
    with stalled(project := fresh()) as (run, job):
        os.kill(job, signal.SIGKILL)
        printed = run.communicate(timeout=120)[0]
    assert run.returncode and "rule select" in printed and "Traceback" not in printed
    assert not (project.folder / SELECTED).exists()
    recovers(project)


def test_a_live_run_is_respected_and_a_killed_one_is_not(fresh, recovers):
    with stalled(project := fresh()) as (run, job):
        refusal = project.run(TABLE, config=CONFIG, fails=True)
        assert f"another run is working in results (process {run.pid} " in refusal and "Traceback" not in refusal
        assert run.poll() is None
        dead_run = owner(project.folder / "results")["run"]
        run.kill()
        run.wait()
        assert list(project.folder.glob(".snakemake/locks/*.lock"))
        (project.folder / SELECTED).with_name(".partial-0-m4_n40_r0-3.parquet").write_text("PAR1")
        recovers(project)
        os.kill(job, 0)  # The orphan lived through it all.
    # A job that the dead run had queued must not start by deleting the new run's file.
    late = project.run(
        "--mode", "remote", "--force", SELECTED, config=CONFIG, env={"SIEVELAB_RUNS": dead_run}, fails=True
    )
    assert "no longer works in results" in late and (project.folder / SELECTED).exists()


def test_ctrl_c(fresh, recovers):
    with stalled(project := fresh()) as (run, _):
        os.killpg(run.pid, signal.SIGINT)
        printed = run.communicate(timeout=120)[0]
    assert run.returncode and "on user request" in printed and "Traceback" not in printed
    assert "same command" in printed
    recovers(project)


def test_a_full_disk(fresh, undisturbed):
    project, private = fresh(), ["unshare", "--map-root-user", "--mount"]
    (project.folder / "disk").mkdir()
    mount = "mount -t tmpfs -o size=4m tmpfs disk"
    if not shutil.which("unshare") or subprocess.run([*private, *mount.split()], cwd=project.folder).returncode:
        pytest.skip("needs a private mount, for a small file system")
    run = shlex.join(map(str, project.command(TABLE, config=CONFIG)))
    script = f"""{mount} && cp mine.py overlay.yaml disk && cd disk || exit
        FAULT="fill the disk" {run} 2> ../printed && exit 1
        rm filler && {run} && cp {TABLE} ../table"""
    subprocess.run([*private, "sh", "-c", script], cwd=project.folder, check=True)
    printed = (project.folder / "printed").read_text()
    assert "no space left" in printed.splitlines()[-1] and "Traceback" not in printed, printed
    assert (project.folder / "table").read_bytes() == (undisturbed.folder / TABLE).read_bytes()


def test_damaged_files_are_made_again_but_not_by_a_dry_run(fresh, undisturbed, recovers):
    project = fresh()
    shutil.copytree(undisturbed.folder, project.folder, dirs_exist_ok=True)
    for file, damage in [(SELECTED, lambda old: old[:100]), (TABLE, lambda old: old[:50] + b"?!" + old[52:])]:
        path = project.folder / file
        stat = path.stat()
        path.write_bytes(damage(path.read_bytes()))
        os.utime(path, ns=(stat.st_atime_ns, stat.st_mtime_ns))

    def times():
        return {path: path.stat().st_ctime_ns for path in project.folder.glob("results/**/*")}

    before = times()
    assert len(project.pending(TABLE, config=CONFIG)) == 3 and times() == before
    printed = recovers(project)
    assert f"{SELECTED} is not as it was written" in printed and f"{TABLE} is not as it was written" in printed
    assert (project.folder / SELECTED).read_bytes() == (undisturbed.folder / SELECTED).read_bytes()


@pytest.mark.parametrize("copied", ["results", "."])
def test_a_copy_with_new_dates_reruns_nothing(fresh, undisturbed, copied):
    project = fresh()
    subprocess.run(["cp", "-r", f"{undisturbed.folder}/{copied}", project.folder], check=True)
    # The worst order of copying: each file after those that are made from it.
    for age, stage in enumerate(["jobs/*/trials", "jobs/*/selected", "jobs/*/scores", "tables"]):
        for path in project.folder.glob(f"results/{stage}/**/*.parquet"):
            os.utime(path, (time.time() - 60 * age,) * 2)
    assert project.pending(TABLE, config=CONFIG) == set()


def test_a_killed_run_leaves_no_lock_in_a_database(fresh, recovers):
    with stalled(project := fresh(), "--persistence-backend=db") as (run, _):
        run.kill()
    assert (project.folder / ".snakemake/metadata.db").exists()
    recovers(project, "--persistence-backend=db")
