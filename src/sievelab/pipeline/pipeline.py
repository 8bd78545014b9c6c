"""The one way from a task to a model: preprocess, standardise, select, size, learn, calibrate."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, Literal

import numpy as np

from sievelab.arrays import Data, Indices, Mask, Matrix, Vector, columns
from sievelab.errors import SievelabError
from sievelab.learners import svm
from sievelab.learners.parts.calibration import calibrate
from sievelab.learners.parts.contract import Learner
from sievelab.learners.parts.model import Model
from sievelab.methods.costs import ClassWeight
from sievelab.methods.none import keep_everything
from sievelab.methods.results import Method
from sievelab.methods.selection import Selection, select
from sievelab.methods.size import SizeRule
from sievelab.methods.standardize import Standardization, standardize
from sievelab.pipeline.covariates import CovariateCoding, is_known
from sievelab.pipeline.fitted import FittedPipeline
from sievelab.pipeline.operating_point import OperatingPoint
from sievelab.pipeline.preprocessing import Preprocessor, Steps, preprocess
from sievelab.pipeline.step import compute_features
from sievelab.solvers.backend import use_solver
from sievelab.task.declarations import mismatch, takes_of
from sievelab.task.outcomes.continuous import Identity
from sievelab.task.sites import (
    align_sites,
    average_sites,
    centre_within,
    restore_class_mix,
    scatter_shifts,
    tuning_units,
)
from sievelab.task.task import Task

SMALL_BATCH = 3


@dataclass(frozen=True)
class Training:
    """A task as selectors and learners see it, and how it was made so."""

    raw: Task | None
    """As it was given, if it is to be kept."""
    task: Task
    """Its values are finished and standardised, and then centred within any sites."""
    preprocessor: Preprocessor
    standardization: Standardization
    coding: CovariateCoding
    blocks: Indices | None = None
    """Of several assays, a code for each of the task's features."""
    site_means: tuple[Matrix, Vector] | None = None
    """Of the values and the outcome, where that is a quantity and was centred within the sites too."""

    @property
    def groups(self) -> Indices | None:
        return self.task.units if self.task.groups else None

    @property
    def together(self) -> Indices | None:
        """What inner folds must not part: groups, or else small batches, whose centred samples mirror each other."""
        if self.task.groups or (batches := self.batches) is None:
            return self.groups
        small = np.bincount(batches)[batches] <= SMALL_BATCH
        return np.where(small, -1 - batches, np.arange(batches.size)) if small.any() else None

    @property
    def covariates(self) -> Matrix | None:
        coded, sites = self.coding.apply(self.task.covariates), self.sites
        return coded if coded is None or sites is None or not self.site_means else centre_within(coded, sites)

    @property
    def complete(self) -> Mask | None:
        """The samples that have every covariate, unless all do."""
        known = [is_known(values) for values in self.task.covariates.values()]
        return None if np.all(known) else np.all(known, axis=0)

    @property
    def batches(self) -> Indices | None:
        return np.unique(self.task.batches, return_inverse=True)[1] if self.task.batches else None

    @property
    def sites(self) -> Indices | None:
        return self.task.site_codes

    @property
    def values(self) -> Data:
        """Of each sample as given, transformed and filtered: with their own variances, batch effects and gaps."""
        assert self.raw is not None
        steps = [step for step in self.preprocessor.steps if step.before_tests]
        return compute_features(steps, self.raw.X, None, self.preprocessor.features)

    @property
    def depths(self) -> np.ndarray | None:
        """What each sample was scaled by: of counts, its effective library size. Blocks have a column each."""
        assert self.raw is not None
        if self.blocks is None:
            return self.preprocessor.depths(self.raw.X)
        depths = np.full((len(self.raw.X), len(self.raw.blocks)), np.nan)
        for code, (name, own) in enumerate(self.raw.blocks.items()):
            if part := self.preprocessor.blocks.get(name):
                depths[:, code] = part.depths(columns(self.raw.X, own))
        return depths

    @property
    def reads(self) -> Matrix | None:
        """The raw counts behind `values`, if they are of counts. A code for a missing one is NaN."""
        assert self.raw is not None
        counted = np.full(self.preprocessor.width, self.preprocessor.of_counts)
        for name, part in self.preprocessor.blocks.items():
            counted[self.raw.blocks[name]] = part.of_counts
        if not (counted := counted[self.preprocessor.features]).any():
            return None
        return np.where(np.isnan(self.values) | ~counted, np.nan, columns(self.raw.X, self.preprocessor.features))

    def by_sample(self, keyword: str) -> Any:
        """What a method gets under this keyword, with a row for each of the task's."""
        given, raw = getattr(self, keyword), self.raw
        if keyword != "values" or raw is None or len(raw.y) == len(self.task.y):
            return given
        sums, known = (raw.with_values(part).averaged().X for part in (np.nan_to_num(given), ~np.isnan(given)))
        return np.divide(sums, known, out=np.full_like(sums, np.nan), where=known > 0)


