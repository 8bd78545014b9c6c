"""The scorer for a user's data: every measure, on the stored predictions about the held-out samples."""

from collections.abc import Mapping, Sequence
from typing import Any

import pyarrow as pa

from sievelab.resampling.measures import MEASURES, measured
from sievelab.resampling.splits import Trial
from sievelab.task.predictions import Predictions

FIELDS = [*((name, pa.float64()) for name in MEASURES), ("test_size", pa.int64())]


def score(trial: Trial, fit: Mapping[str, Any], names: Sequence[str] | None = None) -> dict[str, Any]:
    """A fit that failed has no measures."""
    rows = trial.record["test"]
    predictions = Predictions.from_columns(fit, rows.size)
    return (measured(trial.task.outcome.take(rows), predictions, names) if predictions else {}) | {
        "test_size": rows.size
    }
