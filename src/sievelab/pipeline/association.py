"""Whether something that is known of each sample follows the outcome, within batches."""

from collections.abc import Sequence

import numpy as np
from scipy.special import ndtr

from sievelab.arrays import Matrix, Vector, squared_norms
from sievelab.task.outcomes import Outcome


def follow_outcome(columns: Matrix, outcome: Outcome, batches: Sequence[str] | None) -> Vector:
    """Each column's p-value, from its correlation with the outcome or, by Bonferroni's bound, with any one class.

    The statistic is Mantel and Haenszel's, whose variance is that under shuffling within each batch.
    """
    responses = outcome.rank_scores
    batch = np.unique(batches, return_inverse=True)[1] if batches else np.zeros(len(columns), int)
    products = np.zeros((responses.shape[1], columns.shape[1]))
    variances = np.zeros_like(products)
    for code in np.flatnonzero(np.bincount(batch) > 1):
        x, y = (part[batch == code] - part[batch == code].mean(axis=0) for part in (columns, responses))
        products += y.T @ x
        variances += np.outer(squared_norms(y), squared_norms(x)) / (len(x) - 1)
    z = np.abs(products) / np.sqrt(np.where(variances > 1e-12, variances, np.inf))
    return np.minimum(2 * max(np.linalg.matrix_rank(responses - responses.mean(axis=0)), 1) * ndtr(-z.max(axis=0)), 1)
