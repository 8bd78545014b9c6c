"""Ridge regression on every feature, averaged over its penalties."""

from dataclasses import dataclass

import numpy as np

from sievelab.arrays import Data, Indices, Matrix
from sievelab.learners.parts.averaging import Sizes, fit_average
from sievelab.learners.parts.model import Model
from sievelab.methods.costs import ClassWeight
from sievelab.task.declarations import Takes
from sievelab.task.outcomes import KINDS, Outcome


@Takes(tuple(KINDS), keywords=("blocks", "sites"))
@dataclass(frozen=True)
class Learner:
    class_weight: ClassWeight = None

    def fit(
        self,
        X: Data,
        y: Outcome,
        *,
        covariates: Matrix | None,
        groups: Indices | None,
        rng: np.random.Generator,
        blocks: Indices | None = None,
        sites: Indices | None = None,
    ) -> Model:
        return fit_average(
            X,
            y,
            lambda _: Sizes(),
            covariates=covariates,
            groups=groups,
            class_weight=self.class_weight,
            rng=rng,
            blocks=blocks,
            sites=sites,
        )
