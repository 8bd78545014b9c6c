"""The assays from which `fit` draws a panel: the fewest that come within the margin of all, as in `evaluate`."""

from dataclasses import replace

import numpy as np
from threadpoolctl import threadpool_limits

from sievelab.evaluation.panel import smallest_within
from sievelab.evaluation.plan import Plan, only_blocks
from sievelab.pipeline.spec import PipelineSpec
from sievelab.resampling import task_scoring
from sievelab.resampling.arms import Arm
from sievelab.resampling.measures import primary_measures
from sievelab.resampling.resample import resample
from sievelab.task.task import Task

SPLITS = 25


def with_fewest_blocks(spec: PipelineSpec, plan: Plan, task: Task) -> PipelineSpec:
    plan = replace(plan, task=task)
    specs = [*(only_blocks(spec, own) for own, width in plan.subsets.items() if width >= spec.size_rule), spec]
    told = primary_measures(task.outcome, plan.source.target.class_weight is not None).told
    with threadpool_limits(1):
        values = [
            [task_scoring.score(trial, fit.row(), [told]).get(told) for (fit,) in fits]
            for trial, fits in resample(plan.trials()[:SPLITS], list(map(Arm, specs)))
        ]
    return specs[smallest_within(np.array(values, float).mean(axis=0), told, plan.options.margin)]
