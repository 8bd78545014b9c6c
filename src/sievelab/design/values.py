"""The values that the checks look at: as a learner gets them, but for a bounded number of features."""

from dataclasses import replace

import numpy as np

from sievelab.arrays import Data, Matrix, columns, dense
from sievelab.errors import SievelabError
from sievelab.pipeline.preprocessing import Steps, fit_preprocessor
from sievelab.task.sites import centre_within
from sievelab.task.task import Task

MOST_VALUES = 4_000_000
FEWEST_FEATURES = 500


def finished_values(task: Task, steps: Steps, adjusted: bool = True) -> Matrix:
    """Of all the samples, by steps that are fitted on the task's own. There are no columns if none passes them."""
    parts, rows = [_some_features(columns(task.X, own)) for own in task.blocks.values()], task.own_rows
    X = np.hstack(parts) if parts else _some_features(task.X)
    places = np.split(np.arange(X.shape[1]), np.cumsum([part.shape[1] for part in parts], dtype=int))
    blocks = dict(zip(task.blocks, places, strict=False))
    batches = np.array(task.batches) if task.batches and adjusted else None
    steps = replace(steps, most_variable=None)  # type: ignore[call-arg]
    try:
        preprocessor = fit_preprocessor(
            X[rows], steps, None if batches is None else batches[rows].tolist(), None, blocks
        )
    except SievelabError:  # The fit itself says why.
        return X[:, :0]
    values = preprocessor.apply_to_all(X, None if batches is None else batches.tolist())
    if adjusted and (sites := task.site_codes) is not None:
        values = values.copy()
        values[rows] = centre_within(values[rows], sites[rows])
    return values


def _some_features(X: Data) -> Matrix:
    """A fixed random choice or, of a sparse matrix, the fullest columns."""
    samples, features = X.shape
    most = max(MOST_VALUES // samples, FEWEST_FEATURES) if isinstance(X, np.ndarray) else FEWEST_FEATURES
    if features <= most:
        return dense(X)
    if isinstance(X, np.ndarray):
        return columns(X, np.sort(np.random.default_rng(0).choice(features, most, replace=False)))
    return dense(columns(X, np.sort(np.argsort(-np.diff(X.tocsc().indptr), kind="stable")[:most])))
