"""`sievelab.validate`, which the command calls too."""

import hashlib
import json
import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd
from threadpoolctl import threadpool_limits

from sievelab.datasets.read_options import ReadOptions
from sievelab.errors import printable
from sievelab.evaluation.answer import plain
from sievelab.evaluation.findings import Finding, name_measure
from sievelab.evaluation.folder import publishing
from sievelab.evaluation.judging import ENOUGH
from sievelab.evaluation.options import LabelFile, Planning, Replacing
from sievelab.evaluation.settings import check_options, part_of
from sievelab.evaluation.summary import fill
from sievelab.evaluation.validation import words
from sievelab.evaluation.validation.reading import read_cohort
from sievelab.evaluation.validation.recalibration import recalibrate
from sievelab.evaluation.validation.study_size import size_study
from sievelab.evaluation.validation.validation import Validation
from sievelab.names import listing
from sievelab.options import option
from sievelab.pipeline.model_file import LockedModel, load_model
from sievelab.pipeline.model_format import check_model_path
from sievelab.pipeline.operating_point import Population
from sievelab.pipeline.steps.in_block import InBlock
from sievelab.reporting.spreadsheet import write_csv
from sievelab.resampling.measures import MEASURES
from sievelab.runtime.lock import locked
from sievelab.storage.atomic import write_text
from sievelab.storage.ledger import Ledger
from sievelab.storage.ownership import check_replaceable, is_unedited
from sievelab.task.labels import LabelOption
from sievelab.task.outcomes.survival import SurvivalOptions

VERSION = 1
RECALIBRATED = "model.recalibrated.json"
STALE = re.compile(r"tables/(counts|classes|subgroups|markers|decision_curve)\.csv|figures/cohort.*")
"""What not every validation writes, and so leaves with the next. No model is ever removed."""

ALWAYS = ("auc", "sensitivity", "specificity", "calibration_intercept", "calibration_slope")
"""The answer has these keys, with nulls where they are undefined."""


@dataclass(frozen=True)
class Validating:
    title = "validating"
    recalibrate: bool = option(False, "also write a model whose scale and offset are fitted to this cohort")
    adjust: bool = option(
        False, "first bring the cohort to the training samples' means and variances, as `predict` can"
    )
    group: str | None = option(None, "a column, such as the patient, or `none`; by default as found", "NAME")
    batch: str | None = option(None, "the column of batches, or `none`; by default as in training", "NAME")
    subgroups: list[str] | None = option(None, "columns to give results by; by default those with few levels", "A,B")


@dataclass(frozen=True)
class CohortOutcome(SurvivalOptions, LabelOption):
    title = "outcome"
    classes: list[str] | None = option(None, "the model's classes, to leave out the samples of others", "A,B")


OPTIONS = (Validating, Planning, Population, LabelFile, CohortOutcome, ReadOptions, InBlock.Options, Replacing)


def validate(
    model: LockedModel | str | os.PathLike[str],
    X: Any,
    y: Any = None,
    *,
    groups: Any = None,
    batches: Any = None,
    covariates: Any = None,
    subgroups: Any = None,
    time: Any = None,
    event: Any = None,
    out: str | os.PathLike[str] | None = None,
    **options: Any,
) -> "Validated":
    """Test a locked model on a labelled cohort. The samples are scored as `predict` scores them.

    Parameters
    ----------
    model : model or path
        As `fit`, `evaluate` or `load_model` gives it.
    X, y, groups, batches, covariates, time, event
        The cohort, as for `evaluate`. Columns that are not given are looked for under their names in training.
    subgroups : DataFrame, Series, mapping or list of str, optional
        The columns to give results by, or their names. By default, those of X with a few levels.
    out : path, optional
        The folder to save the results in.
    **options
        The other flags of `sievelab validate`, with _ for -, such as `recalibrate`, `adjust` or `prevalence`.

    Examples
    --------
    >>> import numpy as np
    >>> from sievelab import fit
    >>> X, y = np.random.default_rng(0).normal(size=(120, 50)), np.tile(["ill", "healthy"], 60)
    >>> X[::2, :2] += 1.5
    >>> answer = validate(fit(X[:60], y[:60], size=2), X[60:], y[60:]).answer
    >>> answer["signal"], answer["auc"]["low"] > 0.7
    ('yes', True)
    """
    file, options = None if isinstance(model, LockedModel) else Path(model), check_options(options, OPTIONS)
    locked_model = (model if isinstance(model, LockedModel) else load_model(model)).for_prevalence(
        options.get("prevalence")
    )
    columns = {"label": y, "group": groups, "batch": batches, "covariates": covariates, "time": time, "event": event}
    with threadpool_limits(1):
        cohort, inputs = read_cohort(locked_model, X, columns | {"subgroups": subgroups}, options)
        result = Validated(Validation(locked_model, cohort, bool(options.get("adjust"))), options, inputs, file)
        if out is not None:
            result.save(out, force=bool(options.get("force")))
    return result


