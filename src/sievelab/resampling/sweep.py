"""The SVM without selection over a range of C, on one prepared training sample."""

from collections.abc import Iterator, Sequence

import numpy as np

from sievelab.learners.parts.model import Model
from sievelab.methods.none import keep_everything
from sievelab.methods.selection import Selection
from sievelab.methods.svm import fit_svm_path
from sievelab.pipeline.fitted import FittedPipeline
from sievelab.pipeline.pipeline import Pipeline
from sievelab.pipeline.status import watch_solvers
from sievelab.resampling.fits import Fit, Row, Samples, Trial
from sievelab.solvers.backend import use_solver


def sweep(trial: Trial, Cs: Sequence[float], solver: str) -> Iterator[Row]:
    """The fits share a path, so a shortfall in one marks them all."""
    samples = Samples(trial)
    training, values = samples.prepare(Pipeline("none", keep_everything))
    everything = Selection(np.arange(training.task.X.shape[1]), "method")
    with use_solver(solver), watch_solvers() as status:
        planes = fit_svm_path(training.task.X, training.task.y, Cs)
    for C, plane in zip(Cs, planes, strict=True):
        model = Model(plane.weights, plane.offset)
        fitted = FittedPipeline(training.preprocessor, training.standardization, training.coding, everything, model)
        fit = Fit(trial.record, "none", "svm", C, "", status=str(status))
        yield fit.with_model(fitted, samples.predict(fitted, values)).row()
