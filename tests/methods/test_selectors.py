"""Each of the paper's selectors against an independent statement of it."""

import numpy as np
import pytest
from scipy import sparse, stats
from sklearn.feature_selection import RFE
from sklearn.svm import SVC

from sievelab.errors import SievelabError
from sievelab.methods.arom import select_by_zero_norm
from sievelab.methods.pc import score_by_correlation
from sievelab.methods.rfe import drop_count, rank_by_elimination
from sievelab.methods.wr import score_by_weight


def peer_weights(X, y, C=1.0, **options):
    return np.abs(SVC(kernel="linear", C=C, tol=1e-10, **options).fit(X, y).coef_[0])


@pytest.mark.parametrize("offset", [0, 1e7])
def test_pc(sample, offset):
    X, y = sample(25, 10, positives=8)
    expected = np.abs(stats.pearsonr(X, y[:, None]).statistic)
    np.testing.assert_allclose(score_by_correlation(X + offset, y).values, expected, atol=1e-7)


@pytest.mark.parametrize("class_weight", [None, "balanced"])
def test_wr(sample, class_weight):
    X, y = sample(50, 10, positives=15)
    expected = peer_weights(X, y, class_weight=class_weight)
    np.testing.assert_allclose(score_by_weight(X, y, class_weight=class_weight).values, expected, atol=1e-4)


@pytest.mark.parametrize(("l", "n"), [(30, 150), (450, 8)])
def test_rfe_one_at_a_time(sample, l, n):
    X, y = sample(l, n)
    peer = RFE(SVC(kernel="linear", tol=1e-10), n_features_to_select=1).fit(X, y)
    np.testing.assert_array_equal(rank_by_elimination(X, y, step=1).order, np.argsort(peer.ranking_))


def test_rfe_drops_a_fraction_of_what_remains(sample):
    X, y = sample(20, 5000)
    order = rank_by_elimination(X, y, step=0.5).order
    assert sorted(order) == list(range(5000))
    kept = np.arange(5000)
    for size in (2500, 1250, 625, 313):
        kept = kept[np.argsort(-peer_weights(X[:, kept], y))[:size]]
        assert set(order[:size]) == set(kept)


def test_drop_count():
    assert [drop_count(0.2, 100), drop_count(0.2, 4), drop_count(3, 100), drop_count(3, 2)] == [20, 1, 3, 2]
    with pytest.raises(SievelabError, match="step"):
        drop_count(1.5, 10)


@pytest.mark.parametrize(("n", "C", "peer_C"), [(80, None, 1e8), (5, None, 1.0), (80, 0.5, 0.5)])
def test_arom(sample, n, C, peer_C):
    X, y = sample(40, n)
    z = np.ones(n)
    for _ in range(50):
        updated = z * peer_weights(X * z, y, peer_C)
        updated /= updated.max()
        updated[updated <= 1e-3] = 0
        z, moved = updated, np.abs(updated - z).max()
        if moved < 1e-4:
            break
    np.testing.assert_array_equal(select_by_zero_norm(X, y, C=C).features, np.flatnonzero(z))


@pytest.mark.parametrize("method", [score_by_correlation, score_by_weight, rank_by_elimination, select_by_zero_norm])
def test_sparse_equals_dense(sample, method):
    X, y = sample(30, 60)
    X[X < 0] = 0
    expected, found = (next(iter(vars(method(data, y)).values())) for data in (X, sparse.csc_array(X)))
    np.testing.assert_allclose(found, expected, atol=1e-8)
