import numpy as np
import pytest
from scipy import stats

from sievelab.simulation.blocks import Blocks


@pytest.fixture(scope="module")
def population():
    scenario, y = Blocks(8, 12, delta=0.3, rho=0.7, noise=1.5), np.repeat([1.0, -1], 200_000)
    return scenario, scenario.draw(y, np.random.default_rng(0)), y


@pytest.mark.parametrize("seed", range(3))
def test_exact_errors_match_monte_carlo(population, seed):
    scenario, X, y = population
    weights = np.random.default_rng(seed).normal(0.5, 1, 12)
    positive = X @ weights + 0.7 > 0
    expected = (positive[y < 0].mean(), 1 - positive[y > 0].mean())
    assert scenario.class_errors(weights, 0.7) == pytest.approx(expected, abs=0.004)


def test_bayes_rule_uses_the_optimal_set_alone(population):
    scenario, X, y = population
    weights = np.linalg.solve(np.cov(X[y > 0].T), X[y > 0].mean(axis=0))
    assert list(np.flatnonzero(np.abs(weights) > 0.05)) == list(scenario.optimal) == [0, 1, 4, 5]
    assert np.mean((X @ weights > 0) != (y > 0)) == pytest.approx(scenario.bayes_risk(), abs=0.003)
    errors = scenario.class_errors(2 * weights, np.log(0.2 / 0.8))
    assert 0.8 * errors[0] + 0.2 * errors[1] == pytest.approx(scenario.bayes_risk(0.2), abs=0.001)


def test_a_quarter_of_the_relevant_features_are_marginally_independent(population):
    scenario, X, y = population
    assert list(np.flatnonzero(np.abs(y @ X) / y.size > 0.02)) == [0, 2, 3, 4, 6, 7]
    assert list(scenario.relevant) == list(range(8))


def test_bayes_risk_in_closed_form():
    assert Blocks(32, 316).bayes_risk() == pytest.approx(stats.norm.cdf(-0.25 * np.sqrt(8) / 0.6))


def test_a_constant_classifier_errs_on_one_class():
    assert Blocks(4, 4).class_errors(np.zeros(4), 0.0) == (0, 1)
