"""What is decided unasked, each on a table where it must be and one where it must not."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from sievelab.design import design_warnings
from sievelab.design.association import association
from sievelab.design.columns import Column
from sievelab.design.settling import Design, settle
from sievelab.pipeline.preprocessing import Steps
from sievelab.task.outcomes import Continuous, Survival

ROW = np.arange(100)


@pytest.fixture
def settled(task_of):
    """The task as it is fitted, the kinds of decisions, and whether the answer is withheld."""

    def run(*table, ids=None, names=(), asked=None, keep=()):
        task = task_of(*table)
        task = replace(task, sample_ids=tuple(ids or task.sample_ids))
        task = replace(task, feature_names=task.feature_names[: task.X.shape[1] - len(names)] + tuple(names))
        task, design = settle(task, Steps(), asked or Design(), keep)
        withheld = any(warning.invalidates for warning in design_warnings(task, Steps(), design))
        return task, [decision.kind for decision in design.decisions], withheld

    return run


def sharing(rng, sets, share):
    return share**0.5 * rng.normal(size=(sets.max() + 1, 200))[sets] + (1 - share) ** 0.5 * rng.normal(size=(100, 200))


def same_sets(first, second):
    return np.array_equal(*(np.equal.outer(codes, codes) for codes in (first, second)))


@pytest.mark.parametrize(
    "form", ["P{0:02}_rep{1}", "rep{1}-P{0}", "{0}.{1}", "m{0}{2}", "T_{0}_x{1}", "HX-A{0}B-0{1}A"]
)
@pytest.mark.parametrize("size", [2, 10])
def test_ids_with_a_shared_stem_are_grouped(rng, settled, form, size):
    patient = ROW // size
    ids = [form.format(row // size, row % size, "abcdefghij"[row % size]) for row in ROW]
    task, kinds, withheld = settled(sharing(rng, patient, 0.1), patient % 2, ids=ids)
    assert (same_sets(task.units, patient), kinds, withheld) == (True, ["group"], False)


@pytest.mark.parametrize("form", ["S{0:03}", "{1}_{2}", "{1}_rep{2}", "{1}{2}"])
def test_ids_that_count_the_samples_of_a_class_are_not(rng, settled, form):
    ids = [form.format(row, "NT"[row // 50], row % 50) for row in ROW]
    assert settled(rng.normal(size=(100, 200)), ROW // 50, ids=ids)[1] == []


@pytest.mark.parametrize(("share", "y"), [(0, ROW // 4 % 2), (0.05, ROW % 2)], ids=["one class a set", "alike"])
def test_a_column_of_many_small_sets_is_grouped_whatever_its_name(rng, settled, share, y):
    task, *_ = settled(sharing(rng, ROW // 4, share), y, {"患者": [f"k{row // 4}" for row in ROW]})
    assert same_sets(task.units, ROW // 4)


def test_an_age_a_stage_and_subtypes_are_not(rng, settled):
    age, subtype = rng.integers(30, 70, 100), ROW // 17
    X = sharing(rng, subtype, 0.5) + np.outer(age / 30, rng.normal(size=200))
    columns = {"Alter": age, "Untertyp": subtype, "stage": np.where(subtype % 2, rng.integers(1, 4, 100), 0)}
    assert settled(X, subtype % 2, columns)[1:] == ([], False)


@pytest.mark.parametrize(("size", "share"), [(2, 0.4), (4, 0.35), (10, 0.95)])
def test_the_values_alone_give_nearly_every_set(rng, settled, size, share):
    units = settled(sharing(rng, ROW // size, share), ROW // size % 2)[0].units.reshape(-1, size)
    assert np.mean(np.ptp(units, axis=1) == 0) >= 0.95
    assert np.unique(units).size >= 0.8 * len(units)


def test_none_turns_a_decision_off_and_withholds_nothing(rng, settled):
    X, y = sharing(rng, ROW // 4, 0.9), ROW // 4 % 2
    assert settled(X, y, {"batch": y})[1:] == (["group"], True)
    assert settled(X, y, {"batch": y}, asked=Design("none", "none"))[1:] == ([], False)


def outcome_of(kind, rng, shift):
    if kind == "classes":
        return (shift + rng.normal(size=100) > shift.mean()).astype(int)
    time = rng.exponential(size=100) / np.exp(shift)
    return Continuous(shift + rng.normal(size=100)) if kind == "continuous" else Survival(rng.random(100) < 0.8, time)


@pytest.mark.parametrize("kind", ["classes", "continuous", "survival"])
@pytest.mark.parametrize(("name", "kinds"), [("plate", ["batch"]), ("Study site", ["batch"]), ("treatment", [])])
def test_a_technical_column_that_crosses_the_outcome_is_adjusted_for(rng, settled, kind, name, kinds):
    task, *found = settled(rng.normal(size=(100, 50)), outcome_of(kind, rng, 1.5 * (ROW % 2)), {name: ROW % 2})
    assert (found, task.batches is not None) == ([kinds, False], bool(kinds))


@pytest.mark.parametrize(
    "y",
    [ROW % 2, ROW % 4, Continuous(ROW % 2 + 0.0), Survival(ROW % 2 > 0, 1.0 + ROW)],
    ids=["two classes", "two in each", "continuous", "survival"],
)
def test_one_that_does_not_cross_it_withholds_the_answer(rng, settled, y):
    X = rng.normal(size=(100, 50))
    assert settled(X, y, {"run": ROW % 2})[1:] == ([], True)
    assert settled(X, y, {"run": ROW // 52})[2] is False
    assert settled(X, y, {"stage": ROW % 2})[1:] == ([], False)


def test_two_technical_columns_are_combined_and_small_chips_grouped(rng, settled):
    X, y = sharing(rng, ROW % 2, 0.3) + sharing(rng, ROW // 50, 0.3), rng.integers(2, size=100)
    assert len(set(settled(X, y, {"plate": ROW % 2, "site": ROW // 50})[0].batches)) == 4
    assert settled(sharing(rng, ROW // 3, 0.5), ROW // 3 % 2, {"chip": ROW // 3})[1:] == (["group"], False)


def test_without_censoring_the_test_of_a_column_is_the_log_rank_test(rng, task_of):
    time = rng.exponential(size=100) / (1 + 0.5 * (ROW % 2))
    task = task_of(np.zeros((100, 1)), Survival(np.ones(100, bool), time))
    found = association(task, Column.of("site", list("ab" * 50))).p_value
    assert stats.norm.isf(found / 2) == pytest.approx(abs(stats.logrank(time[::2], time[1::2]).statistic), rel=0.1)


@pytest.mark.parametrize(
    ("restate", "left_out"),
    [
        (lambda time, event, noise: (30.44 * time).round() + 0.5, True),
        (lambda time, event, noise: np.log(time), True),
        (lambda time, event, noise: time // 12 + 0.5, True),
        (lambda time, event, noise: np.where(event, 30 * time, np.nan), True),
        (lambda time, event, noise: 1.5 - event, True),
        (lambda time, event, noise: np.log(time) + 0.2 * noise, False),
    ],
)
def test_the_outcome_in_another_form_is_no_feature(rng, settled, restate, left_out):
    X, time, event = rng.normal(size=(100, 30)), rng.exponential(30, 100), rng.random(100) < 0.7
    X[:, 15] = restate(time, event, X[:, 15])
    assert ("g15" not in settled(X, Survival(event, time))[0].feature_names) == left_out
    assert "g15" in settled(X, Survival(event, time), keep=["g15"])[0].feature_names


def test_clinical_numbers_leave_the_features_and_may_be_the_design(rng, settled):
    y, genes = ROW // 2 % 2, rng.normal(size=(100, 30))
    genes[:, 0] += 10 * y
    X = np.column_stack([genes, rng.normal(25, 3, 100), ROW // 2, 2 * y + 0.5])
    task, kinds, _ = settled(X, y, names=["AGER", "BMI", "Spender", "dx"])
    assert (task.feature_names[-1], task.X.shape[1], kinds) == ("AGER", 30, ["left_out", "left_out", "group"])
    assert settled(genes[:, :3], y, names=["age", "BMI"])[1] == []
