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
from sievelab.runtime.recording import RUN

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
    project.run(TABLE, config=CONFIG, hooks=True)  # A job that compiles a kernel differs in the last digits.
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
def stalled(project):
    """A run in its own process group, as a terminal starts it, and the process of a job that is in mid-fit."""
    (pid := project.folder / "pid").unlink(missing_ok=True)
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True, "start_new_session": True}
    run = subprocess.Popen(
        project.command(TABLE, config=CONFIG),
        cwd=project.folder,
        env=os.environ | {"FAULT": "stall"},
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # A background shell has it ignored.
        **options,
    )
    try:
        while not (pid.exists() and pid.read_text().endswith(".")):
            assert run.poll() is None, run.stdout.read()
            time.sleep(0.1)
        yield run, int(pid.read_text()[:-1])
    finally:
        with suppress(ProcessLookupError):
            os.killpg(run.pid, signal.SIGKILL)
        run.communicate()


def test_one_folder_outlives_a_killed_job_ctrl_c_and_a_killed_run(fresh, recovers):
    with stalled(project := fresh()) as (run, job):
        os.kill(job, signal.SIGKILL)
        printed = run.communicate(timeout=120)[0]
    assert run.returncode and "rule select" in printed and "Traceback" not in printed
    assert not (project.folder / SELECTED).exists()

    with stalled(project) as (run, _):
        os.killpg(run.pid, signal.SIGINT)
        printed = run.communicate(timeout=120)[0]
    assert run.returncode and "on user request" in printed and "same command" in printed and "Traceback" not in printed

    with stalled(project) as (run, job):
        refusal = project.run(TABLE, config=CONFIG, fails=True)
        assert f"process {run.pid} " in refusal and "Traceback" not in refusal
        assert run.poll() is None
        dead_run = owner(project.folder / "results")["run"]
        run.kill()
        run.wait()
        (project.folder / SELECTED).with_name(".partial-0123abcd-m4_n40_r0-3.parquet").write_text("PAR1")
        recovers(project)
        os.kill(job, 0)  # The orphan lived through it all.
    # A job that the dead run had queued must not start by deleting the new run's file.
    late = project.run("--mode", "remote", "--force", SELECTED, config=CONFIG, env={RUN: dead_run}, fails=True)
    assert "no longer works in results" in late and (project.folder / SELECTED).exists()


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
    assert "no space left" in printed.splitlines()[-1], printed
    assert (project.folder / "table").read_bytes() == (undisturbed.folder / TABLE).read_bytes()


@pytest.fixture
def copied(fresh, undisturbed):
    project = fresh()
    shutil.copytree(undisturbed.folder, project.folder, dirs_exist_ok=True)
    return project


def test_a_damaged_file_is_made_again_but_not_by_a_dry_run(copied, undisturbed, recovers):
    stat = (path := copied.folder / SELECTED).stat()
    path.write_bytes(path.read_bytes()[:100])
    os.utime(path, ns=(stat.st_atime_ns, stat.st_mtime_ns))

    def times():
        return {path: path.stat().st_ctime_ns for path in copied.folder.glob("results/**/*")}

    before = times()
    assert len(copied.pending(TABLE, config=CONFIG)) == 3 and times() == before
    os.utime(path, (time.time() + 3600,) * 2)
    assert SELECTED in recovers(copied)
    assert path.read_bytes() == (undisturbed.folder / SELECTED).read_bytes()


def test_an_edited_result_stops_the_run_before_it_writes_unless_forced(copied, recovers):
    (copied.folder / TABLE).write_text("my edit")
    before = {path: path.read_bytes() for path in copied.folder.glob("results/**/*.*")}
    refusal = copied.run(TABLE, config=CONFIG | {"seed": 1}, fails=True)
    assert TABLE in refusal and "--force" in refusal and "Traceback" not in refusal
    assert {path: path.read_bytes() for path in copied.folder.glob("results/**/*.*")} == before
    recovers(copied, "--force")


def test_two_working_folders_never_mix_their_rows(fresh, copied):
    """Snakemake's own record in the first says that all is as it made it."""
    (other := fresh()).folder.joinpath("results").symlink_to(copied.folder / "results")
    other.run(SELECTED, config=CONFIG | {"classifier": {"C": 3}})
    assert SELECTED.removeprefix("results/") in copied.pending(TABLE, config=CONFIG)
    assert other.pending(SELECTED, config=CONFIG | {"classifier": {"C": 3}}) == set()


def test_touch_accepts_the_files_as_they_are(copied):
    assert copied.pending(TABLE, config=CONFIG | {"seed": 1})
    copied.run(TABLE, "--touch", config=CONFIG | {"seed": 1})
    assert copied.pending(TABLE, config=CONFIG | {"seed": 1}) == set()


def test_a_copy_reruns_nothing(fresh, copied):
    shutil.copytree(copied.folder / "results", (alone := fresh()).folder / "results")
    assert alone.pending(TABLE, config=CONFIG) == set()
    # With Snakemake's record, even in the worst order of copying: each file after those that are made from it.
    for age, stage in enumerate(["jobs/*/trials", "jobs/*/selected", "jobs/*/scores", "tables"]):
        for path in copied.folder.glob(f"results/{stage}/**/*.parquet"):
            os.utime(path, (time.time() - 60 * age,) * 2)
    assert copied.pending(TABLE, config=CONFIG) == set()
