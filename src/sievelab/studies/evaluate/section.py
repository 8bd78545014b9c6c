"""The report's section on one data set."""

from collections.abc import Mapping
from pathlib import Path

import pandas as pd

import sievelab
from sievelab.datasets.names import counted
from sievelab.evaluation.measures import MEASURES
from sievelab.pipeline.outcomes import described
from sievelab.reporting.page import render
from sievelab.reporting.style import method_label
from sievelab.stats.stability import TOPS
from sievelab.studies.atlas.placing import placing
from sievelab.studies.evaluate.analysis import ADAPTIVE, RIDGE, Analysis
from sievelab.studies.evaluate.features import annotation_columns, selectors
from sievelab.studies.evaluate.findings import findings, label, warnings
from sievelab.studies.evaluate.results import Key

MOST_ROWS = 1000
"""A longer table is whole in its CSV file."""

NEARLY_ALWAYS = 0.9


def section(analysis: Analysis, images: Mapping[str, Path], equation: str | None, model_file: str) -> str:
    results, features, samples = analysis.results, analysis.features, analysis.samples
    return render(
        "evaluate/section.html",
        analysis=analysis,
        results=results,
        account=results.account,
        options=results.options,
        findings=findings(analysis),
        warnings=[warning for warning in warnings(analysis) if not warning.get("invalidates")],
        outcome=described(results.task.own().outcome),
        placing=_placing(analysis),
        on_cohort=_with_recommended_panel(analysis),
        images=images,
        equation=equation,
        model_file=model_file,
        measures={name: measure for name, measure in MEASURES.items() if results.task.outcome.kind in measure.outcomes},
        hard=samples[(samples["misclassified"] >= NEARLY_ALWAYS) & (samples["held_out"] >= 3)],
        by_evidence=features.sort_values("p_value", kind="stable") if "p_value" in features else features,
        selectors=selectors(results),
        annotations=annotation_columns(features)[:2],
        label=lambda method, learner: label(Key(method, learner)),
        method_label=method_label,
        counted=counted,
        tops=TOPS,
        most=MOST_ROWS,
        version=sievelab.__version__,
    )


def _with_recommended_panel(analysis: Analysis) -> pd.DataFrame:
    if not ((chosen := analysis.recommendation) and chosen.size):
        return analysis.learners
    return pd.concat([analysis.panels[analysis.panels["method"] == chosen.key.method], analysis.learners])


def _placing(analysis: Analysis) -> str | None:
    if not (analysis.believable and analysis.results.task.classes):
        return None
    adaptive, ridge = (analysis.scores[key]["balanced_error"].mean() for key in (ADAPTIVE, RIDGE))
    return placing(analysis.results.task.outcome.kind, adaptive, ridge)
