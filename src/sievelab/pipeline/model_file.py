"""A locked model: a fitted pipeline, cut down to what new samples need, which is saved as one JSON file."""

import os
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import fields, is_dataclass, replace
from functools import partial
from importlib import metadata
from pathlib import Path
from typing import Any, Self, cast

import numpy as np
from scipy.special import logit

from sievelab.arrays import Indices, Mask, Matrix, Vector
from sievelab.errors import SievelabError
from sievelab.learners.parts.model import Model
from sievelab.methods.standardize import Standardization
from sievelab.names import counted, listing, numbered, without_time_of_day
from sievelab.pipeline.covariates import CovariateCoding
from sievelab.pipeline.drift import Reference, rounded_range
from sievelab.pipeline.equation import write_equation
from sievelab.pipeline.fitted import FittedPipeline
from sievelab.pipeline.known_samples import KnownSamples
from sievelab.pipeline.layout import Layout
from sievelab.pipeline.model_format import check_model_path, read_model, write_model
from sievelab.pipeline.new_blocks import join_new_tables
from sievelab.pipeline.new_samples import as_dataset, refuse_shift, score
from sievelab.pipeline.pipeline import Pipeline
from sievelab.pipeline.preprocessing import Steps
from sievelab.pipeline.saved_model import SavedModel
from sievelab.pipeline.step import Step, compute_features, narrow, round_to
from sievelab.pipeline.steps.impute import ImputeMean
from sievelab.pipeline.steps.quantiles import before_quantiles, weights_before_quantiles
from sievelab.pipeline.steps.sentinels import Sentinels
from sievelab.task.outcomes.classes import Logistic
from sievelab.task.predictions import Predictions
from sievelab.task.sites import centre_within
from sievelab.task.task import Task, taken

Batches = Sequence[str] | None

NOT_LINEAR = "is not known to be a sum of weighted features, so it cannot be written to a model file or as an equation"


