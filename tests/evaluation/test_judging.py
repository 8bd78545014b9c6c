import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from sievelab.evaluation.comparison import on_cohort, on_splits
from sievelab.evaluation.judging import Judge
from sievelab.evaluation.panel import correct_for_choice, smallest_within, stand_ins
from sievelab.evaluation.plan import Key
from sievelab.learners.parts.model import Predictions
from sievelab.resampling.fits import Fit
from sievelab.resampling.measures import measured, primary_measures
from sievelab.task.outcomes import Classes
from sievelab.task.task import Task

NONE, PC, WR = (Key(method, "svm") for method in ("none", "pc", "wr"))


def judge(counts=(100, 100), units=None):
    return Judge(primary_measures(Classes.of_signs(np.ones(1))), 0.25, counts, units or sum(counts), 0.03)


def scores(risk, brier, auc=0.8, spread=0.01, seed=0):
    noise = np.random.default_rng(seed).normal(0, spread, 50)
    return {"risk": risk + noise, "brier": brier + noise / 3, "auc": auc - noise, "size": np.full(50, 5)}


@pytest.mark.parametrize(
    ("own", "verdict"),
    [
        (scores(0.2, 0.15, seed=1), "helps"),
        (scores(0.4, 0.25, seed=1), "hurts"),
        (scores(0.3, 0.2, seed=1), "no_gain"),
        (scores(0.295, 0.1, seed=1), "no_gain"),  # Sharper probabilities alone are not worth having.
        (scores(0.28, 0.195, spread=0.1, seed=1), "cannot_tell"),
    ],
)
def test_each_verdict_on_selection(own, verdict):
    assert judge().compare(own, scores(0.3, 0.2)).verdict == verdict
    assert judge((9, 100)).compare(own, scores(0.3, 0.2)).verdict == "cannot_tell"


@pytest.mark.parametrize(
    ("own", "signal"),
    [(scores(0.2, 0.15), "yes"), (scores(0.5, 0.25, 0.5), "no"), (scores(0.45, 0.24, 0.58, 0.15), "cannot_tell")],
)
def test_each_verdict_on_signal(own, signal):
    assert judge().signal(own, scores(0.5, 0.25, 0.5, 0)) == signal


@given(st.floats(0, 0.5), st.floats(0, 0.3), st.floats(0, 0.1), st.integers(1, 99))
def test_what_helps_one_way_hurts_the_other(risk, brier, spread, seed):
    one, other = scores(risk, brier, spread=spread, seed=seed), scores(0.3, 0.2)
    assert (judge().compare(one, other).verdict == "helps") == (judge().compare(other, one).verdict == "hurts")


def test_the_detectable_gain_is_seen_four_times_in_five():
    found = judge().compare(scores(0.3, 0.2, spread=0.1, seed=1), scores(0.3, 0.2))
    error = np.std(scores(0.3, 0.2, spread=0.1, seed=1)["risk"] - scores(0.3, 0.2)["risk"], ddof=1) * 0.27**0.5
    assert stats.norm.sf(stats.norm.isf(0.05), found.detectable_gain / error) == pytest.approx(0.8, abs=0.02)


@pytest.mark.parametrize(("together", "level"), [(True, 1 - 0.05 / 2), (False, 0.95)])
def test_changes_are_paired_and_corrected_for_overlap(together, level):
    none, pc = scores(0.4, 0.2, spread=0.1), scores(0.35, 0.2, spread=0.1, seed=1)
    row = on_splits(judge(), {NONE: none, PC: pc, WR: none}, NONE, together).iloc[1]
    change = pc["risk"] - none["risk"]
    expected = stats.t.interval(level, 49, change.mean(), 1.1 * change.std(ddof=1) * np.sqrt(1 / 50 + 0.25))
    assert (row["risk_change_low"], row["risk_change_high"]) == pytest.approx(expected)


@pytest.mark.parametrize(("name", "sign"), [("brier", -1), ("auc", 1)])
def test_an_interval_reaches_furthest_where_more_samples_would_take_the_model(name, sign):
    own = scores(0.3, 0.2, spread=0.1)
    low, high = stats.t.interval(0.95, 49, own[name].mean(), own[name].std(ddof=1) * np.sqrt(1 / 50 + 0.25))
    found = judge((5000, 5000)).level(name, own)
    assert found.low < low and high < found.high and sign * (found.low + found.high - 2 * found.value) > 0


def test_a_model_that_calls_all_samples_alike_may_have_either_sensitivity():
    flipping, steady = np.resize([0.0, 1.0], 50), np.random.default_rng(0).binomial(20, 0.5, 50) / 20
    wide, narrow = (judge().level("sensitivity", {"sensitivity": rates}) for rates in (flipping, steady))
    assert (wide.low, wide.high) == (0, 1) and 0.3 < narrow.low < narrow.high < 0.7


