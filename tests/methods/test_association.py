import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse, stats

from sievelab.methods import grouping
from sievelab.methods.association import GroupAxes, critical_correlation, unit_columns
from sievelab.methods.grouping import correlated_groups, strongest_links
from sievelab.methods.normal_scores import STRICTNESS, replace_non_gaussian
from sievelab.methods.ties import TiedFeatures

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def hotelling(X, y):
    a, b = X[y > 0], X[y < 0]
    l, k = X.shape
    pooled = np.atleast_2d((len(a) - 1) * np.cov(a.T) + (len(b) - 1) * np.cov(b.T)) / (l - 2)
    gap = a.mean(axis=0) - b.mean(axis=0)
    T2 = len(a) * len(b) / l * gap @ np.linalg.solve(pooled, gap)
    return stats.f.sf(T2 * (l - k - 1) / (k * (l - 2)), k, l - k - 1)


def test_group_tests_are_hotellings_and_the_t_test_of_the_first_component(sample):
    X, y = sample(40, 9, informative=4, positives=13)
    X += X[:, [0]]
    groups = np.array([2, 0, 1, 0, 2, 3, 0, 3, 0])
    axes = GroupAxes.of(unit_columns(X), groups)
    for group in range(4):
        members = stats.zscore(X[:, groups == group])
        component = np.linalg.svd(members)[0][:, 0]
        assert axes.joint_p_values(y)[group] == pytest.approx(hotelling(members, y))
        assert axes.common_p_values(y)[group] == pytest.approx(stats.ttest_ind(component[y > 0], component[y < 0])[1])


def test_a_copy_adds_no_degree_of_freedom(sample):
    X, y = sample(30, 2)
    axes = GroupAxes.of(unit_columns(np.column_stack([X, -3 * X[:, 0]])), np.zeros(3, int))
    assert axes.joint_p_values(y)[0] == pytest.approx(hotelling(X, y))


def test_p_values_stay_uniform_in_groups_picked_for_their_chance_correlation(sample):
    joint, common = [], []
    for seed in range(30):
        X, y = sample(16, 100, seed=seed, informative=0, positives=5)
        groups = correlated_groups(Z := unit_columns(X), 0.5, 4)
        axes, large = GroupAxes.of(Z, groups), np.bincount(groups) > 2
        joint += list(axes.joint_p_values(y)[large])
        common += list(axes.common_p_values(y)[large])
    assert len(joint) > 500
    assert min(stats.kstest(p, "uniform").pvalue for p in (joint, common)) > 0.01


def test_critical_correlation_inverts_pearsons_test(sample):
    test = stats.pearsonr(*sample(25, 2)[0].T)
    assert critical_correlation(test.pvalue, 25) == pytest.approx(abs(test.statistic))


@given(seed=st.integers(0, 999), shared=st.sampled_from([0, 1, 5]), count=st.integers(1, 3), n=st.integers(1, 150))
def test_tiles_find_the_links_that_the_whole_matrix_holds(seed, shared, count, n):
    rng = np.random.default_rng(seed)
    # Whole numbers over a power of two make every product exact, whatever the order of summation.
    Z = np.round(1024 * unit_columns(rng.standard_normal((12, n)) + shared * rng.standard_normal((12, 1)))) / 1024
    strength = np.abs(Z.T @ Z) * (1 - np.eye(n))
    least = np.sort(strength)[:, max(n - count, 0)]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(grouping, "TILE", 32)
        links = strongest_links(Z, 0.5, count)
    found = np.zeros((n, n))
    found[links["first"], links["second"]] = links["strength"]
    # Of equally strong links either may be kept, so compare each feature's strengths.
    np.testing.assert_array_equal(
        np.sort(found + found.T)[:, -count:], np.sort(strength * (strength > 0.5))[:, -count:]
    )
    assert (links["strength"] >= np.minimum(least[links["first"]], least[links["second"]])).all()
    assert (np.diff(links["strength"]) <= 0).all()


@pytest.mark.parametrize("max_size", [1, 2, 6])
def test_groups_are_bounded_and_stay_within_clusters(max_size):
    rng = np.random.default_rng(0)
    cluster = rng.permutation(np.arange(600) // 20)
    X = (rng.standard_normal((100, 600)) + 2 * rng.standard_normal((100, 30))[:, cluster]) * rng.choice([-1, 1], 600)
    groups = correlated_groups(unit_columns(X), 0.6, max_size)
    assert np.bincount(groups).max() == max_size
    assert len(set(zip(groups, cluster, strict=True))) == groups.max() + 1


def test_links_stay_few_when_every_column_is_the_same():
    Z = unit_columns(np.tile(np.arange(8.0)[:, None], 1500))
    assert grouping._tile_links(Z.T.astype(np.float32), 0, 512, np.full(1500, 0.5, np.float32), 5).size <= 10 * 512
    assert np.bincount(correlated_groups(Z, 0.5, 6)).max() == 6


def test_only_columns_that_do_not_look_gaussian_are_ranked():
    X = np.random.default_rng(0).standard_normal((100, 5000))
    X[:, :50] = np.exp(X[:, :50])
    replace_non_gaussian(Z := unit_columns(X))
    changed = (unit_columns(X) != Z).any(axis=0)
    assert changed[50:].mean() == pytest.approx(STRICTNESS, abs=0.008)
    scores = stats.norm.ppf((stats.rankdata(X[:, :50], axis=0) - 0.375) / 100.25)
    np.testing.assert_allclose(Z[:, :50], unit_columns(scores), atol=1e-12)


def test_tied_values_share_a_score_and_are_not_stretched():
    replace_non_gaussian(Z := unit_columns(np.array([[0.0, 1, 50] * 10]).T))
    assert np.unique(Z).size == 3
    assert abs(Z.sum()) < 1e-12
    assert 0.85 < np.linalg.norm(Z) < 0.95


@given(seed=st.integers(0, 999), l=st.integers(4, 40), as_sparse=st.booleans())
def test_mostly_tied_features_get_fishers_test(seed, l, as_sparse):
    rng = np.random.default_rng(seed)
    y = np.where(np.arange(l) < rng.integers(1, l), 1.0, -1.0)
    marks = rng.permuted(np.arange(l)[:, None] < rng.integers(1, l // 2 + 1, 4), axis=0)
    X = np.column_stack([marks * rng.uniform(1, 2, marks.shape) * [1, 1, -1, -1], np.ones(l), rng.random(l)])
    tied = TiedFeatures.of(sparse.csc_array(X) if as_sparse else X)
    assert list(tied.features) == [0, 1, 2, 3]
    expected = [stats.fisher_exact(stats.contingency.crosstab(column, y).count).pvalue for column in marks.T]
    np.testing.assert_allclose(tied.p_values(y), expected)
