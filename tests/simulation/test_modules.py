import numpy as np
import pytest

from sievelab.simulation.modules import Modules


def test_draws_and_exact_risks_follow_the_stated_covariance():
    scenario, rng = Modules(4, 10, delta=0.4, size=4, correlation=0.6), np.random.default_rng(0)
    covariance = 0.6 * (scenario.groups[:, None] == scenario.groups) + 0.4 * np.eye(10)
    X, weights = scenario.draw(np.ones(40_000), rng), rng.standard_normal(10)
    np.testing.assert_allclose(X.mean(axis=0), [0.4] * 4 + [0] * 6, atol=0.03)
    np.testing.assert_allclose(np.cov(X.T), covariance, atol=0.03)
    assert scenario.variance(weights) == pytest.approx(weights @ covariance @ weights)
    assert scenario.separation() ** 2 == pytest.approx(scenario.mean @ np.linalg.solve(covariance, scenario.mean))


def test_m_must_fill_whole_modules():
    with pytest.raises(ValueError, match=r"size = 20.*30"):
        Modules(30, 100)