class Validated:
    """What `validate` returns."""

    def __init__(
        self, validation: Validation, options: Mapping[str, Any], inputs: Sequence[Path], file: Path | None
    ) -> None:
        self._validation, self._inputs, self._file = validation, [*inputs, *filter(None, [file])], file
        self._recalibration = recalibrate(validation) if options.get("recalibrate") else None
        self._needs = size_study(validation.y, validation.predictions, part_of(options, Planning).precision)
        self.recalibrated: LockedModel | None = self._recalibration.model if self._recalibration else None
        """The new model, if one was asked for."""
        self.answer: dict[str, Any] = self._answer()
        """What answer.json holds."""

    @cached_property
    def tables(self) -> dict[str, pd.DataFrame]:
        """Every table, by the stem of its file."""
        return self._validation.tables()

    @cached_property
    def _findings(self) -> list[Finding]:
        own, new = self._validation, self._recalibration
        if own.cohort.warnings:
            return [words.on_verdict(own)]
        found = [words.on_verdict(own, bool(new)), words.on_subgroups(own)]
        if not found[1] and len(own.subgroups):
            by = f"No subgroup by {listing(own.subgroups['column'].unique())} is shown to be ranked worse."
            found.append(Finding(by, "Small subgroups can hide a difference."))
        if own.fewest >= ENOUGH:
            found.append(words.on_predictive_values(own.measures, own.prevalence, "this cohort"))
        if new:
            found.append(words.on_recalibration(own, new.measures))
        if own.signal == "yes" and not own.shortfalls:
            found.append(words.on_study_size(self._needs, further=True))
        return list(filter(None, found))

    @property
    def _warnings(self) -> list[str]:
        """But for those that the verdict tells in full."""
        found = self._validation.scored.warnings
        return [text for text in dict.fromkeys(found) if text[1:-1] not in self._findings[0].brief]

    def _answer(self) -> dict[str, Any]:
        own, undefined = self._validation, dict.fromkeys(["value", "low", "high"])
        found = {
            "version": VERSION,
            "fingerprint": hashlib.sha256(
                repr(own.cohort.data.sample_ids).encode() + own.model.weights.tobytes()
            ).hexdigest(),
            **dict.fromkeys(ALWAYS, undefined),
            **own.answer(),
            "study_size": self._needs,
            "recalibrated": self._recalibration and self._recalibration.measures,
            "findings": [f"{finding.headline} {finding.detail}" for finding in self._findings],
            "warnings": [{"kind": "cohort", "message": text} for text in (*own.cohort.warnings, *own.scored.warnings)],
        }
        return plain(found)

    def save(self, folder: str | os.PathLike[str], *, force: bool = False) -> None:
        """Write the report, answer, tables and figures, as the command does.

        Without `force`, the only files that are replaced are unedited results for the same model and cohort.
        """
        from sievelab.evaluation.validation.report import write_report  # Matplotlib is slow to load.

        folder, beside = Path(folder), self.beside
        check_replaceable(
            [folder / "answer.json"], self._is_own_answer, "not the answer for this model and cohort", force=force
        )
        if beside:
            check_model_path(beside, force=force, inputs=self._inputs)
        with locked(folder), publishing(folder, {}, stale=STALE) as scratch:
            write_text(scratch / "answer.json", json.dumps(self.answer, indent=2, ensure_ascii=False) + "\n")
            for name, table in self.tables.items():
                write_csv(table, scratch / f"tables/{name}.csv")
            if self.recalibrated:
                self.recalibrated.save(scratch / RECALIBRATED)
            write_report(self._validation, self._findings, self._warnings, self._recalibration, scratch)
            ledger, paths = Ledger(folder), [folder / file.relative_to(scratch) for file in scratch.rglob("*.*")]
            cause = "edited, or not written by sievelab"
            check_replaceable(paths, lambda path: is_unedited(ledger, path), cause, force=force, inputs=self._inputs)
        if beside and self.recalibrated:
            self.recalibrated.save(beside, force=True)

    @property
    def beside(self) -> Path | None:
        """Where `save` puts a recalibrated model beside the file of the old one. It is named after the cohort."""
        cohort = re.sub(r"[^\w+-]+", "_", self.answer["data"].partition(".")[0])
        return (
            self._file.with_name(f"{self._file.stem}.recalibrated-{cohort}.json")
            if self._file and self.recalibrated
            else None
        )

    def _is_own_answer(self, path: Path) -> bool:
        """Of this model and these samples, whatever the options."""
        if not is_unedited(Ledger(path.parent), path):
            return False
        return json.loads(path.read_bytes()).get("fingerprint") == self.answer["fingerprint"]

    def __repr__(self) -> str:
        def label(name: str) -> str:
            return name_measure(name, self._validation.y.names) if name in MEASURES else words.label_of(name)

        first, *others = self._findings
        lines = [fill(first.headline, first.brief), *(fill("Warning:", text) for text in self._warnings), ""]
        lines += [f"  {label(name):<27} {words.tell(name, own)}" for name, own in self._validation.measures.items()]
        lines += filter(None, [words.list_expected(self._validation)])
        return printable("\n".join([*lines, "", *(fill("-", own.headline, own.brief) for own in others)]))
