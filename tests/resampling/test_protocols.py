import warnings

import numpy as np
import pytest
from sklearn import metrics
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from sievelab.errors import SievelabError
from sievelab.methods.none import keep_everything
from sievelab.methods.pc import score_by_correlation
from sievelab.methods.results import Subset
from sievelab.pipeline.pipeline import Pipeline
from sievelab.resampling import holdout_scoring, replicates, splits, truth_scoring
from sievelab.resampling.roc import score_ranking
from sievelab.solvers.outcome import ConvergenceWarning
from sievelab.task.outcomes import Classes
from sievelab.task.task import Task
from tests.resampling.fitting import fit_trial


def replicate(m=8, n=30, delta=0.5, numbers=(0, 1)):
    scenario = {"name": "blocks", "use": "sievelab.simulation.blocks:Blocks", "params": {"delta": delta}}
    cell = {"scenario": scenario, "l": 100, "positive_fraction": 0.5, "m": m, "n": n}
    return replicates.Trial(list(replicates.plan(cell, range(*numbers), 1, None))[-1], None)


@pytest.mark.parametrize(
    ("drawn", "complaint"),
    [(np.ones((30, 100)), r"\(100, 30\), not ndarray of shape \(30, 100\)"), (np.full((100, 30), np.nan), "missing")],
)
def test_a_scenario_that_draws_nonsense_is_named(monkeypatch, drawn, complaint):
    monkeypatch.setattr("sievelab.simulation.blocks.Blocks.draw", lambda *_: drawn)
    with pytest.raises(SievelabError, match=f"^scenario blocks, m = 8, n = 30, replicate 0: draw .*{complaint}"):
        replicate().training()


def splits_of(X, y, n, count):
    task = Task(X, Classes.of_signs(y))
    return [splits.Trial(record, task) for record in splits.plan({"l": 30, "n": n}, range(count), 1, task)]


def test_exact_risk_of_a_fitted_model_matches_a_test_sample():
    trial = replicate()
    model = fit_trial(Pipeline("pc", score_by_correlation, size_rule=12), trial)
    fresh = replicates.Trial(trial.record | {"l": 200_000, "positives": 100_000}, None).training()
    observed = np.mean((fresh.X[:, model["features"]] @ model["weights"] + model["offset"] > 0) != (fresh.y > 0))
    assert truth_scoring.score(trial, model)["risk"] == pytest.approx(observed, abs=0.004)


def test_true_sets_follow_the_shuffled_columns():
    trial = replicate(delta=3)
    row = truth_scoring.score(trial, fit_trial(Pipeline("pc", score_by_correlation, size_rule=6), trial))
    assert list(trial.record["relevant"]) != list(range(8))
    assert (row["precision_rel"], row["recall_rel"], row["precision_opt"], row["recall_opt"]) == (1, 0.75, 1 / 3, 0.5)


def test_the_empty_set():
    trial = replicate()
    row = truth_scoring.score(trial, fit_trial(Pipeline("nothing", lambda X, y, rng: Subset([])), trial))
    assert (row["precision_rel"], row["recall_rel"], row["fdp"], row["risk"]) == (None, 0, 0, 0.5)


def test_a_replicate_does_not_depend_on_its_chunk():
    np.testing.assert_array_equal(replicate(numbers=(0, 4)).training().X, replicate(numbers=(3, 4)).training().X)
    assert not np.array_equal(replicate(numbers=(0, 3)).training().X, replicate(numbers=(3, 4)).training().X)


def test_split_scores_match_scikit_learn(sample):
    X, y = sample(60, 50, informative=10)
    X = X * np.arange(1, 51) + 100
    (trial,) = splits_of(X, y, 20, 1)
    train, test, offered = (trial.record[key] for key in ("train", "test", "offered"))
    assert sorted([*train, *test]) == list(range(60))
    peer = make_pipeline(StandardScaler(), SVC(kernel="linear", tol=1e-9)).fit(X[train][:, offered], y[train])
    decisions = peer.decision_function(X[test][:, offered])
    assert holdout_scoring.score(trial, fit_trial(Pipeline("none", keep_everything), trial)) == pytest.approx(
        {
            "risk": metrics.zero_one_loss(y[test], np.sign(decisions)),
            "balanced_error": 1 - metrics.balanced_accuracy_score(y[test], np.sign(decisions)),
            "auc": metrics.roc_auc_score(y[test], decisions),
            "test_size": 30,
        }
    )


def test_selection_on_noise_scores_at_chance(sample):
    learner = Pipeline("pc", score_by_correlation, size_rule=20)
    trials = [trial for seed in range(30) for trial in splits_of(*sample(40, 2000, seed, informative=0), 2000, 2)]
    assert 0.42 < np.mean([holdout_scoring.score(trial, fit_trial(learner, trial))["risk"] for trial in trials]) < 0.62


def test_a_shortfall_is_recorded():
    def struggling(X, y, rng):
        warnings.warn("ran out of steps", ConvergenceWarning, stacklevel=1)
        return Subset([0])

    assert fit_trial(Pipeline("slow", struggling), replicate())["status"] == "ran out of steps"
    assert fit_trial(Pipeline("none", keep_everything), replicate())["status"] == "ok"


def test_a_failure_names_the_method_and_the_case():
    with pytest.raises(
        SievelabError, match=r"'vandal' failed on scenario blocks, m = 8, n = 30, replicate 0.*read-only"
    ):
        fit_trial(Pipeline("vandal", lambda X, y, rng: X.fill(0)), replicate())


def test_roc_of_a_ranking():
    row = score_ranking(np.array([4, 0, 2, 1, 3]), np.array([2, 4]))
    assert (list(row["relevant_ranks"]), row["auc"]) == ([0, 2], pytest.approx(5 / 6))
