from itertools import combinations, pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from sklearn.metrics.pairwise import pairwise_kernels
from sklearn.svm import SVC

from sievelab.errors import SievelabError
from sievelab.methods.kernels import Kernel
from sievelab.methods.tsvm import Fit, Search, dual_refit, fit_tsvm, primal_refit, rising_costs, transduce
from sievelab.solvers.outcome import ConvergenceWarning


def problem(seed, l=6, k=30, n=5, shift=0.7):
    rng = np.random.default_rng(seed)
    truth = np.resize([1.0, -1.0], l + k)
    X = rng.standard_normal((l + k, n))
    X[:, :2] += shift * truth[:, None]
    return X, truth[:l]


def loss(labels, costs, decisions):
    return costs @ np.maximum(0, 1 - labels * decisions)


def recorded(K, y, search):
    """The result, and the labels, costs, start and fit of each refit with the unlabelled rows."""
    calls, refit = [], dual_refit(K, search.tol)

    def record(labels, costs, start):
        calls.append((labels.copy(), costs.copy(), start, refit(labels, costs, start)))
        return calls[-1][-1]

    return transduce(record, y, len(K) - y.size, search), calls[1:]


searches = st.builds(
    Search,
    C=st.sampled_from([0.1, 1.0, 30.0]),
    C_unlabeled=st.sampled_from([None, 1e-6, 0.3]),
    class_weight=st.sampled_from([None, (1.0, 5.0)]),
    positive_fraction=st.sampled_from([None, 0.0, 0.2, 0.9, 1.0]),
    max_switches=st.sampled_from([None, 1, 3]),
    tol=st.just(1e-7),
)
kernels = st.sampled_from([Kernel(), Kernel("rbf", 0.2), Kernel("poly", 0.2, 2, 1.0)])


@given(st.integers(0, 99), kernels, searches)
def test_the_search_keeps_its_invariants(seed, kernel, search):
    X, y = problem(seed)
    found, calls = recorded(kernel.between(X, X), y, search)

    positives = round(30 * (0.5 if search.positive_fraction is None else search.positive_fraction))
    for labels, costs, start, _ in calls:
        assert (labels[:6] == y).all() and (labels[6:] > 0).sum() == positives
        assert (labels * start >= 0).all() and (labels * start <= costs).all() and abs(start.sum()) < 1e-9

    negative, positive = (search.C_unlabeled or search.C) * np.array(search.class_weight or (1, 1))
    assert (calls[-1][1][6:] == np.where(found.labels > 0, positive, negative)).all()

    slack = 1 - found.labels * found.fit.decisions[6:]
    for m, l in combinations(range(30), 2):
        opposite = found.labels[m] != found.labels[l]
        assert not (opposite and slack[m] > 0 and slack[l] > 0 and slack[m] + slack[l] > 2 + search.tol)


