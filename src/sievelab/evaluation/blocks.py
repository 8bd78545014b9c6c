"""What each of several assays is worth: alone, beside the others, and beside the covariates.

Every comparison is between two models on the same splits, by the held-out samples that have the block. A block adds
if the model of all blocks and covariates beats the one without it, by the rule that judges selection.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from sievelab.arrays import Mask
from sievelab.evaluation.judging import Comparison, Judge, Scores, gather_scores
from sievelab.evaluation.plan import ADAPTIVE, CLINICAL, COMBINED, GUESS, Key
from sievelab.evaluation.results import Results
from sievelab.resampling.measures import measured
from sievelab.stats.intervals import Estimate


@dataclass(frozen=True)
class BlockVerdict:
    features: int
    samples: int
    signal: str
    """Of the block alone, as are the measures."""
    alone: Mapping[str, Estimate]
    to_others: Comparison
    """To the other blocks and any covariates together."""
    to_covariates: Comparison | None


def judge_blocks(results: Results, judge: Judge, scores: Mapping[Key, Scores]) -> dict[str, BlockVerdict]:
    task, verdicts = results.task, {}
    full = COMBINED if COMBINED in scores else ADAPTIVE
    for name, columns in task.blocks.items():
        has, rest = task.has_block(name), full.of_blocks([other for other in task.blocks if other != name])
        keys = {GUESS, full, rest, ADAPTIVE.of_blocks([name]), full.of_blocks([name]), CLINICAL} & scores.keys()
        own = {key: scores[key] if has.all() else _among(results, key, has, scores[key]) for key in keys}
        having = task.take(np.intersect1d(np.flatnonzero(has), task.own_rows))
        counts = [np.unique(having.units[members]).size for members in having.outcome.informative]
        fair, alone = replace(judge, counts=counts, units=np.unique(having.units).size), own[ADAPTIVE.of_blocks([name])]
        verdicts[name] = BlockVerdict(
            columns.size,
            having.y.size,
            fair.signal(alone, own[GUESS]),
            {measure: fair.level(measure, alone) for measure in alone if measure != "size"},
            fair.compare(own[full], own[rest], fair.signal(own[full], own[GUESS])),
            fair.compare(own[full.of_blocks([name])], own[CLINICAL]) if CLINICAL in own else None,
        )
    return verdicts


def _among(results: Results, key: Key, chosen: Mask, scores: Scores) -> Scores:
    """The same measures, by some samples alone. A split that holds out none of them has none."""
    rows = []
    for fit in results.fits[key]:
        kept = np.flatnonzero(chosen[fit.rows])
        y = results.task.outcome.take(fit.rows[kept])
        rows.append(measured(y, fit.predictions.take(kept)) if fit.predictions and kept.size else {})
    return {name: np.where(np.isnan(scores[name]), np.nan, own) for name, own in gather_scores(rows, scores).items()}


def by_cost(keys: list[Key], verdicts: Mapping[str, BlockVerdict]) -> list[Key]:
    """Models by their number of assays and then of features, but for those that lack an assay that is shown to add."""
    needed = {name for name, verdict in verdicts.items() if verdict.to_others.verdict == "helps"}
    kept = [key for key in keys if not key.blocks or needed <= set(key.blocks)]
    return sorted(kept, key=lambda key: (len(key.blocks) or np.inf, key.size or np.inf))
