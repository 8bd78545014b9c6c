"""Continuous and survival outcomes, from a file to a prediction."""

import json
import re
from functools import cache

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics

import sievelab
from sievelab.cli.main import main
from sievelab.resampling.measures import measured
from sievelab.stats.survival import survival_interval
from sievelab.task.outcomes import Continuous, Survival
from sievelab.task.predictions import Predictions

IN_R = """
library(survival); d <- read.csv("d.csv"); y <- Surv(d$time, d$event)
G <- survfit(Surv(time + 0.5 * (1 - event), 1 - event) ~ 1, d); g <- stepfun(G$time, c(1, G$surv))
died <- d$event & d$time <= 4
cat(format(c(
  concordance(y ~ d$risk, reverse = TRUE)$concordance,
  concordance(y ~ d$risk, reverse = TRUE, timewt = "n/G2")$concordance,
  (sum((d$free^2 / g(d$time))[died]) + sum((1 - d$free[d$time > 4])^2) / g(4.5)) / nrow(d)
), digits = 15))
"""


def table(kind, strength, samples=120, seed=0):
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(rng.normal(size=(samples, 200))).add_prefix("g").add_prefix(f"s{seed}_", axis=0)
    score = strength * (frame["g0"] - frame["g1"])
    if kind == "continuous":
        return frame.assign(dose=(10 + score + rng.normal(size=samples)).round(3))
    time, end = rng.exponential(10 * np.exp(-score)), rng.uniform(0, 40, samples)
    return frame.assign(months=np.minimum(time, end).round(), status=np.where(time <= end, "1:DECEASED", "0:LIVING"))


OPTIONS = {"continuous": {"y": "dose", "outcome": "continuous"}, "survival": {"time": "months", "event": "status"}}
FLAGS = {"continuous": "--label dose --outcome continuous", "survival": "--time months --event status"}


@pytest.mark.parametrize("horizon", [0.02, 0.7, 2])
def test_the_interval_of_survival_covers_the_truth_under_censoring(horizon):
    time, end = np.random.default_rng(0).exponential([[[1]], [[2]]], (2, 500, 25))
    found = [survival_interval(np.minimum(t, e), t <= e, horizon) for t, e in zip(time, end, strict=True)]
    assert np.mean([own.low <= np.exp(-horizon) <= own.high for own in found]) >= 0.95
    assert np.median([own.high - own.low for own in found]) < 0.5


def test_survival_measures_match_r_with_tied_times(tmp_path, run_r):
    rng = np.random.default_rng(0)
    d = pd.DataFrame({"time": rng.integers(0, 9, 80), "event": rng.integers(0, 2, 80), "free": rng.random(80)})
    d["risk"] = (rng.normal(size=80) - d["time"] / 4).round()
    d.to_csv(tmp_path / "d.csv")
    said = run_r("survival", IN_R, tmp_path)
    found = measured(
        Survival(d["event"].to_numpy(bool), d["time"].to_numpy(float), 4),
        Predictions(d["risk"].to_numpy(), event_free=d["free"].to_numpy()),
    )
    assert [found[name] for name in ("concordance", "uno_concordance", "brier")] == pytest.approx(
        list(map(float, said.split()))
    )


@given(st.lists(st.tuples(st.booleans(), st.integers(0, 4), st.integers(0, 3)), min_size=2, max_size=15))
def test_concordance_counts_the_pairs(rows):
    pairs = [np.sign(a[2] - b[2]) / 2 + 0.5 for a in rows for b in rows if a[0] and (a[1], False) < (b[1], not b[0])]
    event, time, risk = map(np.array, zip(*rows, strict=True))
    found = measured(Survival(event, time.astype(float), 2), Predictions(risk.astype(float)), ["concordance"])
    assert found["concordance"] == (pytest.approx(np.mean(pairs)) if pairs else None)


def test_continuous_measures_match_scikit_learn():
    y, guess = np.random.default_rng(0).normal(size=(2, 30))
    found = measured(Continuous(y), Predictions(guess), ["r2", "rmse", "mae"])
    peers = (metrics.r2_score, metrics.root_mean_squared_error, metrics.mean_absolute_error)
    assert list(found.values()) == pytest.approx([peer(y, guess) for peer in peers])


