"""One table, put through `evaluate` with no flags but the outcome's, beside what its models do on fresh samples."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from sievelab.errors import SievelabError
from sievelab.evaluation.analysis import Analysis
from sievelab.evaluation.api import OPTIONS
from sievelab.evaluation.feature_tests import run_feature_tests
from sievelab.evaluation.inputs import Inputs
from sievelab.evaluation.plan import ADAPTIVE, GUESS, PANELS, RIDGE, Key
from sievelab.evaluation.results import Results
from sievelab.evaluation.run import Run
from sievelab.pipeline.fitted import FittedPipeline
from sievelab.resampling.arms import Arm
from sievelab.resampling.fits import Row
from sievelab.resampling.measures import MEASURES, measured
from sievelab.resampling.resample import resample
from sievelab.resampling.seeds import derive_seed, generator
from sievelab.studies.verdict.populations import Draw, draw_from_set, simulate
from sievelab.studies.verdict.settings import Cell
from sievelab.task.outcomes import Survival
from sievelab.task.task import Task

INTERVALS = ("gain", *MEASURES)
"""The gain of `adaptive` over ridge, and each measure of the delivered model."""

SCHEMA = pa.schema(
    [
        ("cell", pa.string()),
        ("table", pa.int64()),
        *((name, pa.string()) for name in ("signal", "selection")),
        ("size", pa.int64()),
        *((name, pa.float64()) for name in ("error", "naive", "error_exact", "skill_exact", "false_features")),
        *((f"{name}{part}", pa.float64()) for name in INTERVALS for part in ("", "_low", "_high", "_exact")),
    ]
)


def judged_tables(
    name: str, cell: Cell, numbers: Sequence[int], seed: int, options: Mapping[str, Any], real: Task | None = None
) -> Iterator[Row]:
    """A row of `SCHEMA` for each table. `options` are given to `evaluate`, and `real` is the cell's set, if any."""
    for number in numbers:
        own_seed = derive_seed(seed, "verdict", name, number)
        rng = generator(own_seed, "table")
        draw = draw_from_set(real, cell.samples, rng) if real else simulate(cell, rng)
        frame, flags = as_frame(draw.table)
        run = Run.read(Inputs.of(frame, {}, {**flags, **options, "splits": cell.splits, "seed": own_seed}, OPTIONS))
        row = {"cell": name, "table": number}
        if run.account.faults:
            yield row | {"signal": "withheld"}
            continue
        analysis = _analyse(run, cell)
        if analysis.failures:
            raise SievelabError(f"cell {name}, table {number}: a fit {next(iter(analysis.failures.values()))}")
        yield row | _answers(analysis, draw)


def as_frame(task: Task) -> tuple[pd.DataFrame, dict[str, Any]]:
    """The table as a user would hold it, and the flags that name its outcome."""
    outcome, flags = task.outcome.as_table()
    return pd.DataFrame(task.X, task.sample_ids, task.feature_names).assign(**outcome, **task.sample_info), flags


def _analyse(run: Run, cell: Cell) -> Analysis:
    """Only what the answer rests on is fitted: a panel is never delivered where no signal is found."""
    plan, task = run.plan, run.plan.task
    assert task
    results = Results(plan, task, run.account, run_feature_tests(plan, task))

    def fit(arms: Mapping[Key, Arm]) -> Analysis:
        for _, by_arm in resample(plan.trials(), list(arms.values())):
            for key, own in ((key, own) for key, fits in zip(arms, by_arm, strict=True) for own in fits):
                results.add(key, own)
        return Analysis(results)

    analysis, panels = fit({key: plan.arms[key] for key in (ADAPTIVE, RIDGE, GUESS)}), plan.arms[PANELS]
    sizes = sorted({min(size, task.X.shape[1]) for size in cell.panels or panels.sizes})
    return fit({PANELS: replace(panels, sizes=sizes)}) if analysis.own_signal == "yes" else analysis


def _answers(analysis: Analysis, draw: Draw) -> Row:
    results, judge, delivered = analysis.results, analysis.judge, analysis.recommendation
    assert delivered
    told, proper, fresh = judge.yardstick.told, judge.yardstick.proper, _as_read(draw.fresh, results)

    def on_fresh(fitted: FittedPipeline) -> dict[str, Any]:
        return measured(fresh.outcome, fitted.predict(fresh))

    adaptive, ridge, guess = (
        on_fresh(results.plan.arms[key].spec.build().fit(results.task, generator(results.plan.seed, "method")))
        for key in (ADAPTIVE, RIDGE, GUESS)
    )
    exact = on_fresh(delivered.fitted)
    row = {
        "signal": analysis.signal,
        "selection": analysis.selection.verdict,
        "size": delivered.size,
        "error": delivered.performance[told].value,
        "naive": np.nanmean(analysis.scores[delivered.key][told]),
        "error_exact": exact[told],
        "skill_exact": 1 - adaptive[proper] / guess[proper],
        **analysis.selection.gain.columns("gain"),
        "gain_exact": (ridge[told] - adaptive[told]) * (1 if MEASURES[told].better == "below" else -1),
    }
    for name, estimate in delivered.performance.items():
        row |= estimate.columns(name) | {f"{name}_exact": exact[name]}
    if draw.true is not None:
        false = ~analysis.differences["feature"].isin(np.array(draw.table.feature_names)[draw.true])
        row["false_features"] = false.sum() / max(false.size, 1)
    return row


def _as_read(fresh: Task, results: Results) -> Task:
    """With the features, batches and horizon that `evaluate` settled on."""
    task, batch = results.task, results.account.design.columns("batch")
    place = {name: column for column, name in enumerate(fresh.feature_names)}
    y = replace(fresh.outcome, horizon=task.outcome.horizon) if isinstance(task.outcome, Survival) else fresh.outcome
    X = fresh.X[:, [place[name] for name in task.feature_names]]
    return Task(X, y, batches=fresh.sample_info[batch[0]] if batch else None)
