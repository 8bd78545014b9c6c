"""A ranking against the relevant features."""

from typing import Any

import numpy as np
import pyarrow as pa

from sievelab.arrays import Indices
from sievelab.resampling.measures import area_under_roc

FIELDS = [pa.field("auc", pa.float64()), pa.field("relevant_ranks", pa.list_(pa.int32()))]


def score_ranking(ranking: Indices, relevant: Indices) -> dict[str, Any]:
    """The places of the relevant features, from 0, which fix the whole ROC curve; and the area under it."""
    hits = np.isin(ranking, relevant)
    auc = area_under_roc(-np.arange(ranking.size, dtype=float), np.where(hits, 1.0, -1.0))
    return {"auc": auc, "relevant_ranks": np.flatnonzero(hits)}
