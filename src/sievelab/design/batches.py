"""Technical columns: which to adjust for, which cannot be told from the outcome, and which are too small.

A column is technical if its name, or a word that all its values share, says batch, plate, run, chip, lane, site,
centre, study or the like; `tumour site` is not. It matters if it follows the outcome (p < 0.01, by Pearson's, Kruskal
and Wallis's or the log-rank test), or explains 3% of the variance within classes, beyond 200 permutations.

Its share is the variance in the outcome that it explains beyond chance. It crosses the outcome, and is adjusted for, if
that is under 0.9 and no set of classes has its batches to itself. Several such columns are combined, and samples
without a value make one more batch.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from sievelab.arrays import Matrix
from sievelab.design.association import Association, association, between_share, independent_rows
from sievelab.design.candidates import SMALL_BATCH
from sievelab.design.columns import Column, determines, merge
from sievelab.design.confounding import NEARLY_ALL, contrast
from sievelab.design.warning import DesignWarning
from sievelab.methods.standardize import standardize
from sievelab.names import counted, flags
from sievelab.pipeline.steps.batches import SMALLEST_BATCH
from sievelab.task.sites import count_varying
from sievelab.task.task import Task

LEVEL = 0.01
STRONG_TIE = 0.25
"""A Cramér's V of 0.5."""

MANY_BATCHES = 0.1
"""The share of the samples' degrees of freedom, spent on batch means, from which a p-value of 1e-4 is halved."""

VISIBLE = 0.03
"""The share of the variance within classes, beyond chance, from which a batch effect is worth removing."""

PERMUTATIONS = 200


@dataclass(frozen=True)
class Batch:
    """A technical column that could explain a result, or hide one."""

    column: Column
    tie: Association
    """None beyond chance has a share of 0."""
    effect: float
    """The share of the variance within strata that it explains."""
    crosses: bool
    """Whether the outcome varies within its levels, so that the two can be told apart."""
    reason: str


def find_batches(task: Task, Z: Matrix, columns: Sequence[Column]) -> list[Batch]:
    """Those that matter most come first. Z is standardised. Batches that are held out whole cannot leak."""
    candidates = [column for column in columns if column.is_technical]
    found = []
    for column in candidates:
        if _is_held_out(task, column):
            continue
        tie, effect = association(task, column), _effect(task, Z, column)
        crosses = _crosses(task, column, tie)
        if not crosses or tie.p_value < LEVEL / len(candidates):
            reason = f"follows the {task.outcome.words.noun} ({contrast(task, column, tie)})"
            found.append(Batch(column, tie, effect, crosses, reason))
        elif effect >= VISIBLE:
            found.append(Batch(column, Association(), effect, True, f"explains {effect:.0%} of the variance"))
    return sorted(found, key=lambda batch: (batch.crosses, -batch.tie.share, -batch.effect))


def batches_to_adjust(task: Task, Z: Matrix, columns: Sequence[Column]) -> list[Batch]:
    """The fewest that account for the rest, as far as their combinations stay large and cross the outcome."""
    found, chosen, codes = find_batches(task, Z, columns), list[Batch](), np.zeros(task.y.size, np.intp)
    if not all(batch.crosses for batch in found):
        return []
    for batch in sorted(found, key=lambda batch: (not batch.tie.share, -batch.column.levels)):
        both = np.unique(codes * (batch.column.levels + 1) + batch.column.codes + 1, return_inverse=True)[1]
        joint = Column("", both, None)
        large = both.size >= (SMALLEST_BATCH if batch.tie.share else SMALL_BATCH) * joint.levels
        if both.max() > codes.max() and large and _crosses(task, joint, association(task, joint)):
            chosen, codes = [*chosen, batch], both
    return chosen


def are_namesakes(task: Task, Z: Matrix, batches: Sequence[str]) -> bool:
    """Whether batches of one name at different sites differ in their effects, as two laboratories' plates 1 do."""
    if (sites := task.site_codes) is None or determines(codes := np.unique(batches, return_inverse=True)[1], sites):
        return False
    shared, own = (Column("", np.unique(x, return_inverse=True)[1], None) for x in (codes, codes * sites.size + sites))
    return SMALLEST_BATCH * own.levels <= sites.size and _effect(task, Z, own) > _effect(task, Z, shared) + VISIBLE


def declared_batch_warnings(task: Task) -> list[DesignWarning]:
    if not task.batches:
        return []
    name = next((name for name, cells in task.sample_info.items() if same_levels(cells, task.batches)), "")
    column = Column(name, np.unique(task.batches, return_inverse=True)[1], None)
    what, sizes, tie = task.outcome.words.noun, np.bincount(column.codes), association(task, column)
    instead = f"{flags('--group', [name]) if name else '--group'} in place of --batch"
    found = []
    if not _crosses(task, column, tie):
        found.append(_confounded(task, column, f"The batches follow the {what} ({contrast(task, column, tie)})"))
    elif _is_close(tie):
        message = (
            f"Batch and {what} go together ({contrast(task, column, tie)}), so adjusting for the batches removes part"
            " of any true difference too. The result is what is left within them."
        )
        found.append(DesignWarning("batch", message))
    lone, samples = int((sizes == 1).sum()), column.codes.size
    if sizes.size - 1 > MANY_BATCHES * samples:
        found.append(
            DesignWarning(
                "batch",
                f"The {sizes.size:,} batches of these {samples:,} samples are too small to adjust well: their means use"
                f" up {sizes.size / samples:.0%} of the information, and tests that do not allow for that (all but"
                f" `moderated`) give p-values that are too small. Give --batch a coarser column, or use {instead}.",
                invalidates=sizes.size > samples / 2,
            )
        )
    elif small := int(sizes[sizes < SMALLEST_BATCH].sum()):
        found.append(
            DesignWarning(
                "batch",
                f"Batches of one or two, too small to adjust well, hold {counted(small, 'sample')}"
                f"{', and a model learns nothing from one that is alone' if lone else ''}."
                " Merge them with their nearest batches in the column that --batch names.",
            )
        )
    return found