@pytest.mark.parametrize("kind", OPTIONS)
def test_a_sparse_signal_is_found_and_noise_is_not(kind):
    found = sievelab.evaluate(table(kind, 1.2), **OPTIONS[kind], splits=8, methods=["none"], progress=False)
    assert (found.answer["signal"], found.answer["selection"]) == ("yes", "helps")
    assert set(found.answer["model"]["features"]) == {"g0", "g1"}
    assert len(found.features) == 200
    assert np.sign(found.tables["differences"].set_index("feature")["effect_size"][["g0", "g1"]]).tolist() == [1, -1]
    noise = sievelab.evaluate(
        table(kind, 0), **OPTIONS[kind], splits=8, methods=["none"], size=2, progress=False
    ).answer
    assert ["beat a guess" in " ".join(answer["findings"]) for answer in (found.answer, noise)] == [False, True]
    assert (noise["signal"] != "yes", noise["selection"] != "helps", noise["features_that_differ"]) == (True, True, 0)


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    """The folder of a small evaluation with the paper's methods, in which three samples lack their survival."""

    @cache
    def folder(kind):
        frame = table(kind, 1.2, 60).drop(columns=[f"g{column}" for column in range(8, 200)])
        options = OPTIONS[kind] | {"size": 1, "splits": 2, "methods": ["paper"], "progress": False}
        if kind == "survival":
            frame.loc[["s0_1", "s0_2"], "status"], frame.loc["s0_3", "months"] = [None, "[Not Available]"], np.nan
            options["horizon"] = 7.5
        sievelab.evaluate(frame, **options).save(out := tmp_path_factory.mktemp(kind))
        return out

    return folder


@pytest.mark.parametrize("kind", OPTIONS)
def test_the_papers_methods_that_take_the_outcome_are_run_and_drawn(saved, kind):
    assert pd.read_csv(saved(kind) / "tables/comparison.csv")["method"].tolist() == ["none", "pc", "rfe"]
    assert len(list(saved(kind).glob("figures/*.pdf"))) == 8


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda command: main(command.split())


@pytest.mark.parametrize(("kind", "measure"), [("continuous", "RMSE"), ("survival", "Concordance")])
def test_every_command_takes_the_outcome(run, capsys, kind, measure):
    table(kind, 1.2).to_csv("train.csv", index_label="id")
    (new := table(kind, 1.2, 400, seed=1)).to_csv("new.csv", index_label="id")
    run(f"inspect train.csv {FLAGS[kind]} --json")
    assert json.loads(capsys.readouterr().out)["features"] == 200
    run(f"select train.csv {FLAGS[kind]} --method bh --param fdr=0.001 --out features.csv")
    assert set(pd.read_csv("features.csv")["feature"]) == {"g0", "g1"}
    run(f"fit train.csv {FLAGS[kind]} --size 2 --out model.json")
    run("predict --model model.json --unlabeled new.csv --out locked.csv")
    assert measure in capsys.readouterr().out
    run(f"predict train.csv {FLAGS[kind]} --size 2 --unlabeled new.csv --out direct.csv")
    pd.testing.assert_frame_equal(
        predicted := pd.read_csv("locked.csv", index_col=0), pd.read_csv("direct.csv", index_col=0)
    )
    if kind == "continuous":
        assert new["dose"].between(predicted["lower"], predicted["upper"]).mean() == pytest.approx(0.95, abs=0.04)
    else:
        truth = np.exp(-(predicted["horizon"] + 0.5) / 10 * np.exp(1.2 * (new["g0"] - new["g1"])))
        assert np.abs(predicted["survival"] - truth).mean() < 0.08


