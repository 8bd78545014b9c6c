"""Fitting rows of the atlas's tables again, from a folder's stored sets and design."""

import json
import random
from collections.abc import Callable, Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Any

from sievelab.errors import SievelabError
from sievelab.resampling.fits import Row
from sievelab.studies.atlas.arms import SKIPPED, arm_name
from sievelab.studies.atlas.design import Design
from sievelab.studies.atlas.fitting import fit_arms

DESIGN = "tables/atlas_design.json"
TABLES = ("tables/atlas.parquet", "tables/atlas_cohorts.parquet", "tables/atlas_simulated.parquet")
KEYS = ["dataset", "method", "size_rule", "learner", "split"]


def recompute_rows(folder: Path, count: int, rng: random.Random, may_run: Callable[[str, Any], bool]) -> Iterator[Row]:
    """One row each of random arms and trials. `may_run` is given a name and the settings behind it."""
    try:
        design = Design.from_json(json.loads((folder / DESIGN).read_bytes()))
    except (OSError, ValueError, LookupError, TypeError):
        raise SievelabError(f"{DESIGN} is missing or damaged") from None
    sets = [plan for plan in design.sets if may_run(f"{plan.name} in the atlas", plan.cell)]
    allowed = [place for place, arm in enumerate(design.arms) if may_run(f"{arm_name(arm)} in the atlas", asdict(arm))]
    rng.shuffle(sets)
    for place, plan in enumerate(sets):
        trials = [(name, each) for name, own in design.read_trials(plan, folder / "data").items() for each in own]
        wanted, arms = -(-count // (len(sets) - place)), design.arms_on(plan)
        for arm in rng.sample(allowed, len(allowed)) if trials else ():
            name, trial = rng.choice(trials)
            if rows := [row for row in fit_arms(name, [trial], [arms[arm]], None) if row["status"] != SKIPPED]:
                yield {key: value for key, value in rng.choice(rows).items() if key != "seconds"}
                count, wanted = count - 1, wanted - 1
            if not wanted:
                break
        if not count:
            return