def follows_closely(task: Task) -> bool:
    """Whether the batches that are adjusted for explain much of the outcome."""
    if not task.batches:
        return False
    return _is_close(association(task, Column("", np.unique(task.batches, return_inverse=True)[1], None)))


def _is_close(tie: Association) -> bool:
    return tie.p_value < LEVEL and tie.share >= STRONG_TIE


def site_warnings(task: Task) -> list[DesignWarning]:
    """A model learns within the sites, so the outcome must vary there."""
    if (codes := task.site_codes) is None:
        return []
    column, what = Column("", codes, None), task.outcome.words.noun
    tie = association(task, column)
    if _crosses(task, column, tie) and count_varying(task.outcome, codes):
        return []
    message = (
        f"The site all but gives the {what}, so their effects cannot be told apart. That takes sites in which the"
        f" {what} varies."
    )
    return [DesignWarning("sites", message, invalidates=True)]


def undeclared_batch_warnings(task: Task, Z: Matrix, columns: Sequence[Column]) -> list[DesignWarning]:
    """Of the technical columns that are not adjusted for, the one that matters most."""
    if not (found := find_batches(task, Z, columns)):
        return []
    batch = found[0]
    finding = f"The column {batch.column.name!r} looks like a batch and {batch.reason}"
    if not batch.crosses:
        return [_confounded(task, batch.column, finding)]
    harm = "its effect can pass for a true difference" if batch.tie.share else "it can hide a true difference"
    advice = f"Give {flags('--covariates' if task.batches else '--batch', [batch.column.name])}"
    message = f"{finding}. It is not adjusted for, so {harm}. {advice}."
    return [DesignWarning("batch", message, invalidates=batch.tie.share >= STRONG_TIE and batch.effect >= VISIBLE)]


def _confounded(task: Task, column: Column, finding: str) -> DesignWarning:
    what = task.outcome.words.noun
    advice = f"That takes batches in which the {what} varies."
    if column.name and _can_hold_out(task, column):
        advice = f"{flags('--group', [column.name])} --batch none tests a model on batches that it has not seen."
    return DesignWarning("batch", f"{finding}, and their effects cannot be told apart. {advice}", invalidates=True)


def _crosses(task: Task, column: Column, tie: Association) -> bool:
    """Not where it all but gives a class, or where some classes never share a batch with the others."""
    if tie.p_value >= LEVEL and SMALLEST_BATCH * column.levels > column.known.sum():
        return True
    rows = np.flatnonzero(column.known)
    apart = bool(task.classes) and merge(task.outcome.strata[rows], column.codes[rows]).any()
    return tie.share < NEARLY_ALL and not apart


def _effect(task: Task, Z: Matrix, column: Column) -> float:
    """The share of the variance within strata that the column explains beyond chance; 0 if it could be chance."""
    rows = independent_rows(task)
    rows = rows[column.known[rows]]
    if not Z.size:
        return 0.0
    strata, codes = task.outcome.strata[rows], np.unique(column.codes[rows], return_inverse=True)[1]
    residuals = Z[rows, :: 1 + rows.size * Z.shape[1] // 50_000]
    for stratum in np.unique(strata):
        residuals[strata == stratum] -= residuals[strata == stratum].mean(axis=0)
    residuals = standardize(residuals)[0]
    rng, by_stratum, chance = np.random.default_rng(0), np.argsort(strata, kind="stable"), []
    for _ in range(PERMUTATIONS):
        shuffled = np.empty_like(codes)
        shuffled[by_stratum] = codes[np.lexsort([rng.random(rows.size), strata])]
        chance.append(between_share(residuals, shuffled).mean())
    share, usual = between_share(residuals, codes).mean(), np.mean(chance)
    return float((share - usual) / (1 - usual)) if share > max(chance) + 1e-9 else 0.0


def same_levels(cells: Sequence[str], batches: Sequence[str]) -> bool:
    return all(cell.strip().casefold() == batch.casefold() for cell, batch in zip(cells, batches, strict=True))


def _can_hold_out(task: Task, column: Column) -> bool:
    strata = task.outcome.strata
    return all(np.unique(column.codes[strata == stratum]).size >= 5 for stratum in np.unique(strata))


def _is_held_out(task: Task, column: Column) -> bool:
    return bool(task.groups) and determines(column.codes[column.known], task.units[column.known])
