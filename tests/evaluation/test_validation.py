"""A locked model on a labelled cohort, its operating point, and what an evaluation says to do next."""

import json

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import confusion_matrix, r2_score, roc_auc_score

import sievelab
from sievelab import SievelabError
from sievelab.cli.main import main

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


def draw(samples, seed, share=0.5, difference=1.5):
    ill = np.arange(samples) < share * samples
    X = pd.DataFrame(np.random.default_rng(seed).normal(size=(samples, 12))).add_prefix("g")
    X.iloc[ill, :2] += difference
    return X.add_prefix(f"s{seed}x", axis=0), np.where(ill, "ill", "healthy")


@pytest.fixture(scope="module")
def evaluated():
    """The cohort lacks a column, has a sample without values, and mostly lacks one of the panel's markers."""
    (X, y), (new, truth) = draw(120, 0), draw(100, 1)
    new = new.drop(columns="g11")
    new.iloc[:70, 0], new.iloc[0, :2] = np.nan, np.nan
    return sievelab.evaluate(X, y, test=(new, truth), size=2, splits=10, cores=1, progress=False), new, truth


@pytest.fixture(scope="module")
def model(evaluated):
    return evaluated[0].model


def test_a_like_cohort_holds_and_its_figures_are_those_of_the_predictions(model):
    X, y = draw(200, 2)
    answer = sievelab.validate(model, X, y).answer
    assert (answer["signal"], answer["falls_short"]) == ("yes", [])
    assert answer["auc"]["value"] == pytest.approx(roc_auc_score(y == "ill", model.predict_proba(X)[:, 1]))
    counts = confusion_matrix(y, model.predict(X))
    assert pd.DataFrame(answer["counts"]).T.to_numpy().tolist() == counts.tolist()
    assert answer["ppv"]["value"] == pytest.approx(counts[1, 1] / counts[:, 1].sum())
    assert sievelab.validate(model, X[list(model.feature_names)].to_numpy(), y).answer["auc"] == answer["auc"]


def test_a_cohort_without_signal_fails_and_cannot_be_recalibrated(model):
    X, y = draw(1000, 3, difference=0)
    answer = sievelab.validate(model, X, y).answer
    assert answer["signal"] == "no" and "auc" in answer["falls_short"]
    with pytest.raises(SievelabError, match="no calibration can mend"):
        sievelab.validate(model, X, y, recalibrate=True)


def test_a_cohort_of_one_class_has_its_one_rate(model):
    answer = sievelab.validate(model, *draw(30, 4, share=1)).answer
    assert answer["sensitivity"]["value"] > 0.6 and answer["auc"]["value"] is answer["specificity"]["value"] is None


def test_evaluate_tests_the_very_model_that_it_hands_over(evaluated, tmp_path):
    result, new, truth = evaluated
    result.model.save(tmp_path / "model.json")
    model = sievelab.load_model(tmp_path / "model.json")
    rows = result.predictions.query("split.isna() and method == 'panel_2'")
    np.testing.assert_array_equal(rows["probability_ill"], model.predict_proba(new[1:], adjust=False)[:, 1])
    answer = sievelab.validate(model, new, truth).answer
    assert answer["samples"] == 99 and "auc" in answer["falls_short"]
    for name in ("auc", "sensitivity", "calibration_slope"):
        assert answer[name] == result.answer["cohort"][name] == model.validation[name]
    assert [row["feature"] for row in answer["markers"] if row["far_more_missing"]] == ["g0"]
    assert "'g0' is missing in 69 of 99" in result.answer["findings"][0]


def test_the_learning_curve_ends_at_the_full_model_and_a_study_is_sized(evaluated):
    answer = evaluated[0].answer
    curve = pd.DataFrame(answer["learning_curve"])
    assert curve["samples"].tolist() == [24, 48, 96] and curve["auc"][0] < curve["auc"][2]
    assert curve["auc"][2] == pytest.approx(answer["adaptive"]["auc"]["value"])
    assert answer["study_size"]["observed_to_expected"] == pytest.approx({"half_width": 0.1, "samples": 385}, rel=0.05)


def test_replicates_are_found_and_do_not_narrow_the_intervals(model):
    X, y = draw(60, 5)
    thrice = pd.concat([X.assign(patient=range(60))] * 3, ignore_index=True)
    thrice.iloc[:, 6:12] += np.random.default_rng(0).normal(size=(180, 6)) * 3  # Only the column tells.
    once, found, ignored = (
        sievelab.validate(model, *data, **options).answer
        for data, options in [((X, y), {}), *(((thrice, np.tile(y, 3)), own) for own in ({}, {"groups": "none"}))]
    )
    widths = [own["sensitivity"]["high"] - own["sensitivity"]["low"] for own in (once, found, ignored)]
    assert found["groups"] == 60 and widths[1] >= widths[0] > 1.5 * widths[2]


