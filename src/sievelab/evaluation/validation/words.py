"""A validation in plain words."""

import math
from collections.abc import Mapping
from dataclasses import replace

import pandas as pd

from sievelab.errors import SievelabError
from sievelab.evaluation.findings import Finding, shorten_doubt, told_bounds
from sievelab.evaluation.judging import ENOUGH
from sievelab.evaluation.validation.study_size import Need
from sievelab.evaluation.validation.validation import Validation
from sievelab.reporting.page import number
from sievelab.resampling.measures import MEASURES, measured, primary_measures
from sievelab.stats.intervals import Estimate
from sievelab.stats.study_size import samples_to_tell
from sievelab.stats.verdict import direction

FURTHER = {
    "ppv": ("Positive predictive value", "The share of positive results that are right."),
    "npv": ("Negative predictive value", "The share of negative results that are right."),
    "calibration_intercept": ("Calibration intercept", "Ideally 0. Above it, the predictions are too low."),
    "calibration_slope": ("Calibration slope", "Ideally 1. Below it, the predictions are too extreme."),
    "observed_to_expected": ("Log of observed over predicted events", ""),
}
"""The labels and meanings of what is no measure of the splits."""


def label_of(name: str) -> str:
    return MEASURES[name].label if name in MEASURES else FURTHER[name][0]


def noun_of(name: str) -> str:
    plain = name in ("sensitivity", "specificity", *FURTHER)
    return label_of(name).lower() if plain else MEASURES[name].noun


def tell(name: str, estimate: Estimate) -> str:
    """
    >>> tell("ppv", Estimate(0.5, 0.4, 0.6)), tell("calibration_slope", Estimate(0.5, -0.1, 1.1))
    ('50% (40% to 60%)', '0.50 (−0.10 to 1.10)')
    """
    bounds = vars(estimate).values()
    share = (
        ".1%" if any(0.99 < bound < 1 or 0 < bound < 0.01 for bound in bounds) else ".0%"
    )  # Nearly sure is not sure.
    plain = [number(bound, share if name in ("ppv", "npv") else ".2f") for bound in bounds]
    value, low, high = told_bounds(name, estimate, 0) if name in MEASURES else plain
    return value if pd.isna(estimate.low) else f"{value} ({low} to {high})"


def tell_cell(name: str, row: Mapping[str, float]) -> str:
    return tell(name, Estimate(row[name], row[f"{name}_low"], row[f"{name}_high"]))


def describe_measures(validation: Validation) -> list[tuple[str, str, str]]:
    """Each one's label, meaning and estimate."""
    y, rows = validation.y, []
    for name, own in validation.measures.items():
        meaning = (
            MEASURES[name].meaning.format(*map(repr, y.names or ("event-free", "early-event")))
            if name in MEASURES
            else FURTHER[name][1]
        )
        if name == "brier":
            meaning = "The mean squared error of the probabilities: 0 is perfect."
        if name in ("ppv", "npv"):
            meaning += f" At a prevalence of {100 * (validation.prevalence or y.strata.mean()):.3g}%."
        rows.append((label_of(name), meaning, tell(name, own)))
    return rows


def list_figures(validation: Validation) -> str:
    rates = ("balanced_error",) if validation.y.score_shape else ("sensitivity", "specificity", "r2", "rmse")
    names = [name for name in (validation.signal_measure, *rates) if name in validation.measures]
    figures = ", ".join(f"{noun_of(name)} {tell(name, validation.measures[name])}" for name in names)
    return f"With 95% intervals: {figures}." * bool(names)


def list_expected(validation: Validation) -> str:
    names = [x for x in (validation.signal_measure, "sensitivity", "specificity", "r2") if x in validation.expected]
    figures = ", ".join(f"{noun_of(name)} {tell(name, validation.expected[name]).partition(' ')[0]}" for name in names)
    return f"Expected beforehand: {figures}." * bool(names)


