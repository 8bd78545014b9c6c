"""The report's section on one data set."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import pandas as pd

import sievelab
from sievelab.evaluation.analysis import Analysis
from sievelab.evaluation.features import annotation_columns, selectors
from sievelab.evaluation.findings import label, told_points
from sievelab.evaluation.participants import describe_participants, trace_samples
from sievelab.evaluation.placing import placing
from sievelab.evaluation.plan import ADAPTIVE, RIDGE, Key
from sievelab.evaluation.preparation import join_by_block
from sievelab.evaluation.ratios import weigh_terms
from sievelab.evaluation.summary import Summary, without_flags
from sievelab.evaluation.validation import words as cohort_words
from sievelab.names import counted, listing
from sievelab.reporting.page import render
from sievelab.reporting.style import method_label
from sievelab.resampling.measures import measures_of
from sievelab.stats.stability import TOPS

MOST_ROWS = 1000
"""A longer table is whole in its CSV file."""

NEARLY_ALWAYS = 0.9


class Illustration(NamedTuple):
    name: str
    section: str
    title: str
    caption: str
    image: Path


def section(analysis: Analysis, figures: Sequence[Illustration], model_file: str) -> str:
    results, features, samples = analysis.results, analysis.features, analysis.samples
    summary, chosen = Summary.of(analysis), analysis.recommendation
    return render(
        "evaluation/templates/section.html",
        analysis=analysis,
        results=results,
        account=results.account,
        plan=results.plan,
        source=results.plan.source,
        words=results.task.outcome.words,
        summary=summary,
        without_flags=without_flags,
        flows=list(trace_samples(results)),
        describe_participants=describe_participants,
        ratios=weigh_terms(chosen.fitted, results.task.outcome) if chosen and chosen.size else None,
        outcome=results.task.own().outcome.describe(),
        allowed_for=_allowed_for(analysis),
        placing=_placing(analysis),
        on_cohort=_with_recommended_panel(analysis),
        figures=figures,
        leading=_leading_figure(summary, figures),
        equation=analysis.model and analysis.model.equation(),
        model_file=model_file,
        preparation=join_by_block(map(str, analysis.preparation), results.task.blocks),
        measures=measures_of(results.task.outcome),
        hard=samples[(samples["misclassified"] >= NEARLY_ALWAYS) & (samples["held_out"] >= 3)],
        by_evidence=features.sort_values("p_value", kind="stable") if "p_value" in features else features,
        selectors=selectors(results),
        annotations=[name for name in annotation_columns(features) if name != "block" or not results.task.blocked][:2],
        label=lambda *key: label(Key(*key)),
        method_label=method_label,
        cohort_words=cohort_words,
        counted=counted,
        listing=listing,
        points=told_points,
        tops=TOPS,
        most=MOST_ROWS,
        version=sievelab.__version__,
    )


def _leading_figure(summary: Summary, figures: Sequence[Illustration]) -> Illustration | None:
    """That of the hardest test that has one, or else the outcome's. Without a model, that of the samples."""
    named = {figure.name: figure for figure in figures}
    wanted = [own.figure for own in summary.assessments] + [own.name for own in figures if own.section == "summary"]
    return next((named[name] for name in wanted if name in named), None) if summary.model else named["samples"]


def _allowed_for(analysis: Analysis) -> list[str]:
    task, account = analysis.results.task, analysis.results.account
    groups = [account.design.group or "the groups"] * (account.groups < sum(account.samples))
    return [*groups, *["the sites"] * bool(task.sites), *account.design.columns("batch"), *task.covariates]


def _with_recommended_panel(analysis: Analysis) -> pd.DataFrame:
    if not ((chosen := analysis.recommendation) and chosen.size):
        return analysis.learners
    return pd.concat([analysis.panels[analysis.panels["method"] == chosen.key.method], analysis.learners])


def _placing(analysis: Analysis) -> str | None:
    if not (analysis.believable and analysis.results.task.classes):
        return None
    adaptive, ridge = (analysis.scores[key]["balanced_error"].mean() for key in (ADAPTIVE, RIDGE))
    return placing(analysis.results.task.outcome.kind, adaptive, ridge)
