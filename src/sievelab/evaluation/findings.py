"""The answer in plain words."""

from collections import Counter
from dataclasses import dataclass

import pandas as pd

from sievelab.design.warning import DesignWarning
from sievelab.evaluation.analysis import Analysis
from sievelab.evaluation.judging import ENOUGH, Comparison
from sievelab.evaluation.plan import ADAPTIVE, CLINICAL, COMBINED, GUESS, RIDGE, Key
from sievelab.evaluation.preparation import ROUTINE
from sievelab.names import counted, listing
from sievelab.pipeline.status import FAILED
from sievelab.reporting.page import number
from sievelab.reporting.style import method_label
from sievelab.resampling.measures import MEASURES
from sievelab.stats.intervals import Estimate
from sievelab.stats.verdict import direction
from sievelab.task.declarations import mismatch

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
    if faults := analysis.results.account.faults:
        detail = " ".join([*faults, "So no performance, list of features or model is given."])
        return [Finding("No answer, as the design misleads.", detail), *filter(None, [_on_design(analysis)])]
    parts = (
        _on_signal,
        _on_design,
        _on_levels,
        _on_selection,
        _on_covariates,
        _on_cohort,
        _on_features,
        _on_model,
        _on_preparation,
    )
    return [finding for part in parts if (finding := part(analysis))]


def warnings(analysis: Analysis) -> list[DesignWarning]:
    results = analysis.results
    if not analysis.believable:
        return list(results.account.warnings)
    problems = [f"{label(key)} {status}" for key, status in analysis.failures.items()]
    problems += filter(None, [results.tests.problem])
    statuses = Counter((key, fit.status) for key, fits in results.fits.items() for fit in fits)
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
    return [*results.account.warnings, *(DesignWarning(kind, text) for kind in kinds for text in kinds[kind])]


def label(key: Key) -> str:
    if key.role != "model":
        return f"Panel of {key.size}" if key.size else method_label(key.method)
    named = {GUESS: "Guessing", CLINICAL: "Covariates alone", COMBINED: "Covariates and features"}
    return named.get(key, key.learner)


def told(name: str, estimate: Estimate) -> str:
    """
    >>> told("risk", Estimate(0.1, 0.05, 0.2)), told("auc", Estimate(0.9, 0.8, 1))
    ('10.0% (interval 5.0% to 20.0%)', '0.90 (interval 0.80 to 1.00)')
    """
    value, low, high = (number(bound, ".1%" if MEASURES[name].percent else ".2f") for bound in vars(estimate).values())
    return f"{value} (too few for an interval)" if pd.isna(estimate.low) else f"{value} (interval {low} to {high})"


def _on_signal(analysis: Analysis) -> Finding:
    account, source, judge = analysis.results.account, analysis.results.plan.source, analysis.judge
    if ADAPTIVE in analysis.failures and not analysis.finder:
        return Finding("No answer, as the main model failed.", analysis.failures[ADAPTIVE].removeprefix(FAILED))
    name, y = judge.yardstick.signal, analysis.results.task.outcome
    key = analysis.finder or ADAPTIVE
    whose = f" of {key.learner}" * (key != ADAPTIVE)
    detail = f"On held-out samples the {_noun(analysis)}{whose} is {_level(analysis, key)}"
    detail += "." if name == judge.yardstick.told else f", and the {MEASURES[name].noun} {_level(analysis, key, name)}."
    if not account.classes:
        detail += f" Guessing has a {_noun(analysis)} of {MEASURES[judge.yardstick.told].chance}.".replace(
            "a R²", "an R²"
        )
    else:
        detail += f" Always guessing the largest class has an error of {account.majority_error:.1%}"
        detail += (
            f", and a balanced error of {1 - 1 / len(account.classes):.1%}." if source.target.class_weight else "."
        )
    if (
        max(account.samples) >= UNEVEN * min(account.samples)
        and not source.target.class_weight
        and analysis.signal == "yes"
    ):
        balanced = _level(analysis, key, "balanced_error")
        detail += (
            f" The classes are unequal, and the balanced error is {balanced}; if they matter alike, add"
            " --class-weight balanced."
        )
    claim, detail = y.words.claim, detail + _on_other_learners(analysis, key)
    if analysis.signal == "yes":
        return Finding(f"{claim.capitalize()}{f', by the learner {key.learner}' * (key != ADAPTIVE)}.", detail)
    if min(account.units) < ENOUGH:
        unit = y.words.evidence or ("groups" if analysis.results.task.groups else "samples")
        each = " of each class" * bool(account.classes)
        return Finding(
            "Too few samples for a trustworthy answer.",
            f"{detail} It takes at least {ENOUGH} {unit}{each}, not {min(account.units)}.",
        )
    limits = _on_limits(analysis)
    if analysis.signal == "no":
        return Finding("The models that were tried do no better than guessing.", f"{detail} {limits}")
    return Finding(f"Cannot tell whether {claim}.", f"{detail} {limits}")


