"""The eight scores against their definitions, worked out a column at a time."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy import sparse, stats
from sklearn.metrics import balanced_accuracy_score, mutual_info_score

from sievelab.loading import load
from sievelab.methods.pc import score_by_correlation
from sievelab.methods.registry import SCORES
from sievelab.methods.standardize import standardize

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def score(name, X, y):
    return load(SCORES[name].use)(X, y).values


def summary(x):
    return x.mean(), x.std(ddof=1), x.size


def by_definition(name, x, on, y):
    a, b, tpr, fpr = x[y > 0], x[y < 0], on[y > 0].mean(), on[y < 0].mean()
    return {
        "fisher": lambda: (a.mean() - b.mean()) ** 2 / (a.var(ddof=1) + b.var(ddof=1)),
        "fscore": lambda: ((a.mean() - x.mean()) ** 2 + (b.mean() - x.mean()) ** 2) / (a.var(ddof=1) + b.var(ddof=1)),
        "snr": lambda: abs(a.mean() - b.mean()) / (a.std(ddof=1) + b.std(ddof=1)),
        "ttest": lambda: abs(stats.ttest_ind_from_stats(*summary(a), *summary(b), equal_var=False).statistic),
        "odds": lambda: np.exp(tpr - fpr),
        "bns": lambda: np.ptp(stats.norm.ppf(np.clip([tpr, fpr], 0.0005, 0.9995))),
        "mi": lambda: mutual_info_score(on, y > 0),
        "ber": lambda: max(balanced_accuracy_score(y > 0, on), balanced_accuracy_score(y > 0, ~on)),
    }[name]()


@pytest.mark.parametrize("name", SCORES)
def test_definitions_however_the_data_are_held(sample, name):
    noise, y = sample(41, 7, informative=7, positives=12)
    continuous, rare, common = noise[:, :2], noise[:, 2] > 0.8, noise[:, 3] > -1.2
    counts, signed = np.floor(3 * noise[:, 4].clip(0.3)), noise[:, 5] * (np.abs(noise[:, 5]) > 1)
    X = np.column_stack([continuous, rare, common, counts, signed, rare & (y > 0)])
    on = np.column_stack([continuous > np.median(continuous, axis=0), X[:, 2:] != 0])
    expected = [by_definition(name, X[:, j], on[:, j], y) for j in range(7)]
    for held in (X, np.asfortranarray(X), standardize(X)[0], sparse.csc_array(X), sparse.csr_matrix(X)):
        np.testing.assert_allclose(score(name, held, y), expected, rtol=1e-9, atol=1e-12)
    np.testing.assert_allclose(score(name, X + 1e7, y), expected, rtol=1e-5, atol=1e-12)


@pytest.mark.parametrize("name", SCORES)
@pytest.mark.parametrize("positives", [1, 4, 15, 26])
def test_the_label_scores_highest_and_a_constant_zero(sample, name, positives):
    X, y = sample(30, 8, positives=positives)
    X[:, 0], X[:, 1], X[:, 2], X[:, 3] = y, y > 0, 0.1, 0
    for held in (X, standardize(X)[0], sparse.csc_array(X)):
        values = score(name, held, y)
        assert values[0] == values[1] > values[4:].max()
        assert np.isfinite(values).all()
        assert not values[2:4].any()


@given(arrays(float, (9, 4), elements=st.sampled_from([0, 0, 1, -2, 0.1])), st.integers(1, 8))
def test_sparse_and_dense_agree(X, positives):
    y = np.where(np.arange(9) < positives, 1.0, -1.0)
    for name in SCORES:
        np.testing.assert_allclose(score(name, sparse.csc_array(X), y), score(name, X, y), atol=1e-12)


def test_a_stored_zero_is_a_zero():
    X, y = sparse.csc_array(([0.0, 1], ([0, 1], [0, 0])), shape=(6, 1)), np.repeat([1.0, -1], 3)
    assert score("odds", X, y) == pytest.approx(np.exp(1 / 3))


@pytest.mark.parametrize("name", ["fisher", "fscore", "ttest"])
def test_equal_classes_rank_as_correlation_does(sample, name):
    X, y = sample(30, 50)
    np.testing.assert_array_equal(score(name, X, y).argsort(), score_by_correlation(X, y).values.argsort())
