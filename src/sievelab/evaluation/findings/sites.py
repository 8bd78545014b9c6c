"""How the delivered model does at sites that it has not seen, and how random splits compare."""

from dataclasses import replace

from sievelab.evaluation.analysis import Analysis
from sievelab.evaluation.findings import (
    Assessment,
    Finding,
    list_features,
    measure_noun,
    shorten_doubt,
    told,
    told_bounds,
)
from sievelab.evaluation.sites import HeldOutSite, Performance, Sites
from sievelab.names import counted, listing
from sievelab.resampling.measures import MEASURES
from sievelab.stats.verdict import direction

MOST_MARKERS, MOST_APART, MOST_NAMED = 2, 2, 10


def on_sites(analysis: Analysis) -> Finding | None:
    if not (sites := analysis.sites):
        return None
    y = analysis.results.task.outcome
    verdict = {
        "yes": f"{y.words.claim.capitalize()} at a site that the model has not seen",
        "no": "At a site that they have not seen, the models do no better than guessing",
        "cannot_tell": f"Cannot tell whether {y.words.claim} at a site that the model has not seen",
    }[sites.signal]
    if analysis.clinical:
        verdict += ", from the features alone" + ". With the covariates" * bool(sites.measure)
    apart = _on_sites_apart(sites)
    if not (name := sites.measure):
        reason = " ".join([f"No site in which the {y.words.noun} varies could be tested.", *apart])
        return Finding(f"{verdict}.", reason, "verdict", reason)
    tested, noun = [own for own in sites.counted if name in own.performance], MEASURES[name].noun
    tested.sort(key=lambda own: _loss(name, own.performance), reverse=True)
    each = "; ".join(f"{own.site!r} {told(name, own.performance[name])}" for own in tested[:MOST_NAMED])
    detail = [f"Each site was held out in turn. The {noun} is: {each}{'; and so on' * bool(tested[MOST_NAMED:])}."]
    parts = [*_on_adjusting(name, sites, tested), *_on_weakest(name, tested), *apart]
    if analysis.shown.size and len(sizes := sorted({own.size or 0 for own in tested} | {analysis.shown.size})) > 1:
        parts.append(f"These are panels of {sizes[0]} to {sizes[-1]}, as the size was chosen anew without each site.")
    if stopped := [own.site for own in sites.held_out if own.stops]:
        parts.append(f"At {listing(stopped)}, predict would stop and ask for --adjust or --no-adjust.")
    chance, better, quoted = MEASURES[name].chance, MEASURES[name].better, name
    if y.names:
        chance = analysis.results.account.majority_error if name == "risk" else 1 - 1 / len(y.names)
    if sites.signal != "yes" or (chance is not None and direction(sites.performance[name], chance) != better):
        quoted = sites.primary.signal  # It is what decides.
    level = [f"The {noun} is {told(name, sites.performance[name], 0)}."] * (quoted != name)
    if level and y.names and name == analysis.primary.told:
        level.append(f"Guessing has {chance:.0%}.")
    verdict += ":" * (not analysis.clinical)
    note = "Each measure's mean over the sites, each scored one sample at a time by a model that was built without it."
    few = "these two say little about a third" if len(sites.held_out) == 2 else "the interval is for the mean of these"
    return Finding(
        f"{verdict} the {MEASURES[quoted].noun} is {told(quoted, sites.performance[quoted], 0)}.",
        " ".join([*detail, *level, *parts]),
        "verdict",
        " ".join([*level, *parts] if sites.signal == "yes" else apart),
        [f"That it does as well at any other site: {few}."],
        Assessment("Held-out sites", note, sites.performance, "sites"),
    )


def _on_adjusting(name: str, sites: Sites, tested: list[HeldOutSite]) -> list[str]:
    if name not in sites.adjusted:
        return ["That is for samples scored one at a time."]
    helped = sum(name in own.adjusted and _loss(name, own.adjusted) < _loss(name, own.performance) for own in tested)
    return [
        f"That is for samples scored one at a time; for a whole cohort that is first adjusted it is"
        f" {_value(name, sites.adjusted)}, and better at {helped} of {counted(len(tested), 'site')}."
    ]


