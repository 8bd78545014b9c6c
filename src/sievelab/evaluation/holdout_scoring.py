"""The scorer for real data: errors on the held-out samples."""

from typing import Any

import pyarrow as pa

from sievelab.evaluation.metrics import area_under_roc, balanced_error, error_rate
from sievelab.evaluation.splits import Split
from sievelab.evaluation.trial import Model

FIELDS = [
    pa.field("risk", pa.float64()),
    pa.field("balanced_error", pa.float64()),
    pa.field("auc", pa.float64()),
    pa.field("test_size", pa.int64()),
]
RISK_FIELDS = FIELDS


def score(trial: Split, model: Model) -> dict[str, Any]:
    test = trial.test(model.features)
    decisions = model.plane.decide(test.X)
    return {
        "risk": error_rate(decisions, test.y),
        "balanced_error": balanced_error(decisions, test.y),
        "auc": area_under_roc(decisions, test.y),
        "test_size": test.y.size,
    }


score_risk = score
