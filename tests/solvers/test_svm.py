import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.svm import SVC

from sievelab.solvers import qp, reference
from sievelab.solvers.backend import use_solver
from sievelab.solvers.interior_point import solve_primal
from sievelab.solvers.offset import best_offset
from sievelab.solvers.outcome import UNFINISHED, ConvergenceWarning, Hyperplane
from sievelab.solvers.svm import solve_dual, solve_linear, solve_path

pytestmark = pytest.mark.filterwarnings("error::sievelab.solvers.outcome.ConvergenceWarning")
EVERY_C = [10.0**power for power in range(-4, 5)]


def objective(plane, X, y, costs):
    return plane.weights @ plane.weights / 2 + costs @ np.maximum(0, 1 - y * plane.decide(X))


def reference_plane(X, y, costs):
    weights = reference.svm_primal(X, y, costs)[0]
    return Hyperplane(weights, best_offset(X @ weights, y, costs))


@pytest.mark.parametrize(("l", "n"), [(100, 20), (100, 50), (60, 150), (50, 1), (500, 6)])
def test_reaches_the_reference_optimum_at_every_C(sample, l, n):
    X, y = sample(l, n, shift=0.2)
    for C, on_path in zip(EVERY_C, solve_path(X, y, np.ones(l), EVERY_C), strict=True):
        costs = np.full(l, C)
        expected = reference_plane(X, y, costs)
        for plane in (solve_linear(X, y, costs)[0], on_path):
            np.testing.assert_allclose(plane.decide(X), expected.decide(X), atol=1e-4)
        assert objective(solve_linear(X, y, costs)[0], X, y, costs) == pytest.approx(
            objective(expected, X, y, costs), rel=1e-6
        )


@given(
    seed=st.integers(0, 10**6),
    l=st.integers(2, 40),
    n=st.integers(1, 50),
    power=st.integers(-4, 4),
    ties=st.booleans(),
)
def test_duality_gap_closes(sample, seed, l, n, power, ties):
    X, y = sample(l, n, seed, positives=1 + seed % (l - 1))
    if ties:
        X = np.round(X)
        X[0] = X[-1]
    costs = 10.0**power * np.where(y > 0, 2.0, 1.0)
    dual = solve_dual(X @ X.T, y, costs)
    alpha, plane = y * dual.beta, Hyperplane(dual.beta @ X, dual.offset)
    assert (alpha >= 0).all() and (alpha <= costs).all()
    assert dual.beta.sum() == pytest.approx(0, abs=1e-9 * alpha.sum())
    assert objective(plane, X, y, costs) == pytest.approx(alpha.sum() - plane.weights @ plane.weights / 2, rel=1e-6)


def test_agrees_with_scikit_learn(sample):
    X, y = sample(80, 30)
    peer = SVC(kernel="linear", C=0.5, tol=1e-9).fit(X, y)
    plane, _ = solve_linear(X, y, np.full(80, 0.5))
    np.testing.assert_allclose(plane.decide(X), peer.decision_function(X), atol=1e-4)


def test_badly_scaled_noise_at_large_C(sample):
    X, y = sample(20, 2, informative=0)
    X, costs = 1000 * X, np.full(20, 1e4)
    expected = objective(reference_plane(X, y, costs), X, y, costs)
    assert objective(solve_linear(X, y, costs)[0], X, y, costs) == pytest.approx(expected, rel=1e-8)


def test_primal_and_dual_solvers_agree(sample):
    X, y = sample(120, 10)
    costs = np.linspace(0.5, 3, 120)
    np.testing.assert_allclose(solve_primal(X, y, costs, 1e-9), solve_dual(X @ X.T, y, costs).beta @ X, atol=1e-6)


@pytest.mark.parametrize("solver", ["fast", "cvxpy"])
def test_offset_is_the_midpoint_of_its_interval(solver):
    # Every α is C, so w = C·Σyx = 0.004, and any offset from -1 to 1 - 3w is optimal.
    X, y = np.array([[0.0], [0.0], [1.0], [3.0]]), np.array([-1.0, -1, 1, 1])
    with use_solver(solver):
        plane, _ = solve_linear(X, y, np.full(4, 1e-3))
    assert (plane.weights[0], plane.offset) == pytest.approx((0.004, -0.006))


def test_no_features_predict_the_majority():
    assert solve_linear(np.empty((3, 0)), np.array([1.0, 1, -1]), np.ones(3))[0].offset == 1


def test_a_solver_that_stops_short_says_so(sample, monkeypatch):
    monkeypatch.setattr(qp, "minimise", lambda *problem: (UNFINISHED, 0.0))
    X, y = sample(10, 3)
    with pytest.warns(ConvergenceWarning, match="iteration limit"):
        solve_dual(X @ X.T, y, np.ones(10))


def test_overwhelming_rounding_errors_are_reported(sample):
    X, y = sample(20, 2, informative=0)
    with pytest.warns(ConvergenceWarning):
        solve_dual(1e14 * (X @ X.T), y, np.full(20, 1e4))