@pytest.mark.parametrize("max_switches", [None, 1])
def test_each_switch_lowers_the_objective_at_the_same_hyperplane(max_switches):
    X, y = problem(0, k=120, n=20)
    search = Search(class_weight=(1.0, 2.0), positive_fraction=0.4, max_switches=max_switches, tol=1e-7)
    _, calls = recorded(X @ X.T, y, search)
    counts = []
    for (labels, costs, _, fit), (switched, new_costs, _, _) in pairwise(calls):
        if (changed := np.flatnonzero(labels != switched)).size:
            counts.append(changed.size // 2)
            assert loss(switched, new_costs, fit.decisions) < loss(labels, costs, fit.decisions)
            by_slack = changed[np.argsort(labels[changed] * fit.decisions[changed])]
            for pair in map(list, zip(by_slack[labels[by_slack] > 0], by_slack[labels[by_slack] < 0], strict=True)):
                decisions = fit.decisions[pair]
                assert loss(switched[pair], new_costs[pair], decisions) < loss(labels[pair], costs[pair], decisions)
    assert len(counts) > 3
    assert (max(counts) == 1) == (max_switches == 1)


def test_costs_start_as_in_the_algorithm_and_end_at_their_targets():
    costs = list(rising_costs(1.0, 3.0, positives=20, k=100))
    assert np.ravel(costs[:2]) == pytest.approx([1e-5, 0.25e-5, 2e-5, 0.5e-5])
    assert costs[-2:] == [(1.0, 0.25e-5 * 2**20), (1.0, 3.0)]


def test_it_comes_near_the_exhaustive_optimum():
    def objective(K, labels):
        svc = SVC(kernel="precomputed", tol=1e-8).fit(K, labels)
        beta, support = svc.dual_coef_[0], svc.support_
        decisions = beta @ K[support] + svc.intercept_[0]
        return beta @ K[np.ix_(support, support)] @ beta / 2 + loss(labels, np.ones(12), decisions)

    excess = []
    for seed in range(20):
        X, y = problem(seed, l=4, k=8, n=3, shift=1.0)
        K = X @ X.T
        labellings = (np.where(np.isin(range(8), chosen), 1.0, -1.0) for chosen in combinations(range(8), 4))
        best = min(objective(K, np.concatenate([y, labels])) for labels in labellings)
        found = transduce(dual_refit(K, 1e-8), y, 8, Search(tol=1e-8))
        beta = found.fit.beta
        reached = beta @ K @ beta / 2 + loss(np.concatenate([y, found.labels]), np.ones(12), found.fit.decisions)
        excess.append(reached / best - 1)
    assert min(excess) > -1e-4
    assert np.mean(np.array(excess) < 1e-4) >= 0.9  # The figures in the module's docstring.
    assert max(excess) < 0.5


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
def test_the_primal_and_the_dual_search_agree(form):
    X, y = problem(3, l=10, k=450, n=3)
    search = Search(tol=1e-7)
    primal = transduce(primal_refit(form(X), 1e-7), y, 450, search)
    dual = transduce(dual_refit(X @ X.T, 1e-7), y, 450, search)
    assert (primal.labels == dual.labels).all()
    assert primal.fit.decisions == pytest.approx(dual.fit.decisions, abs=1e-3)


def test_switches_that_go_round_in_a_circle_are_reported():
    def contrary(labels, costs, start):
        return Fit(-np.resize(labels, 4), 0.0)

    with pytest.warns(ConvergenceWarning, match="circle"):
        transduce(contrary, np.array([1.0, -1.0]), 2, Search())


def test_a_kernel_matrix_beyond_the_machine_is_refused_at_once():
    X, y = problem(0, l=2, k=0, n=2)
    with pytest.raises(SievelabError, match="2,000,002 rows takes 32,000 GB"):
        fit_tsvm(X, y, np.zeros((2_000_000, 2)), Kernel("rbf"), Search())


@given(st.integers(0, 99), kernels, *[st.sampled_from([np.asarray, sparse.csr_array, sparse.csc_array])] * 2)
def test_kernels_match_scikit_learn(seed, kernel, first, second):
    rng = np.random.default_rng(seed)
    A, B = (rng.standard_normal((rows, 6)) * (rng.random((rows, 6)) < 0.4) for rows in (5, 7))
    params = {"gamma": kernel.gamma, "degree": kernel.degree, "coef0": kernel.coef0}
    expected = pairwise_kernels(A, B, kernel.name, filter_params=True, **params)
    assert kernel.between(first(A), second(B)) == pytest.approx(expected)


@pytest.mark.parametrize("repeated_entries", [False, True])
def test_the_kernel_of_sparse_rows_with_themselves(repeated_entries):
    X = sparse.random_array((150, 30), density=0.2, format="csr", random_state=0)
    if repeated_entries:
        X = sparse.csr_array((X.data, X.indices // 2, X.indptr), X.shape)
    expected = X.toarray() @ X.toarray().T
    assert np.allclose(Kernel().between(X, X), expected, rtol=1e-12, atol=0)


def test_the_rbf_kernel_is_exact_far_from_the_origin():
    X, _ = problem(0)
    far = X + 1e8
    assert Kernel("rbf").between(far, far) == pytest.approx(Kernel("rbf").between(X, X), abs=1e-6)
