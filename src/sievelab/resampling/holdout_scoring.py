"""The scorer for the paper's real data, whose tables keep these columns."""

from functools import partial

from sievelab.resampling import task_scoring

NAMES = ("risk", "balanced_error", "auc")
FIELDS = RISK_FIELDS = [field for field in task_scoring.FIELDS if field[0] in (*NAMES, "test_size")]
score = score_risk = partial(task_scoring.score, names=NAMES)
