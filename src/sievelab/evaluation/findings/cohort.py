"""How the delivered model did on the independent cohort."""

from dataclasses import replace

from sievelab.evaluation.analysis import Analysis
from sievelab.evaluation.findings import Assessment, Finding, told
from sievelab.evaluation.plan import CLINICAL
from sievelab.evaluation.validation import words
from sievelab.names import counted
from sievelab.stats.intervals import Estimate


def on_cohort(analysis: Analysis) -> Finding | None:
    if not ((validation := analysis.validation) and (chosen := analysis.recommendation)):
        return None
    name, verdict = analysis.primary.told, words.on_verdict(validation)
    note = (
        f"The delivered model was applied, unchanged, to {counted(validation.kept.size, 'sample')} that it never saw."
    )
    detail, rows = f"{note} {verdict.detail}", analysis.learners.query("protocol == 'cohort'")
    others = {analysis.full: "of the full model"} if chosen.size else {}
    for key, subject in (others | {CLINICAL: "of the covariates alone"}).items():
        for row in rows[(rows["method"] == key.method) & (rows["learner"] == key.learner)].to_dict("records"):
            if name in row:
                level = told(name, Estimate(row[name], row[f"{name}_low"], row[f"{name}_high"]))
                detail += f" The {words.noun_of(name)} {subject} is {level}."
    assessment = Assessment("Independent cohort", note, validation.measures, words.leading_figure(validation))
    cautions = ["That the figures of the random splits hold elsewhere: on the cohort they did not."]
    failed = bool(validation.shortfalls or validation.miscalibrated)
    if unsure := validation.signal == "cannot_tell" and not failed:
        cautions = ["That it works in another hospital or laboratory: this cohort cannot show that."]
    return replace(verdict, detail=detail, cautions=cautions * (failed or unsure), assessment=assessment)


def on_subgroups(analysis: Analysis) -> Finding | None:
    return words.on_subgroups(analysis.validation) if analysis.validation else None
