"""The scorer for simulated data: exact risk, and the selected set against the true ones."""

from typing import Any

import numpy as np
import pyarrow as pa

from sievelab.arrays import Indices
from sievelab.evaluation.replicates import Replicate
from sievelab.evaluation.trial import Model

RISK_FIELDS = [pa.field("risk", pa.float64()), pa.field("bayes_risk", pa.float64())]
FIELDS = RISK_FIELDS + [
    pa.field(name, pa.float64()) for name in ("precision_opt", "recall_opt", "precision_rel", "recall_rel", "fdp")
]


def score_risk(trial: Replicate, model: Model) -> dict[str, Any]:
    """Error rates on a population with the training sample's class balance."""
    weights = np.zeros(trial.record["n"])
    weights[trial.shuffle[model.features]] = model.plane.weights
    errors = trial.scenario.class_errors(weights, model.plane.offset)
    positive = trial.record["positives"] / trial.record["l"]
    risk = None if errors is None else (1 - positive) * errors[0] + positive * errors[1]
    return {"risk": risk, "bayes_risk": trial.scenario.bayes_risk(positive)}


def precision_and_recall(selected: Indices, truth: Indices, n: int) -> tuple[float | None, float | None]:
    """Precision is null for an empty selection, and recall for an empty truth."""
    true = np.zeros(n, bool)
    true[truth] = True
    hits = int(np.count_nonzero(true[selected]))
    return hits / selected.size if selected.size else None, hits / truth.size if truth.size else None


def score(trial: Replicate, model: Model) -> dict[str, Any]:
    record, row = trial.record, score_risk(trial, model)
    row["precision_opt"], row["recall_opt"] = precision_and_recall(model.features, record["optimal"], record["n"])
    precision, row["recall_rel"] = precision_and_recall(model.features, record["relevant"], record["n"])
    return row | {"precision_rel": precision, "fdp": 0.0 if precision is None else 1 - precision}
