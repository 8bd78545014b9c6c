"""One method fitted on all the samples, to list its features or to label new samples."""

from dataclasses import dataclass

import numpy as np

from sievelab.arrays import Data, Labels, Vector, columns
from sievelab.evaluation.fitting import Learner
from sievelab.evaluation.trial import Model, Sample
from sievelab.methods.kernels import Kernel
from sievelab.methods.selection import Selection
from sievelab.methods.standardize import standardize
from sievelab.methods.tsvm import Search, fit_tsvm


@dataclass(frozen=True, eq=False)
class FinalFit:
    learner: Learner
    sample: Sample
    model: Model
    selection: Selection

    def standardised_weights(self) -> Vector:
        """The SVM's weights for a standard deviation of each selected feature."""
        scale = standardize(columns(self.sample.X, self.selection.features))[1].scale
        return np.divide(self.model.plane.weights, scale, out=np.zeros_like(scale), where=scale > 0)

    def decide(self, new: Data) -> Vector:
        """The SVM's decisions on unstandardised rows of the selected columns."""
        return self.model.plane.decide(new)

    def transduce(self, new: Data, positive_fraction: float | None = None) -> Vector:
        """The same from the transductive SVM, which is fitted on the new rows too."""
        if not self.selection.features.size:
            return self.decide(new)
        X, standardization = standardize(columns(self.sample.X, self.selection.features))
        search = Search(self.learner.C, class_weight=self.learner.class_weight, positive_fraction=positive_fraction)
        transduction, _ = fit_tsvm(X, self.sample.y, standardization.apply(new), Kernel(), search)
        return transduction.fit.decisions[self.sample.y.size :]


def fit_final(learner: Learner, X: Data, y: Labels, rng: np.random.Generator) -> FinalFit:
    sample = Sample(X, y)
    return FinalFit(learner, sample, *learner.fit(sample, rng))
