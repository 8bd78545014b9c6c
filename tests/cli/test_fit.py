"""`sievelab fit` and `sievelab predict --model`, from files to tables."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import dump_svmlight_file
from sklearn.metrics import roc_auc_score

from sievelab import load_model
from sievelab.cli.main import main

FIT, PREDICT = "fit train.csv --label status --out model.json", "predict --model model.json --unlabeled new.csv"
TRAINED = "predict train.csv --label status --unlabeled new.csv"


def cohort(size, seed, classes=("healthy", "ill")):
    rng, codes = np.random.default_rng(seed), np.arange(size) % len(classes)
    table = pd.DataFrame(20 + rng.normal(size=(size, 20)) + 2.5 * np.eye(20)[codes]).add_prefix("g")
    return table.assign(status=np.array(classes)[codes]).add_prefix(f"s{seed}_", axis=0).rename_axis("sample")


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Save the tables by their names, and run a command in a folder that has train.csv and new.csv."""
    monkeypatch.chdir(tmp_path)
    cohort(60, 0).to_csv("train.csv")
    cohort(24, 1).to_csv("new.csv")

    def run(command, **tables):
        for name, table in tables.items():
            table.to_csv(f"{name}.csv")
        if "--out" not in command:
            Path("out.csv").unlink(missing_ok=True)
        main([*command.split(), *([] if "--out" in command else ["--out", "out.csv"])])
        run.out, run.err = capsys.readouterr()
        return None if "--out" in command else pd.read_csv("out.csv", index_col=0)

    return run


def test_a_panel_needs_neither_the_training_data_nor_other_features(run):
    run(f"{FIT} --size 2")
    assert re.findall(r"\* (g\d+)", run.out) in (["g0", "g1"], ["g1", "g0"])
    assert [load_model("model.json").provenance[part] for part in ("method", "learner")] == ["forward", "ridge"]
    expected = run(f"{TRAINED} --method forward --size 2 --learner ridge")
    Path("train.csv").unlink()
    table = run(PREDICT, new=cohort(24, 1)[["g1", "g0"]])
    assert ("Warning" not in run.err, run.out) == (True, "")
    assert list(table) == ["label", "decision", "probability_healthy", "probability_ill"]
    pd.testing.assert_frame_equal(table, expected)
    np.testing.assert_allclose(table.iloc[:, 2:], load_model("model.json").predict_proba(cohort(24, 1)))


def test_predicting_the_training_file_draws_a_warning(run):
    run(f"{FIT} --size 2")
    run("predict --model model.json --unlabeled train.csv")
    assert "that the model was fitted on" in run.err


def test_a_normalisation_that_needs_every_feature_says_so_and_carries_the_model(run):
    run(f"{FIT} --size 2 --normalize rank")
    assert len(load_model("model.json").feature_names) == 20 and "need 20" in run.err
    expected = run(PREDICT)
    pd.testing.assert_frame_equal(run(PREDICT, new=12 * cohort(24, 1).drop(columns="status") ** 2), expected)


def test_labels_give_the_performance_on_the_samples_that_have_them(run):
    run(f"{FIT} --size 1")
    new = cohort(24, 1)
    new.iloc[0, :-1], new.iloc[0, 5], new.iloc[1, -1], new.iloc[2, -1] = np.nan, 20, "", "other"
    table = run(PREDICT, new=new)[3:]
    auc = roc_auc_score(new["status"][3:] == "ill", table["probability_ill"])
    assert "on 21 samples" in run.out
    assert re.search(rf"AUC +{auc:.3f} +\(0\.\d+ to ", run.out)
    assert re.search(rf"Error +{np.mean(table['label'] != new['status'][3:]):.1%}", run.out)
    assert "'other'" in run.err


@pytest.mark.parametrize("command", [PREDICT, f"{TRAINED} --method pc --size 2"])
def test_a_sample_without_the_panel_is_blank_and_named(run, command):
    run(f"{FIT} --size 2")
    new, expected = cohort(24, 1), run(command)
    new.iloc[3, :2] = expected.iloc[3] = np.nan
    pd.testing.assert_frame_equal(run(command, new=new), expected)
    assert re.search("Warning: .*'s1_3'", run.err)


