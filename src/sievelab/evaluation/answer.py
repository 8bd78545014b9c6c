"""The answer as data: what answer.json holds."""

import math
from dataclasses import asdict, is_dataclass
from typing import Any

import pandas as pd

from sievelab.evaluation.analysis import Analysis
from sievelab.evaluation.findings.order import findings, warnings
from sievelab.evaluation.plan import ADAPTIVE, RIDGE, Key
from sievelab.resampling.measures import MEASURES

VERSION = 1
ADDS = {"helps": "yes", "hurts": "no", "no_gain": "no", "cannot_tell": "cannot_tell"}
FIGURES = (
    *("measure", "margin", "majority_error", "gain", "proper_gain", "detectable_gain", "adaptive", "ridge", "cohort"),
    *("features_add", "features_that_differ", "model", "signal_by", "within_levels", "preparation", "blocks", "sites"),
    *("validation", "operating_point", "learning_curve", "study_size"),
)
"""The keys that are null where the answer is withheld."""


def answer(analysis: Analysis) -> dict[str, Any]:
    results = analysis.results
    found = {
        "version": VERSION,
        "dataset": results.plan.name,
        "withheld": not analysis.believable,
        "signal": analysis.signal,
        "selection": analysis.selection.verdict if analysis.believable else "cannot_tell",
        **(_figures(analysis) if analysis.believable else dict.fromkeys(FIGURES)),
        "design": [plain(decision) for decision in results.account.design.decisions],
        "findings": [f"{finding.headline} {finding.detail}" for finding in findings(analysis)],
        "warnings": [{"kind": warning.kind, "message": warning.message} for warning in warnings(analysis)],
    }
    return plain(found)


def _figures(analysis: Analysis) -> dict[str, Any]:
    results, chosen, clinical = analysis.results, analysis.recommendation, analysis.clinical
    return {
        "measure": analysis.judge.yardstick.told,
        "margin": analysis.judge.margin,
        "majority_error": results.account.majority_error,
        **{name: value for name, value in vars(analysis.selection).items() if name != "verdict"},
        **{key.learner: _measures(analysis.learners, key, "splits") for key in (ADAPTIVE, RIDGE)},
        "cohort": analysis.validation and analysis.validation.measures,
        "validation": analysis.validation and analysis.validation.answer(),
        "operating_point": {"asked": results.plan.operating_point.given, **analysis.operating_point}
        if analysis.operating_point
        else None,
        "learning_curve": analysis.learning_curve and analysis.learning_curve.table().to_dict("records"),
        "study_size": analysis.study_size or None,
        "features_add": clinical and {"answer": ADDS[clinical.verdict], "gain": clinical.gain},
        "features_that_differ": None if results.tests.problem else len(analysis.differences),
        "model": chosen
        and {
            "learner": chosen.key.learner,
            "size": chosen.size,
            "features": analysis.members["feature"].tolist() if chosen.size else None,
            "chosen_among_sizes": chosen.chosen,
            "performance": chosen.performance,
        },
        "sites": analysis.sites and analysis.sites.answer(chosen.performance if chosen else {}),
        "signal_by": analysis.finder and analysis.finder.learner,
        "within_levels": [plain(own) for own in analysis.within_levels],
        "preparation": list(map(asdict, analysis.preparation)),
        "blocks": {name: _block(analysis, name) for name in analysis.blocks} or None,
    }


def _block(analysis: Analysis, name: str) -> dict[str, Any]:
    own = analysis.blocks[name]
    return {
        "adds": ADDS[own.to_others.verdict],
        "gain": own.to_others.gain,
        "adds_to_covariates": own.to_covariates and ADDS[own.to_covariates.verdict],
        "gain_over_covariates": own.to_covariates and own.to_covariates.gain,
        "signal": own.signal,
        "alone": {measure: level for measure, level in own.alone.items() if math.isfinite(level.value)},
        "features": own.features,
        "samples": own.samples,
        "in_model": bool(analysis.model and name in analysis.model.blocks),
    }


def plain(value: Any) -> Any:
    """As JSON holds it, with null for what is undefined."""
    if is_dataclass(value) and not isinstance(value, type):
        value = asdict(value)
    if isinstance(value, dict):
        return {key: plain(item) for key, item in value.items()}
    if isinstance(value, list):
        return list(map(plain, value))
    return (float(value) if math.isfinite(value) else None) if isinstance(value, float) else value


def _measures(table: pd.DataFrame, key: Key, protocol: str) -> dict[str, dict[str, float]]:
    rows = table[(table["protocol"] == protocol) & (table["method"] == key.method) & (table["learner"] == key.learner)]
    return {
        name: {"value": row[name], "low": row[f"{name}_low"], "high": row[f"{name}_high"]}
        for row in rows.to_dict("records")
        for name in MEASURES
        if name in row
    }