def describe_methods(validation: Validation) -> str:
    intervals = (
        "Rates have Wilson's 95% intervals, the AUC DeLong's where that is sound, and other measures the bootstrap's."
    )
    if not validation.y.names:
        intervals = "The 95% intervals of performance are the bootstrap's."
    if validation.independent < validation.kept.size:
        intervals = f"The 95% intervals are the bootstrap's over the {validation.independent} independent groups."
    calibration = {
        "classes": "by logistic regression on the predicted log-odds, the intercept with the slope held at 1",
        "survival": "by Cox regression on the score, and by the log of observed over predicted risk at the horizon",
    }.get(validation.y.family, "by least squares on the predictions, and by the mean error")
    moved = ", after moving the probabilities to the cohort's share of positives" * bool(validation.prevalence)
    adjusted = "The cohort's values were first brought to the training means and variances. " * validation.adjust
    benefit = " Net benefit follows Vickers and Elkin (2006)." * bool(validation.risks)
    return f"{adjusted}{intervals} Calibration was assessed {calibration}{moved}.{benefit}"


def leading_figure(validation: Validation) -> str:
    return "cohort_calibration" if validation.miscalibrated and validation.risks else "cohort"


def on_verdict(validation: Validation, recalibrated: bool = False) -> Finding:
    """The brief has the failures, and then what sets these samples apart."""
    if seen := validation.cohort.warnings:
        return Finding(seen[0], list_figures(validation), "verdict")
    measures = validation.measures
    worse = [
        f"Its {noun_of(name)} is {tell(name, measures[name])}, where"
        f" {tell(name, validation.expected[name]).partition(' ')[0]} was expected."
        for name in validation.shortfalls
    ]
    verdict = {
        "yes": "the model predicts better than chance",
        "no": "the model does no better than guessing",
        "cannot_tell": "it cannot be told whether the model beats a guess",
    }[validation.signal]
    if worse and validation.signal != "no":
        verdict = "the model falls short"
    elif validation.miscalibrated and validation.signal == "yes":
        verdict = "the model ranks the samples better than chance, but its predictions are off"
        rates = [f"a {x} of {tell(x, measures[x])}" for x in ("sensitivity", "specificity") if x in measures]
        worse = [f"It has {' and '.join(rates)}."] * bool(rates)
    failures, doubts = [*worse, *_on_calibration(validation), _on_doubt(validation)], validation.scored.doubts
    failed = worse or validation.miscalibrated or validation.signal == "no"
    cause = f"{'A likely cause:' if failed else 'But'} {'; and '.join(map(shorten_doubt, doubts))}."
    mending = "To fit its scale to these samples, use validate --recalibrate."
    mendable = bool(validation.miscalibrated and validation.signal == "yes") and not validation.scored.slips
    advice = [_on_adjusting(validation), mending * (mendable and not recalibrated)]
    if any(advice) and validation.markers["far_more_missing"].any():
        advice.append("Neither --adjust nor --recalibrate brings back what was not measured.")
    brief = " ".join(filter(None, [*failures, cause * bool(doubts), *advice]))
    detail = " ".join(filter(None, [list_figures(validation), *failures, *doubts, *advice]))
    return Finding(f"On the independent cohort {verdict}.", detail, "verdict", brief)


def _on_adjusting(validation: Validation) -> str:
    """A second look, for a cohort that differs from the training samples or that holds new batches."""
    y, name = validation.y, primary_measures(validation.y).told
    if validation.adjust or validation.kept.size < ENOUGH or not (validation.scored.doubts or validation.model.batched):
        return ""
    try:
        adjusted = replace(validation, adjust=True).given
    except SievelabError:  # A batch is too small.
        return ""
    before, after = (measured(y, own, [name])[name] for own in (validation.given, adjusted))
    if before is None or after is None:
        return ""
    if (before - after if MEASURES[name].better == "below" else after - before) < 0.01:
        return ""
    now, then = (tell(name, Estimate(value, math.nan, math.nan)) for value in (before, after))
    return f"With --adjust, which assumes the training mix of outcomes, the {noun_of(name)} would be {then}, not {now}."


def _on_calibration(validation: Validation) -> list[str]:
    off, sentences = validation.miscalibrated, []
    if validation.y.score_shape:
        return ["The probabilities of at least one class are off: see the table of classes."] * bool(off)
    if "calibration_intercept" in off and validation.mean_outcome:
        what, form = ("risk", ".0%") if validation.risks else ("value", ".4g")
        predicted, observed = (number(mean, form) for mean in validation.mean_outcome)
        subject = "Moved to this cohort's share of positives, it" if validation.prevalence else "It"
        sentences.append(f"{subject} predicts a mean {what} of {predicted} where {observed} is observed.")
    if "calibration_slope" in off and validation.signal == "yes":
        slope = validation.measures["calibration_slope"]
        how = "extreme" if slope.value < 1 else "timid"
        sentences.append(
            f"Its predictions are too {how}, with a calibration slope of {tell('calibration_slope', slope)}."
        )
    return sentences


