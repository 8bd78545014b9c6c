"""Whether a test of each feature keeps its false discovery rate on values like these.

Rare or skewed features break a test's assumptions where a class is small or the outcome is skewed too.
"""

import inspect
from dataclasses import replace

import numpy as np
from scipy.special import pdtrc

from sievelab.arrays import columns, dense
from sievelab.datasets.names import counted
from sievelab.evaluation.seeds import generator
from sievelab.methods.selection import Selection
from sievelab.pipeline.pipeline import Pipeline, Training
from sievelab.pipeline.preprocessing import Steps
from sievelab.task.task import Task

MOST_COPIES, MOST_VALUES = 20, 4_000_000
LEVEL = 0.01


def promised_rate(pipeline: Pipeline) -> float | None:
    """The method's parameter `fdr`, if it has one."""
    parameter = inspect.signature(pipeline.method).parameters.get("fdr")
    return pipeline.params.get("fdr", parameter.default) if parameter else None


def excess_by_chance(pipeline: Pipeline, task: Task, training: Training, found: Selection, seed: int) -> float | None:
    """How many features would pass the list's cut by chance, if that is clearly over twice what the rate allows.

    Features are drawn at random and each is shuffled by itself, so the number that pass is nearly Poisson.
    """
    if not (found.features.size and "p_value" in found.statistics and (rate := promised_rate(pipeline))):
        return None
    values, rng = training.values, generator(seed, "method")
    samples, features = values.shape
    drawn = rng.integers(features, size=min(MOST_COPIES * features, max(MOST_VALUES // samples, 1)))
    null = task.with_values(rng.permuted(dense(columns(values, drawn)), axis=0))
    plain = replace(pipeline, steps=Steps(), nested=False)
    tested = plain.select(plain.prepare(null), rng)
    passed = np.count_nonzero(tested.statistics["p_value"] <= found.statistics["p_value"][found.features].max())
    copies = drawn.size / features
    allowed = rate * found.features.size * copies
    return passed / copies if passed > 2 * allowed and pdtrc(passed - 1, allowed) < LEVEL else None


def excess_warning(task: Task, listed: int, by_chance: float) -> str:
    remedy = "--log or --normalize rank" + ("" if task.classes else ", or a transformed outcome")
    return (
        f"The test lists {counted(listed, 'feature')}, but with the values shuffled about {by_chance:,.1f} would pass"
        f" as well. It is misled by rare or skewed features. Leave out the rare ones, and for the skewed try {remedy}."
    )
