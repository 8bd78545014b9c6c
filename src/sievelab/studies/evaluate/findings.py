"""The answer in plain words."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import pandas as pd

from sievelab.datasets.names import counted, listing
from sievelab.evaluation.measures import MEASURES
from sievelab.evaluation.null_features import excess_warning
from sievelab.pipeline.status import FAILED
from sievelab.reporting.page import number
from sievelab.reporting.style import method_label
from sievelab.stats.intervals import Estimate
from sievelab.stats.verdict import direction
from sievelab.studies.evaluate.analysis import ADAPTIVE, CLINICAL, COMBINED, RIDGE, Analysis
from sievelab.studies.evaluate.judging import ENOUGH, Comparison
from sievelab.studies.evaluate.results import Key

UNEVEN = 2
"""With one class this many times as large as another, the plain error rate hides how the small one fares."""

FEW_SPLITS = 10
"""With fewer, the spread over the splits is itself so uncertain that another seed may well change a verdict."""


@dataclass(frozen=True)
class Finding:
    headline: str
    detail: str


def findings(analysis: Analysis) -> list[Finding]:
    """Is there a signal, does selection help, what differs, what to apply; and a design that misleads comes first."""
    if faults := [warning["message"] for warning in analysis.results.account.warnings if warning["invalidates"]]:
        figures = f"As it stands the {_noun(analysis)} is {_level(analysis, ADAPTIVE)}, and that cannot be believed."
        return [
            Finding("No answer, as the design misleads.", " ".join([*faults, figures, "Nor can any list of features."]))
        ]
    parts = (_on_signal, _on_selection, _on_covariates, _on_cohort, _on_features, _on_model)
    return [finding for part in parts if (finding := part(analysis))]


def warnings(analysis: Analysis) -> list[Mapping[str, Any]]:
    results = analysis.results
    problems = [f"{label(key)} {status}" for key, status in analysis.failures.items()]
    problems += [problem for role, problem in results.facts["problems"].items() if role == "differs"]
    statuses = Counter((key, fit.facts["status"]) for key, fits in results.fits.items() for fit in fits)
    shortfalls = [
        f"In {count} of the fits of {label(key)}, a solver fell short: {status}"
        for (key, status), count in statuses.items()
        if status != "ok" and not status.startswith(FAILED)
    ]
    unsure = (
        f"With only {counted(results.splits, 'split')}, the verdicts are less sure and may change with the seed. Give"
        f" --splits {FEW_SPLITS} or more before you rely on them."
    )
    kinds = {"failure": problems, "solver": shortfalls, "splits": [unsure] * (results.splits < FEW_SPLITS)}
    kinds["discoveries"] = _excess(analysis)
    return [*results.account.warnings, *({"kind": kind, "message": text} for kind in kinds for text in kinds[kind])]


def label(key: Key) -> str:
    named = {
        "guess": "Guessing",
        "clinical": "Covariates alone",
        "combined": "Covariates and features",
        "none": key.learner,
    }
    panel = key.method.startswith("panel_") and f"Panel of {key.method.partition('_')[2]}"
    return named.get(key.method) or panel or method_label(key.method)


def told(name: str, estimate: Estimate) -> str:
    """
    >>> told("risk", Estimate(0.1, 0.05, 0.2)), told("auc", Estimate(0.9, 0.8, 1))
    ('10.0% (interval 5.0% to 20.0%)', '0.90 (interval 0.80 to 1.00)')
    """
    value, low, high = (number(bound, ".1%" if MEASURES[name].percent else ".2f") for bound in vars(estimate).values())
    return f"{value} (too few for an interval)" if pd.isna(estimate.low) else f"{value} (interval {low} to {high})"


def _on_signal(analysis: Analysis) -> Finding:
    account, options, judge = analysis.results.account, analysis.results.options, analysis.judge
    if ADAPTIVE in analysis.failures:
        return Finding("No answer, as the main model failed.", analysis.failures[ADAPTIVE].removeprefix(FAILED))
    name, y = judge.yardstick.signal, analysis.results.task.outcome
    detail = f"On held-out samples the {_noun(analysis)} is {_level(analysis, ADAPTIVE)}"
    detail += (
        "." if name == judge.yardstick.told else f", and the {MEASURES[name].noun} {_level(analysis, ADAPTIVE, name)}."
    )
    if not account.classes:
        detail += f" Guessing has a {_noun(analysis)} of {0.5 if y.kind == 'survival' else 0}.".replace("a R²", "an R²")
    else:
        detail += f" Always guessing the largest class has an error of {account.majority_error:.1%}"
        detail += f", and a balanced error of {1 - 1 / len(account.classes):.1%}." if options.class_weight else "."
    if max(account.samples) >= UNEVEN * min(account.samples) and not options.class_weight and analysis.signal == "yes":
        balanced = _level(analysis, ADAPTIVE, "balanced_error")
        detail += (
            f" The classes are unequal, and the balanced error is {balanced}; if they matter alike, add"
            " --class-weight balanced."
        )
    claim = "the classes can be told apart" if account.classes else "the outcome can be predicted"
    if analysis.signal == "yes":
        return Finding(f"{claim.capitalize()}.", detail)
    if min(account.units) < ENOUGH:
        unit = "events" if y.kind == "survival" else "groups" if options.group else "samples"
        each = " of each class" * bool(account.classes)
        return Finding(
            "Too few samples for a trustworthy answer.",
            f"{detail} It takes at least {ENOUGH} {unit}{each}, not {min(account.units)}.",
        )
    if analysis.signal == "no":
        return Finding(
            "No better than guessing.", f"{detail} A weak signal may still exist, and need more samples than these."
        )
    return Finding(f"Cannot tell whether {claim}.", f"{detail} More samples would settle it.")


def _on_selection(analysis: Analysis) -> Finding | None:
    if analysis.failures.keys() & {ADAPTIVE, RIDGE}:
        return None
    if analysis.signal == "no":
        return Finding("Selection brings no gain worth having.", "Without a signal, it has nothing to improve.")
    headline = {
        "helps": "Feature selection helps here.",
        "hurts": "Feature selection hurts here.",
        "no_gain": "Selection brings no gain worth having.",
        "cannot_tell": "Cannot tell whether selection helps.",
    }[analysis.selection.verdict]
    levels = (
        f"The {_noun(analysis)} is {_mean(analysis, ADAPTIVE)} with it (adaptive) and {_mean(analysis, RIDGE)}"
        " without (ridge)"
    )
    return Finding(headline, _on_gain(analysis, analysis.selection, levels))


def _on_covariates(analysis: Analysis) -> Finding | None:
    if not analysis.clinical or analysis.failures.keys() & {CLINICAL, COMBINED}:
        return None
    headline = {
        "helps": "The features add to the covariates.",
        "cannot_tell": "Cannot tell whether the features add to the covariates.",
    }.get(analysis.clinical.verdict, "The features add nothing worth having to the covariates.")
    levels = (
        f"The {_noun(analysis)} is {_mean(analysis, ADAPTIVE)} from the features alone, {_mean(analysis, CLINICAL)}"
        " from"
        f" {listing(analysis.results.task.covariates)} alone and {_mean(analysis, COMBINED)} from both"
    )
    return Finding(headline, _on_gain(analysis, analysis.clinical, levels))


def _on_gain(analysis: Analysis, comparison: Comparison, levels: str) -> str:
    value, low, high = map(_points, vars(comparison.gain).values())
    detail = f"{levels}: a gain of {value} points (interval {low} to {high})."
    finer = MEASURES[analysis.judge.yardstick.proper].noun
    told_unclear, finer_unclear = (own.low <= 0 <= own.high for own in (comparison.gain, comparison.proper_gain))
    if comparison.verdict in ("helps", "hurts") and told_unclear:
        detail += f" The {finer}, a finer measure, shows the difference clearly."
    if comparison.verdict == "cannot_tell" and finer_unclear and not told_unclear:
        return f"{detail} But the verdict goes by the {finer}, which shows no clear difference."
    if comparison.verdict == "no_gain":
        detail += f" A gain of {100 * analysis.judge.margin:g} points is ruled out."
    if comparison.verdict == "cannot_tell":
        detail += f" These data could have shown a gain of about {100 * comparison.detectable_gain:.0f} points."
    return detail


def _on_cohort(analysis: Analysis) -> Finding | None:
    chosen, name = analysis.recommendation, analysis.judge.yardstick.told
    if not (chosen and analysis.results.cohort):
        return None
    rows = analysis.panels[analysis.panels["protocol"] == "cohort"].set_index("method")
    name = (
        name if name in rows else next((other for other in MEASURES if other in rows), name)
    )  # A cohort of one class has no balanced error.
    own, full = (
        Estimate(*rows.loc[key.method, [name, f"{name}_low", f"{name}_high"]]) for key in (chosen.key, analysis.full)
    )
    detail = (
        f"That is the recommended model on {counted(analysis.results.cohort[chosen.key].rows.size, 'sample')} that it"
        " never saw."
    )
    detail += f" The full model has {told(name, full)}." if chosen.size else ""
    if analysis.clinical:
        alone = analysis.learners.query("protocol == 'cohort' and method == 'clinical'")
        detail += " It includes the covariates."
        for bounds in alone[[name, f"{name}_low", f"{name}_high"]].to_numpy():
            detail += f" They alone have {told(name, Estimate(*bounds))}."
    if any(warning["kind"] == "shift" for warning in analysis.results.account.warnings):
        detail += " But the cohort is shifted from the training data: see the warning."
    return Finding(f"On the independent cohort the {MEASURES[name].noun} is {told(name, own)}.", detail)


def _on_features(analysis: Analysis) -> Finding | None:
    results, found = analysis.results, analysis.differences
    if "differs" in results.facts["problems"]:
        return None
    verb = "feature differs" if len(found) == 1 else "features differ"
    verb += "" if results.task.classes else " with the outcome"
    rate = (
        f"a false discovery rate of {100 * rate:g}%"
        if (rate := results.facts["rates"]["differs"])
        else "the method's level"
    )
    if found.empty:
        return Finding("No single feature can be trusted.", f"None differs at {rate}. Weak effects may still exist.")
    if excess := _excess(analysis):
        return Finding("The list of features that differ cannot be trusted.", excess[0])
    detail = (
        f"The clearest: {_named(found.head(5), 5)}. On average, at most that share of such a list is false; where many"
        " features rise and fall together, one list can be far worse."
    )
    if kinds := {warning["kind"] for warning in results.account.warnings} & {
        "replicates",
        "batch",
        "confounding",
        "missingness",
    }:
        detail += f" But the design may account for some ({', '.join(sorted(kinds))}): see the warnings."
    elif min(results.account.units) < ENOUGH:
        detail += " But the samples are too few for a model to confirm this list."
    elif analysis.signal != "yes":
        detail += (
            " But doubt this list, as no model clearly beats a guess: now and then noise yields one too, all of it"
            " false."
        )
    return Finding(f"{len(found):,} {verb} at {rate}.", detail)


def _excess(analysis: Analysis) -> list[str]:
    by_chance = analysis.results.facts.get("by_chance")
    return [excess_warning(analysis.results.task, len(analysis.differences), by_chance)] if by_chance else []


def _on_model(analysis: Analysis) -> Finding | None:
    chosen, name, margin = analysis.recommendation, analysis.judge.yardstick.told, 100 * analysis.judge.margin
    if not chosen or (analysis.signal != "yes" and not chosen.size):
        return None
    level = (
        f"{'Allowing for that choice, its' if chosen.chosen else 'Its'} {_noun(analysis)} is"
        f" {told(name, chosen.performance[name])}."
    )
    signal = analysis.judge.yardstick.signal
    chance = MEASURES[signal].chance or 0
    proven = signal in chosen.performance and direction(chosen.performance[signal], chance) == "above"
    doubt = "" if proven else " So it is not shown to beat a guess: confirm it on new samples before you rely on it."
    if not proven and signal != name and signal in chosen.performance:
        doubt = f" Its {MEASURES[signal].noun} is {told(signal, chosen.performance[signal])}.{doubt}"
    instead = " Ridge on all the features did better; to lock that, give sievelab fit --learner ridge."
    instead *= analysis.selection.verdict == "hurts" and not analysis.clinical  # Ridge was tried without covariates.
    if not chosen.size:
        detail = f"No panel that was tried comes within {margin:g} points of it. {level}{doubt}{instead}"
        return Finding("Keep the full model.", detail)
    cost = analysis.judge.gain(name, analysis.scores[analysis.full], analysis.scores[chosen.key])
    value, low, high = map(_points, vars(cost).values())
    covariates = analysis.results.task.covariates
    against = (
        f"Over the splits its {_noun(analysis)} is {_mean(analysis, chosen.key)}, against"
        f" {_mean(analysis, analysis.full)} for the full model (adaptive{' with the covariates' * bool(covariates)}):"
        f" it costs {value} points (interval {low} to {high})."
    )
    verdict = why = better = ""
    if chosen.chosen:
        shown = cost.high <= analysis.judge.margin
        verdict = " comes close, but is unproven" if not proven else " will do" if shown else " may do"
        why = f" It is the smallest within {margin:g} points{'' if shown else ', but a greater cost is not ruled out'}."
        better = _better_panel(analysis, chosen.key)
    members = _named(analysis.members, 10)
    members += f", with {listing(covariates)}" if covariates else ""
    return Finding(
        f"A panel of {chosen.size}{verdict}{', beside the covariates' * bool(covariates)}.",
        f"{members}. {against}{why} {level}{doubt}{better}{instead}",
    )


def _better_panel(analysis: Analysis, chosen: Key) -> str:
    """The full model sets the bar, and where few features matter a larger panel can beat both."""
    judge, scores = analysis.judge, analysis.scores
    gains = {
        key: judge.gain(judge.yardstick.told, scores[key], scores[chosen]).value
        for key in analysis.panel_keys
        if key not in analysis.failures
    }
    if gains[best := max(gains, key=gains.__getitem__)] <= judge.margin:
        return ""
    size = best.method.partition("_")[2]
    return (
        f" A panel of {size} has {_mean(analysis, best)}, but the best of several is flattered; --size {size} fits it."
    )


def _named(features: pd.DataFrame, most: int) -> str:
    rows = features.to_dict("records")
    return listing(
        [row["feature"] + (f" ({row['symbol']})" if row.get("symbol") else "") for row in rows], most, quote=False
    )


def _noun(analysis: Analysis) -> str:
    return MEASURES[analysis.judge.yardstick.told].noun


def _level(analysis: Analysis, key: Key, name: str | None = None) -> str:
    name = name or analysis.judge.yardstick.told
    return told(name, analysis.judge.level(name, analysis.scores[key]))


def _mean(analysis: Analysis, key: Key) -> str:
    return _level(analysis, key).partition(" ")[0]


def _points(change: float) -> str:
    """A bound close to 0 keeps its sign.

    >>> _points(-0.268), _points(-0.00028), _points(0)
    ('−26.8', '−0.03', '0.0')
    """
    return number(100 * change, "+.1g" if 1e-6 < abs(change) < 5e-4 else "+.1f")
