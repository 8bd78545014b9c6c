"""The features to trust, and the model that is delivered."""

from sievelab.evaluation.analysis import Analysis
from sievelab.evaluation.findings import (
    Finding,
    list_features,
    measure_noun,
    told,
    told_mean,
    told_points,
)
from sievelab.evaluation.findings.sites import on_model_for_sites
from sievelab.evaluation.plan import ADAPTIVE, Key
from sievelab.names import listing
from sievelab.resampling.measures import MEASURES
from sievelab.stats.verdict import direction

UNPROVEN = "That the delivered model predicts better than a guess: these data do not show it."


def on_features(analysis: Analysis) -> Finding | None:
    results, found = analysis.results, analysis.differences
    if results.tests.problem:
        return None
    verb = "feature differs" if len(found) == 1 else "features differ"
    verb += "" if results.task.classes else " with the outcome"
    verb += " alike across the sites" * bool(results.task.sites)
    rate = f"a false discovery rate of {100 * rate:g}%" if (rate := results.tests.rate) else "the method's level"
    if found.empty:
        headline = f"No single feature is shown to differ{' across the sites' * bool(results.task.sites)}."
        return Finding(headline, f"None does at {rate}. Weak effects may still exist.")
    detail = f"The clearest: {list_features(found.head(5), 5)}. On average, at most that share of such a list is false."
    if kinds := {warning.kind for warning in results.account.warnings} & {
        "replicates",
        "batch",
        "confounding",
    }:
        detail += f" But the design may account for some ({', '.join(sorted(kinds))}): see the warnings."
    caution = "That a feature causes the outcome, or that no other would serve as well."
    return Finding(f"{len(found):,} {verb} at {rate}.", detail, cautions=[caution])


def on_model(analysis: Analysis) -> Finding | None:
    chosen, name, margin = analysis.recommendation, analysis.judge.yardstick.told, analysis.judge.margin
    if not chosen or (analysis.signal != "yes" and not (chosen.size or analysis.features_add)):
        return None
    within = f"within {100 * margin:g} percentage points" if MEASURES[name].percent else f"within {margin:g}"
    if analysis.finder and analysis.finder != ADAPTIVE and not chosen.size:
        advice = f"Give sievelab predict this table, with --learner {analysis.finder.learner} and --unlabeled FILE."
        detail = f"The model file holds adaptive, which was not shown to beat a guess. {advice}"
        headline = "Do not predict with the delivered model."
        return Finding(headline, detail, "model", f"{headline} {advice}")
    if analysis.sites:
        return on_model_for_sites(analysis, within)
    level = (
        f"{'Allowing for that choice, its' if chosen.chosen else 'Its'} {measure_noun(analysis)} is"
        f" {told(name, chosen.performance[name])}."
    )
    signal = analysis.judge.yardstick.signal
    chance = MEASURES[signal].chance or 0
    proven = signal in chosen.performance and direction(chosen.performance[signal], chance) == "above"
    cautions = [] if proven else [UNPROVEN]
    doubt = "" if proven else " So it is not shown to beat a guess: confirm it on new samples before you rely on it."
    if not proven and signal != name and signal in chosen.performance:
        doubt = f" Its {MEASURES[signal].noun} is {told(signal, chosen.performance[signal])}.{doubt}"
    instead = " To lock ridge on all the features, which did better, give sievelab fit --learner ridge."
    instead *= analysis.selection.verdict == "hurts" and not analysis.clinical  # Ridge was tried without covariates.
    keeping = " and keeps the AUC" * bool(analysis.results.task.classes)
    among = f" of {' and '.join(chosen.key.blocks)}" * bool(chosen.key.blocks)
    if among and not chosen.size:
        brief = (
            f"It was chosen because its {measure_noun(analysis)} came {within} of that of all the assays together,"
            " which that of no smaller panel did."
        )
        return Finding(f"Keep all the features{among}.", f"{brief} {level}{doubt}", "model", brief, cautions)
    if not chosen.size:
        brief = f"No panel that was tried comes {within} of its {measure_noun(analysis)}{keeping}.{instead}"
        return Finding("Keep the full model.", f"{brief} {level}{doubt}", "model", brief, cautions)
    cost = analysis.judge.gain(name, analysis.scores[analysis.full], analysis.scores[chosen.key])
    value, low, high = map(told_points, vars(cost).values())
    covariates = analysis.results.task.covariates
    against = (
        f"Over the splits its {measure_noun(analysis)} is {told_mean(analysis, chosen.key)}, against"
        f" {told_mean(analysis, analysis.full)} for the full model{' with the covariates' * bool(covariates)}:"
        f" it costs {value} points (interval {low} to {high})."
    )
    verdict, why, better = "", " Its size was fixed beforehand.", ""
    if chosen.chosen:
        shown = cost.high <= analysis.judge.margin
        verdict = " comes close, but is unproven" if not proven else " will do" if shown else " may do"
        why = (
            f" It is the smallest panel{among} that comes {within} of the {measure_noun(analysis)} with all the"
            f" features{keeping}{'' if shown else ', but a greater loss is not ruled out'}."
        )
        better = _better_panel(analysis, chosen.key)
    members = list_features(analysis.members, 10)
    members += f", with {listing(covariates)}" if covariates else ""
    model = analysis.model
    needs = model.needs()[:2] if model and len(model.feature_names) > model.panel.size else []
    return Finding(
        f"A panel of {chosen.size}{verdict}{', beside the covariates' * bool(covariates)}.",
        f"{members}. {' '.join([*needs, against])}{why} {level}{doubt}{better}{instead}",
        "model",
        f"{' '.join(needs[-1:])}{why}{instead}".strip(),
        cautions,
    )


def _better_panel(analysis: Analysis, chosen: Key) -> str:
    """The full model sets the bar, and where few features matter a larger panel can beat both."""
    judge, scores = analysis.judge, analysis.scores
    gains = {
        key: judge.gain(judge.yardstick.told, scores[key], scores[chosen]).value
        for key in analysis.panel_keys
        if key.size and key not in analysis.failures
    }
    if gains[best := max(gains, key=gains.__getitem__)] <= judge.margin:
        return ""
    size = best.size
    return (
        f" A panel of {size} has {told_mean(analysis, best)}, but the best of several is flattered;"
        f" --size {size} fits it."
    )