class LockedModel(SavedModel):
    """What `load_model` returns. Unless `adjust` is asked for, a sample's prediction depends on no other sample."""

    @classmethod
    def of(
        cls,
        task: Task,
        pipeline: Pipeline,
        fitted: FittedPipeline,
        *,
        performance: Mapping[str, Any] | None = None,
        provenance: Mapping[str, Any] | None = None,
        reading: Mapping[str, Any] | None = None,
        lock_batches: bool = True,
    ) -> Self:
        """Lock what `pipeline` fitted on `task`. `performance` and `provenance` hold what JSON can.

        `reading` has the flags with which the task was read, such as `label`, `batch` and `missing`.
        Without `lock_batches`, a new batch is adjusted by its own samples, as in a split, and `save` is not possible.
        """
        task = task.own()
        used, coding, model = _without_standardization(fitted)
        panel, steps, width = fitted.features[used], fitted.preprocessor.steps, task.X.shape[1]
        values = compute_features(before_quantiles(steps), task.X, task.batches, panel)
        weights = None if model.basis else model.weights[: panel.size]
        if isinstance(values, np.ndarray):
            weights = weights_before_quantiles(steps, weights, values.std(axis=0))
        reference = replace(Reference.of(values, task.outcome.strata, weights), missing=_missing(task, steps, panel))
        if (sites := task.site_codes) is not None:
            within = round_to(centre_within(values, sites).std(axis=0), reference.sd / 64)
            reference = replace(reference, sd_within_sites=within)
        inputs, kept = narrow([step.lock() for step in steps] if lock_batches else steps, panel, width)
        names = task.feature_names or numbered("V", width)
        numeric = [term.covariate for term in coding.terms if term.level is None]
        of_assay = next((own for own in task.blocks.values() if np.isin(inputs, own).any()), np.arange(width))
        locked = cls(
            kind=task.outcome.kind,
            classes=task.classes,
            provenance={**_provenance(task, pipeline, fitted), **(provenance or {})},
            performance=performance,
            options=pipeline.steps or Steps(),
            feature_names=taken(names, inputs),
            steps=tuple(kept or [ImputeMean(reference.mean)]),
            coding=coding,
            weights=model.weights,
            offset=np.asarray(model.offset),
            link=task.outcome.save_link(model.link),
            reference=reference,
            covariate_ranges={name: rounded_range(task.covariates[name]) for name in numeric},
            layout=Layout.of(task, names, taken(names, inputs), reading or {}),
            operating_point=replace(pipeline.operating_point, prevalence=None),
            known_samples=KnownSamples.of(task.X, names, np.intersect1d(inputs, of_assay), of_assay),
            basis=model.basis,
        )
        return locked.for_prevalence(pipeline.operating_point.prevalence)

    def for_prevalence(self, prevalence: float | None) -> Self:
        """With probabilities for a population that has this share of positives. No sample's label changes."""
        if prevalence is None:
            return self
        (point := replace(self.operating_point, prevalence=prevalence)).check_kind(self.outcome)
        if not 0 < prevalence < 1:
            raise SievelabError(f"the prevalence is a share between 0 and 1, not {prevalence:g}.")
        if not isinstance(link := self.model.link, Logistic):
            raise SievelabError("--prevalence needs probabilities, and a model with --threshold margin has none.")
        change = logit(prevalence) - logit(self.prevalence)
        saved = self.outcome.save_link(Logistic(link.shift - change))
        return replace(self, offset=self.offset + change, link=saved, operating_point=point)

    def __repr__(self) -> str:
        return f"<LockedModel: {self.panel.size} features, {list(self.classes) or self.kind}>"

    def save(self, path: str | os.PathLike[str], *, force: bool = False) -> None:
        """Without `force`, only an empty file or another model is replaced, and not the model of an evaluation."""
        self._require_linear()
        check_model_path(Path(path), force=force)
        write_model(self, Path(path))

    def equation(self, most: int | None = 30) -> str:
        """The model as text, with at most this many of its features for each score."""
        self._require_linear()
        return write_equation(self, most)

    def needs(self) -> list[str]:
        """Sentences on what new samples must have."""
        weighed, needed = counted(self.panel.size, "feature"), len(self.feature_names)
        features = f"New samples need the model's {weighed}, and no others."
        if needed > self.panel.size:
            features = f"The model weighs {weighed}, but new samples need {needed:,}."
        features += f" They come from {' and '.join(self.blocks)}." * bool(self.blocks)
        steps = filter(None, (step.describe().needs for step in self.steps))
        covariates = f"They also need the covariates {listing(self.covariate_names)}."
        return [features, *steps, *[covariates] * bool(self.covariate_names)]

    def predict(
        self, X: Any, *, covariates: Any = None, batches: Batches = None, adjust: bool | None = None
    ) -> np.ndarray:
        """Each sample's class, its predicted value, or its risk score.

        A DataFrame's columns are matched by name, and may hold the covariates and batches too. An array has the
        columns `feature_names`. `covariates` maps names to columns. Of several assays, X maps `blocks` to tables, which
        are joined by their index in the order of the first.
        With `adjust`, each batch that the model does not know, or else the whole of X, is brought to the training
        samples' means and variances. Samples unlike the training samples draw a `UserWarning`. Where they are plainly
        shifted or on another scale, that is an error until `adjust` is True or False.
        """
        return self.outcome.predicted(self._predict(X, covariates, batches, adjust))

    def predict_proba(
        self,
        X: Any,
        *,
        covariates: Any = None,
        batches: Batches = None,
        adjust: bool | None = None,
        prevalence: float | None = None,
    ) -> Matrix:
        """A column for each of `classes`. The arguments are those of `predict` and `for_prevalence`."""
        if (
            probabilities := self.for_prevalence(prevalence)._predict(X, covariates, batches, adjust).probabilities
        ) is None:
            raise SievelabError("This model gives no probabilities of classes: use `predict`.")
        return probabilities

    def predict_interval(
        self, X: Any, *, covariates: Any = None, batches: Batches = None, adjust: bool | None = None
    ) -> Matrix:
        """Of a continuous outcome: the lower and upper end of each sample's 95% prediction interval."""
        if (intervals := self._predict(X, covariates, batches, adjust).intervals) is None:
            raise SievelabError("Only a model of a continuous outcome gives prediction intervals.")
        return intervals

    def predict_survival(
        self,
        X: Any,
        horizon: float | None = None,
        *,
        covariates: Any = None,
        batches: Batches = None,
        adjust: bool | None = None,
    ) -> Vector:
        """Each sample's probability of having no event up to `horizon`, which is by default the model's."""
        if self.horizon is None:
            raise SievelabError("Only a model of survival times predicts survival.")
        return self._predict(X, covariates, batches, adjust).survival(self.horizon if horizon is None else horizon)

    def _predict(self, X: Any, covariates: Any, batches: Batches, adjust: bool | None) -> Predictions:
        X = join_new_tables(self, X)
        if batches is None and (column := self.layout.columns.get("batch")) in list(getattr(X, "columns", ())):
            batches = X[column]
        theirs, ours = (own.axes[0] if hasattr(own, "axes") else None for own in (cast(Any, batches), X))
        if theirs is not None and ours is not None and theirs.isin(ours).any() and not theirs.equals(ours):
            raise SievelabError("batches: its index differs from that of X, so the rows may be of other samples.")
        batches = None if batches is None else tuple(without_time_of_day(str(name)) for name in batches)
        scored = score(self, as_dataset(self, X, covariates), batches, bool(adjust))
        if scored.blank.any():
            raise SievelabError(scored.warnings[0])
        if adjust is None:
            refuse_shift(self, scored, "X")
        for warning in scored.warnings:
            warnings.warn(warning, stacklevel=3)
        return scored.predictions

    def _require_linear(self) -> None:
        if self.basis:
            raise SievelabError(f"This learner's model {NOT_LINEAR}. Choose a linear one, such as adaptive.")


