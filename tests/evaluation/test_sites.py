import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import sievelab
from sievelab.cli.main import main
from sievelab.errors import SievelabError
from sievelab.evaluation.sites import summarise
from sievelab.resampling.site_trials import draw_site_trials
from sievelab.stats.intervals import Estimate
from sievelab.task.outcomes import Classes
from sievelab.task.task import Task

QUICK = {"splits": 2, "cores": 1, "progress": False}


@pytest.fixture(autouse=True)
def few_resamples(monkeypatch):
    monkeypatch.setattr("sievelab.resampling.performance.RESAMPLES", 50)


def studies(shares, effect=0.0, shift=1.0, size=50, width=20, seed=0):
    """Each site has its own share of cases and its own level of every feature. The first two features may differ."""
    rng, site = np.random.default_rng(seed), np.repeat(np.arange(len(shares)), size)
    ill = np.tile(np.arange(size), len(shares)) < size * np.array(shares)[site]
    X = rng.normal(size=(site.size, width)) + shift * rng.normal(size=(len(shares), width))[site]
    X[:, :2] += effect * ill[:, None]
    return pd.DataFrame(X).add_prefix("g"), np.where(ill, "ill", "healthy"), np.array(list("ABCDE"))[site]


def test_the_command_leads_with_held_out_sites_and_names_a_missing_marker(tmp_path, capsys):
    X, y, site = studies([0.5, 0.4, 0.6, 0], effect=2.5, shift=0.2)
    X.loc[(site == "B") & (X.index % 3 > 0), "g0"] = np.nan
    X.assign(status=y, clinic=site).rename_axis("sample").to_csv(tmp_path / "t.csv")
    flags = "--label status --site clinic --size 2 --class-weight balanced --splits 2 --cores 1"
    main(["evaluate", str(tmp_path / "t.csv"), *flags.split(), "--out", str(tmp_path / "out")])
    assert "'g0' is missing in 33 of 50" in " ".join(capsys.readouterr().out.split())
    answer = json.loads((tmp_path / "out/answer.json").read_text())
    table = pd.read_csv(tmp_path / "out/tables/sites.csv", index_col="site")
    assert (answer["signal"], sorted(answer["model"]["features"])) == ("yes", ["g0", "g1"])
    assert table["samples"].to_dict() == dict.fromkeys("ABCD", 50)
    assert table["balanced_error"].isna().tolist() == [False, False, False, True]
    assert table["specificity"]["D"] > 0.85 > table["specificity_adjusted"]["D"]
    mean = answer["sites"]["performance"]["balanced_error"]["value"]
    assert mean == pytest.approx(table["balanced_error"].mean(), abs=1e-4)
    assert answer["sites"]["performance"]["specificity"]["value"] == pytest.approx(
        table["specificity"][:3].mean(), abs=1e-4
    )
    assert answer["sites"]["gap"] == pytest.approx(mean - answer["model"]["performance"]["balanced_error"]["value"])
    assert sievelab.load_model(tmp_path / "out/model.json").performance["balanced_error"]["value"] == mean
    main(["verify", str(tmp_path / "out"), "--rows", "2"])


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_a_sites_figures_are_those_of_fit_and_predict_without_it():
    X, y, site = studies([0.3, 0.5, 0.7], effect=3, shift=1.5)
    row = sievelab.evaluate(X, y, sites=site, size=2, **QUICK).tables["sites"].set_index("site").loc["B"]
    model, new = sievelab.fit(X[site != "B"], y[site != "B"], sites=site[site != "B"], size=2), X[site == "B"]
    alone = model.predict(new, adjust=False)
    assert row["risk"] == pytest.approx(np.mean(alone != y[site == "B"]))
    assert row["risk_adjusted"] == pytest.approx(np.mean(model.predict(new, adjust=True) != y[site == "B"]))
    assert row["risk_adjusted"] < 0.15