def test_missing_values_that_carry_the_model_draw_a_warning(run):
    run(FIT)
    assert load_model("model.json").provenance["learner"] == "adaptive"
    new = cohort(24, 1)
    new.iloc[3, 7] = np.nan
    run(PREDICT, new=new)
    assert "Warning" not in run.err
    new.iloc[3, :2] = np.nan
    run(PREDICT, new=new)
    assert re.search("Warning: .*missing values in 's1_3'", run.err)
    run(PREDICT, new=cohort(24, 1).assign(g0=np.nan))
    assert "'g0' is missing in 24 of 24 samples, against 0 of 60" in run.err
    new.iloc[:10, 1] = np.nan
    run(PREDICT, new=new)
    assert "'g1' is missing in 10 of 24" in run.err
    assert "'g0' is missing" not in run.err


def test_a_cohort_is_adjusted_only_by_flag(run):
    run(f"{FIT} --size 2")
    new, expected = cohort(24, 1), run(PREDICT)
    new["g0"] += 4
    with pytest.raises(SystemExit):
        run(PREDICT, new=new)
    assert not Path("out.csv").exists()
    table = run(f"{PREDICT} --no-adjust")
    assert "shifted" in run.err
    assert (table["decision"] < expected["decision"] - 1).all()
    assert (run(f"{PREDICT} --adjust")["label"] == expected["label"]).mean() > 0.9
    assert "Warning" not in run.err
    with pytest.raises(SystemExit, match="2 samples, too few"):
        run(f"{PREDICT} --adjust", new=new[:2])


def test_under_batches_a_sample_scores_the_same_alone(run):
    train, new = (
        cohort(60, 0).assign(lab=np.repeat(["a", "b"], 30)),
        cohort(24, 1).assign(lab=np.repeat(["b", "c"], 12)),
    )
    for table in (train, new):
        table.loc[table["lab"] == "b", "g0"] += 5
    run(f"{FIT} --size 2 --batch lab", train=train)
    crowd = run(PREDICT, new=new)
    assert re.search("Warning: .*batches 'a', 'b'.* for 's1_12'", run.err)
    assert (crowd["label"] == new["status"])[:12].mean() > 0.8
    pd.testing.assert_frame_equal(run(f"{TRAINED} --size 2 --batch lab")[:12], crowd[:12])
    np.testing.assert_allclose(load_model("model.json").predict_proba(new[:12]), crowd.iloc[:12, 2:])
    for row in (1, 13):
        pd.testing.assert_frame_equal(run(PREDICT, new=new.iloc[[row]]), crowd.iloc[[row]], check_exact=True)
        assert ("Warning" in run.err) == (row == 13)


def test_covariates_are_in_the_model_and_may_come_with_the_labels(run):
    def clinical(table):
        rng = np.random.default_rng(len(table))
        return table.assign(
            age=rng.normal(50 + 9 * (table["status"] == "ill"), 5), sex=rng.choice(["f", "m"], len(table))
        )

    run(f"{FIT} --size 2 --covariates age,sex", train=clinical(cohort(60, 0)))
    new = clinical(cohort(24, 1))
    expected = run(PREDICT, new=new)
    assert (run(PREDICT, new=new.assign(age=new["age"] + 3))["decision"] > expected["decision"]).all()
    table = run(f"{PREDICT} --labels about.csv", new=new[["g0", "g1"]], about=new[["status", "age", "sex"]][::-1])
    pd.testing.assert_frame_equal(table, expected)
    with pytest.raises(SystemExit, match=r"new.csv: lacks the covariate 'age'"):
        run(PREDICT)


def test_select_allows_for_a_covariate_or_says_that_it_cannot(run):
    train = cohort(60, 0)
    train["age"] = 50 + 10 * (train["status"] == "ill") + np.random.default_rng(2).normal(0, 6, 60)
    train["g5"] += train["age"] / 2
    select = "select train.csv --label status --param fdr=0.001 --method"
    assert "g5" in run(f"{select} moderated --ignore age", train=train).query("selected").index
    assert set(run(f"{select} moderated --covariates age").query("selected").index) == {"g0", "g1"}
    assert "takes no covariates" not in run.err
    run(f"{select} bh --covariates age")
    assert "takes no covariates" in run.err


