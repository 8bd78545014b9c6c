"""The checks that look at the values alone."""

import numpy as np
import pytest
from scipy import sparse
from sklearn.decomposition import PCA
from sklearn.preprocessing import scale

from sievelab.design import principal_components, shift_warnings
from sievelab.pipeline.preprocessing import Steps

Y = np.arange(60) % 2


@pytest.mark.parametrize("size", [1, 30])
def test_new_samples_of_one_class_are_not_shifted_but_moved_ones_are(rng, size):
    difference = 4 * rng.normal(size=200)
    training, new = rng.normal(size=(60, 200)) + np.outer(Y, difference), rng.normal(size=(size, 200)) + difference
    assert not shift_warnings(training, new, Y)
    assert [warning.kind for warning in shift_warnings(training, new - (12 if size == 1 else 4), Y)] == ["shift"]


@pytest.mark.parametrize(("factor", "count"), [(0.25, 1), (1, 0), (1.3, 0), (3, 1)])
def test_centred_values_on_another_scale(rng, factor, count):
    assert len(shift_warnings(rng.normal(size=(60, 50)), factor * rng.normal(size=(20, 50)), Y)) == count


def test_a_shift_is_judged_after_the_steps(rng, warned):
    X, y, cohort = np.exp(rng.normal(size=(90, 200)) + rng.normal(size=200)), np.arange(90) % 2, np.arange(90) >= 60
    X[cohort] *= 12
    assert [warning.kind for warning in warned(X, y, held_out=cohort, steps=Steps(log=True))] == ["shift"]
    assert not warned(X, y, held_out=cohort, steps=Steps(normalize="rank"))
    assert not warned(X, y, held_out=cohort, batches=cohort, steps=Steps(log=True))


def test_an_outlier_is_named_but_not_a_small_class_or_one_wild_value(rng, warned, task_of):
    X, y = rng.normal(size=(60, 200)), np.where(np.arange(60) < 4, 2, Y)
    X[:4] += 5 * rng.normal(size=200)
    X[20, 3] = 1e6
    assert not warned(X, y)
    X[10] *= 4
    (warning,) = warned(X, y)
    assert (warning.kind, "('s10')" in warning.message) == ("outliers", True)
    assert np.flatnonzero(principal_components(task_of(X, y), Steps()).outliers).tolist() == [10]


@pytest.mark.parametrize("features", [8, 200])
def test_principal_components_are_scikit_learns_and_a_cohort_is_projected(rng, task_of, features):
    X = rng.normal(size=(60, features)) @ rng.normal(size=(features, features))
    task = task_of(np.vstack([X, X[:2]]), np.arange(62) % 2, held_out=np.arange(62) >= 60)
    found, peer = principal_components(task, Steps()), PCA(2, svd_solver="full")
    np.testing.assert_allclose(np.abs(found.scores[:60]), np.abs(peer.fit_transform(scale(X))), atol=1e-8)
    np.testing.assert_allclose(found.shares, peer.explained_variance_ratio_)
    np.testing.assert_allclose(found.scores[60:], found.scores[:2])


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "X",
    [
        np.ones((60, 3)),
        np.full((60, 3), np.nan),
        np.arange(60.0)[:, None],
        sparse.random_array((60, 2000), density=0.02, rng=0).tocsr(),
    ],
    ids=["constant", "missing", "one feature", "sparse"],
)
def test_odd_tables_are_checked_without_complaint(warned, task_of, X):
    columns = {"plate": np.arange(60) // 20, "empty": [""] * 60, "note": ["x", "y"] + [""] * 58}
    assert not [warning for warning in warned(X, Y, columns) if warning.invalidates]
    assert np.isfinite(principal_components(task_of(X, Y), Steps()).scores).all()
