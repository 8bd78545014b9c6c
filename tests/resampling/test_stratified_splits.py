from dataclasses import replace

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from scipy.stats import ttest_ind
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from sievelab.errors import SievelabError
from sievelab.methods.pc import score_by_correlation
from sievelab.pipeline.pipeline import Pipeline
from sievelab.pipeline.preprocessing import Steps
from sievelab.resampling import holdout_scoring
from sievelab.resampling.measures import effects
from sievelab.resampling.splits import Trial, plan
from sievelab.task.outcomes import Classes
from sievelab.task.task import Task
from tests.resampling.fitting import fit_rows, fit_trial


def prepared(X, y, **more):
    return Task(X, Classes.of_signs(y, ("no", "yes")), "toy", **more)


def trials(data, first=0, end=20):
    return [Trial(record, data) for record in plan({"test_fraction": 0.2}, range(first, end), 1, data)]


def mean_risk(data, **steps):
    pipeline = Pipeline("pc", score_by_correlation, size_rule=20, steps=Steps(**steps))
    return np.mean([holdout_scoring.score(trial, fit_trial(pipeline, trial))["risk"] for trial in trials(data)])


def test_splits_keep_classes_and_batches_in_proportion_and_leave_the_cohort_alone(sample):
    X, y = sample(60, 3, positives=10)
    data = prepared(X, y, batches=tuple("ab" * 30), held_out=np.arange(60) >= 50)
    tests = [trial.record["test"] for trial in trials(data)]
    for trial, test in zip(trials(data), tests, strict=True):
        assert sorted([*trial.record["train"], *test]) == list(range(50))
        assert (test.size, np.sum(y[test] > 0), np.sum(test % 2)) == (10, 2, 5)
    assert len({tuple(test) for test in tests}) == 20
    np.testing.assert_array_equal(trials(data, 7, 8)[0].record["test"], tests[7])


@given(st.lists(st.tuples(st.integers(0, 7), st.sampled_from([-1, 1])), min_size=6, max_size=20))
def test_a_group_stays_on_one_side_and_both_sides_have_both_classes(rows):
    groups, y = map(np.array, zip(*rows, strict=True))
    data = prepared(np.zeros((y.size, 1)), y, groups=tuple(map(str, groups)))
    assume(min(data.units_by_class) >= 3)
    for trial in trials(data, end=5):
        train, test = trial.record["train"], trial.record["test"]
        assert not set(groups[train]) & set(groups[test])
        assert set(y[train]) == set(y[test]) == {-1, 1}


def test_a_class_of_two_is_refused(sample):
    with pytest.raises(SievelabError, match="class 'yes' has too few samples to split: 2"):
        trials(prepared(*sample(20, 3, positives=2)))


def test_the_top_20_of_noise_predict_nothing(sample):
    risks = [mean_risk(prepared(*sample(40, 2000, seed, informative=0)), most_variable=1000) for seed in range(8)]
    assert np.mean(risks) == pytest.approx(0.5, abs=0.08)


def test_groups_keep_a_patient_from_being_recognised(sample):
    X, y = sample(40, 500, informative=0)
    twice = prepared(np.repeat(X, 2, axis=0) + 0.3 * sample(80, 500, 1, informative=0)[0], np.repeat(y, 2))
    assert mean_risk(twice) < 0.2
    assert mean_risk(replace(twice, groups=tuple(str(row // 2) for row in range(80)))) > 0.35


def test_nothing_in_the_test_rows_reaches_the_model(sample):
    X, y = sample(40, 50)
    X[::7, ::5] = np.nan
    data = prepared(X, y, batches=tuple("ab" * 20))
    (trial,), X, y = trials(data, end=1), X.copy(), y.copy()
    X[trial.record["test"]] *= 100
    y[trial.record["test"]] *= -1
    pipeline = Pipeline("pc", score_by_correlation, size_rule="cv", steps=Steps(most_variable=20))
    one, other = (
        fit_trial(pipeline, trial),
        fit_trial(pipeline, Trial(trial.record, prepared(X, y, batches=data.batches))),
    )
    assert not np.allclose(one.pop("decisions"), other.pop("decisions"))
    for name in ("features", "ranking", "weights", "offset", "size_by"):
        np.testing.assert_equal(one[name], other[name])


def test_the_size_curve_agrees_with_scikit_learn(sample):
    X, y = sample(100, 30, informative=8)
    (trial,) = trials(prepared(X, y), end=1)
    own, *curve = fit_rows(Pipeline("pc", score_by_correlation, steps=Steps(most_variable=20)), trial, curve=True)
    ranking, train, test = own["ranking"], trial.record["train"], trial.record["test"]
    curve = [fit | holdout_scoring.score(trial, fit) for fit in curve]
    assert [row["size"] for row in curve] == [1, 2, 5, 10]
    for row in curve[1:]:
        top = X[:, ranking[: row["size"]]]
        peer = make_pipeline(StandardScaler(), SVC(kernel="linear", tol=1e-8)).fit(top[train], y[train])
        assert row["risk"] == pytest.approx(1 - peer.score(top[test], y[test]))


def test_effect_size_is_students_t_rescaled(sample):
    X, y = sample(30, 4, positives=10)
    expected = ttest_ind(X[y > 0], X[y < 0]).statistic * np.sqrt(1 / 10 + 1 / 20)
    found = effects(np.c_[X, np.full(30, 0.1), y], Classes.of_signs(y))["effect_size"]
    np.testing.assert_allclose(found, [*expected, 0, np.inf])


def test_a_groups_samples_of_one_class_are_averaged():
    averaged = prepared(np.c_[[1.0, 3, 5, 7]], [1, 1, -1, 1], groups=tuple("aaab")).averaged()
    assert (averaged.X.ravel().tolist(), averaged.y.tolist()) == ([5, 2, 7], [-1, 1, 1])
