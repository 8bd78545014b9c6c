"""A file is replaced only if it is empty, or sievelab's own result of the same kind, or if --force says so."""

import json
import shutil
from pathlib import Path

import pandas as pd
import pytest

from sievelab.cli.main import main

RELEASES = Path(__file__).parents[1] / "compat/releases"
EVALUATE = "evaluate train.csv --label label --splits 2 --cores 1 --out out"
TABLES = {
    "select": "select train.csv --label label --method pc --size 3",
    "predict": "predict train.csv --label label --unlabeled cohort.csv",
    "fit": "fit train.csv --label label",
}


@pytest.fixture(autouse=True)
def workplace(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(RELEASES / "79b9453/inputs", tmp_path / "a, b"))


@pytest.fixture
def quickly(monkeypatch):
    """Figures are most of a small run's time, and here only their files matter."""

    def save(figure, stem):
        for suffix in ("png", "pdf"):
            Path(f"{stem}.{suffix}").write_bytes(b"\x89PNG\r\n\x1a\n")

    monkeypatch.setattr("sievelab.evaluation.writing.save", save)
    monkeypatch.setattr("sievelab.evaluation.figures.marks.Plot.render", lambda *_: (pd.DataFrame({"x": [1]}), None))


def contents():
    return {path: path.is_file() and path.read_bytes() for path in Path().rglob("*")}


def refusal(command):
    before = contents()
    with pytest.raises(SystemExit) as stop:
        main(command.split())
    assert contents() == before
    return str(stop.value)


def put(name, text="mine\n"):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text)


@pytest.mark.parametrize("command", TABLES)
def test_a_lone_file_replaces_only_its_own_kind(command):
    other = TABLES["predict" if command == "select" else "select"]
    main(f"{other} --out other.csv".split())
    put("ids.csv", "sample,label,age\na,case,50\n")
    put("empty.csv", "")
    for name in (shutil.copy("cohort.csv", "second_cohort.csv"), "other.csv", "ids.csv"):
        assert name in refusal(f"{TABLES[command]} --out {name}")
    main(f"{TABLES[command]} --out empty.csv".split())
    main(f"{TABLES[command]} --out empty.csv --seed 1".split())
    main(f"{TABLES[command]} --out ids.csv --seed 1 --force".split())
    assert Path("ids.csv").read_bytes() == Path("empty.csv").read_bytes() != b""


@pytest.mark.parametrize("command", ["select", "predict"])
def test_a_column_of_the_users_is_not_lost(command):
    main(f"{TABLES[command]} --out table.csv".split())
    pd.read_csv("table.csv").assign(remark="check").to_csv("table.csv", index=False)
    assert "table.csv" in refusal(f"{TABLES[command]} --out table.csv")


def test_the_table_of_another_method_is_of_the_same_kind():
    for method in ("moderated", "fdr", "stability", "pc"):
        main(f"select train.csv --label label --method {method} --out table.csv".split())
    assert "rank" in pd.read_csv("table.csv")


@pytest.mark.parametrize("command", TABLES)
@pytest.mark.parametrize("out", ["train.csv", "link.csv"])
def test_not_even_force_replaces_an_input(command, out):
    Path("link.csv").symlink_to("train.csv")
    assert out in refusal(f"{TABLES[command]} --out {out} --force")


@pytest.mark.usefixtures("quickly")
class TestFolder:
    @pytest.mark.parametrize("name", ["report.html", "tables/differences.csv", "ledger.jsonl", "figures"])
    def test_a_file_of_the_users_stops_it(self, name):
        put(f"out/{name}")
        assert f"out/{name}" in refusal(EVALUATE)

    def test_other_files_stay_and_the_same_data_may_be_judged_otherwise(self):
        put("out/notes.txt")
        put("out/figures/evaluate-mine.png")
        main(f"{EVALUATE} --methods pc".split())
        assert Path("out/figures/evaluate-train.png").exists()
        main(f"{EVALUATE} --log --group patient --ignore g0 --test cohort.csv".split())
        assert json.loads(Path("out/answer.json").read_text())["cohort"]
        assert not Path("out/figures/evaluate-train.png").exists()
        assert Path("out/notes.txt").exists() and Path("out/figures/evaluate-mine.png").exists()

    def test_edits_are_kept_unless_forced(self):
        main(EVALUATE.split())
        for name in ("report.html", "tables/differences.csv"):
            put(f"out/{name}")
        message = refusal(EVALUATE)
        assert "report.html" in message and "differences.csv" in message and "answer.json" not in message
        main(f"{EVALUATE} --force".split())
        assert "<html" in Path("out/report.html").read_text()

    @pytest.mark.parametrize("change", ["values", "outcome"])
    def test_other_data_replace_nothing_unless_forced_and_then_all(self, change):
        main(EVALUATE.split())
        table = pd.read_csv("train.csv")
        column = "label" if change == "outcome" else "g0"
        table.assign(**{column: table[column].sample(frac=1, random_state=0).to_numpy()}).to_csv("b.csv", index=False)
        other = EVALUATE.replace("train.csv", "b.csv")
        assert "answer.json" in refusal(other)
        main(f"{other} --force".split())
        assert not [*Path("out").glob("[df]*/evaluate-train*")]

    def test_the_papers_report_is_not_of_these_data(self):
        main(EVALUATE.split())
        shutil.rmtree("out/data")
        assert "report.html" in refusal(EVALUATE)

    def test_a_link_is_not_written_through(self):
        put("out/notes.txt")
        Path("out/report.html").symlink_to("notes.txt")
        assert "report.html" in refusal(EVALUATE)
