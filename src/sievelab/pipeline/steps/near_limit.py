"""Leaving out the features whose gaps would bring back a level that was scaled away.

A weakly loaded or shallow sample has more values beyond the limit of detection, be they written as empty cells, as 0,
as half of the limit or as a Ct of 40. Scaling cannot undo that, whether we did it or the table came scaled. So where
the samples' level, or the faintest values that they show, follow the outcome (p < 0.05), the features that have such
gaps near the limit are left out, unless they follow the outcome within fifths of that level too.

Numbers count as gaps only in a table that is large enough to be scaled, and in which 30 features have none. Counts and
shares have their own logarithms, which do not show the depth. Only the labels of a split's training samples are seen.
"""

from typing import Any

import numpy as np

from sievelab.arrays import Mask, Matrix, Vector
from sievelab.pipeline.assay import some_columns
from sievelab.pipeline.association import follow_outcome
from sievelab.pipeline.detection import FEWEST_GAPS, find_limit, find_piles
from sievelab.pipeline.step import Moments, Progress, Step, run_steps
from sievelab.pipeline.steps.normalize import Normalize, ranks
from sievelab.pipeline.steps.scale import FEWEST_FEATURES, FEWEST_REFERENCES, ScaleSamples
from sievelab.stats.multiplicity import step_up

LEVEL = 0.05
"""The p-value at which the samples' levels may follow the outcome. It is lenient, as a miss gives a false signal."""

RATE = 0.01
"""The false discovery rate among the features that stay all the same."""

BANDS = 5

LEVEL_IN_GAPS = "near the detection limit, where gaps would bring back the overall level, which follows the outcome"


class LeaveOutNearLimit(Step):
    order = 26

    @classmethod
    def wanted(cls, options: Any, batched: bool) -> bool:
        return options.impute == "auto"

    @classmethod
    def fit(cls, training: Progress) -> None:
        if not training.outcome or not (gaps := _find_gaps(training)).any():
            return
        X = np.where(gaps, np.nan, training.values)
        side, near = find_limit(X, moments := Moments.of(X))
        if not side or not (levels := _measure_levels(training, X, side)):
            return
        chances = follow_outcome(ranks(np.array(levels)).T, training.outcome, training.batches)
        gappy = (gaps & (near | ~np.isnan(training.values))).any(axis=0)  # Once scaled, a floor is the level itself.
        if chances.min() >= LEVEL or not gappy.any():
            return
        bands = (BANDS * ranks(levels[chances.argmin()][None])[0]).astype(int)
        strata = [f"{band} {batch}" for band, batch in zip(bands, training.batches or [""] * len(X), strict=True)]
        beyond = side * (np.fmax.reduce(side * X, axis=0) + moments.sd)
        filled = np.where(gaps, np.nan_to_num(beyond), X)[:, gappy]
        gappy[gappy] = ~step_up(follow_outcome(filled, training.outcome, strata), RATE)
        training.leave_out(LEVEL_IN_GAPS, ~gappy)


def _is_levelled(training: Progress) -> bool:
    """Whether the samples' overall level is taken to be technical, and their logarithms may yet show it."""
    options = training.options
    if options.normalize != "auto" or options.scale_samples is False:
        return False
    plain = training.assay.kind not in ("counts", "shares") and not any(isinstance(x, Normalize) for x in training.done)
    return plain and training.raw.shape[1] >= FEWEST_FEATURES["intensities"]


def _find_gaps(training: Progress) -> Mask:
    gaps = np.isnan(training.values)
    if _is_levelled(training):
        shares = {side: find_piles(some_columns(training.raw), side).mean() for side in (-1, 1)}
        if shares[side := max(shares, key=shares.__getitem__)] >= FEWEST_GAPS:
            both = gaps | find_piles(training.raw, side)
            return both if np.count_nonzero(~both.any(axis=0)) >= FEWEST_REFERENCES else gaps
    return gaps


def _measure_levels(training: Progress, detected: Matrix, side: int) -> list[Vector]:
    """What the samples were scaled by, and where each one's faintest hundredth of the values ends."""
    levels = [
        step.levels(run_steps(training.done[:place], training.raw, None))
        for place, step in enumerate(training.done)
        if isinstance(step, ScaleSamples)
    ]
    if _is_levelled(training):
        place = 4 + detected.shape[1] // 100
        levels.append(np.partition(np.nan_to_num(-side * detected, nan=np.inf), place, axis=1)[:, place])
    return levels
