"""The one model that an evaluation recommends, fitted on all the samples."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from sievelab.evaluation.judging import Judge, Scores
from sievelab.evaluation.panel import correct_for_choice, smallest_within, stand_ins
from sievelab.evaluation.plan import GUESS, PANELS, Key
from sievelab.evaluation.predictions import pooled
from sievelab.evaluation.results import Results
from sievelab.pipeline.fitted import FittedPipeline
from sievelab.pipeline.pipeline import Pipeline
from sievelab.pipeline.status import watch_solvers
from sievelab.resampling.measures import MEASURES, measured
from sievelab.resampling.seeds import generator
from sievelab.stats.intervals import Estimate


@dataclass(frozen=True)
class Recommendation:
    key: Key
    size: int | None
    """Of the panel; None for the full model."""
    chosen: bool
    """Whether the splits picked it among several. `performance` then allows for that."""
    performance: Mapping[str, Estimate]
    pipeline: Pipeline
    fitted: FittedPipeline
    members: pd.DataFrame
    """By column, best first: each member's weight, how often it was chosen, and what could stand in for it."""


def recommend(results: Results, judge: Judge, candidates: Mapping[Key, Scores]) -> Recommendation:
    """The first of the candidates that is within the margin of the last."""
    plan, task, told = results.plan, results.task.own(), judge.yardstick.told
    chosen = smallest_within(np.array([np.nanmean(own[told]) for own in candidates.values()]), told, judge.margin)
    key, corrections = list(candidates)[chosen], {}
    if len(candidates) > 1:
        (rows, *_), predictions = zip(*(pooled(results.fits[key]) for key in candidates), strict=True)
        corrections = correct_for_choice(results.task, rows, predictions, chosen, told, judge.margin)
    performance = {
        name: _corrected(name, plain, corrections.get(name, 0.0))
        for name in candidates[key]
        if name in MEASURES and not np.isnan((plain := judge.level(name, candidates[key])).value)
    }
    if task.outcome.kind == "binary" and not judge.beats_chance(candidates[key]):
        performance |= _reach_to_guess(results, performance)
    size, spec = key.size, plan.arms[PANELS.of_blocks(key.blocks) if key.size else key].spec
    pipeline = (replace(spec, size_rule=size) if size else spec).build()
    with watch_solvers(f"the recommended model failed on all the samples of {task.name}"):
        fitted = pipeline.fit(task, generator(plan.seed, "method"))
    members = _members(results, key, fitted) if size else pd.DataFrame(index=[])
    return Recommendation(key, size, len(candidates) > 1, performance, pipeline, fitted, members)


def _corrected(name: str, plain: Estimate, correction: float) -> Estimate:
    """The correction is itself uncertain, so the interval holds those with and without it."""
    moved = [plain.value + correction, plain.low + min(correction, 0), plain.high + max(correction, 0)]
    return Estimate(*np.clip(moved, *MEASURES[name].range).tolist())


def _reach_to_guess(results: Results, performance: Mapping[str, Estimate]) -> dict[str, Estimate]:
    """A model without a signal may call every sample the larger class, even if the splits' models did not."""
    task, plan = results.task.own(), results.plan
    guess = plan.arms[GUESS].spec.build().fit(task, generator(plan.seed, "method")).predict(task)
    rates = {} if np.allclose(guess.decisions, 0) else measured(task.outcome, guess, ["sensitivity", "specificity"])
    return {
        name: replace(own, low=min(own.low, rate), high=max(own.high, rate))
        for name, own in performance.items()
        if (rate := rates.get(name)) is not None
    }


def _members(results: Results, key: Key, fitted: FittedPipeline) -> pd.DataFrame:
    task, kept, offered = results.task.own(), fitted.selection.features, fitted.preprocessor.features
    near = stand_ins(fitted.preprocessor.apply_to_all(task.X, task.batches), kept)
    weights = np.atleast_2d(fitted.model.weights[: kept.size].T)
    names = ["weight"] if len(weights) == 1 else [f"weight_{name}" for name in task.classes]
    table = pd.DataFrame(dict(zip(names, weights, strict=True)), index=fitted.features).assign(
        frequency=results.selected[key].frequency[fitted.features],
        stand_ins=["; ".join(f"{task.feature_names[offered[j]]} (r = {r:.2f})" for j, r in others) for others in near],
    )
    return table.loc[fitted.ranking[: kept.size]] if fitted.ranking is not None else table
