"""Every built-in scenario against a large sample from it."""

import hashlib

import numpy as np
import pytest
from scipy import stats

from sievelab.errors import SievelabError
from sievelab.loading import load
from sievelab.simulation.blocks import Blocks
from sievelab.simulation.heavy_tails import HeavyTails
from sievelab.simulation.planted import Planted
from sievelab.simulation.registry import BUILT_IN
from sievelab.task.outcomes import Classes
from sievelab.task.task import Task

SYNTHETIC = [name for name in BUILT_IN if name != "planted"]
GAUSSIAN = [name for name in SYNTHETIC if name != "heavy_tails"]
CHANGES = {"chains": {"m": 2, "length": 5}, "clusters": {"size": 4}}
Y = np.repeat([1.0, -1], 60_000)


def population(name, **changes):
    scenario = load(BUILT_IN[name].use)(**{"m": 8, "n": 18, "delta": 0.4} | CHANGES.get(name, {}) | changes)
    return scenario, scenario.draw(Y, np.random.default_rng(0))


@pytest.mark.parametrize("name", SYNTHETIC)
def test_errors_of_a_hyperplane(name):
    scenario, X = population(name)
    for weights in np.random.default_rng(1).normal(0.5, 1, (3, 18)):
        positive = X @ weights + 0.7 > 0
        expected = (positive[Y < 0].mean(), 1 - positive[Y > 0].mean())
        assert scenario.class_errors(weights, 0.7) == pytest.approx(expected, abs=0.007)
    assert scenario.class_errors(np.zeros(18), 1.0) == (1, 0)


@pytest.mark.parametrize("name", SYNTHETIC)
def test_true_sets_and_groups(name):
    scenario, X = population(name)
    mean = Y @ X / Y.size
    covariance = np.cov((X - np.outer(Y, mean)).T)
    together = scenario.groups[:, None] == scenario.groups
    assert list(scenario.shifted) == list(np.flatnonzero(np.abs(mean) > 0.05))
    np.testing.assert_array_equal(np.abs(covariance) > 0.1, together)
    assert list(scenario.relevant) == list(np.flatnonzero(together[scenario.shifted].any(axis=0)))
    assert list(scenario.optimal) == list(np.flatnonzero(np.abs(np.linalg.solve(covariance, mean)) > 0.1))


@pytest.mark.parametrize("name", GAUSSIAN)
def test_bayes_risk(name):
    scenario, X = population(name)
    weights = np.linalg.solve(np.cov(X[Y > 0].T), Y @ X / Y.size)
    assert scenario.bayes_risk() == pytest.approx(np.mean((X @ weights > 0) != (Y > 0)), abs=0.004)


@pytest.mark.parametrize("name", SYNTHETIC)
def test_without_relevant_features_all_is_noise(name):
    scenario, X = population(name, m=0)
    assert scenario.relevant.size == scenario.optimal.size == scenario.shifted.size == 0
    assert np.abs(Y @ X / Y.size).max() < 0.02
    assert sum(scenario.class_errors(np.ones(18), 0.3)) == pytest.approx(1)


@pytest.mark.parametrize("name", BUILT_IN)
def test_impossible_parameters_are_refused(name):
    with pytest.raises(ValueError, match="delta"):
        load(BUILT_IN[name].use)(4, 8, delta=0)


@pytest.mark.parametrize("offset", [0, 0.5, 4, 25, 1000])
def test_the_tail_of_one_heavy_feature_is_students(offset):
    errors = HeavyTails(0, 1).class_errors(np.ones(1), offset)
    assert errors == pytest.approx(stats.t(3).sf(np.sqrt(3) * np.array([-offset, offset])), abs=2e-5)


def test_the_draws_of_blocks_are_fixed():
    X = Blocks(8, 13).draw(Y[59_995:60_005], np.random.Generator(np.random.SFC64(0)))
    assert hashlib.sha256(X.tobytes()).hexdigest()[:16] == "106ca2da97b51ce9"


def planted(m=5, n=20):
    rng, scenario = np.random.default_rng(0), Planted(m, n, delta=0.5)
    X, y = rng.standard_normal((40, 30)), np.repeat([1.0, -1], 20)
    X[30:] = 12 * X[30:] + 100
    names, batches = tuple(map(str, range(40))), ("a",) * 30 + ("b",) * 10
    scenario.data = Task(X + y[:, None], Classes.of_signs(y), "toy", names[:30], names, batches=batches)
    return scenario


def test_only_planted_genes_differ_between_the_classes():
    scenario, y, rng = planted(), np.repeat([1.0, -1], 15), np.random.default_rng(1)
    X = np.array([scenario.draw(y, rng) for _ in range(500)])
    assert (y @ X).mean(axis=0) / 30 == pytest.approx([0.5] * 5 + [0] * 15, abs=0.03)
    assert X[:, :, 5:].std() == pytest.approx(1, abs=0.01)


def test_unseen_arrays_are_those_not_drawn():
    scenario, y = planted(), np.repeat([1.0, -1], 15)
    train = scenario.draw(y, np.random.default_rng(2))
    test, labels = scenario.unseen(30, np.random.default_rng(2))
    assert (test[labels > 0] - test[labels < 0]).mean(axis=0) == pytest.approx([1] * 5 + [0] * 15)
    every = np.vstack([train, test[labels > 0]])[:, 5:]
    assert len(np.unique(every, axis=0)) == 40
    assert every.mean(axis=0) == pytest.approx(0)


def test_planting_needs_enough_arrays():
    with pytest.raises(SievelabError, match=r"l = 39.*n = 30.*l = 40"):
        planted().draw(np.ones(40), np.random.default_rng(0))
