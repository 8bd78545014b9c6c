"""What is decided about a design unasked: which columns are no features, the groups, and the batches."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from sievelab.arrays import Indices, columns, dense
from sievelab.blocks import name_features
from sievelab.datasets.clinical import CLINICAL
from sievelab.design.batches import are_namesakes, batches_to_adjust, same_levels
from sievelab.design.columns import batches_in_ids, combined_levels, undeclared_columns
from sievelab.design.nonfeatures import as_cells, outcome_copies, sample_facts
from sievelab.design.replicates import Replicates, find_replicates
from sievelab.design.values import finished_values
from sievelab.errors import SievelabError
from sievelab.methods.standardize import standardize
from sievelab.names import counted, flags, listing, name_key
from sievelab.options import NONE
from sievelab.pipeline.preprocessing import Steps
from sievelab.task.task import Task, taken


@dataclass(frozen=True)
class Decision:
    kind: Literal["left_out", "group", "batch"]
    columns: Sequence[str]
    """Those that it rests on, or leaves out."""
    action: str
    """A sentence for the answer and the methods paragraph."""
    undo: str
    """The flags that turn it off."""
    advice: str = ""

    def __str__(self) -> str:
        return f"{self.action} {self.undo} turns that off.{self.advice}"


@dataclass(frozen=True)
class Design:
    """How a task came by its groups and batches."""

    group: str | None = None
    """What the user named, if anything."""
    batch: str | None = None
    decisions: Sequence[Decision] = ()
    replicates: Sequence[Replicates] = ()

    def columns(self, kind: str) -> list[str]:
        """Those behind the groups or the batches, be they named or found, or those that were left out."""
        named = {"group": self.group, "batch": self.batch}.get(kind)
        found = [name for decision in self.decisions if decision.kind == kind for name in decision.columns]
        return [named] if named and named != NONE else found


def settle(task: Task, steps: Steps, asked: Design, keep: Collection[str] = ()) -> tuple[Task, Design]:
    """The task as it is to be fitted. What the user has `asked` for prevails, and features to `keep` stay."""
    task, decisions = _without_nonfeatures(task, keep)
    task = replace(task, sample_info={**task.sample_info, **batches_in_ids(task.sample_ids, task.sample_info)})
    replicates: list[Replicates] = []
    if task.y.size >= 4 and not (asked.group and asked.batch):
        Z = standardize(finished_values(task, steps))[0]
        if not asked.group and (replicates := find_replicates(task, Z, undeclared_columns(task))):
            task = replace(task, groups=name_groups(task, replicates[-1].units))
            decisions.append(grouping(replicates))
        if not asked.batch and (found := batches_to_adjust(task, Z, undeclared_columns(task))):
            names = [batch.column.name for batch in found]
            task = replace(task, batches=combined_levels([task.sample_info[name] for name in names]))
            if task.sites and are_namesakes(task, Z, task.batches or ()):
                names[:0] = [name for name, cells in task.sample_info.items() if same_levels(cells, task.sites)][:1]
                task = replace(task, batches=combined_levels([task.sample_info[name] for name in names]))
            reasons = " and ".join(f"{batch.column.name!r}, which {batch.reason}" for batch in found)
            places = [batch.column.name for batch in found if batch.column.role == "place" and not task.sites]
            advice = f" For a model that works at another site, give {flags('--site', places[:1])}." if places else ""
            action = f"The values were adjusted for {reasons}{', at each site apart' * (len(names) > len(found))}."
            decisions.append(Decision("batch", names, action, f"--batch {NONE}", advice))
    return task, replace(asked, decisions=decisions, replicates=replicates)


def name_groups(task: Task, units: Indices) -> tuple[str, ...]:
    """Each after its first sample, with a number, as ids may repeat."""
    first = np.unique(units, return_index=True)[1]
    return tuple(f"{unit + 1}: {task.sample_ids[first[unit]]}" for unit in units)


def grouping(replicates: Sequence[Replicates], samples: str = "Samples") -> Decision:
    units, names = replicates[-1].units, [own.candidate.name for own in replicates if own.candidate]
    action = (
        f"{samples} that {', or '.join(own.reason for own in replicates)} were kept together, which makes"
        f" {counted(int(units.max()) + 1, 'independent group')} of {units.size:,} samples."
    )
    return Decision("group", list(filter(None, names)), action, f"--group {NONE}")


def _without_nonfeatures(task: Task, keep: Collection[str]) -> tuple[Task, list[Decision]]:
    """Facts about the samples join the columns that describe them, and may yet be their groups or batches."""
    wanted, decisions = set(map(name_key, keep)), []
    copies = [name for name in outcome_copies(task) if name_key(name) not in wanted]
    of_blocks = (name for block in task.blocks for name in name_features(block, sample_facts(task.block(block))))
    facts = [
        name
        for name in (of_blocks if task.blocked else sample_facts(task))
        if name_key(name) not in wanted and name not in copies
    ]
    if copies or facts or wanted:
        task = replace(task, warnings=tuple(text for text in task.warnings if not text.startswith(CLINICAL)))
    if not (copies or facts):
        return task, []
    for names, what in ((copies, f"the {task.outcome.words.noun} in another form"), (facts, "facts about the samples")):
        if names:
            action = f"Left out of the features, as {what} and no part of the assay: {listing(names, 30)}."
            decisions.append(Decision("left_out", names, action, flags("--keep", ["NAME"] if names[2:] else names)))
    kept = np.flatnonzero(~np.isin(task.feature_names, [*copies, *facts]))
    if not kept.size:
        raise SievelabError(f"{task.name}: no feature is left. {decisions[0]}")
    described = {
        name: as_cells(dense(columns(task.X, np.array([task.feature_names.index(name)])))[:, 0]) for name in facts
    }
    task = replace(
        task,
        X=columns(task.X, kept),
        feature_names=taken(task.feature_names, kept),
        feature_info={name: taken(cells, kept) for name, cells in task.feature_info.items()},
        sample_info={**described, **task.sample_info},
    )
    return task, decisions
