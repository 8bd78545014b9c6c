"""The assays from which `fit` draws a panel: the fewest that come within the margin of all, as in `evaluate`."""

from dataclasses import replace

import numpy as np
from threadpoolctl import threadpool_limits

from sievelab.arrays import Vector
from sievelab.evaluation.judging import gather_scores
from sievelab.evaluation.panel import keeps_order, smallest_within
from sievelab.evaluation.plan import Plan, only_blocks
from sievelab.names import listing
from sievelab.pipeline.spec import PipelineSpec
from sievelab.resampling import task_scoring
from sievelab.resampling.arms import Arm
from sievelab.resampling.measures import MEASURES, measures_of, primary_measures
from sievelab.resampling.resample import resample
from sievelab.stats.intervals import overlap_interval
from sievelab.stats.verdict import direction
from sievelab.task.task import Task

SPLITS = 25


def with_fewest_blocks(spec: PipelineSpec, plan: Plan, task: Task) -> tuple[PipelineSpec, list[str]]:
    """With a note if an assay is left out. One stays if the full model's proper score is shown to need it."""
    plan, share = replace(plan, task=task), plan.options.test_fraction
    primary = primary_measures(task.outcome, plan.source.target.class_weight is not None)
    full = plan.pipeline("none", "adaptive", "cv", plan.predictors)
    without = [only_blocks(full, [other for other in task.blocks if other != name]) for name in task.blocks]
    *losses, least = (own[primary.proper] for own in _score_splits([*without, full], plan, task))
    gains = (overlap_interval(loss - least, share / (1 - share), 0.9) for loss in losses)
    needed = {name for name, gain in zip(task.blocks, gains, strict=True) if direction(gain) == "above"}
    subsets = [*(own for own, width in plan.subsets.items() if width >= spec.size_rule and needed <= {*own}), ()]
    scores = dict(zip(subsets, _score_splits([only_blocks(spec, own) for own in subsets], plan, task), strict=True))
    subsets = [own for own in subsets if keeps_order(scores[own], scores[()], plan.options.margin)]
    means = np.array([scores[own][primary.told].mean() for own in subsets])
    chosen = smallest_within(means, primary.told, plan.options.margin)
    note = (
        f"The panel draws on {listing(subsets[chosen])} alone: its {MEASURES[primary.told].noun} in random splits is"
        f" {means[chosen]:.3f}, against {means[-1]:.3f} from all. --method forward --learner ridge draws on all."
    )
    return only_blocks(spec, subsets[chosen]), [note] * bool(subsets[chosen])


def _score_splits(specs: list[PipelineSpec], plan: Plan, task: Task) -> list[dict[str, Vector]]:
    with threadpool_limits(1):
        fitted = resample(plan.trials()[: min(SPLITS, plan.splits)], list(map(Arm, specs)))
        rows = [[task_scoring.score(trial, fit.row()) for (fit,) in fits] for trial, fits in fitted]
    return [gather_scores(own, measures_of(task.outcome)) for own in zip(*rows, strict=True)]
