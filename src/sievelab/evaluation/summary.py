"""The answer in short: the report's first page, and what the terminal says."""

import re
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from sievelab.design.warning import DesignWarning
from sievelab.evaluation.analysis import Analysis
from sievelab.evaluation.findings import Assessment, Finding, list_features, name_measure, shorten_doubt, told_bounds
from sievelab.evaluation.findings.model import UNPROVEN
from sievelab.evaluation.findings.order import findings, warnings
from sievelab.evaluation.findings.signal import UNEVEN
from sievelab.names import counted, listing
from sievelab.pipeline.cautions import WILD_CELLS
from sievelab.resampling.measures import measures_of

WIDTH = 100
MOST_NAMED = 10
FOR_THE_ANALYST = ("failure", "solver", "shift", "cohort")
"""The kinds of warning that name learners, or that the cohort's finding tells."""

FEATURES_UNPROVEN = "That the features predict anything by themselves: the model may rest on the covariates alone."
UNPROVEN_ELSEWHERE = "That the model works at a new site: these data do not show it."


@dataclass(frozen=True)
class Row:
    """A measure, in each of the assessments."""

    label: str
    meaning: str
    cells: Sequence[tuple[str, str]]
    """Its value and its interval."""


@dataclass(frozen=True)
class Summary:
    analysis: Analysis
    findings: Sequence[Finding]
    warnings: Sequence[DesignWarning]
    """But for those that withhold the answer, which the first finding tells."""

    @classmethod
    def of(cls, analysis: Analysis) -> Self:
        return cls(analysis, findings(analysis), [own for own in warnings(analysis) if not own.invalidates])

    def on(self, topic: str) -> list[Finding]:
        return [finding for finding in self.findings if finding.topic == topic]

    @property
    def assessments(self) -> list[Assessment]:
        """The hardest first."""
        return [finding.assessment for finding in self.findings if finding.assessment]

    @property
    def rows(self) -> list[Row]:
        analysis, classes, rows = self.analysis, self.analysis.results.task.classes, []
        counts = analysis.results.account.samples
        telling = len(classes) > 2 and max(counts) >= UNEVEN * min(counts)  # Two classes have a rate each.
        idle = "risk" if analysis.primary.told == "balanced_error" else "balanced_error" * (not telling)
        for name, measure in measures_of(analysis.results.task.outcome).items():
            found = [own.performance.get(name) for own in self.assessments]
            if not (measure.meaning and any(found)) or name == idle:
                continue
            meaning = measure.meaning.format(*map(repr, classes))
            if measure.percent and measure.better == "below":
                meaning += f" Guessing has {self._guess(name)}."
            bounds = [told_bounds(name, estimate, 0) if estimate else ("–",) * 3 for estimate in found]
            cells = [(value, f"({low} to {high})" * (low != "–")) for value, low, high in bounds]
            rows.append(Row(name_measure(name, classes), meaning, cells))
        return rows

    def _guess(self, name: str) -> str:
        """A cohort's error depends on its own mix of classes."""
        account = self.analysis.results.account
        if name != "risk":
            return f"{1 - 1 / len(account.classes):.0%}"
        cohort = (
            f"{1 - max(account.cohort) / sum(account.cohort):.0%} on the cohort, and otherwise "
            if any(account.cohort)
            else ""
        )
        return f"{cohort}{account.majority_error:.0%}"

    @property
    def model(self) -> str:
        """What it is made of."""
        analysis, task = self.analysis, self.analysis.results.task
        if not (chosen := analysis.recommendation):
            return ""
        features = counted(chosen.fitted.features.size, "feature")
        features += f" of {listing(chosen.key.blocks)}" * bool(chosen.key.blocks and not chosen.size)
        leans = ", which leans on a few but needs them all" * (analysis.selection.verdict == "helps")
        members = f": {list_features(analysis.members, MOST_NAMED)}" if chosen.size else leans
        covariates = f", with {listing(task.covariates)}" * bool(task.covariates)
        doubt = f" It is not shown to beat a guess{' at a new site' * bool(analysis.sites)}."
        unproven = analysis.own_signal != "yes" and not analysis.clinical
        return f"A weighted sum of {features}{members}{covariates}.{doubt * (unproven or UNPROVEN in self.cautions)}"

    @property
    def doubts(self) -> list[str]:
        """The start of each warning, for a reader who runs no command."""
        plain = (without_flags(own.message, 2) for own in self.warnings if own.kind not in FOR_THE_ANALYST)
        return [text for text in plain if text and WILD_CELLS not in text]

    @property
    def cautions(self) -> list[str]:
        analysis, account = self.analysis, self.analysis.results.account
        found = [caution for finding in self.findings for caution in finding.cautions]
        if not analysis.believable:
            return ["That the features predict the outcome, or that they do not: these samples cannot show either."]
        if analysis.own_signal != "yes" and analysis.recommendation:
            unproven = FEATURES_UNPROVEN if analysis.clinical else UNPROVEN
            return list(dict.fromkeys([UNPROVEN_ELSEWHERE if analysis.sites else unproven, *found]))
        if len(self.assessments) == 1:
            found.insert(0, "That it does as well in another hospital or laboratory: it was not tested in one.")
        if account.classes and not analysis.results.plan.operating_point.prevalence:
            found.append("That its probabilities hold where the classes are rarer or commoner than in these samples.")
        if not analysis.clinical:
            found.append("That it adds to what a clinician already knows: it was not compared with clinical facts.")
        return found

    def text(self) -> str:
        """For one screen of a terminal."""
        lines = [fill(own.headline, own.brief) for own in self.on("verdict")]
        said = self.analysis.results.account.warnings  # In full, before the fits began.
        if gists := [re.split(r" \(|, so ", shorten_doubt(own.message))[0] for own in self.warnings if own in said]:
            lines.append(fill(f"Warned of, in short: {'; '.join(gists).replace(WILD_CELLS.lower(), 'wild values')}."))
        lines += [fill("Warning:", own.message) for own in self.warnings if own not in said]
        if self.model:
            advice = [own.brief or own.headline for own in self.on("model")]
            lines += ["", fill("The delivered model.", self.model, *advice), *self._table()]
        further = [fill("-", own.headline, own.brief) for own in self.on("other")]
        further += [fill("-", own.brief) for own in self.on("data")]
        return "\n".join([*lines, *[""] * bool(further), *further])

    def _table(self) -> list[str]:
        rows = [["(95% interval)", *(own.title for own in self.assessments)]]
        rows += [[row.label, *map(" ".join, row.cells)] for row in self.rows]
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        return ["  " + "   ".join(map(str.ljust, row, widths)).rstrip() for row in rows]


def without_flags(text: str, most: int | None = None) -> str:
    """The first sentences that ask for no flag.

    >>> without_flags("Plates differ by 0.5; give --batch plate. --group none turns that off. So it is.")
    'Plates differ by 0.5. So it is.'
    """
    sentences = [re.sub(r"[;:] [^;:]*(?<!\S)--[a-z].*", ".", own) for own in re.split(r"(?<=\.) (?=[^a-z])", text)]
    return " ".join([own for own in sentences if not re.search(r"(?<![\w-])--[a-z]", own)][:most])


def fill(*parts: str) -> str:
    return textwrap.fill(" ".join(filter(None, parts)), WIDTH, subsequent_indent="  ", break_on_hyphens=False)
