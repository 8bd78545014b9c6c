"""A plug-in ranker. X is standardised training data, y is -1 or +1, and a higher score is better."""

import numpy as np


def quantile_gap(X, y, quantiles=(0.25, 0.5, 0.75)):
    positive = np.quantile(X[y > 0], quantiles, axis=0)
    negative = np.quantile(X[y < 0], quantiles, axis=0)
    return np.abs(positive - negative).mean(axis=0)
