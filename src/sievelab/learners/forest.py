"""scikit-learn's random forest (Breiman 2001), calibrated on its out-of-bag votes.

With groups those votes would leak, so each inner fold grows a quarter of the `trees` (200). Trees can know an adjusted
batch by its tied values, so with batches the forest learns only how a sample's outcome departs from its batch's mean.
On noise in ten batches of 8, mostly of one class, its AUC is then 0.54 (standard error 0.02), and 0.83 without that.
"""

from dataclasses import dataclass
from functools import partial
from typing import Any, ClassVar

import numpy as np

from sievelab.arrays import Data, Indices, Matrix, dense
from sievelab.errors import SievelabError
from sievelab.learners.parts.black_box import Scorer, fit_black_box, log_odds
from sievelab.learners.parts.cross_fitting import check_learnable, out_of_fold, tuning_folds
from sievelab.learners.parts.model import Model
from sievelab.methods.costs import ClassWeight
from sievelab.task.declarations import Takes
from sievelab.task.outcomes import Classes, Outcome

FEWEST_TREES = 20
"""With fewer, some samples would be in every bag."""


@Takes(outcomes=("binary", "multiclass", "continuous"), keywords=("batches",))
@dataclass(frozen=True)
class Learner:
    trees: int = 200
    class_weight: ClassWeight = None
    linear: ClassVar[bool] = False

    def __post_init__(self) -> None:
        if not (isinstance(self.trees, int) and self.trees >= FEWEST_TREES):
            raise SievelabError(f"trees must be a whole number of at least {FEWEST_TREES}, not {self.trees!r}")

    def fit(
        self,
        X: Data,
        y: Outcome,
        *,
        covariates: Matrix | None,
        groups: Indices | None,
        rng: np.random.Generator,
        batches: Indices | None = None,
    ) -> Model:
        """Trees can know an adjusted batch by its tied values, so they learn only how a sample departs from it."""
        check_learnable(y, groups)

        def grow(table: Matrix, rows: Indices, trees: int, oob_score: bool = False) -> Any:
            own = y.take(rows)
            target = None if batches is None else _within_batches(own, batches[rows])
            return _grow(table[rows], own, target, trees, rng, oob_score)

        def cross_fit(table: Matrix) -> tuple[Scorer, np.ndarray]:
            forest = grow(table, np.arange(len(table)), self.trees, oob_score=groups is None)
            if groups is None:
                votes = getattr(forest, "oob_decision_function_", None)
                return partial(_scores, forest), forest.oob_prediction_ if votes is None else log_odds(votes)

            def score(train: Indices, test: Indices) -> np.ndarray:
                return _scores(grow(table, train, self.trees // 4), table[test])

            # A sample that is out of the bag has others of its group in it.
            shape = (len(table), *y.score_shape)
            return partial(_scores, forest), out_of_fold(score, tuning_folds(y, rng, groups), shape)

        return fit_black_box(
            cross_fit, dense(X), y, covariates=covariates, groups=groups, class_weight=self.class_weight, rng=rng
        )


def _within_batches(y: Outcome, batches: Indices) -> np.ndarray:
    """The outcome less its mean in each batch."""
    members = batches[:, None] == np.unique(batches)
    return (y.responses - members @ (members.T @ y.responses / members.sum(axis=0)[:, None])).reshape(
        -1, *y.score_shape
    )


def _grow(
    X: Matrix, y: Outcome, target: np.ndarray | None, trees: int, rng: np.random.Generator, oob_score: bool
) -> Any:
    """Of the outcome, or by regression on a `target` in its place."""
    from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor

    options = {"random_state": int(rng.integers(2**31)), "oob_score": oob_score}
    X = np.asfortranarray(X, np.float32)
    if isinstance(y, Classes) and target is None:
        return RandomForestClassifier(trees, **options).fit(X, y.codes)
    # Breiman's third of the features at each split, bounded so that a wide table costs what it does for classes.
    tried = max(1, min(X.shape[1] // 3, int(3 * np.sqrt(X.shape[1]))))
    forest = RandomForestRegressor(trees, max_features=tried, min_samples_leaf=2, **options)
    return forest.fit(X, y.target if target is None else target)


def _scores(forest: Any, X: Matrix) -> np.ndarray:
    return log_odds(forest.predict_proba(X)) if hasattr(forest, "predict_proba") else forest.predict(X)
