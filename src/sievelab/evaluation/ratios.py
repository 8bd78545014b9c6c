"""A panel's weights as a paper reports them: odds ratios, hazard ratios, or changes in the outcome."""

import numpy as np
import pandas as pd

from sievelab.pipeline.fitted import FittedPipeline
from sievelab.task.outcomes import Outcome


def weigh_terms(fitted: FittedPipeline, y: Outcome) -> pd.DataFrame:
    """A row for each feature, by its column, and then each term of the covariates, by its name.

    `per` is a standard deviation of the prepared values, or a level's reference. Of more than two classes, each is set
    against the first.
    """
    terms, levels = fitted.coding.terms, fitted.coding.levels
    deviations = 1 / fitted.standardization.take(fitted.selection.features).scale
    per = [f"{own:.3g}" for own in deviations]
    per += [f"{1 / term.scale:.3g}" if term.level is None else f"against {levels[term.covariate][0]}" for term in terms]
    steps = np.append(np.ones(deviations.size), [1 if term.level is None else term.scale for term in terms])
    effects, title = (fitted.model.weights.T * steps).T, y.words.ratio or "Change in the outcome"
    titles = [title]
    if y.score_shape:
        effects, titles = effects[:, 1:] - effects[:, :1], [f"{name} against {y.names[0]}" for name in y.names[1:]]
    index = [*fitted.features.tolist(), *(term.name for term in terms)]
    return pd.DataFrame(np.exp(effects) if y.words.ratio else effects, index, titles).assign(per=per)
