"""Whether the outcome can be predicted in random splits."""

from dataclasses import replace

from sievelab.evaluation.analysis import Analysis
from sievelab.evaluation.findings import (
    Assessment,
    Finding,
    measure_noun,
    told_level,
)
from sievelab.evaluation.judging import ENOUGH, LEAST_SKILL
from sievelab.evaluation.plan import ADAPTIVE, RIDGE, Key
from sievelab.evaluation.validation.words import on_samples_to_tell
from sievelab.pipeline.status import FAILED
from sievelab.resampling.measures import MEASURES
from sievelab.task.declarations import mismatch

UNEVEN = 2
"""With one class this many times as large as another, the plain error rate hides how the small one fares."""


def on_signal(analysis: Analysis) -> Finding:
    verdict = replace(_judge_signal(analysis), topic="verdict")
    if not (chosen := analysis.recommendation):
        return verdict
    share = analysis.judge.ratio / (1 + analysis.judge.ratio)
    note = (
        f"The model was built anew {analysis.results.splits} times, from the choice of features on, and each time"
        f" tested on the {share:.0%} of the samples that were set aside."
    )
    return replace(verdict, assessment=Assessment("Random splits", note, chosen.performance))


def _judge_signal(analysis: Analysis) -> Finding:
    account, judge, plain = analysis.results.account, analysis.judge, analysis.primary.told == "risk"
    if ADAPTIVE in analysis.failures and not analysis.finder:
        return Finding("No answer, as the main model failed.", analysis.failures[ADAPTIVE].removeprefix(FAILED))
    name, y = judge.yardstick.signal, analysis.results.task.outcome
    key = analysis.finder or ADAPTIVE
    whose = f" of {key.learner}" * (key != ADAPTIVE)
    detail = f"Given all the features, the held-out {measure_noun(analysis)}{whose} is {told_level(analysis, key)}"
    detail += (
        "." if name == judge.yardstick.told else f", and the {MEASURES[name].noun} {told_level(analysis, key, name)}."
    )
    if not account.classes:
        detail += f" Guessing has a {measure_noun(analysis)} of {MEASURES[judge.yardstick.told].chance}.".replace(
            "a R²", "an R²"
        )
    else:
        detail += f" Always guessing the largest class has an error of {account.majority_error:.1%}"
        detail += "." if plain else f", and a balanced error of {1 - 1 / len(account.classes):.1%}."
    advice = ""
    if max(account.samples) >= UNEVEN * min(account.samples) and plain and analysis.signal == "yes":
        advice = "If the unequal classes matter alike, add --class-weight balanced."
        detail += f" The balanced error is {told_level(analysis, key, 'balanced_error')}. {advice}"
    claim, detail = y.words.claim, detail + _on_other_learners(analysis, key)
    if analysis.signal == "yes" and key != ADAPTIVE:
        brief = f"That model's {MEASURES[name].noun} is {told_level(analysis, key, name)}."
        return Finding(f"{claim.capitalize()}, but by another kind of model.", detail, brief=brief)
    if analysis.signal == "yes":
        return Finding(f"{claim.capitalize()}.", detail, brief=advice)
    absence = ["That there is nothing to find: a weak or complex signal may need more samples than these."]
    if min(account.units) < ENOUGH:
        unit = y.words.evidence or ("groups" if analysis.results.task.groups else "samples")
        each = " of each class" * bool(account.classes)
        needed = f"It takes at least {ENOUGH} {unit}{each}, not {min(account.units)}."
        return Finding(
            "Too few samples for a trustworthy answer.", f"{detail} {needed}", brief=needed, cautions=absence
        )
    alone = " from the features alone" * bool(analysis.clinical)
    if analysis.signal == "no":
        headline = f"The models that were tried do no better than guessing{alone}."
        more = (
            f"Their predictions remove under {LEAST_SKILL:.0%} of a guess's {MEASURES[judge.yardstick.proper].noun}."
            " That does not rule out a weak signal, or an interaction between features."
        )
    else:
        headline = f"Cannot tell whether {claim}{alone}."
        more = on_samples_to_tell(name, judge.level(name, analysis.scores[ADAPTIVE]), sum(account.samples))
        more = "Adjusting for the batches may have removed a true signal." if analysis.may_hide else more
    return Finding(headline, " ".join(filter(None, [detail, more, _on_limits(analysis)])), brief=more, cautions=absence)


def _on_other_learners(analysis: Analysis, key: Key) -> str:
    """Ridge is told with selection, unless it alone suggests a signal."""
    judge, name = analysis.judge, analysis.judge.yardstick.signal
    unproven = [own for own in analysis.rivals if not analysis.finder and judge.beats_chance(analysis.scores[own])]
    others = [own for own in (ADAPTIVE, *analysis.rivals) if own != key and own not in analysis.failures]
    if not (others := [own for own in others if own != RIDGE or own in unproven]):
        return ""
    levels = ", and ".join(f"{told_level(analysis, own, name)} for {own.learner}" for own in others)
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
