"""`sievelab.evaluate`: for each answer, a table where it must be yes and one where it must not."""

import json

import numpy as np
import pandas as pd
import pytest

import sievelab
from sievelab import SievelabError
from sievelab.cli.main import main
from sievelab.resampling import resample


def evaluate(X, y, **options):
    return sievelab.evaluate(X, y, **{"cores": 1, "splits": 15, "progress": False} | options)


def test_three_strong_features_among_many(sample):
    found = evaluate(*sample(120, 2000, informative=3, shift=0.7))
    assert (found.answer["signal"], found.answer["selection"]) == ("yes", "helps")
    assert found.answer["gain"]["value"] > 0.1
    assert set(found.answer["model"]["features"]) <= {"x0", "x1", "x2"}
    assert found.answer["model"]["chosen_among_sizes"]
    assert set(found.features.query("differs")["feature"]) >= {"x0", "x1", "x2"}
    assert found.answer["warnings"] == []


@pytest.mark.parametrize(("samples", "shift", "shown"), [(400, 3.0, True), (50, 0.7, False)])
def test_a_panel_will_do_only_if_a_greater_cost_is_ruled_out(sample, samples, shift, shown):
    answer = evaluate(*sample(samples, 60, informative=3, shift=shift)).answer
    assert answer["model"]["size"]
    assert ("will do" in " ".join(answer["findings"])) == shown != ("not ruled out" in " ".join(answer["findings"]))


@pytest.mark.parametrize(("samples", "signals"), [(120, {"no", "cannot_tell"}), (400, {"no"})])
def test_noise(sample, samples, signals):
    """It takes many samples to be sure of ruling out a weak signal."""
    found = evaluate(*sample(samples, 500, informative=0)).answer
    assert found["signal"] in signals
    assert found["selection"] == {"no": "no_gain", "cannot_tell": "cannot_tell"}[found["signal"]]
    assert (found["features_that_differ"], found["majority_error"], found["model"]["size"]) == (0, 0.5, None)


def test_rare_features_in_a_small_class_are_not_listed_by_chance():
    rng, y = np.random.default_rng(0), np.arange(100) < 10
    X = (rng.random((100, 2000)) < 0.04).astype(float)
    X[:, 0] += 3 * y
    assert evaluate(X, y, splits=2).features.query("differs")["feature"].tolist() == ["x0"]


def test_a_threshold_is_not_taken_for_a_gain(sample):
    found = evaluate(*sample(100, 1000, informative=1000, shift=0.09, positives=20), class_weight="balanced")
    assert (found.answer["signal"], found.answer["majority_error"]) == ("yes", pytest.approx(0.2))
    assert found.answer["selection"] != "helps"
    assert found.performance["sensitivity"][0] > 0.7


def test_replicates_are_grouped_by_their_values(sample):
    X, y = sample(24, 500, informative=0)
    X, y = np.repeat(X, 4, axis=0) + 0.3 * sample(96, 500, 1, informative=0)[0], np.repeat(y, 4)
    found = evaluate(X, y, groups="none", methods=["bh"])
    assert (found.answer["signal"], found.answer["warnings"][0]["kind"]) == ("yes", "replicates")
    grouped = evaluate(X, y, methods=["bh"])
    assert grouped.answer["signal"] != "yes"
    assert (grouped.answer["warnings"], grouped.answer["features_that_differ"]) == ([], 0)
    assert found.comparison["size"][1] > 50 and grouped.comparison["size"][1] == 0