@pytest.mark.parametrize(
    ("change", "flags", "message"),
    [
        ({"months": -1.5}, FLAGS["survival"], "'months'.*negative.*s0_0"),
        ({"months": "soon"}, FLAGS["survival"], "'months' must hold numbers"),
        ({"status": "0:LIVING"}, FLAGS["survival"], "has no event"),
        ({"status": [1] * 3 + [0] * 117}, FLAGS["survival"], "3 events, and the folds need"),
        ({}, "--time months", "both --time COLUMN and --event"),
        ({}, f"{FLAGS['survival']} --horizon 99", "must lie between"),
        ({}, f"{FLAGS['survival']} --methods lpsvm", "'lpsvm' cannot be run"),
        ({}, f"{FLAGS['survival']} --learners forest", "'forest' cannot be run"),
        ({}, "--label months", "--outcome continuous"),
    ],
)
def test_mistakes_are_refused_before_any_job(run, tmp_path, change, flags, message):
    table("survival", 1).assign(**change).to_csv("train.csv", index_label="id")
    with pytest.raises(SystemExit, match=message):
        run(f"evaluate train.csv {flags} --out out")
    assert not (tmp_path / "out").exists()


def test_the_outcome_is_never_a_feature():
    frame, quick = table("continuous", 0), {"outcome": "continuous", "methods": ["none"], "splits": 4}
    found = sievelab.evaluate(frame, frame["dose"], progress=False, **quick)
    assert "dose" not in set(found.features["feature"])
    with pytest.raises(sievelab.SievelabError, match="also among the features, as 'x200'"):
        sievelab.evaluate(frame.to_numpy(), frame["dose"].to_numpy(), **quick)


@pytest.mark.parametrize(("mark", "flags"), [("NA", []), ("[Not Available]", []), ("lost", ["--missing", "lost"])])
def test_a_mark_in_a_clinical_column_is_an_empty_cell(tmp_path, mark, flags):
    frame = table("survival", 1)
    frame.filter(regex="^g").to_csv(tmp_path / "genes.csv")
    clinical = frame[["months", "status"]].assign(age=np.arange(120) % 37 + 40, stage=["I", "II", "III"] * 40)
    for row, column in enumerate(["months", "age", "stage"]):
        clinical[column] = clinical[column].where(np.arange(120) != row)
    models = []
    for place, written in enumerate(["", mark]):
        clinical.to_csv(labels := tmp_path / f"clinical{place}.csv", na_rep=written)
        words = [*FLAGS["survival"].split(), "--covariates", "age,stage", "--size", "2", *flags]
        out = tmp_path / f"model{place}.json"
        assert not main(["fit", str(tmp_path / "genes.csv"), "--labels", str(labels), *words, "--out", str(out)])
        models.append(sievelab.load_model(out).predict(frame.assign(age=50, stage="II")))
    np.testing.assert_array_equal(*models)


def test_the_methods_paragraph_tells_the_horizon_and_who_was_left_out(saved):
    page = (saved("survival") / "report.html").read_text()
    paragraph = page.partition('class="paste"')[2].partition("</p>")[0]
    for fact in ("57 samples", "horizon of 7.5", "2 samples without a label", "1 sample without a time"):
        assert fact in paragraph
    assert "s0_2" in page and not re.search(r"\b1 features", page)


def test_a_missing_event_in_a_structured_array_leaves_its_sample_out():
    frame = table("survival", 1.2, 60)
    X, y = frame[["g0", "g1"]].to_numpy(), np.rec.fromarrays([1.0 * (frame["status"] < "1"), frame["months"]])
    y["f0"][-1] = np.nan
    quick = {"methods": ["none"], "splits": 3, "progress": False}
    assert sievelab.evaluate(X, y, **quick).answer == sievelab.evaluate(X[:-1], y[:-1], **quick).answer


def test_the_answer_explains_what_its_figures_seem_to_contradict():
    options = {"methods": ["none"], "splits": 14, "progress": False}
    found = sievelab.evaluate(table("survival", 0.8), **OPTIONS["survival"], **options).answer
    assert found["selection"] == "cannot_tell" and found["gain"]["low"] > 0 and "Brier" in found["findings"][1]
    assert found["model"]["size"] == 1 and "--size 2" in " ".join(found["findings"])
    clear = sievelab.evaluate(table("continuous", 2), **OPTIONS["continuous"], **options).answer
    assert clear["model"]["size"] == 2 and "--size" not in " ".join(clear["findings"])