def _on_weakest(name: str, tested: list[HeldOutSite]) -> list[str]:
    """With its likely cause, and the markers that other sites lack."""
    worst, *others = tested
    level = _in_short(name, worst.performance)
    cause = "".join(f"; there {shorten_doubt(doubt)}" for doubt in worst.doubts[:1])
    lacking = [own for own in others if own.doubts and own.doubts[0].startswith("The marker")][:MOST_MARKERS]
    return [
        f"The weakest site is {worst.site!r} ({worst.samples:,} samples), at {level}{cause}.",
        *(f"At {own.site!r} {shorten_doubt(own.doubts[0])}." for own in lacking),
    ]


def _on_sites_apart(sites: Sites) -> list[str]:
    """The largest of those that are not in the mean."""
    apart, sentences = [own for own in sites.held_out if own not in sites.counted], []
    for own in sorted(apart, key=lambda own: -own.samples)[:MOST_APART]:
        if name := next(iter(own.performance), None):
            adjusted = f", or {_value(name, own.adjusted)} if adjusted" * (name in own.adjusted)
            level = f"its {MEASURES[name].noun} is {_value(name, own.performance)}{adjusted}"
            sentences.append(f"{own.site!r} has a single outcome and is not in the mean: {level}.")
        else:
            sentences.append(
                f"{own.site!r} was not tested: {'it has a single outcome' if own.status == 'ok' else own.status}."
            )
    return sentences + [f"Nor are {len(apart) - MOST_APART:,} more sites in the mean."] * (len(apart) > MOST_APART)


def beside_sites(analysis: Analysis, finding: Finding) -> Finding:
    """The finding on random splits, with no verdict of its own: sites can flatter them."""
    sites, chosen = analysis.sites, analysis.recommendation
    if not (sites and chosen):
        return finding
    name, gap = sites.measure or analysis.primary.told, sites.answer(chosen.performance)["gap"]
    size = gap and (f"{100 * gap:.0f} points" if MEASURES[name].percent else f"{gap:.2f}")
    against = (
        f"{size} better than at a new site" if gap and gap >= 0.015 else "hardly better than at a new site, if at all"
    )
    against = against if sites.signal == "yes" else "which may owe much to differences between the sites"
    level = f"the {MEASURES[name].noun} is {_value(name, chosen.performance)}"
    headline = f"In random splits of the pooled sites {level}, {against}."
    detail = (
        f"The {MEASURES[name].noun} there is {told(name, chosen.performance[name])}. They test on the sites that"
        " trained the model, and compare samples across sites, so they say less about another laboratory."
    )
    return replace(finding, headline=headline, detail=detail, brief="")


def on_model_for_sites(analysis: Analysis, within: str) -> Finding:
    assert analysis.model
    close = f"came {within} of the {measure_noun(analysis)} with all the features, at new sites and old."
    needs = " ".join(analysis.model.needs()[:1] * (len(analysis.model.feature_names) > analysis.model.panel.size))
    if (blocks := " and ".join(analysis.shown.blocks)) and not analysis.shown.size:
        return Finding(f"Keep all the features of {blocks}.", f"That {close} {needs}".strip(), "model", f"That {close}")
    if not (size := analysis.shown.size):
        return Finding("Keep the full model.", f"No panel {close} {needs}".strip(), "model", f"No panel {close}")
    why = f"It is the smallest that {close} A greater loss is not ruled out." * (not analysis.results.plan.options.size)
    brief = f"{needs} {why}".strip()
    return Finding(f"A panel of {size}.", f"{list_features(analysis.members, MOST_NAMED)}. {brief}", "model", brief)


def _value(name: str, performance: Performance) -> str:
    return told_bounds(name, performance[name], 0)[0] if name in performance else ""


def _loss(name: str, performance: Performance) -> float:
    return performance[name].value * (1 if MEASURES[name].better == "below" else -1)


def _in_short(name: str, found: Performance) -> str:
    """With the lower of sensitivity and specificity, which a mean of them hides."""
    rates = sorted((own for own in ("sensitivity", "specificity") if own in found), key=lambda own: found[own].value)
    return " with ".join([_value(name, found), *(f"{own} {_value(own, found)}" for own in rates[:1])])
