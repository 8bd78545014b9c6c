import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from scipy.optimize import linprog

from sievelab.solvers import l1
from sievelab.solvers.backend import use_solver
from sievelab.solvers.l1 import solve_l1
from sievelab.solvers.outcome import ConvergenceWarning

pytestmark = pytest.mark.filterwarnings("error::sievelab.solvers.outcome.ConvergenceWarning")


def objective(plane, X, y, costs):
    return np.abs(plane.weights).sum() + costs @ np.maximum(0, 1 - y * plane.decide(X))


@pytest.mark.parametrize(("l", "n"), [(60, 10), (40, 400), (300, 5)])
@pytest.mark.parametrize("C", [1e-4, 0.05, 1, 100, 1e4])
def test_reaches_the_reference_optimum(sample, l, n, C):
    X, y = sample(l, n)
    costs = np.full(l, C)
    with use_solver("cvxpy"):
        expected = solve_l1(X, y, costs)
    plane = solve_l1(X, y, costs)
    assert objective(plane, X, y, costs) == pytest.approx(objective(expected, X, y, costs), rel=1e-6)
    np.testing.assert_allclose(plane.weights, expected.weights, atol=1e-5)


@given(
    seed=st.integers(0, 10**6),
    l=st.integers(2, 30),
    n=st.integers(1, 150),
    power=st.integers(-4, 4),
    ties=st.booleans(),
)
def test_matches_highs(sample, seed, l, n, power, ties):
    X, y = sample(l, n, seed, positives=1 + seed % (l - 1))
    if ties:
        X = (X > 0.5).astype(float)
        X[0], X[:, 0] = X[-1], 1
    costs = 10.0**power * np.where(y > 0, 3.0, 1.0)
    A = (X * y[:, None]).T
    dual = linprog(-np.ones(l), np.vstack([A, -A]), np.ones(2 * n), y[None], [0], [(0, cost) for cost in costs])
    assert objective(solve_l1(X, y, costs), X, y, costs) == pytest.approx(-dual.fun, rel=1e-6)


def test_two_points():
    X, y = np.array([[0.0, 0], [1, 1]]), np.array([-1.0, 1])
    plane = solve_l1(X, y, np.full(2, 10.0))
    assert np.abs(plane.weights).sum() == pytest.approx(2)
    np.testing.assert_allclose(plane.decide(X), y)


def test_small_C_gives_exactly_zero(sample):
    X, y = sample(30, 40, positives=10)
    assert not solve_l1(X, y, np.full(30, 1e-4)).weights.any()


def test_sparse_equals_dense(sample):
    X, y = sample(30, 80)
    X[X < 0.3] = 0
    expected = solve_l1(X, y, np.ones(30)).weights
    np.testing.assert_allclose(solve_l1(sparse.csc_array(X), y, np.ones(30)).weights, expected, atol=1e-9)


def test_stopping_short_is_reported(sample, monkeypatch):
    monkeypatch.setattr(l1, "ROUND_LIMIT", 1)
    monkeypatch.setattr(l1, "PERTURBATIONS", (1e-6,))
    with pytest.warns(ConvergenceWarning, match="duality gap"):
        solve_l1(*sample(30, 500), np.ones(30))
