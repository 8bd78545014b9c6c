"""Stacking against SciPy's non-negative least squares, and the weights of candidates."""

import numpy as np
import pytest
from scipy.optimize import nnls

from sievelab.solvers.weighing import stack, weigh


@pytest.mark.parametrize("penalty", [1e-8, 1e-3, 0.3])
@pytest.mark.parametrize("count", [1, 6, 50])
def test_stacking_is_non_negative_ridge_regression(count, penalty):
    for rng in np.random.default_rng(count).spawn(10):
        A = (rng.normal(size=(60, count)) + 3 * rng.normal(size=(60, 2)) @ rng.normal(size=(2, count))) / 30
        b = A @ rng.normal(size=count) + rng.normal(size=60) / 30
        expected = nnls(np.vstack([A, np.sqrt(penalty) * np.eye(count)]), np.append(b, np.zeros(count)))[0]
        np.testing.assert_allclose(stack(A.T @ A, A.T @ b, penalty), expected, atol=1e-8)


def test_the_true_candidate_gets_the_weight_and_no_fold_helps_to_weigh_itself():
    table, training = np.random.default_rng(0).normal(size=(4, 1, 500)), np.arange(500) % 5 != np.arange(6)[:, None]
    table[3] = 2 * table[1] + table[3] / 10
    factors, held_out = weigh(table, training, np.ones(3), np.full(500, 1 / 500), 500)
    np.testing.assert_allclose(factors, [0, 2, 0], atol=0.02)
    table[3, 0, ::5] = table[3, 0, ::5][::-1]
    np.testing.assert_allclose(
        weigh(table, training, np.ones(3), np.full(500, 1 / 500), 500)[1][0, ::5], held_out[0, ::5]
    )
