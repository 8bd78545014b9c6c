"""What every learner does."""

from typing import Protocol

import numpy as np

from sievelab.arrays import Data, Indices, Matrix
from sievelab.learners.parts.model import Model
from sievelab.task.outcomes import Outcome


class Learner(Protocol):
    """Is made from `class_weight` and its own parameters, and tunes itself on the samples that it is given.

    It calibrates its model on inner folds that keep `groups` together, unless it has `calibrates = False`. It neither
    penalises nor selects the covariates, and takes an X without columns. One whose models have a `basis`, and so
    cannot be saved, says `linear = False`. One whose `Takes` names "batches" is also given their codes, if any.
    One that names "blocks" is given each feature's, where it gets all the features of several assays. One that names
    "sites" is given their codes; any other gets the sites as its `groups`, where folds can hold them out.
    """

    def fit(
        self, X: Data, y: Outcome, *, covariates: Matrix | None, groups: Indices | None, rng: np.random.Generator
    ) -> Model: ...
