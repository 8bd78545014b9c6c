"""Giving a model its scale, offset and link, from scores on samples that it was not fitted on."""

from dataclasses import replace

import numpy as np

from sievelab.learners.parts.model import Model
from sievelab.task.outcomes.outcome import ClassWeight, Outcome

STEEPEST_AGAIN = 1.5
"""The largest slope for a model that has been calibrated before. Its scores have their scale already, and a steep slope
would only say that the folds' models happened to be flatter than it is."""


def calibrate(model: Model, scores: np.ndarray, y: Outcome, class_weight: ClassWeight = None) -> Model:
    """Regress the outcome on held-out scores, with one slope that is never negative."""
    centre = scores.mean(axis=0)
    spread = float(np.sqrt(np.square(scores - centre).mean()))
    varies = model.weights.any() and spread > 1e-10 * max(np.abs(centre).max(), 1e-100)
    scale = 1 / spread if varies else 0.0
    standard, steepest = (scores - centre) * scale, STEEPEST_AGAIN * spread if model.link else np.inf
    slope, intercept, link = y.calibrate(standard, class_weight, steepest)
    slope *= scale
    offset, scores = (slope * (part - centre) + intercept for part in (model.offset, scores))
    return replace(model, weights=slope * model.weights, offset=offset, link=link, held_out=(scores, y))
