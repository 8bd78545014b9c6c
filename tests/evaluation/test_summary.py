"""The report's first page and its tables for a paper, against the model and the data themselves."""

import re

import numpy as np
import pandas as pd
import pytest

import sievelab
from sievelab.evaluation.participants import describe_participants, trace_samples
from sievelab.evaluation.ratios import weigh_terms
from sievelab.evaluation.summary import Summary

QUICK = {"splits": 4, "cores": 1, "progress": False}


def patients(count, seed):
    rng = np.random.default_rng(seed)
    frame = (
        pd.DataFrame(rng.normal(size=(count, 12)) * np.arange(1, 13)).add_prefix("g").add_prefix(f"s{seed}x", axis=0)
    )
    frame = frame.assign(age=rng.normal(60, 9, count).round(), sex=rng.choice(["F", "M"], count, p=[0.7, 0.3]))
    return frame, 2 * frame["g0"] - frame["g1"] + (frame["age"] - 60) / 9 + rng.normal(size=count)


@pytest.fixture(scope="module")
def with_cohort():
    (frame, score), (new, theirs) = patients(80, 0), patients(30, 1)
    frame, new = (own.assign(smoker=np.where(np.arange(len(own)) % 3, "no", "yes")) for own in (frame, new))
    y, y_new = (pd.Series(np.where(own > 0, "ill", "healthy"), own.index) for own in (score, theirs))
    y.iloc[:3], frame.loc[frame.index[5], "age"] = None, np.nan
    found = sievelab.evaluate(frame, y, covariates=["age", "sex"], test=(new, y_new), **QUICK)
    return found, frame.assign(y=y).iloc[3:], new.assign(y=y_new)


def test_the_hardest_test_leads_and_every_figure_is_of_the_delivered_model(with_cohort):
    found, _, new = with_cohort
    cohort, splits = Summary.of(found._analysis).assessments
    wrong = found.model.predict(new.drop(columns="y")) != new["y"]
    assert cohort.performance["risk"].value == pytest.approx(wrong.mean())
    assert splits.performance["auc"].value == found.model.performance["auc"]["value"]
    assert found._analysis.shown.size == found.answer["model"]["size"] == found.model.panel.size
    assert len(repr(found).splitlines()) <= 24


def test_the_first_page_has_no_flag_and_no_learner(with_cohort, tmp_path):
    with_cohort[0].save(tmp_path)
    first, _, rest = (tmp_path / "report.html").read_text().partition('class="summary"')[2].partition("</section>")
    technical = re.compile(r"\s--[a-z]|\b(adaptive|ridge)\b", re.IGNORECASE)
    assert not technical.search(re.sub("<[^>]*>", "", first)) and technical.search(rest)
    assert set(re.findall(r'href="#([^"]+)"', first + rest)) <= set(re.findall(r'id="([^"]+)"', first + rest))


def test_participants_and_their_flow(with_cohort):
    found, frame, new = with_cohort
    own, cohort = trace_samples(found._analysis.results)
    assert (own.read, own.task.y.size, cohort.read, cohort.left_out) == (80, 77, 30, [])
    table, ill = describe_participants(own.task).set_index("Characteristic"), frame[frame["y"] == "ill"]

    def figures(row, column):
        return [float(text) for text in re.findall(r"[\d.]+", table.loc[row, column])]

    assert figures("Samples", "ill") == [len(ill)]
    assert figures("age", "ill") == pytest.approx(ill["age"].quantile([0.5, 0.25, 0.75]).tolist(), abs=0.06)
    assert figures("sex: M", "ill")[0] == (ill["sex"] == "M").sum()
    assert figures("age: unknown", "All")[0] == 1
    table = describe_participants(cohort.task).set_index("Characteristic")
    assert figures("smoker: yes", "ill")[0] == ((new["smoker"] == "yes") & (new["y"] == "ill")).sum()


@pytest.mark.filterwarnings("ignore:Its evaluation did not show")
@pytest.mark.parametrize("kind", ["two", "three", "continuous", "survival"])
def test_a_ratio_is_what_the_stated_rise_does_to_the_prediction(kind):
    frame, score = patients(60, 2)
    outcome = {
        "two": {"y": score > 0},
        "three": {"y": pd.qcut(score, 3, ["a", "b", "c"]).astype(str)},
        "continuous": {"y": score, "outcome": "continuous"},
        "survival": {"time": np.exp(-score / 3), "event": np.arange(60) % 4 > 0},
    }[kind]
    found = sievelab.evaluate(frame, **outcome, covariates=["age", "sex"], size=2, **QUICK | {"splits": 2})
    table = weigh_terms(found._analysis.recommendation.fitted, found._analysis.results.task.outcome)
    rows = frame.iloc[[0] * 4].assign(g0=0.0, g1=0.0, age=60.0, sex="F").reset_index(drop=True)
    rows.loc[1, "g1"] += float(table.loc[1, "per"])
    rows.loc[2, "age"] += float(table.loc["age", "per"])
    rows.loc[3, "sex"] = "M"
    if kind in ("two", "three"):
        probabilities = found.model.predict_proba(rows)
        scores = np.log(probabilities[:, 1:] / probabilities[:, :1])
    else:
        scores = found.model.predict(rows)[:, None]
    stated = table.loc[[1, "age", "sex = M"]].drop(columns="per").to_numpy()
    np.testing.assert_allclose(stated if kind == "continuous" else np.log(stated), scores[1:] - scores[0], rtol=0.01)
