"""The scorer for simulated data: exact risk, and the selected set against the true ones."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pyarrow as pa

from sievelab.arrays import Indices, Mask, Vector
from sievelab.resampling.measures import error_rate
from sievelab.resampling.replicates import Trial

RISK_FIELDS = [pa.field("risk", pa.float64()), pa.field("bayes_risk", pa.float64())]
FIELDS = RISK_FIELDS + [
    pa.field(name, pa.float64())
    for name in (
        "precision_opt",
        "recall_opt",
        "precision_rel",
        "recall_rel",
        "recall_shifted",
        "fdp",
        "fdp_own",
        "fdp_groups",
    )
]


def score_risk(trial: Trial, fit: Mapping[str, Any]) -> dict[str, Any]:
    """Error rates on a population with the training sample's class balance."""
    weights = np.zeros(trial.record["n"])
    weights[trial.shuffle[fit["features"]]] = fit["weights"]
    errors = _class_errors(trial, weights, fit["offset"])
    positive = trial.record["positives"] / trial.record["l"]
    risk = None if errors is None else (1 - positive) * errors[0] + positive * errors[1]
    return {"risk": risk, "bayes_risk": trial.scenario.bayes_risk(positive)}


def _class_errors(trial: Trial, weights: Vector, offset: float) -> tuple[float, float] | None:
    exact = trial.scenario.class_errors(weights, offset)
    if exact is not None or (unseen := trial.unseen()) is None:
        return exact
    X, y = unseen
    decisions = X @ weights + offset
    return error_rate(decisions[y < 0], y[y < 0]), error_rate(decisions[y > 0], y[y > 0])


def precision_and_recall(selected: Indices, truth: Indices, n: int) -> tuple[float | None, float | None]:
    """Precision is null for an empty selection, and recall for an empty truth."""
    true = np.zeros(n, bool)
    true[truth] = True
    hits = int(np.count_nonzero(true[selected]))
    return hits / selected.size if selected.size else None, hits / truth.size if truth.size else None


def score(trial: Trial, fit: Mapping[str, Any]) -> dict[str, Any]:
    record, row = trial.record, score_risk(trial, fit)
    row["precision_opt"], row["recall_opt"] = precision_and_recall(fit["features"], record["optimal"], record["n"])
    row["precision_rel"], row["recall_rel"] = precision_and_recall(fit["features"], record["relevant"], record["n"])
    shifted = trial.columns_of(trial.scenario.shifted)
    row["recall_shifted"] = precision_and_recall(fit["features"], shifted, record["n"])[1]
    by_shift = trial.scenario.scored_by_shift
    true = np.isin(fit["features"], shifted if by_shift else record["relevant"])
    return row | false_discoveries(true, fit["evidence_groups"], whole_groups=by_shift)


def false_discoveries(true: Mask, groups: Indices | None, *, whole_groups: bool) -> dict[str, float]:
    """The false share of the selected features, of those found alone (group -1), and of the groups; 0 of none.

    A group is false when no member is true. With `whole_groups`, each member counts in `fdp` as its group does.

    >>> false_discoveries(np.array([0, 1, 0, 0, 0], bool), np.array([-1, 7, 7, 3, 3]), whole_groups=True)
    {'fdp': 0.6, 'fdp_own': 1.0, 'fdp_groups': 0.5}
    """
    groups = np.full(true.size, -1) if groups is None else groups
    alone = groups < 0
    found = np.unique(groups[~alone])
    false_groups = np.isin(found, groups[true], invert=True)
    false = np.where(alone, ~true, np.isin(groups, found[false_groups])) if whole_groups else ~true
    kinds = {"fdp": false, "fdp_own": ~true[alone], "fdp_groups": false_groups}
    return {name: float(marks.mean()) if marks.size else 0.0 for name, marks in kinds.items()}
