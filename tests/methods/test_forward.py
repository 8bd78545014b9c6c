"""The ranking of a panel: forward selection where features are redundant, and the correlations where they are not."""

import numpy as np
import pytest
from scipy import sparse

import sievelab
from sievelab.methods.forward import PENALTY, rank_forward
from sievelab.methods.pc import score_by_correlation
from sievelab.methods.results import ranking_of
from sievelab.methods.standardize import standardize


def order(method, X, y, **keywords):
    return ranking_of(method(X, y, **keywords), X).tolist()


def spectra():
    """Forty bands show an analyte over a baseline, and forty the baseline alone."""
    rng = np.random.default_rng(0)
    analyte, baseline = rng.normal(size=(2, 80, 1))
    return 2 * baseline + analyte * (np.arange(80) < 40) + rng.normal(0, 0.1, (80, 80)), analyte[:, 0]


@pytest.mark.parametrize("outcome", ["continuous", "classes"])
def test_a_panel_of_a_spectrum_takes_the_baseline_too(outcome):
    X, y = spectra()
    options = {"y": y, "outcome": outcome} if outcome == "continuous" else {"y": y > 0}
    for method, shown in ((None, [False, True]), ("pc", [True, True])):
        model = sievelab.fit(X, size=2, **options, **({"method": method, "learner": "ridge"} if method else {}))
        assert sorted(int(name[1:]) < 40 for name in model.feature_names) == shown


@pytest.mark.parametrize("form", [np.array, sparse.csc_array])
def test_steps_match_refitting_every_candidate(form):
    rng, y = np.random.default_rng(0), np.repeat([0, 1, 2], [10, 20, 30])
    X = standardize(rng.normal(size=(3, 30))[y] + rng.normal(size=(60, 30)) + rng.normal(size=(60, 1)))[0]
    Z, members = X / np.linalg.norm(X, axis=0), np.eye(3)[y]
    targets, taken = (members - members.mean(axis=0)) / np.sqrt(members.sum(axis=0)), []

    def explained(feature):
        own = Z[:, [*taken, feature]]
        return np.trace(
            targets.T @ own @ np.linalg.solve(own.T @ own + PENALTY * np.eye(len(taken) + 1), own.T @ targets)
        )

    for _ in range(6):
        taken.append(max(set(range(30)) - set(taken), key=explained))
    assert order(rank_forward, form(X + 1), y)[:6] == taken


def test_weak_features_stay_in_the_order_of_their_correlations(sample):
    X, y = sample(60, 500, informative=20, shift=0.2)
    assert order(rank_forward, X, y) == order(score_by_correlation, X, y)


def test_replicates_are_no_evidence_for_a_step():
    rng, groups = np.random.default_rng(0), np.arange(200) // 10
    X, y = rng.normal(size=(20, 200))[groups], rng.normal(size=20)[groups]
    assert order(rank_forward, X, y, groups=groups) == order(score_by_correlation, X, y) != order(rank_forward, X, y)
