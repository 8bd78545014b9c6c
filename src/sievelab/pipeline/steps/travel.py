"""Ranks within each sample, for a model on all the features that is meant for other sites.

Laboratories differ in the scale and the curvature of their measurements. Ranks undo that one sample at a time.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from sievelab.pipeline.step import Progress, Step
from sievelab.pipeline.steps.normalize import Normalize

FOR_OTHER_SITES = "it then holds on another laboratory's scale"
FEWEST_TO_RANK = 100

MOST_MISSING = 0.01
"""A sample's gaps move the ranks of all its other values."""


class RankForOtherSites(Step):
    order = 12

    @dataclass(frozen=True)
    class Options:
        travels: bool = False
        """Whether the model is fitted on all the features, and with sites."""

    @classmethod
    def wanted(cls, options: Any, batched: bool) -> bool:
        return options.travels and options.normalize == "auto" and options.scale_samples is not False

    @classmethod
    def fit(cls, training: Progress) -> Step | None:
        if training.kept.size < FEWEST_TO_RANK or np.isnan(training.values).mean() > MOST_MISSING:
            return None
        training.reasons[Normalize.name] = FOR_OTHER_SITES
        return Normalize.by("rank", training)