def test_noise_in_batches_of_one_case_and_one_control_is_no_signal_and_draws_a_warning(sample):
    X, _ = sample(60, 300, informative=0)
    found = evaluate(X, np.tile([0, 1], 30), batches=np.arange(60) // 2, splits=6).answer
    assert found["signal"] != "yes"
    assert "batch" in {warning["kind"] for warning in found["warnings"]}


def test_three_classes_skip_what_takes_two():
    y = np.repeat(["a", "b", "c"], 20)
    X = np.random.default_rng(0).normal(size=(60, 100))
    X[:20, 0] += 5
    X[20:40, 1] += 3
    found = evaluate(X, y, methods="paper", splits=4, size=2)
    assert found.comparison["method"].tolist() == ["none", "pc", "wr", "rfe", "lpsvm"]
    assert (found.answer["signal"], sorted(found.answer["model"]["features"])) == ("yes", ["x0", "x1"])
    np.testing.assert_allclose(found.predictions.filter(like="probability_").sum(axis=1), 1)
    with pytest.raises(SievelabError, match=r"'arom' .* takes two classes"):
        evaluate(X, y, methods=["arom"])


@pytest.mark.parametrize(("own_shift", "adds"), [(0, "no"), (1.5, "yes")])
def test_whether_the_features_add_to_the_covariates(sample, own_shift, adds):
    X, y = sample(300, 60, informative=2, shift=own_shift)
    rng = np.random.default_rng(1)
    age = 0.8 * y + rng.normal(size=300)
    X[:, 10:20] += age[:, None]  # These predict the class, but only through age.
    clinical = pd.DataFrame(
        {"age": np.where(np.arange(300) % 50, age, np.nan), "site": rng.choice(["u", "v", None], 300)}
    )
    found = evaluate(X, y, covariates=clinical)
    assert (found.answer["signal"], found.answer["features_add"]["answer"]) == ("yes", adds)
    assert found.features.query("differs")["column"].isin(range(10, 20)).sum() <= 1
    assert "beside the covariates" in " ".join(found.answer["findings"])


def test_a_frame_is_joined_by_its_index_and_its_model_applies(sample, tmp_path):
    X, y = sample(60, 30, shift=1.5)
    frame = pd.DataFrame(X).add_prefix("g").add_prefix("s", axis=0)
    labels = pd.Series(np.where(y > 0, "ill", "healthy"), frame.index)
    found = evaluate(frame, labels.sample(frac=1, random_state=0), size=2, splits=4)
    assert found.answer == evaluate(frame.assign(state=labels), "state", size=2, splits=4).answer
    (tmp_path / "report.html").write_text("mine")
    with pytest.raises(SievelabError, match=r"report\.html"):
        found.save(tmp_path)
    assert [path.name for path in tmp_path.iterdir()] == ["report.html"]
    found.save(tmp_path / "out")
    assert json.loads((tmp_path / "out/answer.json").read_text()) == found.answer
    assert np.mean(sievelab.load_model(tmp_path / "out/model.json").predict(frame[["g1", "g0"]]) == labels) > 0.9


def test_a_sample_without_a_class_is_left_out(sample):
    X, y = sample(40, 10, shift=1.5)
    assert evaluate(X, [*y[:-1], None], splits=3).answer == evaluate(X[:-1], y[:-1], splits=3).answer
    with pytest.raises(SievelabError, match="no sample has a label"):
        evaluate(X, np.full(40, np.nan))


@pytest.mark.parametrize(("splits", "kinds"), [(9, ["splits"]), (10, [])])
def test_very_few_splits_draw_a_caution(sample, splits, kinds):
    assert [warning["kind"] for warning in evaluate(*sample(40, 10), splits=splits).answer["warnings"]] == kinds


def test_anndata(sample):
    anndata = pytest.importorskip("anndata")
    X, y = sample(40, 30, shift=1.5)
    obs = pd.DataFrame({"state": pd.Categorical(np.where(y > 0, "ill", "healthy"))}).add_prefix("s", axis=0)
    found = evaluate(anndata.AnnData(X, obs), "state", splits=3)
    assert found.answer["adaptive"] == evaluate(X, y, splits=3).answer["adaptive"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"groups": [1, 2]}, "group .* 20 samples"),
        ({"groups": "patient"}, "'patient'"),
        ({"covariates": {"dx": ["u"] * 10 + ["v"] * 10}}, "'dx' gives the class away"),
        ({"sise": 3}, "no option 'sise'"),
        ({"learners": ["forrest"]}, "did you mean 'forest'"),
    ],
)
def test_mistakes_are_named(sample, options, message):
    with pytest.raises(SievelabError, match=message):
        evaluate(*sample(20, 5), **options)


