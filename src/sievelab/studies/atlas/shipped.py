"""The built-in methods' results, which come with the package, and the sample by which a run decides to trust them.

They are measures, times and the column numbers of short lists. No value, label or prediction of a sample is among them.
"""

import json
import math
import statistics
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from sievelab.resampling.fits import Row
from sievelab.resampling.measures import MEASURES
from sievelab.storage.rows import rows_of, table_from_rows
from sievelab.storage.tables import opened, write_parts
from sievelab.studies.atlas.arms import LIST_SIZE, REFERENCE, arm_name
from sievelab.studies.atlas.design import Design
from sievelab.studies.atlas.fitting import SCHEMA, fit_arms
from sievelab.studies.atlas.sets import FACTS, SHIPPED, read_facts

BASELINE = f"none/{REFERENCE}"
"""The arm that is fitted again on every task, which checks its values, labels, transform and splits."""
SAMPLED_TASKS = 2
"""Every other arm is fitted again on this many tasks of each kind of outcome."""
TOLERANCE = 1e-4
COUNTED = ("risk", "balanced_error", "concordance")
"""Kept exactly, so that ties with a new method stay ties. Other numbers keep seven digits, and times three."""


@dataclass
class Agreement:
    """The shipped rows of these sets and arms stand in for fits."""

    sets: list[str] = field(default_factory=list)
    arms: list[str] = field(default_factory=list)
    rejected: list[str] = field(default_factory=list)
    """The sets and arms whose sample did not agree."""
    fits: int = 0
    """The size of the sample."""
    slowdown: float = 1.0
    """How much longer the sample took here. Shipped times are multiplied by it."""


def read_shipped(name: str, path: Path = SHIPPED) -> list[Row]:
    with opened(path) as file:
        return rows_of(file.read_row_group(read_facts(path)["sets"].index(name), use_threads=False))


def write_shipped(sets: Mapping[str, Sequence[Row]], facts: Mapping[str, Any], path: Path = SHIPPED) -> None:
    """From the rows of each set's standard job."""
    kept = [each for each in SCHEMA if each.name not in ("rows", "decisions", "probabilities")]
    schema = pa.schema([*kept, ("signature", pa.float64())], {FACTS: json.dumps({**facts, "sets": list(sets)})})
    write_parts(path, schema, (table_from_rows(list(map(_slim, rows)), schema) for rows in sets.values()))


def check_shipped(design: Design, folder: Path, path: Path = SHIPPED) -> Agreement:
    """Fit the first split of a sample of tasks and arms again. `design` holds those that the file may stand in for."""
    first, agreement, ratios = replace(design, splits=1), Agreement(), []
    shipped = {plan.name: _first_splits(read_shipped(plan.name, path)) for plan in design.sets}
    sample, verdicts = set(_draw_sample(shipped)), defaultdict[str, list[bool]](list)
    for plan in design.sets:
        arms, found = {arm_name(arm): arm for arm in first.arms_on(plan)}, defaultdict(list)
        for task, trials in first.read_trials(plan, folder).items():
            for name in (name for name in arms if name == BASELINE or (task, name) in sample):
                rows, stored = fit_arms(task, trials[:1], [arms[name]], None), shipped[plan.name][task, name]
                found[name].append(_agree(rows, stored))
                agreement.fits += len(rows)
                ratios.append(_seconds(rows) / max(_seconds(stored), 1e-6))
        if found and all(found[BASELINE] or [False]):
            agreement.sets.append(plan.name)
            for name, agreed in found.items():
                verdicts[name] += agreed
        elif found:
            agreement.rejected.append(plan.name)
    for name, agreed in verdicts.items():  # An arm that was never tried is neither, and is fitted.
        (agreement.arms if all(agreed) else agreement.rejected).append(name)
    agreement.slowdown = float(np.median(ratios)) if ratios else 1.0
    return agreement


def take_shipped(name: str, agreement: Agreement, path: Path = SHIPPED) -> list[Row]:
    rows = read_shipped(name, path) if name in agreement.sets else []
    return [
        row | {"seconds": row["seconds"] and row["seconds"] * agreement.slowdown}
        for row in rows
        if row["arm"] in agreement.arms
    ]


def _draw_sample(shipped: Mapping[str, Mapping[tuple[str, str], Sequence[Row]]]) -> Iterator[tuple[str, str]]:
    """Tasks and arms. Each arm takes other tasks, from the half on which it is quickest."""
    candidates, rng = defaultdict(list), np.random.default_rng(0)
    for (task, arm), rows in (item for by_arm in shipped.values() for item in by_arm.items()):
        kind = tuple(name for name in MEASURES if rows[0].get(name) is not None)
        candidates[arm, kind].append((_seconds(rows), task))
    for (arm, _), tasks in candidates.items():
        quickest = sorted(tasks)[: len(tasks) // 2 + 1]
        yield from ((quickest[place][1], arm) for place in rng.permutation(len(quickest))[:SAMPLED_TASKS])


def _first_splits(rows: Sequence[Row]) -> dict[tuple[str, str], list[Row]]:
    """By task and arm. Each has its pipeline's median time, since a job's first fit also loads its code."""
    by_arm, by_pipeline = defaultdict[tuple[str, str], list[Row]](list), defaultdict(list)
    for row in rows:
        if row["split"] is not None:
            by_pipeline[row["dataset"], row["arm"], row["size_rule"], row["learner"]].append(row)
    for (task, arm, *_), fits in by_pipeline.items():
        seconds = statistics.median(fit["seconds"] or 0 for fit in fits)
        by_arm[task, arm] += [fit | {"seconds": seconds} for fit in fits if fit["split"] == 0]
    return by_arm


def _seconds(rows: Sequence[Row]) -> float:
    return sum(row.get("seconds") or 0 for row in rows)


def _agree(fitted: Sequence[Row], stored: Sequence[Row]) -> bool:
    ours, theirs = (
        {(row.get("size_rule"), row.get("learner"), row["status"]): row for row in rows}
        for rows in (map(_slim, fitted), stored)
    )
    pairs = [
        [math.nan if (value := side[key].get(name)) is None else value for side in (ours, theirs)]
        for key in ours.keys() & theirs.keys()
        for name in ("size", "signature", *MEASURES)
        if name in theirs[key]
    ]
    new, old = np.reshape(pairs, (-1, 2)).T
    return ours.keys() == theirs.keys() and np.allclose(new, old, TOLERANCE, TOLERANCE, equal_nan=True)


def _slim(row: Row) -> Row:
    """The `signature` of the first split moves with every held-out decision, where an error rate may not."""
    slim = dict(row)
    if row.get("split") == 0 and row.get("decisions") is not None:
        slim["signature"] = float(np.abs(row["decisions"]).mean())
    if (row.get("size_rule"), row.get("learner")) != (str(LIST_SIZE), REFERENCE):
        slim["features"] = None
    for name, value in slim.items():
        if isinstance(value, float) and name not in COUNTED:
            slim[name] = float(np.float16(value)) if name == "seconds" else float(np.float32(value))
    return slim
