import numpy as np
import pandas as pd
import pytest

from sievelab.errors import SievelabError
from sievelab.resampling import splits
from sievelab.resampling.measures import measured
from sievelab.resampling.seeds import generator
from sievelab.runtime.config import load_settings
from sievelab.runtime.pipelines import learner, pipelines
from sievelab.studies.atlas.design import Design
from sievelab.studies.atlas.fitting import fit_arms
from sievelab.studies.atlas.plan import STANDARD, AtlasPlan
from sievelab.studies.atlas.settings import AtlasSettings
from sievelab.studies.atlas.trials import real_trials
from sievelab.task.outcomes import Classes, Continuous, Survival
from sievelab.task.task import Task

PLUGINS = """
import os, time
from pathlib import Path

def raises(X, y): raise RuntimeError("no luck")
def hangs(X, y): time.sleep(600)
def dies(X, y): os._exit(3)
def counts(X, y, log):
    with Path(log).open("a") as file: file.write("x")
    return abs(y @ X)
def signed(X, y, sign=0, log=None):
    if log:
        with Path(log).open("a") as file: file.write(f"{len(X)} ")
    return sign * abs(y @ X)
"""


def task(classes=2, shift=2.0):
    codes = np.arange(60) % classes
    X = np.random.default_rng(1).standard_normal((60, 300))
    X[:, :4] += shift * codes[:, None]
    return Task(X, Classes(codes, tuple("abc"[:classes])))


def plan(definitions=None, **atlas):
    atlas = {"datasets": ["gravier_breast"], "methods": ["pc"], "sizes": [4, 20], "baselines": [], **atlas}
    return AtlasPlan(load_settings({"atlas": atlas, "method_definitions": definitions or {}}, AtlasSettings), {})


def fitted(planned, data, parts=(STANDARD,), count=2, timeout=300):
    design = Design.from_json(planned.design(["gravier_breast"], [arm for part in parts for arm in planned.arms[part]]))
    arms = design.arms_on(design.sets[0])
    return pd.DataFrame(fit_arms("toy", real_trials(data, np.arange(4), count, 0.2, 7), arms, timeout))


@pytest.fixture
def plugin(tmp_path):
    (tmp_path / "mine.py").write_text(PLUGINS)
    return lambda name, **params: {name: {"use": f"{tmp_path / 'mine.py'}:{name}", "params": params}}


@pytest.mark.parametrize(("rule", "name"), [("bound", "paper_svm"), ("cv", "ridge"), ("cv", "svm")])
def test_a_row_is_what_the_whole_pipeline_gives_on_the_split_of_evaluate(rule, name):
    planned, data = plan(), task(shift=0.8)
    row = fitted(planned, data).set_index(["method", "size_rule", "learner", "split"]).loc["pc", rule, name, 1]
    changes = {"size_rule": "cv", "class_weight": "balanced"} if rule == "cv" else {}
    spec = pipelines(planned.settings, ["pc"], steps={}, **changes)["pc"]
    spec = type(spec)(**vars(spec) | ({"learner": learner(planned.settings, name)} if changes else {}))
    trial = splits.Trial(next(splits.plan({"test_fraction": 0.2}, [1], 7, data)), data)
    model = spec.build().fit(trial.training(), generator(trial.record["seed"], "method"))
    expected = measured(trial.test().outcome, model.predict(trial.test()))
    assert row["size"] == model.features.size
    for measure in ("balanced_error", "auc", *(["brier"] if changes else [])):
        assert row[measure] == pytest.approx(expected[measure])


def test_signal_is_found_and_noise_is_not():
    signal, noise = (
        fitted(plan(cv_methods=[]), task(shift=shift), count=12).query("size_rule == '4'") for shift in (3.0, 0.0)
    )
    assert signal["balanced_error"].mean() < 0.05 and (signal["found"] == 4).all()
    assert noise["balanced_error"].mean() > 0.35 and noise["found"].mean() < 1


def test_a_ranking_is_computed_once_for_all_sizes_and_learners(plugin, tmp_path):
    rows = fitted(plan(plugin("counts", log=str(tmp_path / "calls"))), task(), ["counts"])
    assert len(rows) == 2 * 2 * 2 and (tmp_path / "calls").read_text() == "xx"


