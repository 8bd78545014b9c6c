"""The one table of features: what a fitted pipeline made of each, and how it differs between the classes."""

import numpy as np

from sievelab.arrays import Data, Indices, column_blocks
from sievelab.methods.agreement import AGREEMENT, heterogeneity, site_effects
from sievelab.pipeline.fitted import FittedPipeline
from sievelab.resampling.measures import effects
from sievelab.task.sites import centre_within
from sievelab.task.task import Task


def feature_table(task: Task, fitted: FittedPipeline) -> tuple[dict[str, np.ndarray], dict[str, np.ndarray]]:
    """Columns with an entry for each of the task's features, None where one has none; and the method's evidence."""
    n, selection, preprocessor = task.X.shape[1], fitted.selection, fitted.preprocessor

    def spread(values: np.ndarray, features: Indices) -> np.ndarray:
        column = np.full(n, None)
        column[features] = values
        return column

    table = {"feature": np.array(task.feature_names, object)}
    if fitted.ranking is not None:
        table["rank"] = spread(np.arange(1, fitted.ranking.size + 1), fitted.ranking)
    table["selected"] = np.isin(np.arange(n), fitted.features)
    if selection.scores is not None:
        table["score"] = spread(selection.scores, preprocessor.features)
    if not fitted.model.basis:
        weights = fitted.model.weights[: fitted.features.size]
        names = ["weight"] if weights.ndim == 1 else [f"weight_{name}" for name in task.classes]
        table |= {
            name: spread(column, fitted.features) for name, column in zip(names, np.atleast_2d(weights.T), strict=True)
        }
    parts = [
        _differences(block, task) for block in column_blocks(preprocessor.apply(task.X, task.batches, np.arange(n)))
    ]
    differences = {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
    evidence = {name: spread(values, fitted.features) for name, values in selection.evidence.items()}
    evidence |= {name: spread(values, preprocessor.features) for name, values in selection.statistics.items()}
    if len(task.classes) == 2 and "difference" in evidence:  # Allowing for the design can reverse a sign.
        adjusted = evidence.get("statistic", evidence["difference"]).astype(float)
        differences["higher_in"] = np.select([adjusted < 0, adjusted > 0], task.classes, differences["higher_in"])
    evidence |= {name: differences.pop(name) for name in AGREEMENT if name in differences}
    return table | differences, evidence


def _differences(values: Data, task: Task) -> dict[str, np.ndarray]:
    """Where there are sites: within them, and how far they agree."""
    if (sites := task.site_codes) is None:
        return effects(values, task.outcome)
    by_site = site_effects(values, task.outcome, sites, task.units)
    return effects(centre_within(values, sites), task.outcome) | heterogeneity(*by_site)
