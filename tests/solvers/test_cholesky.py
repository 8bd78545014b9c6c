import numpy as np
import pytest

from sievelab.solvers import cholesky


def factored(size):
    """The Gram matrix of some features, its factor in a larger array, and one of the features."""
    X = np.random.default_rng(size).standard_normal((size, 3 * size + 5))
    R = np.full((size + 2, size + 2), 7.0)
    R[:size, :size] = np.linalg.cholesky(X @ X.T).T
    return X @ X.T, R, X[:, 0].copy()


@pytest.mark.parametrize("size", [1, 3, 4, 5, 8, 11, 100])
def test_a_downdate_equals_factoring_afresh(size):
    H, R, x = factored(size)
    expected = R.copy()
    expected[:size, :size] = np.linalg.cholesky(H - np.outer(x, x)).T
    succeeded = cholesky.downdate(R, size, x)
    assert succeeded
    np.testing.assert_allclose(R, expected, atol=1e-12)


def test_a_downdate_to_a_singular_matrix_is_refused():
    _, R, _ = factored(9)
    succeeded = cholesky.downdate(R, 9, R[6].copy())
    assert not succeeded
