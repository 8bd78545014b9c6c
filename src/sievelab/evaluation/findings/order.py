"""Which findings an answer has, and in what order."""

from collections import Counter
from dataclasses import replace

from sievelab.design.warning import DesignWarning
from sievelab.evaluation.analysis import Analysis
from sievelab.evaluation.findings import (
    Finding,
    label,
)
from sievelab.evaluation.findings.blocks import on_blocks
from sievelab.evaluation.findings.cohort import on_cohort, on_subgroups
from sievelab.evaluation.findings.data import on_design, on_levels, on_preparation
from sievelab.evaluation.findings.gains import on_covariates, on_selection
from sievelab.evaluation.findings.model import on_features, on_model
from sievelab.evaluation.findings.next_steps import on_learning, on_operating_point, on_prevalence, on_study_size
from sievelab.evaluation.findings.signal import on_signal
from sievelab.evaluation.findings.sites import beside_sites, on_sites
from sievelab.names import counted
from sievelab.pipeline.status import FAILED

PARTS = (
    on_cohort,
    on_sites,
    on_signal,
    on_design,
    on_levels,
    on_selection,
    on_covariates,
    on_blocks,
    on_features,
    on_model,
    on_operating_point,
    on_prevalence,
    on_subgroups,
    on_learning,
    on_study_size,
    on_preparation,
)
"""The hardest test leads: an independent cohort, then held-out sites, then random splits."""

FEW_SPLITS = 10
"""With fewer, the spread over the splits is itself so uncertain that another seed may well change a verdict."""


def findings(analysis: Analysis) -> list[Finding]:
    """Of a design that misleads, only that and what was decided about it."""
    if faults := " ".join(analysis.results.account.faults):
        detail = f"{faults} So no performance, list of features or model is given."
        withheld = Finding("No answer, as the design misleads.", detail, "verdict", detail)
        return [withheld, *filter(None, [on_design(analysis)])]
    found = {part: finding for part in PARTS if (finding := part(analysis))}
    if analysis.sites:
        found[on_signal] = beside_sites(analysis, found[on_signal])
    elif next(iter(found)) is not on_signal:  # It must not be read as a verdict on the harder test.
        headline = found[on_signal].headline
        found[on_signal] = replace(found[on_signal], headline=f"In random splits, {headline[0].lower()}{headline[1:]}")
    return list(found.values())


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
    if validation := analysis.validation:  # But for what the findings tell, and the training data's own.
        known = [*validation.scored.doubts, *(own.message for own in results.account.warnings), "than guessing."]
        kinds["cohort"] = [text for text in validation.scored.warnings if not text.endswith(tuple(known))]
    return [*results.account.warnings, *(DesignWarning(kind, text) for kind in kinds for text in kinds[kind])]