@pytest.mark.parametrize(("order", "codes"), [("time,event", (0, 1)), ("event,time", (1, 2)), ("time,event", (1, 2))])
def test_a_structured_outcome_is_read_by_its_fields(order, codes):
    rng = np.random.default_rng(0)
    X, event = rng.normal(size=(60, 10)), rng.random(60) < 0.7
    fields = {"time": rng.exponential(np.exp(-2 * X[:, 0])), "event": np.array(codes)[event.astype(int)]}
    y = np.rec.fromarrays([fields[name] for name in order.split(",")], names=order)
    found = evaluate(X, y, splits=2, size=1)
    assert found.answer == evaluate(X, None, time=fields["time"], event=event, splits=2, size=1).answer
    assert found.tables["panel"]["weight"].item() > 0
    np.testing.assert_array_equal(sievelab.fit(X, y, size=1).predict(X[:, :1]), found.model.predict(X[:, :1]))


def test_a_cohort_in_memory_is_judged_as_one_in_a_file(sample, tmp_path):
    X, y = sample(70, 20, shift=1)
    frame = pd.DataFrame(X).add_prefix("g").add_prefix("s", axis=0).sample(frac=1, random_state=0)
    about = pd.DataFrame({"state": np.where(y > 0, "ill", "healthy"), "age": np.arange(70) % 9 + 0.5}).add_prefix(
        "s", axis=0
    )
    for name, part in {"data": frame[:40], "new": frame[40:]}.items():
        part.join(about).to_csv(tmp_path / f"{name}.csv", index_label="id")
    in_memory = evaluate(
        frame[:40], about["state"], covariates=about[["age"]], test=(frame[40:], about["state"]), splits=2
    )
    on_file = evaluate(tmp_path / "data.csv", "state", covariates="age", test=tmp_path / "new.csv", splits=2)
    in_memory.answer["validation"]["data"] = "new.csv"
    assert in_memory.answer == on_file.answer and on_file.answer["cohort"]["auc"]["value"] > 0.8


def test_a_run_that_was_stopped_resumes_and_a_further_method_refits_no_other(sample, tmp_path, monkeypatch):
    X, y = sample(30, 20)
    fitted, fit_arm = [], resample.fit_arm

    def noting(samples, arm, pipelines):
        if len(fitted) == stop_at:
            raise KeyboardInterrupt
        fitted.append((samples.trial.record["split"], arm.spec.name))
        return fit_arm(samples, arm, pipelines)

    monkeypatch.setattr(resample, "fit_arm", noting)
    monkeypatch.setattr("sievelab.evaluation.run.fit_learning_curve", lambda *_: [])  # Its few fits are not kept.
    monkeypatch.setattr("sievelab.evaluation.api.Evaluated._publish", lambda *_: None)
    stop_at = 8
    with pytest.raises(KeyboardInterrupt):
        evaluate(X, y, splits=4, out=tmp_path)
    stop_at, fitted[:] = None, []
    resumed = evaluate(X, y, splits=4, out=tmp_path)
    assert {split for split, _ in fitted} == {2, 3}
    assert resumed.predictions.equals(evaluate(X, y, splits=4).predictions)
    fitted.clear()
    evaluate(X, y, splits=4, out=tmp_path, methods=["pc"])
    assert len(fitted) == 4 * 2
    fitted.clear()
    evaluate(X + (X > 2), y, splits=4, out=tmp_path)
    assert len(fitted) == 4 * 4


def test_fit_gives_the_model_of_the_command(sample, tmp_path):
    X, y = sample(40, 30, shift=1)
    frame = pd.DataFrame(X).add_prefix("g").assign(state=np.where(y > 0, "ill", "healthy"), patient=np.arange(40) // 2)
    frame.add_prefix("s", axis=0).to_csv(tmp_path / "data.csv", index_label="id")
    flags = "--label state --group patient --method bh --param fdr=0.2"
    main(["fit", str(tmp_path / "data.csv"), *flags.split(), "--out", str(tmp_path / "model.json")])
    model = sievelab.fit(frame, "state", groups="patient", method="bh", param={"fdr": 0.2})
    assert model.feature_names
    np.testing.assert_allclose(
        model.predict_proba(frame), sievelab.load_model(tmp_path / "model.json").predict_proba(frame)
    )
