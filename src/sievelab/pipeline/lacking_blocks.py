"""Samples that lack a block: which are kept, with the block at its training means, and which are left out."""

from dataclasses import replace

import numpy as np

from sievelab.errors import SievelabError
from sievelab.names import counted, listing
from sievelab.pipeline.association import follow_outcome
from sievelab.task.task import Task, taken

LEVEL = 0.01
"""The p-value at which having a block is taken to follow the outcome."""


def settle_lacking(task: Task) -> Task:
    """They go if they are the majority, or differ in their outcome from those that have the block."""
    for block in task.blocks:
        if (measured := task.has_block(block)).all():
            continue
        if _follows_outcome(task, block):
            cause = f"having it follows the {task.outcome.words.noun}"
        elif 2 * measured.sum() < measured.size:
            cause = "fewer than half have it"
        else:
            continue
        lacking, rest = counted(int((~measured).sum()), "sample"), task.take(np.flatnonzero(measured))
        if np.unique(rest.y).size < 2 or np.unique(rest.outcome.strata).size < len(task.classes):
            having = rest.outcome.describe() if measured.any() else "none"
            raise SievelabError(
                f"{task.name}: {lacking} lack {block!r}, and having it would give the {task.outcome.words.noun} away"
                f" (those that have it: {having}). Leave out that assay."
            )
        said = f"Left out {lacking} without {block!r}: {cause} (without it, {_describe_without(task, block)})."
        said += " The model and its figures are for samples like the rest. To use them all, leave out that assay."
        return settle_lacking(replace(rest, notes=(*task.notes, said), warnings=(*task.warnings, said)))
    return replace(task, notes=(*task.notes, *describe_lacking(task)))


def warn_of_lacking(cohort: Task) -> list[str]:
    """A cohort keeps all its samples."""
    return [
        f"Having {block!r} follows the {cohort.outcome.words.noun}, so the results need not hold for samples that have"
        f" every assay (without it, {_describe_without(cohort, block)})."
        for block in cohort.blocks
        if _follows_outcome(cohort, block)
    ]


def _follows_outcome(task: Task, block: str) -> bool:
    return bool(follow_outcome(task.has_block(block)[:, None].astype(float), task.outcome, None)[0] < LEVEL)


def _describe_without(task: Task, block: str) -> str:
    return task.outcome.take(np.flatnonzero(~task.has_block(block))).describe()


def describe_lacking(task: Task) -> list[str]:
    gaps = {block: taken(task.sample_ids, np.flatnonzero(~task.has_block(block))) for block in task.blocks}
    return [
        f"Kept {counted(len(samples), 'sample')} without {block!r}, which counts as average: {listing(samples, 4)}."
        for block, samples in gaps.items()
        if samples
    ]
