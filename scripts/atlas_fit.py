"""Fit methods and learners on every split of each task of one set of the atlas."""

import json
from pathlib import Path
from typing import Any

from sievelab.runtime.script import command
from sievelab.storage.tables import write_rows
from sievelab.studies.atlas.arms import arm_name
from sievelab.studies.atlas.design import Design
from sievelab.studies.atlas.fitting import SCHEMA, fit_arms
from sievelab.studies.atlas.shipped import Agreement, take_shipped


def run(design: Any, folder: Path, agreement: Path | None, timeout: float, out: Path) -> None:
    """`folder` holds the stored sets. What the `agreement` accepts of the shipped results is copied, and not fitted."""
    design = Design.from_json(design)
    (plan,) = design.sets
    agreed = Agreement(**json.loads(agreement.read_bytes()) if agreement else {})
    rows, copied = take_shipped(plan.name, agreed), agreed.arms if plan.name in agreed.sets else []
    if arms := [arm for arm in design.arms_on(plan) if arm_name(arm) not in copied]:
        for name, trials in design.read_trials(plan, folder).items():
            rows += fit_arms(name, trials, arms, timeout)
    write_rows(out, SCHEMA, rows)


if __name__ == "__main__":
    command(run)
