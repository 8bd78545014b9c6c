"""One method fitted on all the samples, to list its features or to label new samples."""

from dataclasses import dataclass

import numpy as np

from sievelab.arrays import Data, Labels, Vector, columns, constant_columns, scale_columns
from sievelab.evaluation.fitting import Learner
from sievelab.methods.kernels import Kernel
from sievelab.methods.scores.moments import moments
from sievelab.methods.selection import Selection, select
from sievelab.methods.standardize import Standardization, standardize
from sievelab.methods.svm import fit_svm
from sievelab.methods.tsvm import Search, fit_tsvm
from sievelab.solvers.backend import use_solver
from sievelab.solvers.outcome import Hyperplane


@dataclass(frozen=True, eq=False)
class FinalFit:
    learner: Learner
    selection: Selection
    X: Data
    """The selected columns, standardised."""
    y: Labels
    standardization: Standardization
    """Of the selected columns."""
    plane: Hyperplane
    """The SVM on X."""

    def decide(self, new: Data) -> Vector:
        """The SVM's decisions on unstandardised rows of the selected columns."""
        return self.plane.decide(self._standardised(new))

    def transduce(self, new: Data, positive_fraction: float | None = None) -> Vector:
        """The same from the transductive SVM, which is fitted on the new rows too."""
        if not self.selection.features.size:
            return self.decide(new)
        search = Search(self.learner.C, class_weight=self.learner.class_weight, positive_fraction=positive_fraction)
        return fit_tsvm(self.X, self.y, self._standardised(new), Kernel(), search)[0].fit.decisions[self.y.size :]

    def _standardised(self, new: Data) -> Data:
        if isinstance(new, np.ndarray):
            return self.standardization.apply(new)
        return scale_columns(new, self.standardization.scale)


def fit_final(learner: Learner, X: Data, y: Labels, rng: np.random.Generator) -> FinalFit:
    """The model of `Learner.fit`, from sparse data too."""
    X, whole = standardize(X) if isinstance(X, np.ndarray) else _unit_variance(X)
    y = y.copy()
    y.flags.writeable = False
    C, class_weight = learner.C, learner.class_weight
    with use_solver(learner.solver):
        selection = select(learner.method, X, y, rng=rng, size=learner.size_rule, C=C, class_weight=class_weight)
        kept = selection.features
        X = X if kept.size == X.shape[1] else columns(X, kept)
        plane = fit_svm(X, y, C=C, class_weight=class_weight)
    return FinalFit(learner, selection, X, y, Standardization(whole.mean[kept], whole.scale[kept]), plane)


def _unit_variance(X: Data) -> tuple[Data, Standardization]:
    """Centring would fill the matrix, and neither a built-in method nor an SVM with a free offset depends on it."""
    l, n = X.shape
    deviation = np.sqrt(moments(X, np.ones(l, bool)).variance * (l - 1) / l)
    scale = np.divide(1.0, deviation, out=np.zeros(n), where=(deviation > 0) & ~constant_columns(X))
    return scale_columns(X, scale), Standardization(np.zeros(n), scale)
