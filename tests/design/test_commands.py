"""The design's decisions and doubts, as the commands and functions hand them on."""

import json

import numpy as np
import pandas as pd
import pytest

import sievelab
from sievelab.cli.main import main
from sievelab.errors import SievelabError

ROW = np.arange(60)
QUICK = {"splits": 4, "cores": 1, "progress": False}


def frame(X, y, **columns):
    return pd.DataFrame(X).add_prefix("g").assign(label=np.where(y, "ill", "well"), **columns)


@pytest.fixture
def replicates(rng):
    table = frame(rng.normal(size=(20, 80))[ROW // 3] + 0.3 * rng.normal(size=(60, 80)), ROW // 3 % 2)
    return table.set_axis([f"P{row // 3}_rep{row % 3}" for row in ROW])


@pytest.fixture
def confounded(rng):
    return frame(rng.normal(size=(60, 40)) + np.outer(ROW % 2, rng.normal(size=40)), ROW % 2, plate=list("AB" * 30))


def test_replicates_are_grouped_as_by_the_flag_unless_it_says_none(replicates):
    found = sievelab.evaluate(replicates, "label", **QUICK)
    assert (found.answer["signal"] != "yes", found.answer["design"][0]["kind"]) == (True, "group")
    held_out = found.predictions.query("split == 0")["sample"].drop_duplicates()
    assert set(held_out.str.partition("_")[0].value_counts()) == {3}
    ungrouped = sievelab.evaluate(replicates, "label", groups="none", **QUICK)
    assert (ungrouped.answer["signal"], ungrouped.answer["design"]) == ("yes", [])
    with pytest.warns(UserWarning, match="--group"):
        ungrouped.model.predict(replicates)


def test_a_cohort_of_the_same_patients_is_refused(replicates):
    third = ROW % 3 == 2
    with pytest.raises(SievelabError, match=r"not independent.*'P0'"):
        sievelab.evaluate(replicates[~third], "label", test=replicates[third], **QUICK)


def test_a_withheld_answer_leaves_no_figure_list_or_model(confounded, tmp_path):
    settled = sievelab.evaluate(confounded, "label", batches="none", out=tmp_path, methods=["pc"], **QUICK)
    assert (settled.answer["signal"], settled.answer["withheld"]) == ("yes", False)
    result = sievelab.evaluate(confounded, "label", out=tmp_path, methods=["pc"], **QUICK)  # It is the same data.
    answer = json.loads((tmp_path / "answer.json").read_text())
    assert (answer["withheld"], answer["signal"], answer["adaptive"], result.model) == (True, "cannot_tell", None, None)
    assert answer.keys() == settled.answer.keys()
    assert [name for name, table in result.tables.items() if len(table)] == ["features"]
    assert "p_value" not in result.features and "AUC" not in (tmp_path / "report.html").read_text().split("<img")[0]
    with pytest.raises(SievelabError):
        sievelab.load_model(tmp_path / "model.json")


def test_fit_and_select_stop_until_the_design_is_settled_and_the_model_warns(confounded, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    confounded.to_csv("table.csv", index=False)
    for command in ("fit", "select --method bh", "predict --unlabeled table.csv"):
        with pytest.raises(SystemExit, match=r"'plate'.*--batch none"):
            main(f"{command} table.csv --label label --out out".split())
        assert not (tmp_path / "out").exists()
    main(["fit", "table.csv", "--label", "label", "--batch", "none", "--size", "2", "--out", "model.json"])
    capsys.readouterr()
    main(["predict", "--model", "model.json", "--unlabeled", "table.csv", "--out", "labels.csv"])
    assert "'plate'" in capsys.readouterr().err


def test_batches_that_were_found_reach_the_model_and_new_samples(rng, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    X = rng.normal(size=(60, 40)) + 2 * rng.normal(size=(2, 40))[ROW // 30] + np.outer(ROW % 2, np.ones(40))
    frame(X, ROW % 2, plate=1 + ROW // 30).to_csv("table.csv", index=False)
    for name, flags in {"found": "", "named": "--batch plate"}.items():
        main(f"fit table.csv --label label --size 2 {flags} --out {name}.json".split())
        main(f"predict --model {name}.json --unlabeled table.csv --out {name}.csv".split())
    main(["predict", "table.csv", "--label", "label", "--size", "2", "--unlabeled", "table.csv", "--out", "direct.csv"])
    assert sievelab.load_model("found.json").batched
    for name in ("found", "direct"):
        pd.testing.assert_frame_equal(pd.read_csv(f"{name}.csv"), pd.read_csv("named.csv"))


@pytest.mark.parametrize("own", [0, 1.5])
def test_the_signal_within_the_levels_of_another_column(rng, own):
    y = np.arange(120) % 2
    drug = np.where(np.arange(120) < 24, 1 - y, y)
    X = rng.normal(size=(120, 30)) + np.outer(2 * drug * (not own) + own * y, np.arange(30) < 10)
    answer = sievelab.evaluate(frame(X, y, drug=np.array(["x", "y"])[drug]), "label", **QUICK | {"splits": 10}).answer
    (found,) = answer["within_levels"]
    assert (answer["signal"], found["column"], found["within"]["low"] > 0.5) == ("yes", "drug", bool(own))


def test_a_forest_alone_can_show_a_signal(rng):
    table = frame(rng.normal(size=(60, 40)) * np.where(ROW % 2, 4, 1)[:, None], ROW % 2)
    config = {"learner_definitions": {"forest": {"params": {"trees": 30}}}}
    answer = sievelab.evaluate(table, "label", learners=["forest"], config=config, **QUICK | {"splits": 10}).answer
    assert (answer["signal"], answer["signal_by"]) == ("yes", "forest")
