"""The fetch job against a server on the loopback interface."""

import gzip
import hashlib
import json
import os
import random
import threading
from contextlib import suppress
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
import yaml

from scripts import fetch
from sievelab.datasets import download
from sievelab.datasets.status import read_status, verified_copy
from sievelab.errors import SievelabError
from sievelab.runtime.fetching import Fetching
from sievelab.runtime.settings import Datasets

BODY = gzip.compress(random.Random(0).randbytes(50_000), mtime=0)
SHA256 = hashlib.sha256(BODY).hexdigest()
GIT_BLOB = hashlib.sha1(b"blob %d\0" % len(BODY) + BODY).hexdigest()


class Handler(BaseHTTPRequestHandler):
    """Answers as the server's script for the file says, repeating the last step."""

    def do_GET(self):
        name = self.path.lstrip("/")
        self.server.requests.append(name)
        steps = self.server.script.get(name, ["whole"])
        with suppress(ConnectionError):
            self.perform(steps.pop(0) if len(steps) > 1 else steps[0])

    def perform(self, step):
        if isinstance(step, int):
            self.send_error(step)
            return
        self.wfile.write(b"HTTP/1.0 200 OK\r\nContent-Encoding: gzip\r\n")
        if step == "dripping header":
            self.drip()
            return
        if step not in ("oversized", "truncated silently"):
            self.wfile.write(b"Content-Length: %d\r\n" % len(BODY))
        bodies = {"whole": BODY, "wrong": BODY[::-1], "oversized": BODY * 4}
        self.wfile.write(b"\r\n" + bodies.get(step, BODY[:100]))
        if step == "stall":
            self.server.finished.wait()
        if step == "drip":
            self.drip()

    def drip(self):
        while not self.server.finished.wait(0.02):
            self.wfile.write(b"x")

    def log_message(self, *arguments):
        pass


class Project:
    """A catalogue of one set, `toy`, whose every address is on the test's server."""

    def __init__(self, root, server):
        self.root, self.server = root, server
        self.local, self.downloads, self.status = root / "local", root / "raw" / "toy", root / "toy.status.json"
        self.local.mkdir()
        self.list_files({"a.gz": {"sha256": SHA256, "bytes": len(BODY)}})

    def list_files(self, files):
        address = f"http://127.0.0.1:{self.server.server_port}"
        files = {name: {"url": f"{address}/{name}", **fields} for name, fields in files.items()}
        (self.root / "catalogue.yaml").write_text(yaml.safe_dump({"toy": {"credit": "Nobody", "files": files}}))

    @property
    def settings(self):
        return {
            "search_paths": [str(self.local)],
            "download_dir": str(self.downloads.parent),
            "catalogue": str(self.root / "catalogue.yaml"),
            "required": False,
            "timeout": 10,
            "retries": 2,
        }

    def attempt(self, **changes):
        return Fetching(Datasets(**self.settings | changes), self.root).attempt("toy")

    def fetch(self, **changes):
        fetch.run(**self.settings | {"name": "toy", "attempt": self.attempt()} | changes, status=self.status)
        return read_status(self.status)


@pytest.fixture
def server():
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.script, server.requests, server.finished = {}, [], threading.Event()
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.finished.set()
        server.shutdown()


@pytest.fixture
def pauses(monkeypatch):
    taken = []
    monkeypatch.setattr(download.time, "sleep", taken.append)
    return taken


@pytest.fixture
def project(tmp_path, server, pauses, monkeypatch):
    monkeypatch.delenv("SIEVELAB_OFFLINE", raising=False)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    return Project(tmp_path.resolve(), server)


def test_a_download_is_verified_and_made_once(project, server):
    status = project.fetch()
    assert (status.available, status.message, status.missing, status.credit) == (True, "", (), "Nobody")
    file = status.files["a.gz"]
    assert (file.path, file.sha256, file.bytes) == (project.downloads / "a.gz", SHA256, len(BODY))
    assert verified_copy(status, "a.gz")[1] == BODY
    assert project.attempt() == status.attempt == 0
    assert project.fetch().available
    assert server.requests == ["a.gz"]


@pytest.mark.parametrize(
    ("step", "reason", "tries"),
    [
        ("truncated", "IncompleteRead", 3),
        ("truncated silently", f"{len(BODY):,}", 3),
        ("wrong", SHA256[:12], 3),
        ("oversized", f"{len(BODY):,}", 3),
        (503, "503", 3),
        (404, "404", 1),
    ],
)
def test_a_failed_download_is_explained_and_leaves_nothing(project, server, step, reason, tries):
    server.script["a.gz"] = [step]
    status = project.fetch()
    assert (status.available, status.missing, status.files) == (False, ("a.gz",), {})
    (note,) = status.notes
    assert reason in note
    assert all(part in status.message for part in (note, str(project.downloads), f"{server.server_port}/a.gz"))
    assert len(server.requests) == tries
    assert list(project.downloads.iterdir()) == []
    assert project.attempt() == 1


@pytest.mark.parametrize("step", ["stall", "drip", "dripping header"])
def test_a_slow_server_is_given_up(project, server, step):
    server.script["a.gz"] = [step]
    assert "0.3 s" in project.fetch(timeout=0.3, retries=0).notes[0]
    assert list(project.downloads.iterdir()) == []


def test_a_silent_server_is_not_asked_for_the_other_files(project, server):
    project.list_files({"a.gz": {"sha256": SHA256}, "b.gz": {"sha256": SHA256}})
    server.script["a.gz"] = ["dripping header"]
    assert project.fetch(timeout=0.3, retries=0).missing == ("a.gz", "b.gz")
    assert "b.gz" not in server.requests


