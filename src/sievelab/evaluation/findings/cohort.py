"""How the delivered model did on the independent cohort."""

from sievelab.evaluation.analysis import Analysis
from sievelab.evaluation.findings import (
    Assessment,
    Finding,
    told,
)
from sievelab.names import counted
from sievelab.resampling.measures import MEASURES
from sievelab.stats.intervals import Estimate


def on_cohort(analysis: Analysis) -> Finding | None:
    chosen, name = analysis.recommendation, analysis.judge.yardstick.told
    if not (chosen and analysis.results.cohort):
        return None
    rows = analysis.panels[analysis.panels["protocol"] == "cohort"].set_index("method")
    name = (
        name if name in rows else next((other for other in MEASURES if other in rows), name)
    )  # A cohort of one class has no balanced error.
    own, full = (
        {x: Estimate(*rows.loc[key.method, [x, f"{x}_low", f"{x}_high"]]) for x in MEASURES if x in rows}
        for key in (chosen.key, analysis.full)
    )
    samples = counted(analysis.results.cohort[chosen.key].rows.size, "sample")
    detail = note = f"The delivered model was applied, unchanged, to {samples} that it never saw."
    detail += f" The full model has {told(name, full[name])}." if chosen.size else ""
    if analysis.clinical:
        alone = analysis.learners.query("protocol == 'cohort' and method == 'clinical'")
        detail += " It includes the covariates."
        for bounds in alone[[name, f"{name}_low", f"{name}_high"]].to_numpy():
            detail += f" They alone have {told(name, Estimate(*bounds))}."
    if any(warning.kind == "shift" for warning in analysis.results.account.warnings):
        detail += " But the cohort is shifted from the training data: see the warning."
    headline = f"On the independent cohort the {MEASURES[name].noun} is {told(name, own[name])}."
    return Finding(headline, detail, "verdict", assessment=Assessment("Independent cohort", note, own))