@pytest.mark.parametrize(
    ("name", "timeout", "status"), [("raises", 300, "no luck"), ("dies", 300, "code 3"), ("hangs", 0.1, "timed out")]
)
def test_a_failure_is_a_status_row(plugin, name, timeout, status):
    rows = fitted(plan(plugin(name)), task(), [name], timeout=timeout)
    assert len(rows) == 2 * 2 and rows["status"].str.match(f"failed: .*{status}").all()


def test_a_crash_costs_no_other_method_its_rows(plugin):
    rows = fitted(plan(plugin("dies")), task(), ["dies", STANDARD]).query("method != 'dies'")
    pd.testing.assert_series_equal(rows["auc"].reset_index(drop=True), fitted(plan(), task())["auc"])


def test_what_does_not_take_the_outcome_is_skipped():
    rows = fitted(plan(methods=["pc", "arom"]), task(classes=3))
    assert list(rows.query("method == 'arom'")["status"]) == ["skipped"]
    assert "paper_svm" not in set(rows["learner"]) and set(rows.query("method == 'pc'")["status"]) == {"ok"}


@pytest.mark.parametrize(("measure", "least"), [("r2", 0.7), ("concordance", 0.75)])
def test_other_outcomes_are_fitted_at_the_fixed_sizes(measure, least):
    X = task(shift=3.0).X
    y = X[:, :4].sum(axis=1)
    outcome = Continuous(y) if measure == "r2" else Survival(np.arange(60) % 5 > 0, np.exp(-y / 4))
    rows = fitted(plan(), Task(X, outcome)).query("method == 'pc'")
    assert set(rows["size_rule"]) == {"4", "20"} and set(rows["learner"]) == {"ridge"}
    assert rows.query("size_rule == '4'")[measure].min() > least


@pytest.mark.parametrize("signs", [[-1, 1], [1, -1]])
def test_a_grid_is_tuned_on_the_training_samples_alone(plugin, tmp_path, signs):
    planned = plan(plugin("signed", log=str(tmp_path / "rows")), grids={"signed": {"sign": signs}})
    assert (fitted(planned, task(), ["signed"], count=1)["found"] == 4).all()
    *inner, last = map(int, (tmp_path / "rows").read_text().split())
    assert len(inner) == 2 * 5 and max(inner) < last == 48


def test_a_selector_is_paired_with_further_learners(plugin):
    planned = plan(plugin("signed", sign=1), pairs={"signed": ["enet"], "pc": ["enet"]}, cv_methods=[])
    rows = fitted(planned, task(), ["signed", STANDARD], count=1).query("learner == 'enet'")
    assert sorted(zip(rows["method"], rows["size"], strict=True)) == [
        ("pc", 4),
        ("pc", 20),
        ("signed", 4),
        ("signed", 20),
    ]


def test_a_newcomer_leaves_the_standard_job_as_it_was(plugin):
    with_new = plan(plugin("raises"), methods=["pc", "snr"])
    assert with_new.new == ["snr", "raises"]
    assert with_new.arms[STANDARD] == plan().arms[STANDARD]


@pytest.mark.parametrize(
    ("atlas", "message"),
    [
        ({"datasets": ["golub_leukaemia"]}, "did you mean 'golub_leukemia'"),
        ({"sources": ["mine"]}, "atlas.sources: unknown set 'mine'"),
        ({"learners": ["svm"]}, "must include ridge"),
        ({"methods": ["pcc"]}, "unknown method 'pcc'"),
        ({"planted": ["golub"]}, "atlas.planted: unknown set"),
        ({"grids": {"pc": {"k": [1]}}}, "atlas.grids: 'pc'"),
        ({"pairs": {"pcc": ["forest"]}}, "atlas.pairs: 'pcc'"),
        ({"pairs": {"pc": ["forrest"]}}, "unknown learner 'forrest'"),
        ({"methods": ["relieff", "snr"], "grids": {"snr": {"k": [1]}}}, "unknown parameter"),
    ],
)
def test_a_faulty_config_is_refused(atlas, message):
    with pytest.raises(SievelabError, match=message):
        plan(**atlas).design(["gravier_breast"], plan(**atlas).arms[STANDARD])