def _on_doubt(validation: Validation) -> str:
    y, name = validation.y, validation.signal_measure
    if validation.signal == "no" and direction(validation.measures[name], MEASURES[name].chance or 0) == "below":
        return "It orders the samples the wrong way round: check how their outcome is coded."
    if validation.signal != "cannot_tell":
        return ""
    if validation.fewest < validation.fewest_to_judge or name not in validation.measures:
        unit = "groups (such as patients)" if validation.independent < validation.kept.size else "samples"
        each = f"{y.words.evidence or unit}{' of each class' * bool(y.names)}"
        return f"That takes at least {validation.fewest_to_judge} independent {each}, not {validation.fewest}."
    return on_samples_to_tell(name, validation.measures[name], validation.kept.size)


def on_samples_to_tell(name: str, estimate: Estimate, samples: int) -> str:
    chance = MEASURES[name].chance or 0
    if estimate.value <= chance or not (needed := samples_to_tell(estimate, chance, samples)):
        return ""
    truth = f"If the {noun_of(name)} is truly {estimate.value:.2f}"
    return f"{truth}, about {needed:,} samples would show it; if it is lower, more."


def on_subgroups(validation: Validation) -> Finding | None:
    """Only where two levels' intervals do not overlap, as there are many to compare."""
    name, sentences = "r2" if validation.y.ordered else "auc" if validation.y.names else "concordance", []
    for column, part in validation.subgroups.groupby("column") if name in validation.subgroups else ():
        rows = part[part["fewest"] >= validation.fewest_to_judge].dropna(subset=f"{name}_low").to_dict("records")
        own = {row["level"]: Estimate(row[name], row[f"{name}_low"], row[f"{name}_high"]) for row in rows}
        if (
            own
            and own[worst := min(own, key=lambda x: own[x].high)].high
            < own[best := max(own, key=lambda x: own[x].low)].low
        ):
            sentences.append(
                f"The {noun_of(name)} is {tell(name, own[worst])} where {column!r} is {worst!r}, and"
                f" {tell(name, own[best])} where it is {best!r}."
            )
    text = " ".join(sentences)
    return Finding("The model does worse in some subgroups.", text, brief=text) if sentences else None


def on_recalibration(validation: Validation, measures: Mapping[str, Estimate]) -> Finding:
    names = [
        name
        for name in ("brier", "rmse", "sensitivity", "specificity")
        if name in measures and name in validation.measures
    ]
    changes = [
        f"the {noun_of(name)} from {tell(name, validation.measures[name]).partition(' ')[0]}"
        f" to {tell(name, measures[name])}"
        for name in names
    ]
    text = f"Out of sample, that takes {', '.join(changes)}." * bool(changes)
    return Finding("The model was recalibrated on this cohort.", text, brief=text)


def on_predictive_values(measures: Mapping[str, Estimate], prevalence: float | None, source: str) -> Finding | None:
    if not (prevalence and {"ppv", "npv"} <= measures.keys()):
        return None
    headline = (
        f"Where the prevalence is {100 * prevalence:g}%, a positive result is right {tell('ppv', measures['ppv'])}"
        f" of the time, and a negative one {tell('npv', measures['npv'])}."
    )
    assumption = f"That assumes the sensitivity and specificity of {source}."
    return Finding(headline, assumption, brief=assumption)


def on_study_size(needs: Mapping[str, Need], further: bool = False) -> Finding | None:
    if not needs:
        return None
    (name, first), most = next(iter(needs.items())), max(own.samples for own in needs.values())
    headline = (
        f"A {'further ' * further}validation needs about {first.samples:,} samples"
        f" to give the {noun_of(name)} to ±{first.half_width:g}"
    )
    headline += f", and {most:,} to judge the model in full." if most > first.samples else "."
    return Finding(headline, "That is for independent samples with this mix of outcomes, if it does as well.")
