"""The tasks that a stored set gives. The rules look at the sizes of classes and studies, and at no value."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from sievelab.studies.atlas.arms import PAIR, STUDY
from sievelab.task.outcomes import Classes
from sievelab.task.task import Task

FEWEST_IN_CLASS = 8
"""A study with a smaller class is no task, but the models of the other studies are still tested on it."""


def list_tasks(name: str, role: str, stored: Task) -> Iterator[tuple[str, Task]]:
    """Each with its role: the set or each of its studies, and the same for the two largest of more classes."""
    versions = [(role, "", stored)]
    if len(stored.classes) > 2 and role in ("classification", "block", "cohorts"):
        versions.append((PAIR, f":{PAIR}", _largest_pair(stored)))
    for own_role, suffix, task in versions:
        if role != "cohorts" or not task.batches:
            yield own_role, replace(task, name=name + suffix)
            continue
        for study in dict.fromkeys(task.batches):
            others = np.array(task.batches) != study
            if np.bincount(task.outcome.strata[~others], minlength=len(task.classes)).min() >= FEWEST_IN_CLASS:
                apart = replace(task, batches=None, held_out=others, sample_info={STUDY: task.batches})
                yield STUDY, replace(apart, name=f"{name}:{study}{suffix}")


def _largest_pair(task: Task) -> Task:
    """Of classes of equal size, the one that is declared first."""
    codes = task.outcome.strata
    first, second = sorted(np.argsort(-np.bincount(codes), kind="stable")[:2])
    pair = Classes((codes == second).astype(np.intp), (task.classes[first], task.classes[second]))
    return replace(task, outcome=pair).take(np.flatnonzero((codes == first) | (codes == second)))