def _on_other_learners(analysis: Analysis, key: Key) -> str:
    """Ridge is told with selection, unless it alone suggests a signal."""
    judge, name = analysis.judge, analysis.judge.yardstick.signal
    unproven = [own for own in analysis.rivals if not analysis.finder and judge.beats_chance(analysis.scores[own])]
    others = [own for own in (ADAPTIVE, *analysis.rivals) if own != key and own not in analysis.failures]
    if not (others := [own for own in others if own != RIDGE or own in unproven]):
        return ""
    levels = ", and ".join(f"{_level(analysis, own, name)} for {own.learner}" for own in others)
    doubt = ", or a trace of the batches" * (not set(unproven) <= set(analysis.witnesses))
    several = f"the best of {len(analysis.rivals) + 1} learners"
    allowance = f" The verdict allows for {key.learner} being {several}." * (key != ADAPTIVE)
    allowance += f" For {several}, that could be chance{doubt}." * bool(unproven)
    return f" The {MEASURES[name].noun} is {levels}.{allowance}"


def _on_limits(analysis: Analysis) -> str:
    """What a failure to find a signal does not rule out."""
    plan, tried = analysis.results.plan, [ADAPTIVE, *analysis.rivals]
    limits = "A weak signal may need more samples than these."
    if all(getattr(plan.arms[key].spec.build().learner, "linear", True) for key in tried):
        limits += (
            f" The learners ({', '.join(key.learner for key in tried)}) are linear, so they would miss an interaction"
            " between features, or a difference in spread alone."
        )
        forest = not mismatch(
            analysis.results.task.outcome.kind, learner=plan.pipeline("none", "forest").build().learner
        )
        return limits + " --learners forest looks for some of those." * forest
    return f"{limits} So may an interaction between a few features among many."


def _on_design(analysis: Analysis) -> Finding | None:
    if not (decisions := analysis.results.account.design.decisions):
        return None
    done = {
        "left_out": "columns were left out",
        "group": "replicates were grouped",
        "batch": "batches were adjusted for",
    }
    headline = "; ".join(dict.fromkeys(done[decision.kind] for decision in decisions))
    return Finding(f"{headline.capitalize()}.", " ".join(map(str, decisions)))


def _on_levels(analysis: Analysis) -> Finding | None:
    if not (found := analysis.within_levels):
        return None
    what, sentences = analysis.results.task.outcome.words.noun, []
    for own in found:
        levels = f"Within the {own.levels} levels of {own.column!r}"
        if own.within is None:
            sentences.append(f"{levels} the {what} hardly varies, so none of the signal can be shown to hold there.")
            continue
        measure = MEASURES[own.measure]
        left = "so signal is left" if direction(own.within, measure.chance or 0) == "above" else "which could be chance"
        sentences.append(
            f"{levels} the {measure.noun} is {told(own.measure, own.within)},"
            f" against {own.overall:.2f} over all, {left}."
        )
    sentences.append(
        "If a column is part of the biology, as a stage is, the answer stands; the data cannot tell. If it is"
        f" technical, name it with --batch; if it is another cause of the {what}, with --covariates."
    )
    return Finding(f"The {what} goes with {listing(own.column for own in found)}.", " ".join(sentences))


