"""Empirical Bayes with a prior of any shape, on a grid (Kiefer and Wolfowitz 1956)."""

import numpy as np

from sievelab.arrays import Mask, Matrix

STEPS = 100


def posterior_on_grid(log_likelihoods: Matrix, usual: Mask) -> Matrix:
    """For each row, the chance of each point of the grid, under the prior that EM fits to all the rows.

    EM starts with nine tenths of the prior on the `usual` point. One more row, spread evenly, keeps all possible.

    >>> rows = np.log([[0.6, 0.4]] * 99 + [[0.4, 0.6]])
    >>> posterior_on_grid(rows, np.array([True, False]))[-1].round(1).tolist()
    [1.0, 0.0]
    """
    likelihoods = np.exp(np.maximum(log_likelihoods - log_likelihoods.max(axis=1, keepdims=True), -300))
    rows, points = likelihoods.shape
    prior = 0.9 * usual + 0.1 / points
    for _ in range(STEPS):
        prior = (prior * (1 / (likelihoods @ prior) @ likelihoods) + 1 / points) / (rows + 1)
    return likelihoods * prior / (likelihoods @ prior)[:, None]
