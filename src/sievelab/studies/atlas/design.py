"""What is fitted on which sets: what a job is told, and what an audit needs to fit it again."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

import numpy as np

from sievelab.resampling.arms import Arm
from sievelab.resampling.splits import Trial
from sievelab.studies.atlas.arms import PLANTED
from sievelab.studies.atlas.sets import SetPlan
from sievelab.studies.atlas.tasks import list_tasks
from sievelab.studies.atlas.trials import Replicate, planted_trials, real_trials, simulated_trials
from sievelab.task.stored import read_task


@dataclass(frozen=True)
class Design:
    sets: Sequence[SetPlan]
    arms: Sequence[Arm]
    splits: int
    test_fraction: float
    seed: int

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> Self:
        sets, arms = [SetPlan(**each) for each in stored["sets"]], list(map(Arm.from_json, stored["arms"]))
        return cls(**{**stored, "sets": sets, "arms": arms})

    def arms_on(self, plan: SetPlan) -> list[Arm]:
        """With the set's transform, unless effects are planted after that."""
        steps = None if plan.role == PLANTED else plan.steps
        return [replace(arm, spec=replace(arm.spec, steps=steps)) for arm in self.arms]

    def read_trials(self, plan: SetPlan, folder: Path) -> dict[str, Sequence[Trial | Replicate]]:
        """Of each of the set's tasks, by name. `folder` holds the stored sets."""
        if plan.cell:
            return {plan.name: simulated_trials(plan.cell, self.splits, self.seed)}
        stored, splitting = read_task(folder / f"{plan.data}.parquet"), (self.splits, self.test_fraction, self.seed)
        if not stored.available:
            return {}
        if plan.role == PLANTED:
            host = replace(stored.own(), name=plan.name)
            return {plan.name: list(planted_trials(host, plan.steps or {}, *splitting))}
        true = json.loads((folder / f"{plan.data}.truth.json").read_bytes()) if plan.entry else None
        tasks = list_tasks(plan.name, plan.role, stored)
        return {task.name: real_trials(task, true and np.array(true), *splitting) for _, task in tasks}