def _on_selection(analysis: Analysis) -> Finding | None:
    if analysis.failures.keys() & {ADAPTIVE, RIDGE}:
        return None
    if analysis.signal == "no":
        return Finding("Selection brings no gain worth having.", "These models find no signal for it to improve.")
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
    """The comparison that decided comes first."""
    gain, proper, finer = comparison.gain, comparison.proper_gain, MEASURES[analysis.judge.yardstick.proper].noun
    value, low, high = map(_points, vars(gain).values())
    fall, least, most = (number(bound, "+.2g") for bound in vars(proper).values())
    decisive = f"the gain in {finer} is {fall} (90% interval {least} to {most})"
    clear = direction(proper) == direction(gain) != "unclear"
    if comparison.verdict in ("helps", "hurts") and not clear:
        return (
            f"The verdict goes by the finer measure: {decisive}. {levels}. That gain, of {value} points, is too"
            " uncertain to decide by itself."
        )
    detail = f"{levels}: a gain of {value} points (interval {low} to {high})."
    if comparison.verdict != "no_gain":
        detail += f" The verdict goes by the finer measure: {decisive}."
    if comparison.verdict == "cannot_tell" and min(analysis.judge.counts) < ENOUGH:
        return f"{detail} The samples are too few to rely on either."
    if comparison.verdict == "cannot_tell" and direction(proper) != "unclear":
        agree = (proper.value > 0) == (gain.value > 0) and gain.value != 0
        unproven = agree and proper.value > 0 and analysis.own_signal != "yes"
        why = (
            "no signal has been shown for it to improve"
            if unproven
            else f"the {_noun(analysis)} does not bear that out"
        )
        return f"{detail} But {why}."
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
    if any(warning.kind == "shift" for warning in analysis.results.account.warnings):
        detail += " But the cohort is shifted from the training data: see the warning."
    return Finding(f"On the independent cohort the {MEASURES[name].noun} is {told(name, own)}.", detail)


def _on_features(analysis: Analysis) -> Finding | None:
    results, found = analysis.results, analysis.differences
    if results.tests.problem:
        return None
    verb = "feature differs" if len(found) == 1 else "features differ"
    verb += "" if results.task.classes else " with the outcome"
    rate = f"a false discovery rate of {100 * rate:g}%" if (rate := results.tests.rate) else "the method's level"
    if found.empty:
        return Finding("No single feature can be trusted.", f"None differs at {rate}. Weak effects may still exist.")
    detail = f"The clearest: {_named(found.head(5), 5)}. On average, at most that share of such a list is false."
    if kinds := {warning.kind for warning in results.account.warnings} & {
        "replicates",
        "batch",
        "confounding",
    }:
        detail += f" But the design may account for some ({', '.join(sorted(kinds))}): see the warnings."
    return Finding(f"{len(found):,} {verb} at {rate}.", detail)


def _on_preparation(analysis: Analysis) -> Finding | None:
    """The methods paragraph also has the steps that every table gets."""
    parts = [part for part in analysis.preparation if part.step not in ROUTINE]
    return Finding("The values were prepared first.", " ".join(map(str, parts))) if parts else None


def _on_model(analysis: Analysis) -> Finding | None:
    chosen, name, margin = analysis.recommendation, analysis.judge.yardstick.told, 100 * analysis.judge.margin
    if not chosen or (analysis.signal != "yes" and not chosen.size):
        return None
    if analysis.finder and analysis.finder != ADAPTIVE and not chosen.size:
        learner = f"--learner {analysis.finder.learner}"
        detail = (
            f"The model file holds adaptive, which was not shown to beat a guess. Give sievelab predict FILE {learner}."
        )
        return Finding(f"Predict with {analysis.finder.learner}.", detail)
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
    model = analysis.model
    needs = " ".join(["", *model.needs()[:2]]) if model and len(model.feature_names) > model.panel.size else ""
    return Finding(
        f"A panel of {chosen.size}{verdict}{', beside the covariates' * bool(covariates)}.",
        f"{members}.{needs} {against}{why} {level}{doubt}{better}{instead}",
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
    size = best.size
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