def test_the_test_of_a_gain_is_not_widened_with_its_interval():
    own, baseline = scores(0.25, 0.18, spread=0.1, seed=1), scores(0.3, 0.2)
    gains = baseline["brier"] - own["brier"]
    found = judge().compare(own, baseline).proper_gain
    expected = stats.t.interval(0.9, 49, gains.mean(), gains.std(ddof=1) * np.sqrt(1 / 50 + 0.25))
    assert (found.low, found.high) == pytest.approx(expected)


def test_splits_that_all_agree_still_leave_room_for_doubt():
    perfect = {"risk": np.zeros(10), "balanced_error": np.zeros(10)}
    assert judge((10, 10)).level("risk", perfect).high == pytest.approx(
        stats.binomtest(0, 20).proportion_ci(method="wilson").high
    )
    assert judge((10, 10)).gain("risk", perfect, perfect).high > 0.05
    paired = judge((4, 4), units=4)  # A group that holds both classes counts once.
    assert paired.level("balanced_error", perfect) == paired.level("risk", perfect)


def test_the_cohort_is_compared_by_mcnemars_test():
    y = np.resize([-1.0, 1.0], 40)
    task = Task(np.zeros((40, 1)), Classes.of_signs(y), held_out=np.ones(40, bool))
    wrong = {NONE: range(12), PC: [0, 1, 20], WR: range(12)}
    fits = {
        key: Fit(
            {"test": np.arange(40)},
            key.method,
            key.learner,
            1,
            "cv",
            predictions=Predictions(np.where(np.isin(range(40), rows), -y, y)),
        )
        for key, rows in wrong.items()
    }
    table = on_cohort(task, fits, NONE, together=True)
    np.testing.assert_allclose(table["p_value"], [np.nan, 2 * stats.binomtest(1, 11).pvalue, 1])
    assert table["risk_high"][1] == pytest.approx(stats.binomtest(3, 40).proportion_ci(1 - 0.05 / 3, "wilson").high)


def test_a_cohort_s_replicates_are_no_further_evidence():
    """Ten copies of each sample give the p-value of the samples themselves."""
    y, patient = np.resize([-1.0, 1.0], 12).repeat(10), np.arange(120) // 10
    task = Task(np.zeros((120, 1)), Classes.of_signs(y), groups=tuple(map(str, patient)), held_out=np.ones(120, bool))
    fits = {
        key: Fit(
            {"test": np.arange(120)}, key.method, key.learner, 1, "cv", predictions=Predictions(np.where(wrong, -y, y))
        )
        for key, wrong in {NONE: patient < 5, PC: patient == 11}.items()
    }
    assert on_cohort(task, fits, NONE, False)["p_value"][1] == pytest.approx(stats.binomtest(1, 6).pvalue)


def test_the_best_of_several_learners_needs_more_evidence():
    marginal = scores(0.4, 0.24, 0.64, 0.11)
    assert (judge().beats_chance(marginal), judge().beats_chance(marginal, alpha=0.01)) == (True, False)


def test_the_smallest_panel_within_the_margin():
    assert smallest_within(np.array([0.3, 0.12, 0.05, 0.1]), "risk", 0.03) == 1
    assert smallest_within(np.array([0.3, 0.2, 0.1]), "risk", 0.03) == 2
    assert smallest_within(np.array([0.6, 0.88, 0.9]), "auc", 0.03) == 1


def test_a_chosen_panels_error_allows_for_the_choice(monkeypatch):
    """Every candidate errs on 30% of new samples, and the one that is picked was lucky."""
    monkeypatch.setattr("sievelab.evaluation.panel.RESAMPLES", 20)
    rng, y, naive, allowed = np.random.default_rng(0), np.resize([-1.0, 1.0], 40), [], []
    task = Task(np.zeros((40, 1)), Classes.of_signs(y))
    for _ in range(300):
        candidates = [Predictions(np.where(rng.random(40) < 0.3, -y, y)) for _ in range(9)]
        errors = np.array([measured(task.outcome, own, ["risk"])["risk"] for own in candidates])
        naive.append(errors[chosen := smallest_within(errors, "risk", 0.0)])
        allowed.append(naive[-1] + correct_for_choice(task, np.arange(40), candidates, chosen, "risk", 0)["risk"])
    assert np.mean(naive) < 0.265
    assert np.mean(naive) + 0.02 < np.mean(allowed) < 0.31


def test_a_clear_winner_is_not_corrected_by_its_rivals():
    y = np.resize([-1.0, 1.0], 200)
    candidates = [Predictions(np.where(np.arange(200) % every, y, -y)) for every in (2, 20, 3)]
    task = Task(np.zeros((200, 1)), Classes.of_signs(y))
    assert max(map(abs, correct_for_choice(task, np.arange(200), candidates, 1, "risk", 0.03).values())) < 0.001


def test_stand_ins_are_the_close_followers_outside_the_panel():
    X = np.random.default_rng(0).normal(size=(50, 6))
    X[:, 1], X[:, 4] = X[:, 0] + 0.1 * X[:, 1], -X[:, 0] + 0.3 * X[:, 4]
    first, _, alone = stand_ins(X, np.array([0, 1, 2]))
    assert (first, alone) == ([(4, pytest.approx(np.corrcoef(X[:, 0], X[:, 4])[0, 1]))], [])