def test_noise_whose_sites_differ_in_values_and_prevalence_gives_no_signal():
    X, y, site = studies([0.15, 0.5, 0.85], size=80)
    assert sievelab.evaluate(X, y, batches="none", **QUICK | {"splits": 8}).answer["adaptive"]["auc"]["value"] > 0.7
    result = sievelab.evaluate(X, y, sites=site, size=3, **QUICK)
    assert result.answer["signal"] != "yes"
    assert result.answer["features_that_differ"] == 0
    assert sievelab.fit(X, y, sites=site).predict_proba(X)[:, 1].std() < 0.1


@pytest.mark.parametrize("kind", ["continuous", "survival"])
def test_other_outcomes_travel_between_two_sites(kind):
    X, _, site = studies([0.5, 0.5], width=10)
    risk = X["g0"] - X["g0"].groupby(site).transform("mean") + 0.3 * np.random.default_rng(1).normal(size=100)
    risk = risk.to_numpy()
    given = {"y": risk, "outcome": kind} if kind == "continuous" else {"time": np.exp(-risk), "event": X.index % 5 > 0}
    result = sievelab.evaluate(X, **given, sites=site, **QUICK)
    sites = result.answer["sites"]
    assert (result.answer["signal"], result.tables["differences"]["feature"].tolist()) == ("yes", ["g0"])
    assert sites["adjusted"][sites["measure"]]["value"] > 0.75


def test_a_panel_that_fails_in_random_splits_is_not_delivered():
    X, y, site = studies([0.5, 0.5, 0.5], effect=6, shift=0.1, size=24, width=6)
    sites = sievelab.evaluate(X, y, sites=site, **QUICK)._analysis.sites
    panel = sites.choose()
    assert panel.size <= 2
    sites.scores[panel]["risk"][:] = 0.2
    assert replace(sites).choose().size > panel.size


def test_a_model_for_other_sites_holds_on_any_increasing_scale():
    X, y, site = studies([0.4, 0.6], effect=2, shift=0.3, size=30, width=100)
    model = sievelab.fit(X, y, sites=site)
    np.testing.assert_allclose(model.predict_proba(np.exp(X)), model.predict_proba(X))
    np.testing.assert_array_equal(model.predict_proba(X[:1]), model.predict_proba(X)[:1])


def test_sites_that_give_the_class_withhold_the_answer_and_one_site_is_refused():
    X, y, site = studies([0, 1, 0, 1], size=15)
    assert sievelab.evaluate(X, y, sites=site, **QUICK).answer["withheld"]
    with pytest.raises(SievelabError, match="two sites"):
        sievelab.fit(X, y, sites=["A"] * 60)


def test_no_figure_leads_where_only_a_site_of_one_class_can_be_tested():
    X, y, site = studies([0.5, 0], effect=3, size=24, width=4)
    answer = sievelab.evaluate(X, y, sites=site, size=2, **QUICK).answer
    assert (answer["signal"], answer["sites"]["performance"]) == ("cannot_tell", {})
    assert [bool(own["performance"]) for own in answer["sites"]["held_out"]] == [False, True]


def test_no_trial_trains_or_chooses_on_its_site_or_its_patients():
    _, y, site = studies([0.5, 0.5, 0.5], size=20)
    groups = np.r_[np.arange(59), 0].astype(str)
    task = Task(np.zeros((60, 1)), Classes.of_signs(y == "ill"), groups=tuple(groups), sites=tuple(site.tolist()))
    records = [trial.record for trial in draw_site_trials(task, 0, inner=True)]
    assert [record["site"] for record in records if not record["inner"]] == ["A", "B", "C"]
    assert len({record["split"] for record in records}) == len(records) > 3
    for record in records:
        seen = np.r_[record["train"], record["test"][: record["inner"] * 60]]
        assert set(groups[seen]).isdisjoint(groups[site == record["site"]])


def test_the_summary_allows_for_shared_training_and_for_the_spread_of_the_sites():
    alike, apart = ([{"auc": Estimate(x, x - 0.1, x + 0.1)} for x in pair] for pair in ((0.7, 0.7), (0.6, 0.8)))
    assert summarise(alike, [50, 20])["auc"].low == pytest.approx(0.6)
    assert summarise(apart, [50, 20])["auc"].low == pytest.approx(0.7 - 1.96 * 0.1, abs=1e-4)
    assert summarise(apart, [50, 5])["auc"].value == pytest.approx(2 / 3)
