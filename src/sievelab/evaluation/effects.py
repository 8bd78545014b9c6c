"""How far each feature differs between the classes."""

import numpy as np

from sievelab.arrays import Vector, constant_columns
from sievelab.evaluation.trial import Sample


def effects(sample: Sample) -> dict[str, Vector]:
    """Each class's mean, and Cohen's d: the positive mean less the negative, in pooled standard deviations."""
    negative, positive = sample.X[sample.y < 0], sample.X[sample.y > 0]
    means = {"mean_negative": negative.mean(axis=0), "mean_positive": positive.mean(axis=0)}
    squares = len(negative) * negative.var(axis=0) + len(positive) * positive.var(axis=0)
    with np.errstate(divide="ignore", invalid="ignore"):
        d = (means["mean_positive"] - means["mean_negative"]) / np.sqrt(squares / (sample.y.size - 2))
    return means | {"effect_size": np.where(constant_columns(sample.X), 0.0, d)}


def one_row_per_unit(sample: Sample) -> Sample:
    """Average the samples of one group and class. A test would count each of them as independent evidence."""
    if sample.groups is None:
        return sample
    units, unit = np.unique(2 * sample.groups + (sample.y > 0), return_inverse=True)
    means = np.array([sample.X[unit == number].mean(axis=0) for number in range(units.size)])
    return Sample(means, np.where(units % 2, 1.0, -1.0), sample.features)
