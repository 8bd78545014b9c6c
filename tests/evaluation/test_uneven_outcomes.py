"""Rare classes, skewed outcomes, and covariates with gaps."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

import sievelab

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

QUICK = {"splits": 10, "cores": 1, "progress": False}


def test_a_rare_class_does_not_get_a_panel_that_calls_everyone_a_control():
    rng, y = np.random.default_rng(0), np.arange(480) % 20 == 0
    X = rng.normal(size=(480, 200)) + 0.6 * np.outer(y, np.arange(200) < 60)
    model = sievelab.evaluate(X[:240], y[:240].astype(int), **QUICK).model
    assert roc_auc_score(y[240:], model.predict_proba(X[240:])[:, 1]) > 0.9


@pytest.mark.parametrize("form", ["counts", "gaps"])
def test_the_markers_of_a_rare_class_pass_the_filters(form):
    rng, y = np.random.default_rng(0), np.arange(150) < 12
    X = rng.poisson(np.exp(rng.normal(4, 1.5, 200)) * rng.gamma(10, 0.1, (150, 200))).astype(float)
    X[:, :5] = np.where(y[:, None], rng.poisson(200, (150, 5)), 0 if form == "counts" else np.nan)
    found = sievelab.evaluate(X, y.astype(int), **QUICK)
    assert found.answer["signal"] == "yes"
    assert {f"x{j}" for j in range(5)} <= set(found.tables["differences"]["feature"])


def test_r2_of_a_skewed_outcome_is_that_of_all_the_held_out_predictions():
    rng = np.random.default_rng(0)
    high = rng.permutation(80) < 8
    X = rng.normal(size=(80, 100)) + 3 * np.outer(high, np.arange(100) < 10)
    found = sievelab.evaluate(X, rng.normal(20, 5, 80) + 380 * high, outcome="continuous", **QUICK | {"splits": 30})
    rows = found.tables["learners"].query("learner == 'adaptive'")
    variances = rows["mse"] / (1 - rows["r2"])
    assert rows["r2"].mean() < 0.5 < found.answer["adaptive"]["r2"]["value"]
    assert found.answer["adaptive"]["r2"]["value"] == pytest.approx(1 - rows["mse"].sum() / variances.sum())


@pytest.mark.parametrize("markers", [0, 3])
def test_features_do_not_stand_in_for_a_missing_covariate(markers):
    rng = np.random.default_rng(0)
    age, own = rng.normal(size=(2, 150))
    X = rng.normal(size=(150, 200)) + np.outer(2 * age, np.arange(200) >= 160) + np.outer(own, np.arange(200) < markers)
    known = pd.DataFrame({"age": np.where(rng.random(150) < 0.2, np.nan, 60 + 10 * age)})
    found = sievelab.evaluate(X, 2 * age + own, covariates=known, outcome="continuous", **QUICK | {"splits": 2})
    listed, true = set(found.tables["differences"]["feature"]), {f"x{j}" for j in range(markers)}
    assert true <= listed and len(listed - true) <= 1


@pytest.mark.parametrize(("bins", "kept"), [(1, 99), (10, 100)])
def test_copy_numbers_may_follow_the_class_to_the_letter_where_a_lone_column_may_not(bins, kept):
    y, X = np.arange(60) % 2, np.random.default_rng(0).choice([1, 2, 3], (60, 100), p=[0.1, 0.8, 0.1])
    X[:, 40 : 40 + bins] = 2 + y[:, None]
    assert sievelab.fit(X, y).provenance["features"] == kept


@pytest.mark.parametrize("explained", [True, False], ids=["case mix", "offsets"])
def test_sites_with_other_mean_outcomes_keep_the_slope_and_the_intervals_cover(explained):
    def draw(rng, samples):
        means, X = np.repeat([-3.0, 0, 3], samples), rng.normal(size=(3 * samples, 50))
        X[:, :5] += explained * means[:, None] / 2.5
        return X, 0.5 * X[:, :5].sum(axis=1) + (not explained) * means + rng.normal(0, 0.6, means.size), means

    (X, y, means), (new, truth, _) = draw(np.random.default_rng(0), 40), draw(np.random.default_rng(1), 300)
    model = sievelab.fit(X, y, sites=means.astype(str), size=5, outcome="continuous")
    low, high = model.predict_interval(new[:, :5], adjust=False).T
    assert 0.35 < model.panel_weights.mean() < 0.6  # The truth is 0.5, and ridge shrinks it.
    assert np.mean((low < truth) & (truth < high)) > 0.9 and (high[0] - low[0] < 6) == explained


@pytest.mark.parametrize("kind", ["classes", "continuous", "survival"])
def test_a_panel_spends_no_place_on_a_copy_of_a_covariate(kind):
    rng = np.random.default_rng(0)
    age, X = rng.normal(size=200), rng.normal(size=(200, 100))
    X[:, 10:40] = 0.8 * age[:, None] + 0.6 * X[:, 10:40]
    risk = 2 * age + X[:, :3].sum(axis=1)
    outcome = {
        "classes": {"y": (risk + 0.5 * rng.normal(size=200) > 0).astype(int)},
        "continuous": {"y": risk + rng.normal(size=200), "outcome": "continuous"},
        "survival": {"time": rng.exponential(np.exp(-risk)), "event": rng.random(200) < 0.8},
    }[kind]
    assert sievelab.fit(X, covariates={"age": age}, size=3, **outcome).panel_names == ("x0", "x1", "x2")


@pytest.mark.parametrize("effect", [3, 0])
def test_a_model_that_rests_on_its_covariates_is_not_called_a_guess(effect):
    rng = np.random.default_rng(1)
    X, age = rng.normal(size=(80, 50)), rng.normal(size=80)
    y = effect * age + rng.normal(size=80)
    found = sievelab.evaluate(X, y, covariates={"age": age}, outcome="continuous", **QUICK)
    assert found.answer["signal"] != "yes" and (found.model.provenance["signal"] == "yes") == bool(effect)