def test_retries_back_off_until_one_succeeds(project, server, pauses):
    server.script["a.gz"] = [500, "truncated", 429, "whole"]
    assert project.fetch(retries=5).available
    assert pauses == [1, 2, 4]


def test_a_file_of_unknown_size_is_bounded_too(project, monkeypatch):
    project.list_files({"a.gz": {"sha256": SHA256}})
    monkeypatch.setattr(download, "SIZE_BOUND", 1000)
    assert "1,000" in project.fetch().notes[0]


def test_a_download_folder_that_cannot_be_made_is_named(project):
    project.downloads.parent.write_text("a file")
    assert str(project.downloads) in project.fetch().notes[0]


def test_offline_makes_no_request_and_picks_files_up_later(project, server, monkeypatch):
    monkeypatch.setenv("SIEVELAB_OFFLINE", "1")
    assert "SIEVELAB_OFFLINE" in project.fetch().message
    assert (project.attempt(), project.attempt(required=True)) == (0, 1)

    project.downloads.mkdir(parents=True)
    (project.downloads / "a.gz").write_bytes(BODY)
    status = project.fetch()
    assert status.available
    assert project.attempt() == status.attempt == 1
    assert server.requests == []


def test_a_required_set_that_is_missing_is_an_error(project, server):
    server.script["a.gz"] = [404]
    with pytest.raises(SievelabError, match=r"(?s)toy.*404.*a\.gz"):
        project.fetch(required=True)
    assert not project.status.exists()


def test_an_unknown_set_is_refused(project):
    with pytest.raises(SievelabError, match=r"'tyo'.*toy"):
        project.fetch(name="tyo")


def test_a_wrong_copy_is_named_and_left_alone(project, server):
    wrong = project.local / "toy" / "a.gz"
    wrong.parent.mkdir()
    wrong.write_bytes(BODY[::-1])
    status = project.fetch()
    assert status.files["a.gz"].path == project.downloads / "a.gz"
    assert str(wrong) in status.notes[0]
    assert wrong.read_bytes() == BODY[::-1]

    (project.local / "a.gz").write_bytes(BODY)
    assert project.fetch().files["a.gz"].path == project.local / "a.gz"
    assert server.requests == ["a.gz"]


def test_a_damaged_download_is_refused_and_then_replaced(project):
    status = project.fetch()
    (project.downloads / "a.gz").write_bytes(b"damaged")
    with pytest.raises(SievelabError, match=r"a\.gz.*checksum"):
        verified_copy(status, "a.gz")
    assert project.attempt() == 1
    assert verified_copy(project.fetch(), "a.gz")[1] == BODY


@pytest.mark.parametrize("change", ["edited", "removed", "catalogue"])
def test_a_change_calls_for_another_attempt(project, change):
    copy = project.local / "a.gz"
    copy.write_bytes(BODY)
    assert project.fetch(attempt=4).attempt == project.attempt() == 4
    if change == "edited":
        copy.write_bytes(BODY[::-1])
    elif change == "removed":
        copy.unlink()
    else:
        project.list_files({"a.gz": {"git_blob": GIT_BLOB}})
    assert project.attempt() == 5


@pytest.mark.parametrize("change", ["touched", "copied", "moved"])
def test_the_same_content_calls_for_no_attempt(project, change):
    copy, other = project.local / "a.gz", project.local / "toy/a.gz"
    copy.write_bytes(BODY)
    status = project.fetch(attempt=4)
    os.utime(copy, (0, 0))
    if change != "touched":
        other.parent.mkdir()
        other.write_bytes(BODY)
    if change == "moved":
        copy.unlink()
    assert project.attempt() == 4
    assert verified_copy(status, "a.gz")[1] == BODY


@pytest.mark.parametrize(("step", "missing"), [("whole", ()), ("wrong", ("extra.gz",))])
def test_an_optional_file_is_tried_once_downloads_are_allowed(project, server, monkeypatch, step, missing):
    project.list_files({"a.gz": {"sha256": SHA256}, "extra.gz": {"git_blob": GIT_BLOB, "optional": True}})
    (project.local / "a.gz").write_bytes(BODY)
    server.script["extra.gz"] = [step]
    monkeypatch.setenv("SIEVELAB_OFFLINE", "1")
    status = project.fetch(required=True)
    assert (status.available, status.message, status.missing) == (True, "", ("extra.gz",))
    assert project.attempt() == 0

    monkeypatch.delenv("SIEVELAB_OFFLINE")
    status = project.fetch(required=True)
    assert (status.available, status.missing) == (True, missing)
    assert project.attempt() == status.attempt == 1


@pytest.mark.parametrize("text", ["", "[]", "{}", '{"files": 3}'])
def test_a_damaged_status_is_named_and_does_not_stop_the_next_run(project, text):
    project.status.write_text(text)
    with pytest.raises(SievelabError, match=r"toy\.status\.json"):
        read_status(project.status)
    assert project.attempt() == 0


def test_a_stored_status_with_stamps_and_no_search_paths_opens(project):
    status = project.fetch(attempt=3)
    record = json.loads(project.status.read_text()) | {"stamps": {str(project.downloads / "a.gz"): "1:2"}}
    del record["search_paths"]
    project.status.write_text(json.dumps(record))
    assert read_status(project.status) == replace(status, search_paths=())
