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
from sievelab.evaluation.sites import HeldOutSite, Performance
from sievelab.names import listing
from sievelab.resampling.measures import MEASURES

MOST_MARKERS, MOST_NAMED = 2, 10


def on_sites(analysis: Analysis) -> Finding | None:
    if not (sites := analysis.sites):
        return None
    claim = analysis.results.task.outcome.words.claim
    headline = {
        "yes": f"{claim.capitalize()} at a site that the model has not seen",
        "no": "At a site that they have not seen, the models do no better than guessing",
        "cannot_tell": f"Cannot tell whether {claim} at a site that the model has not seen",
    }[sites.signal]
    untested = " ".join(f"{own.site!r} was not tested: {own.status}." for own in sites.held_out if own.status != "ok")
    if not (name := sites.measure):
        return Finding(f"{headline}.", untested, "verdict", untested)
    tested, noun = [own for own in sites.held_out if name in own.performance], MEASURES[name].noun
    tested.sort(key=lambda own: own.performance[name].value * (-1) ** (MEASURES[name].better == "below"))
    weakest = [f"The weakest site is {own.site!r}, at {_in_short(name, own)}" for own in tested[:1]]
    weakest += [f"there {shorten_doubt(doubt)}" for own in tested[:1] for doubt in own.doubts[:1]]
    brief = [
        "That is for samples scored one at a time.",
        f"For a whole cohort that is first adjusted it is {_value(name, sites.adjusted)}." * (name in sites.adjusted),
        f"{'; '.join(weakest)}." * bool(weakest),
        *[
            f"At {own.site!r} {shorten_doubt(own.doubts[0])}."
            for own in tested[1:]
            if own.doubts and own.doubts[0].startswith("The marker")
        ][:MOST_MARKERS],
        untested,
    ]
    each = "; ".join(f"{own.site!r} {told(name, own.performance[name])}" for own in tested[:MOST_NAMED])
    detail = [f"Each site was held out in turn. The {noun} is: {each}{'; and so on' * bool(tested[MOST_NAMED:])}."]
    detail += [
        f"{own.site!r} has no {noun}, as its outcome does not vary: {_in_short(name, own)}."
        for own in sites.held_out
        if own.performance and name not in own.performance
    ]
    if name in sites.adjusted:
        adjusted = told(name, sites.adjusted[name])
        detail.append(f"With predict --adjust, which assumes a like mix of outcomes, the mean is {adjusted}.")
    if stopped := [own.site for own in sites.held_out if own.stops]:
        detail.append(f"At {listing(stopped)}, predict would stop and ask for --adjust or --no-adjust.")
    note = "The mean over the sites, each scored one sample at a time by a model that was built without it."
    return Finding(
        f"{headline}: the {noun} is {told(name, sites.performance[name], 0)}.",
        " ".join(filter(None, [*detail, *brief[2:]])),
        "verdict",
        " ".join(filter(None, brief)),
        ["That it does as well at any other site: the interval is for the mean of these."],
        Assessment("Held-out sites", note, sites.performance, "sites"),
    )


def beside_sites(analysis: Analysis, finding: Finding) -> Finding:
    """The finding on random splits, with no verdict of its own: sites can flatter them."""
    sites, chosen = analysis.sites, analysis.recommendation
    if not (sites and chosen and (name := sites.measure) in chosen.performance):
        return finding
    assert name
    gap = sites.answer(chosen.performance)["gap"]
    size = f"{100 * abs(gap):.1f} points" if MEASURES[name].percent else f"{abs(gap):.2f}"
    headline = (
        f"In random splits of the pooled sites the {MEASURES[name].noun} is {_value(name, chosen.performance)},"
        f" {size} {'better' if gap > 0 else 'worse'} than at a new site."
    )
    detail = (
        f"The {MEASURES[name].noun} there is {told(name, chosen.performance[name])}. They test on the sites that"
        " trained the model, and compare samples across sites, so they say less about another laboratory."
    )
    return replace(finding, headline=headline, detail=detail, brief="")


def on_model_for_sites(analysis: Analysis, within: str) -> Finding:
    assert analysis.model
    close = f"is shown to come {within} of the {measure_noun(analysis)} with all the features, at new sites and old."
    needs = " ".join(analysis.model.needs()[:1] * (len(analysis.model.feature_names) > analysis.model.panel.size))
    if (blocks := " and ".join(analysis.shown.blocks)) and not analysis.shown.size:
        return Finding(f"Keep all the features of {blocks}.", f"That {close} {needs}".strip(), "model", f"That {close}")
    if not (size := analysis.shown.size):
        return Finding("Keep the full model.", f"No panel {close} {needs}".strip(), "model", f"No panel {close}")
    brief = f"{needs} {f'It is the smallest that {close}' * (not analysis.results.plan.options.size)}".strip()
    return Finding(f"A panel of {size}.", f"{list_features(analysis.members, MOST_NAMED)}. {brief}", "model", brief)


def _value(name: str, performance: Performance) -> str:
    return told_bounds(name, performance[name], 0)[0] if name in performance else ""


def _in_short(name: str, site: HeldOutSite) -> str:
    """With the lower of sensitivity and specificity, which a mean of them hides."""
    found = site.performance
    rates = sorted((own for own in ("sensitivity", "specificity") if own in found), key=lambda own: found[own].value)
    parts = [_value(name, found), *(f"{own} {_value(own, found)}" for own in rates[:1])]
    first = next(iter(found))
    return " with ".join(filter(None, parts)) or f"{MEASURES[first].noun} {_value(first, found)}"
