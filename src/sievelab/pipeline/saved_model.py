"""All that a model holds. Its fields are the keys of the model file, which docs/model_keys.csv describes."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from sievelab.arrays import Data, Indices, Mask, Matrix
from sievelab.blocks import group_columns
from sievelab.learners.parts.model import Model
from sievelab.pipeline.covariates import CovariateCoding
from sievelab.pipeline.drift import Reference
from sievelab.pipeline.known_samples import KnownSamples
from sievelab.pipeline.layout import Layout
from sievelab.pipeline.operating_point import OperatingPoint
from sievelab.pipeline.preprocessing import Steps
from sievelab.pipeline.step import Keep, Step
from sievelab.pipeline.steps.batches import AllBatches, KnownBatches
from sievelab.pipeline.steps.quantiles import weights_before_quantiles
from sievelab.pipeline.steps.undetected import find_undetected
from sievelab.task.outcomes import Outcome
from sievelab.task.outcomes.outcome import SavedLink
from sievelab.task.predictions import Predictions
from sievelab.task.task import taken


@dataclass(frozen=True, eq=False, repr=False)
class SavedModel:
    kind: str
    classes: tuple[str, ...]
    """In the order of the columns of `predict_proba`. Of two, the second is the positive one."""
    provenance: Mapping[str, Any]
    performance: Mapping[str, Any] | None
    """As `evaluate` estimated it for the pipeline."""
    options: Steps
    """The preparation that was asked for."""
    feature_names: tuple[str, ...]
    """The features that new samples must have: the panel, and any others that a step looks at."""
    steps: tuple[Step, ...]
    """They lead from the values of `feature_names` to the finished values of the panel."""
    coding: CovariateCoding
    weights: np.ndarray
    """Of the panel's finished values, not standardised, and then of the centred covariates."""
    offset: np.ndarray
    link: SavedLink
    reference: Reference
    covariate_ranges: Mapping[str, tuple[float, float]]
    layout: Layout
    operating_point: OperatingPoint = field(default_factory=OperatingPoint)
    """What was asked for. `link` holds the threshold, and `offset` allows for the prevalence."""
    validation: Mapping[str, Any] | None = None
    """How this very model did on an independent cohort."""
    known_samples: KnownSamples = field(default_factory=KnownSamples)
    basis: Callable[[Matrix], Matrix] | None = field(default=None, metadata={"saved": False})

    @cached_property
    def outcome(self) -> Outcome:
        """The training outcome, without its samples."""
        return self.link.restore(self.classes)[0]

    @cached_property
    def model(self) -> Model:
        return Model(self.weights, self.offset, self.link.restore(self.classes)[1], self.basis)

    @property
    def horizon(self) -> float | None:
        """Of survival times: when survival is predicted, unless another time is asked for."""
        return self.outcome.horizon

    @property
    def prevalence(self) -> float:
        """Of two classes: the share of positives that its probabilities are for."""
        counts = self.provenance.get("recalibrated", self.provenance)["samples_by_class"]
        return self.operating_point.prevalence or counts[self.classes[1]] / sum(counts.values())

    @property
    def blocks(self) -> tuple[str, ...]:
        """Of a model that was trained on several assays, those that it needs."""
        return tuple(group_columns(self.feature_names)) if self.layout.blocks else ()

    @property
    def panel(self) -> Indices:
        """The places in `feature_names` of the features that have a weight."""
        places = np.arange(len(self.feature_names))
        for step in self.steps:
            places = places[step.columns] if isinstance(step, Keep) else places
        return places

    @property
    def panel_names(self) -> tuple[str, ...]:
        return taken(self.feature_names, self.panel)

    @property
    def panel_weights(self) -> np.ndarray | None:
        """None if the model is not linear."""
        return None if self.basis else self.weights[: self.panel.size]

    @property
    def plain_weights(self) -> np.ndarray | None:
        """What `panel_weights` come to on the values that `reference` describes, which are not yet quantiles."""
        return weights_before_quantiles(self.steps, self.panel_weights, self.reference.sd)

    @property
    def undetected(self) -> Mask:
        """The features of the panel in which a missing value is one that was too low to detect."""
        return find_undetected(self.steps, len(self.feature_names))

    @property
    def covariate_names(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(term.covariate for term in self.coding.terms))

    @property
    def batched(self) -> bool:
        """Whether it was fitted with batches."""
        return any(isinstance(step, AllBatches | KnownBatches) for step in self.steps)

    @property
    def intercept(self) -> np.ndarray:
        """The score where every feature and covariate is 0."""
        means = np.array([term.mean for term in self.coding.terms])
        return self.offset - means @ self.weights[self.panel.size :]

    def predict_values(self, values: Data, covariates: Mapping[str, np.ndarray]) -> Predictions:
        """From the panel's finished values."""
        model, coded = self.model, self.coding.apply(covariates)
        if model.basis or not isinstance(values, np.ndarray):
            return model.predict(values, coded)
        # BLAS rounds a row by its place in the matrix.
        rows = np.ascontiguousarray(values if coded is None else np.hstack([values, coded]))
        scores = np.concatenate([model.scores(row[None]) for row in rows])
        return model.link.predict(scores) if model.link else Predictions(scores)
