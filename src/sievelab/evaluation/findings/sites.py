"""How the delivered model does at sites that it has not seen, and how random splits compare."""

from dataclasses import replace

from sievelab.evaluation.analysis import Analysis
from sievelab.evaluation.findings import Assessment, Finding, told, told_bounds
from sievelab.evaluation.sites import HeldOutSite, Performance
from sievelab.names import listing
from sievelab.resampling.measures import MEASURES

MOST_NAMED = 10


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
    worst = max(tested, key=lambda own: own.performance[name].value * (-1) ** (MEASURES[name].better == "above"))
    brief = f"That is for samples scored one at a time; for a whole cohort that is first adjusted, {_value(name, sites.adjusted)}."
    brief = brief * (name in sites.adjusted) + f" It does worst at {worst.site!r}: {_in_short(name, worst)}."
    doubted = [own for own in (worst, *sites.held_out) if own.doubts]
    cause = f" At {doubted[0].site!r}: {doubted[0].doubts[0].partition('. ')[0].rstrip('.')}." if doubted else ""
    each = "; ".join(f"{own.site!r} {told(name, own.performance[name])}" for own in tested[:MOST_NAMED])
    detail = f"Each site was held out in turn. The {noun} is: {each}{'; and so on' * bool(tested[MOST_NAMED:])}."
    for own in (own for own in sites.held_out if own.performance and name not in own.performance):
        detail += f" {own.site!r} has no {noun}, as its outcome does not vary, but {_in_short(name, own)}."
    if name in sites.adjusted:
        detail += (
            f" With predict --adjust, which assumes a like mix of outcomes, the mean is"
            f" {told(name, sites.adjusted[name])}."
        )
    if stopped := [own.site for own in sites.held_out if own.stops]:
        detail += f" At {listing(stopped)}, predict would stop and ask for --adjust or --no-adjust."
    note = "The mean over the sites, each scored one sample at a time by a model that was built without it."
    return Finding(
        f"{headline}: the {noun} is {told(name, sites.performance[name])}.",
        f"{detail} It does worst at {worst.site!r}: {_in_short(name, worst)}.{cause} {untested}".strip(),
        "verdict",
        f"{brief}{cause} {untested}".strip(),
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
        f"Random splits of the pooled sites give {_value(name, chosen.performance)}, which is {size}"
        f" {'better' if gap > 0 else 'worse'} than at held-out sites."
    )
    detail = (
        f"The {MEASURES[name].noun} there is {told(name, chosen.performance[name])}. They test on the sites that"
        " trained the model, and compare samples across sites, so they say less about another laboratory."
    )
    return replace(finding, headline=headline, detail=detail, brief="")


def _value(name: str, performance: Performance) -> str:
    return told_bounds(name, performance[name])[0] if name in performance else ""


def _in_short(name: str, site: HeldOutSite) -> str:
    names = [own for own in (name, "sensitivity", "specificity") if own in site.performance] or [*site.performance][:1]
    return ", ".join(
        f"{MEASURES[own].label.lower() if MEASURES[own].percent else MEASURES[own].noun} {_value(own, site.performance)}"
        for own in names
    )
