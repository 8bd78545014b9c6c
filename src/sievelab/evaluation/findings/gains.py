"""Whether selection helps, and whether the features add to the covariates."""

from sievelab.evaluation.analysis import Analysis
from sievelab.evaluation.findings import (
    Finding,
    measure_noun,
    told_mean,
    told_points,
)
from sievelab.evaluation.judging import ENOUGH, Comparison
from sievelab.evaluation.plan import ADAPTIVE, CLINICAL, COMBINED, GUESS, RIDGE
from sievelab.names import listing
from sievelab.reporting.page import number
from sievelab.resampling.measures import MEASURES
from sievelab.stats.study_size import samples_to_tell
from sievelab.stats.verdict import direction


def on_selection(analysis: Analysis) -> Finding | None:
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
        f"The {measure_noun(analysis)} is {told_mean(analysis, ADAPTIVE)} with it (adaptive) and"
        f" {told_mean(analysis, RIDGE)} without (ridge)"
    )
    return Finding(headline, _on_gain(analysis, analysis.selection, levels))


def on_covariates(analysis: Analysis) -> Finding | None:
    if not analysis.clinical or analysis.failures.keys() & {CLINICAL, COMBINED}:
        return None
    headline = {
        "helps": "The features add to the covariates.",
        "cannot_tell": "Cannot tell whether the features add to the covariates.",
    }.get(analysis.clinical.verdict, "The features add nothing worth having to the covariates.")
    levels = (
        f"The {measure_noun(analysis)} is {told_mean(analysis, ADAPTIVE)} from the features alone,"
        f" {told_mean(analysis, CLINICAL)} from {listing(analysis.results.task.covariates)} alone and"
        f" {told_mean(analysis, COMBINED)} from both"
    )
    names = listing(analysis.results.task.covariates)
    brief = f"From {names} alone, the {measure_noun(analysis)} in random splits is {told_mean(analysis, CLINICAL)}."
    brief += f" A guess has {told_mean(analysis, GUESS)}." * MEASURES[analysis.primary.told].percent
    return Finding(headline, _on_gain(analysis, analysis.clinical, levels), brief=brief)


def told_decisive(analysis: Analysis, comparison: Comparison) -> str:
    fall, least, most = (
        number(bound, "+.2g" if abs(bound) >= 1e-4 else "+.5f") for bound in vars(comparison.proper_gain).values()
    )
    return f"the gain in {MEASURES[analysis.primary.proper].noun} is {fall} (90% interval {least} to {most})"


def _on_gain(analysis: Analysis, comparison: Comparison, levels: str) -> str:
    """The comparison that decided comes first."""
    gain, proper, decisive = comparison.gain, comparison.proper_gain, told_decisive(analysis, comparison)
    value, low, high = map(told_points, vars(gain).values())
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
            else f"the {measure_noun(analysis)} does not bear that out"
        )
        return f"{detail} But {why}."
    if comparison.verdict == "no_gain":
        detail += f" A gain of {100 * analysis.judge.margin:g} points is ruled out."
    if comparison.verdict == "cannot_tell":
        detail += f" These data could have shown a gain of about {100 * comparison.detectable_gain:.0f} points."
        needed = samples_to_tell(proper, 0, sum(analysis.results.account.samples), 0.9)
        if needed and analysis.own_signal == "yes" and proper.value * gain.value > 0:
            detail += f" If the difference is as it seems, and stays so, about {needed:,} samples would show it."
    return detail
