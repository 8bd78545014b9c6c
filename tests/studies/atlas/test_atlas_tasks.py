from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from sievelab.runtime.config import load_settings
from sievelab.storage.tables import write_rows
from sievelab.studies.atlas.arms import arm_name
from sievelab.studies.atlas.design import Design
from sievelab.studies.atlas.fitting import SCHEMA, fit_arms
from sievelab.studies.atlas.plan import STANDARD, AtlasPlan
from sievelab.studies.atlas.prominence import prominence
from sievelab.studies.atlas.sets import SetPlan, read_facts
from sievelab.studies.atlas.settings import AtlasSettings
from sievelab.studies.atlas.shipped import _first_splits, check_shipped, read_shipped, take_shipped, write_shipped
from sievelab.studies.atlas.tables import gather
from sievelab.studies.atlas.tasks import list_tasks
from sievelab.studies.atlas.trials import planted_trials
from sievelab.task.outcomes import Classes
from sievelab.task.stored import write_task
from sievelab.task.task import Task


def plan(**config):
    return AtlasPlan(load_settings(config, AtlasSettings), {})


def collection(shared=True):
    """Two studies of 40 and one of 6. Unless they are `shared`, each has four markers of its own."""
    study, codes = np.repeat([0, 1, 2], [40, 40, 6]), np.arange(86) % 2
    X = np.random.default_rng(0).standard_normal((86, 60))
    for row in np.flatnonzero(codes):
        X[row, np.arange(4) + (0 if shared else 4 * study[row])] += 3
    names = tuple(f"g{k}" for k in range(60)), tuple(f"s{k}" for k in range(86))
    return Task(X, Classes(codes, ("a", "b")), "toy", *names, batches=tuple("ABC"[k] for k in study))


def design():
    planned = plan(atlas={"methods": ["relieff", "random"], "sizes": [4], "baselines": [], "learners": ["ridge"]})
    return Design([SetPlan("toy", "cohorts", data="toy")], planned.arms[STANDARD], 2, 0.2, 1)


def fit(folder, task):
    write_task(folder / "toy.parquet", task)
    (toy,), arms = design().sets, design().arms_on(design().sets[0])
    return [row for name, own in design().read_trials(toy, folder).items() for row in fit_arms(name, own, arms, None)]


def test_a_set_of_many_classes_gives_its_two_largest_as_well():
    codes = np.repeat([0, 1, 2, 3], [3, 4, 4, 5])
    (_, whole), (role, pair) = list_tasks("x", "classification", Task(codes[:, None], Classes(codes, tuple("abcd"))))
    assert (whole.name, pair.name, role, pair.classes) == ("x", "x:pair", "pair", ("b", "d"))
    assert pair.X[:, 0].tolist() == (1 + 2 * pair.outcome.codes).tolist() == [1] * 4 + [3] * 5


def test_each_study_that_is_large_enough_is_a_task_and_the_others_are_its_cohort():
    tasks = {task.name: task for _, task in list_tasks("toy", "cohorts", collection())}
    assert list(tasks) == ["toy:A", "toy:B"]
    assert set(tasks["toy:B"].cohort().sample_info["study"]) == {"A", "C"} and len(tasks["toy:B"].own().y) == 40


@pytest.mark.parametrize("shared", [True, False])
def test_lists_and_models_travel_only_if_the_studies_share_their_markers(tmp_path, shared):
    write_rows(tmp_path / "rows.parquet", SCHEMA, fit(tmp_path, collection(shared)))
    tables = gather([tmp_path / "rows.parquet"], design().sets, tmp_path)
    lists, away = tables.stability.query("method == 'relieff'"), tables.cohorts.query("method == 'relieff'")
    assert (lists["stability"] > 0.7).all()
    assert lists["between_studies"].tolist() == pytest.approx([1 if shared else -4 / 56] * 2)
    assert (away["balanced_error"] < 0.1).all() if shared else (away["balanced_error"] > 0.35).all()
    assert tables.stability.query("method == 'random'")["between_studies"].max() < 0.5
    assert tables.likeness["overlap"].max() < 0.5 and set(tables.sets["family"]) == {"toy"}


def test_only_the_planted_features_depend_on_the_labels():
    host = collection()
    true, others = [], []
    for trial in planted_trials(replace(host, X=np.exp(host.X)), {"log": True}, 30, 0.2, 1):
        X, y = trial.training().X, trial.training().y
        t = stats.ttest_ind(X[y > 0], X[y < 0]).statistic
        true += [np.abs(t[trial.record["relevant"]])]
        others += [np.delete(t, trial.record["relevant"])]
    assert np.mean(true) == pytest.approx(4, abs=0.2) and np.std(others) == pytest.approx(1, abs=0.1)


@pytest.mark.parametrize(("features", "low", "high"), [(0, 0.8, 1.3), (10, 4, 20), (2000, 0, 0.4)])
def test_prominence_tells_sparse_signal_from_none_and_from_dense(features, low, high):
    X, y = np.random.default_rng(0).standard_normal((100, 2000)), np.resize([1.0, -1.0], 100)
    X[:, :features] += y[:, None]
    assert low < prominence(X, y) < high


def test_shipped_rows_stand_in_only_where_a_new_fit_agrees(tmp_path):
    rows, path = fit(tmp_path, collection()), tmp_path / "shipped.parquet"

    def check(rows):
        write_shipped({"toy": rows}, {}, path)
        return check_shipped(design(), tmp_path, path)

    agreed = check(rows)
    assert (agreed.sets, agreed.rejected, set(agreed.arms)) == (["toy"], [], set(map(arm_name, design().arms)))
    taken = pd.DataFrame(take_shipped("toy", agreed, path))
    assert taken["balanced_error"].tolist() == [row["balanced_error"] for row in rows] and "decisions" not in taken

    steady, slow_start = ([row | {"seconds": first if row["split"] == 0 else 1} for row in rows] for first in (1, 9))
    write_shipped({"toy": [*slow_start, *(row | {"split": 2} for row in steady if row["split"] == 1)]}, {}, path)
    assert {row["seconds"] for fits in _first_splits(read_shipped("toy", path)).values() for row in fits} == {1}

    partly = check(
        [row | {"decisions": row["decisions"] * 1.01} if row["method"] == "relieff" else row for row in rows]
    )
    assert partly.rejected == ["relieff/ridge"]
    assert {row["method"] for row in take_shipped("toy", partly, path)} == {"none", "random"}

    write_task(tmp_path / "toy.parquet", collection(shared=False))
    assert check(rows).rejected == ["toy"] and take_shipped("toy", check(rows), path) == []


def test_the_package_has_results_for_the_default_atlas_and_for_no_other():
    default = plan()
    assert default.shipped_sets == list(default.sets) and default.shipped_arms == default.arms[STANDARD]
    assert plan(atlas={"splits": 5}).shipped_sets == plan(atlas={"refit": True}).shipped_sets == []
    changed = plan(method_definitions={"relieff": {"params": {"neighbors": 3}}})
    assert {arm.spec.name for arm in changed.arms[STANDARD] if arm not in changed.shipped_arms} == {"relieff"}
    assert {row["status"] for row in read_shipped(read_facts()["sets"][0])} == {"ok"}


def test_the_shipped_results_are_those_of_this_code(tmp_path):
    default = plan()
    quick = [arm for arm in default.shipped_arms if "forest" not in arm_name(arm)]
    agreed = check_shipped(Design.from_json(default.design(["sparse"], quick)), tmp_path)
    assert (agreed.sets, agreed.rejected, len(agreed.arms)) == (["sparse"], [], len(quick))
