import cvxpy as cp
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sievelab.methods.size import candidate_sizes
from sievelab.solvers.margin import enclosing_ball, hard_margin, shares
from sievelab.solvers.radius_margin import best_prefix, separate
from sievelab.solvers.shrinking import ShrinkingGram


def primal_bound(X, y):
    """R²‖w‖² from the two primal problems, which the library never states."""
    w, b, centre, radius = cp.Variable(X.shape[1]), cp.Variable(), cp.Variable(X.shape[1]), cp.Variable()
    norm = cp.Problem(cp.Minimize(cp.sum_squares(w)), [cp.multiply(y, X @ w + b) >= 1]).solve(cp.CLARABEL)
    cp.Problem(cp.Minimize(radius), [cp.norm(X - centre[None], axis=1) <= radius]).solve(cp.CLARABEL)
    return norm * radius.value**2


def test_ball_of_a_right_triangle():
    X = np.array([[0.0, 0], [6, 0], [0, 8], [1, 1]])
    assert enclosing_ball(X @ X.T).squared_radius == pytest.approx(25)


def test_factors_match_the_primal_problems(sample):
    X, y = sample(40, 30)
    K = X @ X.T
    bound = enclosing_ball(K).squared_radius * hard_margin(K, y, 1e9).squared_norm
    assert bound == pytest.approx(primal_bound(X, y), rel=1e-6)


@given(seed=st.integers(0, 10**6), share=st.floats(0.01, 0.99))
def test_giving_up_is_exact(sample, seed, share):
    X, y = sample(20, 25, seed)
    true = hard_margin(X @ X.T, y, 1e9).squared_norm
    abandoned = hard_margin(X @ X.T, y, share * true)
    assert not abandoned.separated
    assert share * true <= abandoned.squared_norm <= true * (1 + 1e-9)
    assert hard_margin(X @ X.T, y, true / share).separated


def test_inseparable_samples(sample):
    X, y = sample(100, 10)
    assert separate(X, y) is None
    assert separate(np.ones((100, 3)), y) is None
    assert best_prefix(X, y, np.arange(10), candidate_sizes(10)) is None


@pytest.mark.parametrize(("l", "n", "shift"), [(30, 60, 0.6), (30, 25, 1.0), (450, 12, 2.0)])
def test_best_prefix_is_the_exhaustive_minimum(sample, l, n, shift):
    X, y = sample(l, n, informative=5, shift=shift)
    bounds = {size: primal_bound(X[:, :size], y) for size in candidate_sizes(n)}
    assert min(bounds.values()) < 100 * l
    assert best_prefix(X, y, np.arange(n), candidate_sizes(n)) == min(bounds, key=bounds.get)


def test_shares_add_up_to_the_quadratic_forms(sample):
    X, y = sample(15, 40)
    centre = np.random.default_rng(0).dirichlet(np.ones(15))
    spreads, lengths = shares(X, centre, y * centre)
    np.testing.assert_allclose(spreads, np.cov(X.T, aweights=centre, ddof=0).diagonal())
    np.testing.assert_allclose(lengths, ((y * centre) @ X) ** 2)


def test_the_search_looks_past_a_rise_in_the_bound(sample):
    X, y = sample(20, 1000, informative=0)
    by_signal = np.argsort(-np.abs(y @ X))
    assert best_prefix(X, y, by_signal, candidate_sizes(1000)) < 100
    X[:, by_signal[-1]] = 100 * y
    assert best_prefix(X, y, by_signal, candidate_sizes(1000)) == 1000


def test_gram_does_not_drift_when_a_huge_feature_leaves(sample):
    X, _ = sample(10, 20)
    X[:, 0] *= 1e9
    shrinking = ShrinkingGram(X)
    shrinking.shrink(X, np.arange(1, 20), np.arange(1))
    np.testing.assert_allclose(shrinking.K, X[:, 1:] @ X[:, 1:].T, atol=1e-10)


@given(seed=st.integers(0, 10**6), l=st.integers(4, 20), n=st.integers(1, 150), informative=st.integers(0, 150))
def test_pruning_never_changes_the_best_size(sample, seed, l, n, informative):
    X, y = sample(l, n, seed, informative)
    grams = {size: X[:, :size] @ X[:, :size].T for size in candidate_sizes(n)}
    bounds = {size: enclosing_ball(K).squared_radius * hard_margin(K, y, 1e9).squared_norm for size, K in grams.items()}
    expected = min(bounds, key=bounds.get) if min(bounds.values()) < 100 * l else None
    assert best_prefix(X, y, np.arange(n), candidate_sizes(n)) == expected