def load_model(path: str | os.PathLike[str]) -> LockedModel:
    """Read a model file. It is plain JSON, and no code in it is run.

    Parameters
    ----------
    path : path
        A file that `sievelab fit`, `sievelab evaluate` or a model's `save` wrote.

    Examples
    --------
    >>> import tempfile
    >>> import numpy as np
    >>> from sievelab import evaluate
    >>> X = np.random.default_rng(0).normal(size=(40, 10))
    >>> X[:20, :3] += 3
    >>> result = evaluate(X, ["ill"] * 20 + ["healthy"] * 20, splits=5, progress=False)
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     result.model.save(f"{folder}/model.json")
    ...     model = load_model(f"{folder}/model.json")
    >>> model.classes
    ('healthy', 'ill')
    """
    return read_model(Path(path), LockedModel)


def _without_standardization(fitted: FittedPipeline) -> tuple[Mask, CovariateCoding, Model]:
    """Which selected features count, and the model of those and of the centred covariates, in their own units."""
    size, coding = fitted.features.size, fitted.coding
    if (linear := fitted.linear) is None:
        standardization = fitted.standardization.take(fitted.selection.features)
        return np.ones(size, bool), coding, replace(fitted.model, basis=partial(_basis, fitted.model, standardization))
    used = linear.weights[:size] != 0
    used = used if used.ndim == 1 else used.any(axis=1)
    of_terms = (linear.weights[size:].T * np.array([term.scale for term in coding.terms])).T
    weights = np.concatenate([linear.weights[:size][used], of_terms])
    levels = {term.covariate: coding.levels[term.covariate] for term in coding.terms if term.level is not None}
    return (
        used,
        CovariateCoding([replace(term, scale=1.0) for term in coding.terms], levels),
        replace(linear, weights=weights),
    )


def _missing(task: Task, steps: Sequence[Step], panel: Indices) -> Vector:
    """The share of the samples without a value, for each of these features."""
    if not isinstance(task.X, np.ndarray):
        return np.zeros(panel.size)
    codes = [step for step in steps if isinstance(step, Sentinels)]
    return np.isnan(compute_features(codes, task.X, None, panel)).mean(axis=0)


def _basis(model: Model, standardization: Standardization, X: Matrix) -> Matrix:
    assert model.basis
    size = standardization.mean.size
    return model.basis(np.hstack([standardization.apply(X[:, :size]), X[:, size:]]))


def _provenance(task: Task, pipeline: Pipeline, fitted: FittedPipeline) -> dict[str, Any]:
    learner = pipeline.learner
    settings: dict[str, Any] = (
        {part.name: getattr(learner, part.name) for part in fields(learner)} if is_dataclass(learner) else {}
    )
    return {
        "sievelab": metadata.version("sievelab"),
        "data": Path(task.name).name,
        "samples": task.X.shape[0],
        "samples_by_class": dict(zip(task.classes, np.bincount(task.outcome.strata).tolist(), strict=False)),
        **({"sites": len(set(task.sites))} if task.sites else {}),
        "features": task.X.shape[1],
        "most_variable": pipeline.steps and pipeline.steps.most_variable,
        "method": pipeline.name,
        "method_params": dict(pipeline.params),
        "size_by": fitted.selection.size_by,
        "learner": type(learner).__module__.rpartition(".")[2],
        "learner_params": settings,
    }
