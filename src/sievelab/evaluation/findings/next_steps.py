"""What the threshold and a prevalence imply, whether more samples would help, and how many a validation needs."""

from sievelab.evaluation.analysis import Analysis
from sievelab.evaluation.findings import Finding, measure_noun, told_points
from sievelab.evaluation.findings.gains import told_decisive
from sievelab.evaluation.validation import words
from sievelab.stats.diagnostic import predictive_values


def on_operating_point(analysis: Analysis) -> Finding | None:
    if not (analysis.recommendation and (rate := analysis.results.plan.operating_point.rate)):
        return None
    headline = f"The threshold was set for a {rate[0]} of {100 * rate[1]:g}%."
    rates = [(name, own) for name, own in analysis.operating_point.items() if name in ("sensitivity", "specificity")]
    levels = " and ".join(f"a {name} of {words.tell(name, own)}" for name, own in rates)
    detail = f"Each split set its own, on its training samples alone. That gave {levels}."
    return Finding(
        headline,
        detail,
        "model",
        f"For the event by the horizon, it has {levels}." * (not analysis.results.task.classes),
    )


def on_prevalence(analysis: Analysis) -> Finding | None:
    """By the hardest test."""
    prevalence, sites = analysis.results.plan.options.prevalence, analysis.sites
    if analysis.validation:
        return words.on_predictive_values(analysis.validation.measures, prevalence, "the cohort")
    if prevalence and sites and {"sensitivity", "specificity"} <= (rates := sites.performance).keys():
        values = predictive_values(rates["sensitivity"], rates["specificity"], prevalence)
        return words.on_predictive_values(values, prevalence, "the held-out sites")
    return words.on_predictive_values(analysis.operating_point, prevalence, "the random splits")


def on_learning(analysis: Analysis) -> Finding | None:
    if analysis.own_signal != "yes" or not (curve := analysis.learning_curve):
        return None
    half, whole, doubling = curve.smaller[-1].samples, curve.whole.samples, curve.doubling
    value, low, high = map(told_points, vars(doubling.gain).values())
    headlines = {
        "helps": "More training samples would probably improve the model.",
        "no_gain": "More training samples would add little.",
    }
    detail = (
        f"From {half:,.0f} to {whole:,.0f} of them, the full model gained {value} points of {measure_noun(analysis)}"
        f" (interval {low} to {high}). A further doubling usually gains less."
    )
    if doubling.verdict == "helps" and doubling.gain.low <= 0:
        detail += f" The verdict goes by the finer measure: {told_decisive(analysis, doubling)}."
    return Finding(headlines[doubling.verdict], detail) if doubling.verdict in headlines else None


def on_study_size(analysis: Analysis) -> Finding | None:
    return words.on_study_size(analysis.study_size, bool(analysis.validation))