@dataclass(frozen=True)
class Pipeline:
    name: str
    method: Method
    params: Mapping[str, Any] = field(default_factory=dict)
    learner: Learner = field(default_factory=svm.Learner)
    size_rule: SizeRule | int = "radius_margin"
    C: float = 1.0
    """Of the SVM by which cross-validation cuts a ranking."""
    class_weight: ClassWeight = None
    solver: str = "fast"
    steps: Steps | None = None
    """None for values that are finished, with none missing."""
    oracle_inputs: Sequence[str] = ()
    """The truths of a simulated trial (`optimal`, `groups`) that the method gets as keywords."""
    predictors: Literal["features", "covariates", "both", "nothing"] = "features"
    """What the learner is given."""
    nested: bool = True
    """False where only the selection is wanted, which spares repeating it for the learner's calibration."""
    operating_point: OperatingPoint = field(default_factory=OperatingPoint)

    @property
    def takes_sparse(self) -> bool:
        return takes_of(self.method).sparse and takes_of(self.learner).sparse

    def fit(self, task: Task, rng: np.random.Generator, **truths: Indices) -> FittedPipeline:
        training = self.lean(self.prepare(task))
        return self.learn(training, self.select(training, rng, **truths), rng)

    def averages(self, task: Task) -> bool:
        """Whether each group becomes one row. Pipelines that agree in this and in `steps` can share a `Training`."""
        return bool(task.groups) and takes_of(self.method).independent_samples

    def prepare(self, task: Task) -> Training:
        if reason := mismatch(task.outcome.kind, method=self.method, learner=self.learner):
            raise SievelabError(reason)
        raw, blocks = task, task.blocks
        preprocessor, values = preprocess(task.X, self.steps, task.batches, task.outcome, blocks)
        codes = (
            np.repeat(np.arange(len(blocks)), list(map(len, blocks.values())))[preprocessor.features]
            if blocks
            else None
        )
        task = task.with_values(values).averaged() if self.averages(task) else task.with_values(values)
        (X, standardization), means = standardize(task.X), None
        if (sites := task.site_codes) is not None:
            (aligned, factor), takes = align_sites(X, sites), takes_of(self.method)
            tests = takes.independent_samples or "values" in takes.keywords  # Added noise would cost them power.
            y, pooled = task.outcome, factor * X
            X = aligned if tests else scatter_shifts(aligned, pooled, y, sites)
            if y.ordered:
                means = average_sites(pooled, sites), average_sites(y.target, sites)
                task = replace(task, outcome=replace(y, target=centre_within(y.target, sites)))
            standardization = replace(standardization, scale=factor * standardization.scale)
        coding = CovariateCoding.fit(task.covariates)
        return Training(raw, task.with_values(X), preprocessor, standardization, coding, codes, means)

    def lean(self, training: Training) -> Training:
        """Without what this pipeline will not ask for, which is a quarter of a job's memory."""
        return training if "values" in takes_of(self.method).keywords else replace(training, raw=None)

    def select(self, training: Training, rng: np.random.Generator, **truths: Indices) -> Selection:
        """For a learner that calibrates, the selection is repeated in inner folds."""
        if self.predictors in ("covariates", "nothing"):
            return Selection(np.arange(0), "fixed")
        task, wanted = training.task, takes_of(self.method).keywords
        if training.blocks is not None and "blocks" not in wanted:
            wanted = tuple(name for name in wanted if name not in ("depths", "reads"))
        nested = self.nested and self.method is not keep_everything and getattr(self.learner, "calibrates", True)
        fixed = {
            "class_weight": self.class_weight,
            "counts": training.preprocessor.of_counts or None,
            "blocks": training.blocks,
        }
        given: dict[str, Any] = {name: value for name, value in fixed.items() if name in wanted and value is not None}
        by_sample: dict[str, Any] = {
            name: value for name in wanted if name not in fixed and (value := training.by_sample(name)) is not None
        }
        with use_solver(self.solver):
            return select(
                partial(self.method, **{**given, **self.params, **truths}),
                task.X,
                task.y,
                rng=rng,
                size=self.size_rule,
                C=self.C,
                class_weight=self.class_weight,
                groups=tuning_units(task.outcome, training.sites, training.together),
                by_sample=by_sample,
                nested=nested,
            )

    def learn(self, training: Training, selection: Selection, rng: np.random.Generator) -> FittedPipeline:
        """A learner's own calibration sees features that were chosen on its test samples, and so is done again."""
        task, groups, sites = training.task, training.together, training.sites
        coding = CovariateCoding([], {}) if self.predictors in ("features", "nothing") else training.coding
        covariates = training.covariates if coding.terms else None
        batches = training.batches if "batches" in takes_of(self.learner).keywords else None

        def part(rows: Indices | None, kept: Indices) -> tuple[Data, Matrix | None]:
            X = task.X if kept.size == task.X.shape[1] else columns(task.X, kept)
            return (X, covariates) if rows is None else (X[rows], None if covariates is None else covariates[rows])

        def fit(rows: Indices | None, kept: Indices) -> Model:
            X, known = part(rows, kept)
            y = task.outcome if rows is None else task.outcome.take(rows)
            together = groups if rows is None or groups is None else groups[rows]
            further = {} if batches is None else {"batches": batches if rows is None else batches[rows]}
            own_sites = sites if rows is None or sites is None else sites[rows]
            if own_sites is not None and "sites" in takes_of(self.learner).keywords:
                further["sites"] = own_sites
            else:
                together = tuning_units(y, own_sites, together)
            if X.shape[1] == task.X.shape[1] and "blocks" in takes_of(self.learner).keywords:
                further |= {} if training.blocks is None else {"blocks": training.blocks}
            with use_solver(self.solver):
                return self.learner.fit(X, y, covariates=known, groups=together, rng=rng, **further)

        model = fit(None, selection.features)
        if model.link and selection.folds and 0 < selection.features.size < task.X.shape[1]:
            scores = [
                fit(fold.train, fold.features).scores(*part(fold.test, fold.features)) for fold in selection.folds
            ]
            tested = np.concatenate([fold.test for fold in selection.folds])
            y = task.outcome.take(tested)
            held_out = restore_class_mix(np.concatenate(scores), y, None if sites is None else sites[tested])
            model = calibrate(model, held_out, y, self.class_weight)
        if training.site_means and sites is not None and isinstance(model.link, Identity):
            (values, observed), coded = training.site_means, coding.apply(task.covariates)
            known = None if coded is None else average_sites(coded, sites)
            errors = observed - model.scores(columns(values, selection.features), known)
            model = replace(model, link=model.link.widen(errors @ errors / max(errors.size - 1, 1)))
        model = replace(self.operating_point.set_threshold(model), held_out=None)
        return FittedPipeline(training.preprocessor, training.standardization, coding, selection, model)