def test_a_subgroup_in_which_the_model_fails_is_found(model):
    parts = [draw(100, 6), draw(100, 7, difference=0)]
    X = pd.concat([part[0].assign(sex=sex) for part, sex in zip(parts, "FM", strict=True)])
    table = sievelab.validate(model, X, np.concatenate([y for _, y in parts])).tables["subgroups"].set_index("level")
    assert table["auc_low"]["F"] > 0.8 > table["auc_high"]["M"]


def test_the_command_reports_on_a_shifted_cohort_and_recalibrates_beside_the_old_model(model, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    model.save("model.json")
    old, (X, y) = (tmp_path / "model.json").read_bytes(), draw(200, 8)
    (X + 1.5).to_csv("site.csv", index_label="id")
    pd.DataFrame({"state": y}, X.index).to_csv("labels.csv", index_label="id")
    main(["validate", "--model", "model.json", "site.csv", "--labels", "labels.csv", "--out", "out", "--recalibrate"])
    answer = json.loads((tmp_path / "out/answer.json").read_text())
    assert answer["calibration_intercept"]["high"] < -1 and "specificity" in answer["falls_short"]
    assert answer["recalibrated"]["brier"]["value"] < answer["brier"]["value"] / 2
    assert (tmp_path / "model.json").read_bytes() == old and (tmp_path / "out/report.html").is_file()
    fresh, truth = draw(1000, 9)
    local = sievelab.load_model("model.recalibrated-site.json")
    assert np.mean(local.predict(fresh + 1.5) == truth) > 0.8
    with pytest.raises(SievelabError, match="shifted"):  # It is no longer a model for the first laboratory.
        local.predict(fresh - 0.5)
    again = sievelab.validate("model.recalibrated-site.json", fresh + 1.5, truth).answer
    assert abs(again["calibration_intercept"]["value"]) < 0.5 and again["specificity"]["value"] > 0.75
    with pytest.raises(SievelabError, match="not the answer for"):
        sievelab.validate(model, fresh, truth, out="out")


def test_an_evaluation_s_folder_is_refused_and_keeps_its_model_even_by_force(evaluated, tmp_path):
    evaluated[0].save(tmp_path)
    with pytest.raises(SievelabError, match="not the answer for"):
        sievelab.validate(tmp_path / "model.json", *draw(40, 2), out=tmp_path)
    sievelab.validate(tmp_path / "model.json", *draw(40, 2), out=tmp_path, force=True)
    assert sievelab.load_model(tmp_path / "model.json").validation["samples"] == 99


def test_the_training_file_is_no_evidence(tmp_path):
    X, y = draw(60, 0)
    X.assign(state=y).to_csv(file := tmp_path / "training.csv", index_label="id")
    model = sievelab.fit(file, "state", size=2)
    answer = sievelab.validate(model, file).answer
    assert (answer["seen_before"], answer["signal"]) == (True, "cannot_tell")
    with pytest.raises(SievelabError, match="no independent test"):
        sievelab.validate(model, file, recalibrate=True)


def test_training_samples_in_a_cohort_do_not_make_noise_look_like_a_signal(tmp_path):
    X, y = pd.DataFrame(np.random.default_rng(0).normal(size=(120, 300))).add_prefix("g"), np.tile(["a", "b"], 60)
    sievelab.fit(X[:60], y[:60], size=20).save(tmp_path / "model.json")
    pooled = X.astype(np.float32).iloc[::-1, ::-1].set_axis(range(120)).add_prefix("renamed", axis=0)
    alone, both = (sievelab.validate(tmp_path / "model.json", *own) for own in ((X[60:], y[60:]), (pooled, y[::-1])))
    assert (both.answer["samples"], both.answer["seen_before"], both.answer["signal"] == "yes") == (60, False, False)
    assert both.answer["auc"] == pytest.approx(alone.answer["auc"])
    assert len(both.answer["warnings"]) == len(alone.answer["warnings"]) + 1
    assert sievelab.validate(tmp_path / "model.json", X[:50], y[:50]).answer["seen_before"]


def test_a_recalibrated_model_knows_a_part_of_its_cohort(model):
    X, y = draw(200, 2)
    new = sievelab.validate(model, X, y, recalibrate=True).recalibrated
    assert sievelab.validate(new, X[::2], y[::2]).answer["seen_before"]
    assert not sievelab.validate(new, *draw(200, 3)).answer["seen_before"]


def test_a_model_keeps_no_hash_of_genotypes_which_could_be_guessed():
    X = np.random.default_rng(0).integers(0, 3, size=(40, 100))
    assert sievelab.fit(X, np.tile(["a", "b"], 20), size=2).known_samples.hashes == ()


@pytest.mark.parametrize("kind", ["continuous", "survival", "multiclass"])
def test_other_outcomes_are_validated_and_recalibrated(kind):
    def cohort(samples, seed, shift=0.0):
        rng = np.random.default_rng(seed)
        X = rng.normal(size=(samples, 6))
        z, time = X[:, 0] + 0.7 * rng.normal(size=samples) + shift, rng.exponential(np.exp(-X[:, 0] - shift))
        survival = np.rec.fromarrays([time < 3, np.minimum(time, 3)], names="event,time")
        return X, {"continuous": z, "survival": survival, "multiclass": np.digitize(z, [-0.5, 0.5])}[kind]

    model = sievelab.fit(*cohort(300, 0), outcome="continuous" if kind == "continuous" else None)
    X, y = cohort(300, 1, shift=1.0)
    result = sievelab.validate(model, X, y, recalibrate=True)
    assert "calibration_intercept" in result.answer["falls_short"]
    assert (
        "calibration_intercept"
        not in sievelab.validate(result.recalibrated, *cohort(300, 2, 1.0)).answer["falls_short"]
    )
    if kind == "continuous":
        assert result.answer["r2"]["value"] == pytest.approx(r2_score(y, model.predict(X)))


@pytest.mark.parametrize(("rate", "label"), [("sensitivity", "ill"), ("specificity", "healthy")])
def test_a_threshold_gives_its_rate_on_fresh_samples(rate, label, tmp_path):
    (fresh, truth), rates = draw(2000, 100, difference=0.7), []
    for seed in range(8):
        sievelab.fit(*draw(200, seed, difference=0.7), out=tmp_path / "model.json", **{rate: 0.9})
        rates.append(np.mean(sievelab.load_model(tmp_path / "model.json").predict(fresh)[truth == label] == label))
    assert np.mean(rates) == pytest.approx(0.9, abs=0.03)


def test_a_threshold_for_survival_finds_early_events_and_leaves_the_probabilities():
    def cohort(samples, seed):
        rng = np.random.default_rng(seed)
        X = rng.normal(size=(samples, 6))
        time, end = rng.exponential(np.exp(-X[:, 0])), rng.exponential(1.5, samples)
        return X, np.rec.fromarrays([time < end, np.minimum(time, end)], names="event,time"), time

    plain, model = (sievelab.fit(*cohort(600, 0)[:2], horizon=1, sensitivity=rate) for rate in (None, 0.9))
    X, y, time = cohort(1000, 1)
    np.testing.assert_allclose(model.predict_survival(X), plain.predict_survival(X))
    uncensored = np.mean(model.predict(X)[time <= 1] > 0)
    assert uncensored == pytest.approx(0.9, abs=0.05) and np.mean(plain.predict(X)[time <= 1] > 0) < 0.8
    assert sievelab.validate(model, X, y).answer["sensitivity"]["value"] == pytest.approx(uncensored, abs=0.02)


def test_each_split_sets_its_own_threshold():
    options = {"splits": 8, "cores": 1, "progress": False, "sensitivity": 0.9, "prevalence": 0.05}
    answer = sievelab.evaluate(*draw(160, 0, difference=0.7), size=2, **options).answer
    found, cleared = (answer["model"]["performance"][name]["value"] for name in ("sensitivity", "specificity"))
    assert found > 0.82 and cleared < 0.55
    assert answer["operating_point"]["ppv"]["value"] == pytest.approx(found / (found + 19 * (1 - cleared)))


def test_a_prevalence_moves_the_odds_and_no_label(model):
    X, y = draw(200, 2)
    rare, plain = model.for_prevalence(0.05), model.predict_proba(X)
    np.testing.assert_allclose(np.divide(*rare.predict_proba(X).T), 19 * np.divide(*plain.T))
    np.testing.assert_allclose(rare.predict_proba(X, prevalence=0.5), plain)
    assert (rare.predict(X) == model.predict(X)).all()
    answer = sievelab.validate(rare, X, y).answer
    assert answer["falls_short"] == [] and answer["ppv"]["value"] < 0.4


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"sensitivity": 0.99}, "at least 99 samples"),
        ({"sensitivity": 0.9, "specificity": 0.9}, "one of them"),
        ({"sensitivity": 0.9, "threshold": "margin"}, "inner folds"),
        ({"prevalence": 0.1, "outcome": "continuous"}, "two classes"),
    ],
)
def test_an_impossible_operating_point_is_refused(options, cause):
    X, y = draw(60, 0)
    with pytest.raises(SievelabError, match=cause):
        sievelab.fit(X, np.arange(60.0) ** 2 % 17 if "outcome" in options else y, **options)
