"""The ledger's judgement of single jobs, with stand-ins for Snakemake's rules and settings."""

import os
from contextlib import suppress
from pathlib import Path
from types import SimpleNamespace

import pytest
from snakemake.settings.types import DAGSettings

from sievelab.errors import SievelabError
from sievelab.runtime.freshness import Freshness
from sievelab.runtime.lock import locked
from sievelab.runtime.recording import RUN
from sievelab.storage.ledger import Ledger

FIT, TABLE = "out/jobs/fit", "out/table.csv"


class Inputs(list):
    ledger = None


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("out/jobs").mkdir(parents=True)
    Path("in").write_text("input")


def plan(source="in", output=FIT, force=False, **params):
    """Whether a dry run finds the job stale, and the job."""
    settings = {"dag_settings": DAGSettings(forcetargets=force), "execution_settings": True}
    freshness = Freshness(Path("out"), {}, SimpleNamespace(is_main_process=True, dryrun=True, touch=False, **settings))
    rule = SimpleNamespace(input=Inputs([lambda _: [source]]), output=[output], params=params)
    return freshness.is_stale(rule, {}), freshness.job([source], [output])


def stale(*files, **params):
    return plan(*files, **params)[0]


def make(source="in", output=FIT, **params):
    with plan(source, output, **params)[1].recording():
        Path(output).write_text("output")


def test_content_and_params_count_and_time_does_not():
    make(low=1, high=lambda _: 2)
    os.utime("in")
    assert not stale(low=1, high=2)
    assert stale(low=2, high=1)
    Path("in").write_text("INPUT")
    os.utime("in", (0, 0))
    assert stale(low=1, high=2)


def test_a_deleted_intermediate_file_spoils_nothing():
    make()
    make(FIT, TABLE)
    Path(FIT).unlink()
    assert not stale() and not stale(FIT, TABLE)


def test_a_torn_line_costs_that_file_alone():
    make("in", TABLE)
    make()
    Path("out/ledger.jsonl").write_text(Path("out/ledger.jsonl").read_text()[:-9])
    assert stale() and not stale("in", TABLE)
    make()
    Ledger(Path("out")).compact()
    assert len(Path("out/ledger.jsonl").read_text().splitlines()) == 2 and not stale()


@pytest.mark.parametrize("before", ["nothing", "a job", "a failed job"])
def test_a_users_file_is_replaced_only_by_force_or_if_empty(before):
    if before != "nothing":
        with suppress(ZeroDivisionError), plan("in", TABLE)[1].recording():
            Path(TABLE).write_text(str(1 / (before == "a job")))
    Path(TABLE).write_text("mine")
    with pytest.raises(SievelabError, match=TABLE):
        plan("in", TABLE)
    assert stale("in", TABLE, force=True)
    Path(TABLE).write_text("")
    assert stale("in", TABLE)


def test_what_a_killed_job_left_is_made_again_and_is_no_edit():
    recording = plan("in", TABLE)[1].recording()
    recording.__enter__()
    Path(TABLE).write_text("the first of its files")
    assert stale("in", TABLE)


@pytest.mark.parametrize(("rows", "kept"), [("output", True), ("other rows", False)])
def test_a_job_that_outlives_its_run_leaves_no_other_rows(monkeypatch, rows, kept):
    with pytest.raises(SievelabError, match="out"), locked(Path("out"), run="later"), plan(seed=1)[1].recording():
        make(seed=2)
        monkeypatch.setenv(RUN, "earlier")
        Path(FIT).write_text(rows)
    assert Path(FIT).exists() == kept and not stale(seed=2)
