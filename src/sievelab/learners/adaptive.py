"""Ridge regression on the best few, the best many and all features, averaged by how well each predicts.

1. Rank the features by partial correlation with the outcome, and by weight in a ridge model on all of them.
2. Fit ridge regression on the best 1, 4, 16, ... 4,096 of the first ranking, the best 2, 8, 32 and 128 of the second,
   and all features, each at four or more penalties. Classes are fitted by least squares, and survival by Cox's
   likelihood.
3. Repeat both steps in each inner fold, which gives every candidate held-out scores.
4. Add the candidates up, with the mean of two sets of weights: exponential ones, in which the models on all features
   start with half, and non-negative stacking. More than two classes then pass through a shrunken discriminant analysis.
5. Calibrate on held-out scores whose weights were chosen without their own fold.

With ten features that explain 99% of a continuous outcome at 100 x 500, its R² is 0.90 against `enet`'s 0.97.
"""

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
            candidate_sizes,
            covariates=covariates,
            groups=groups,
            class_weight=self.class_weight,
            rng=rng,
            blocks=blocks,
            sites=sites,
        )


def candidate_sizes(n_features: int) -> Sizes:
    """The two rankings alternate, up to half of the features.

    >>> candidate_sizes(5000)
    Sizes(by_correlation=(1, 4, 16, 64, 256, 1024), by_weight=(2, 8, 32, 128))
    """
    ladders = (1, 4, 16, 64, 256, 1024, 4096), (2, 8, 32, 128)
    return Sizes(*(tuple(size for size in ladder if 2 * size <= n_features) for ladder in ladders))