def test_three_classes(run):
    names = ("a", "b", "=c")
    table = run("select train.csv --label status --method pc --size 3", train=cohort(60, 0, names))[:3]
    assert table["higher_in"].to_dict() == {"g0": "a", "g1": "b", "g2": "'=c"}
    assert table.loc["g1", "weight_b"] > 0 > table.loc["g0", "weight_b"]
    run(FIT)
    table = run(PREDICT, new=(new := cohort(24, 1, names)))
    assert (table["label"].str.lstrip("'") == new["status"]).mean() > 0.8
    logits = np.sort(np.log(table[[f"probability_{name}" for name in names]]))
    np.testing.assert_allclose(table["decision"], logits[:, 2] - logits[:, 1])
    pd.testing.assert_frame_equal(run(TRAINED), table)
    with pytest.raises(SystemExit, match=r"takes two classes.*--classes"):
        run(f"{TRAINED} --method fdr")


def test_a_feature_of_one_class_is_named_or_used_and_its_mark_remembered(run):
    train, new = (
        table.assign(g9=table["g9"].where(table["status"] == "ill", 0)) for table in (cohort(61, 0), cohort(24, 1))
    )
    run(f"{FIT} --size 1 --missing 0 --impute mean", train=train)
    assert "missing in over half of the samples ('g9')" in run.err
    run(f"{FIT} --size 1 --missing 0")
    assert load_model("model.json").feature_names == ("g9",)
    assert (run(PREDICT, new=new)["label"] == new["status"]).mean() > 0.9
    assert "Warning" not in run.err
    np.testing.assert_allclose(load_model("model.json").predict_proba(new), run(PREDICT).iloc[:, 2:])


def test_a_forest_predicts_without_a_model_file(run):
    table = run(f"{TRAINED} --method pc --size 2 --learner forest")
    assert roc_auc_score(cohort(24, 1)["status"], table["probability_ill"]) > 0.9


def test_features_that_share_a_name_are_told_apart_by_their_annotation(run):
    def by_feature(table):
        values = table.drop(columns="status").T
        return (
            values.assign(description=[f"probe {name}" for name in values.index])
            .rename({"g7": "g1"})
            .rename_axis("gene")
        )

    about = pd.concat([cohort(60, 0), cohort(24, 1)])[["status"]]
    run(f"{FIT} --size 2 --labels about.csv", train=by_feature(cohort(60, 0)), about=about)
    expected = run(PREDICT, new=by_feature(cohort(24, 1)))
    pd.testing.assert_frame_equal(run(PREDICT, new=by_feature(cohort(24, 1))[::-1]), expected)


def test_features_without_names_go_by_their_places(run):
    run(f"{FIT} --size 2")
    expected = run(PREDICT)
    for name, table in {"train": cohort(60, 0), "new": cohort(24, 1)}.items():
        dump_svmlight_file(table.iloc[:, -2::-1], table["status"] == "ill", f"{name}.svm", zero_based=False)
    run("fit train.svm --size 2 --out model.json")
    assert load_model("model.json").feature_names == ("V19", "V20")
    np.testing.assert_allclose(
        run("predict --model model.json --unlabeled new.svm")["decision"], expected["decision"], atol=1e-6
    )


@pytest.mark.parametrize(
    ("command", "complaint"),
    [
        ("fit train.csv --out train.csv", "is one of the inputs"),
        ("fit train.csv --out new.csv", "new.csv: .* --force"),
        (f"{FIT} --learner rigde", "did you mean 'ridge'"),
        ("fit absent.csv --learner forest --out model.json", "'forest' .* cannot be written"),
        (f"{FIT} --threshold margin --learner ridge", "--threshold"),
        (f"{PREDICT} --out model.json", "is one of the inputs"),
        (f"{PREDICT} --log", "--log is for training"),
        (f"{PREDICT} --seed 0", "--seed is for training"),
        (f"{PREDICT} --batch status", "needs --adjust"),
        (f"{PREDICT} --horizon 5", "survival times"),
        (f"{PREDICT} train.csv", "give one file"),
        ("predict --unlabeled new.csv", "either"),
        ("predict --model train.csv --unlabeled new.csv", "train.csv: is not a sievelab model"),
        (f"{TRAINED} --transductive --learner ridge", "no other --learner"),
    ],
)
def test_mistakes_are_named_and_nothing_is_written(run, tmp_path, command, complaint):
    run(f"{FIT} --size 2")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    with pytest.raises(SystemExit, match=complaint):
        run(command)
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before
