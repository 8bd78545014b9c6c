"""A fitted pipeline: all that it takes to go from a new sample's raw values to a prediction."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from sievelab.arrays import Data, Indices, columns
from sievelab.learners.parts.model import Model
from sievelab.methods.selection import Selection
from sievelab.methods.standardize import Standardization
from sievelab.pipeline.covariates import CovariateCoding
from sievelab.pipeline.preprocessing import Preprocessor
from sievelab.task.predictions import Predictions
from sievelab.task.task import Task


@dataclass(frozen=True)
class FittedPipeline:
    preprocessor: Preprocessor
    standardization: Standardization
    coding: CovariateCoding
    selection: Selection
    """It and `standardization` number the columns that passed preprocessing."""
    model: Model
    """Takes the selected columns, standardised, and the coded covariates."""

    @property
    def features(self) -> Indices:
        """The selected columns of the task."""
        return self.preprocessor.features[self.selection.features]

    @property
    def ranking(self) -> Indices | None:
        return None if self.selection.order is None else self.preprocessor.features[self.selection.order]

    @property
    def inputs(self) -> Indices:
        """The columns of the task that new samples must have."""
        return self.preprocessor.inputs(self.features)

    @property
    def linear(self) -> Model | None:
        """The model in the units of the unstandardised features, if it is linear."""
        if self.model.basis:
            return None
        kept, terms = self.standardization.take(self.selection.features), len(self.coding.terms)
        weights = (self.model.weights.T * np.append(kept.scale, np.ones(terms))).T
        return replace(self.model, weights=weights, offset=self.model.offset - weights[: kept.mean.size].T @ kept.mean)

    def preprocess(self, X: Data, batches: Sequence[str] | None = None) -> Data:
        """From new samples' `inputs`, their finished values of the selected features."""
        return self.preprocessor.apply(X, batches, self.features)

    def standardize(self, values: Data) -> Data:
        return self.standardization.take(self.selection.features).apply(values)

    def predict_values(self, values: Data, covariates: Mapping[str, np.ndarray]) -> Predictions:
        """From what `preprocess` returns."""
        linear, coded = self.linear, self.coding.apply(covariates)
        return linear.predict(values, coded) if linear else self.model.predict(self.standardize(values), coded)

    def predict(self, task: Task) -> Predictions:
        """Of samples that have all the columns of the training task."""
        return self.predict_values(self.preprocess(columns(task.X, self.inputs), task.batches), task.covariates)
