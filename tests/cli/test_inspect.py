import json
import os
import subprocess
import sys

import pytest

from sievelab.cli.main import main

TABLE = "id;state;lab;g1;g2\na;ill;x;1,5;2\nb;well;x;2,5;NA\nc;ill;y;3,5;3\nd;well;y;4,5;-9\n"


@pytest.fixture
def inspect(tmp_path, capsys):
    def run(*flags, table=TABLE):
        (tmp_path / "data.csv").write_text(table)
        main(["inspect", str(tmp_path / "data.csv"), *flags])
        return capsys.readouterr().out

    return run


def test_json(inspect):
    facts = json.loads(inspect("--label", "state", "--missing=-9", "--json"))
    assert (facts["samples"], facts["features"], facts["classes"]) == (4, 2, {"ill": 2, "well": 2})
    assert (facts["label"], facts["missing"], facts["orientation"]) == ("state", 2, "samples-in-rows")


def test_candidates_are_listed_and_none_is_guessed(inspect):
    assert "  'state': ill 2, well 2\n  'lab': x 2, y 2\n" in inspect()
    facts = json.loads(inspect("--json"))
    assert (facts["classes"], list(facts["candidates"])) == ({}, ["state", "lab"])


def test_the_report_says_how_the_file_was_understood(inspect):
    report = inspect("--ignore", "lab")
    for fact in ("decimal commas", "-9 to 4.5, 1 missing", "ill 2, well 2 (from 'state')", "too few"):
        assert fact in report


def test_a_file_cannot_steer_the_terminal(inspect):
    assert "\x1b" not in inspect(table=TABLE.replace("ill", "\x1b[2Jill"))


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--labels", "absent.csv"], "absent.csv: No such file"),
        (["--encoding", "klingon"], "unknown encoding"),
        (["--delimiter", "ab"], "one ASCII character"),
        (["--ignore", "g9"], "no column or row 'g9'"),
    ],
)
def test_errors_have_no_traceback(inspect, flags, cause):
    with pytest.raises(SystemExit, match=f"^Error: .*{cause}"):
        inspect(*flags)


def test_it_counts_the_samples_that_will_be_used(inspect):
    table = "id,class,g\n" + "".join(f"s{n},{'abc'[n % 3]},{n}.5\n" for n in range(9))
    facts = json.loads(inspect("--json", "--classes", "a,c", table=table))
    assert (facts["samples"], facts["classes"]) == (6, {"a": 3, "c": 3})


def test_accented_names_under_an_ascii_locale(tmp_path):
    (tmp_path / "data.csv").write_bytes(TABLE.replace("g2", "Größe").encode())
    ascii_only = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    command = [sys.executable, "-m", "sievelab", "inspect", tmp_path / "data.csv"]
    assert rb"Gr\xf6\xdfe" in subprocess.run(command, env=ascii_only, capture_output=True, check=True).stdout


def test_warnings_are_shown(inspect):
    table = TABLE.replace("g2", "age")
    assert "\nWarning: " in inspect(table=table)
    assert "--ignore age" in json.loads(inspect("--json", table=table))["warnings"][0]


def test_a_closed_pipe_ends_it_quietly(tmp_path):
    (tmp_path / "data.csv").write_text(TABLE)
    reader, writer = os.pipe()
    os.close(reader)
    command = [sys.executable, "-c", "from sievelab.cli.main import main; main()", "inspect", tmp_path / "data.csv"]
    done = subprocess.run(command, stdout=writer, stderr=subprocess.PIPE, check=False)
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, b"")
