"""One simulated table, put through the splits, fits and analysis of `evaluate`, beside its models' exact measures."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa

from sievelab.errors import SievelabError
from sievelab.evaluation.account import Account
from sievelab.evaluation.analysis import Analysis
from sievelab.evaluation.feature_tests import FeatureTests
from sievelab.evaluation.plan import ADAPTIVE, GUESS, PANELS, RIDGE, Key, Plan
from sievelab.evaluation.results import Results
from sievelab.evaluation.settings import configure
from sievelab.pipeline.preprocessing import Steps
from sievelab.resampling.arms import Arm
from sievelab.resampling.fits import Row
from sievelab.resampling.measures import MEASURES
from sievelab.resampling.resample import resample
from sievelab.resampling.seeds import derive_seed, generator
from sievelab.studies.verdict.populations import Population
from sievelab.studies.verdict.settings import Cell
from sievelab.task.outcomes import OUTCOMES

MEASURED_SPLITS = 5
"""How many of a table's splits have their models measured exactly. They share most samples, so more add little."""

INTERVALS = ("error", "gain", "auc", "brier")
"""Named as for classes. For another outcome they hold the measures that are primary in their place."""

SCHEMA = pa.schema(
    [
        ("cell", pa.string()),
        ("table", pa.int64()),
        *((name, pa.string()) for name in ("signal", "selection")),
        *((f"{name}{part}", pa.float64()) for name in INTERVALS for part in ("", "_low", "_high", "_exact")),
        ("skill_exact", pa.float64()),
        *((name, pa.int64()) for name in ("size", "choice")),
        *((f"{name}{part}", pa.float64()) for name in ("naive", "quoted") for part in ("", "_low", "_high")),
        ("candidates_exact", pa.list_(pa.float64())),
    ]
)

Exact = Mapping[Key, Mapping[str, float]]


def judged_tables(name: str, cell: Cell, numbers: Sequence[int], config: Mapping[str, Any]) -> Iterator[Row]:
    """A row of `SCHEMA` for each table. `config` is what `evaluate` would be given."""
    flags = {"outcome": cell.outcome} | {column: column for column in OUTCOMES[cell.outcome].implied_by}
    flags |= {"normalize": "none", "impute": "mean"}  # A model's exact error follows from its weights on plain values.
    population, settings = Population(cell), configure(name, name, flags | {"splits": cell.splits}, config)
    arms = _arms(Plan(name, settings), cell)
    for number in numbers:
        seed = derive_seed(settings.seed, "verdict", name, number)
        analysis, exact = _evaluate(Plan(name, settings.model_copy(update={"seed": seed})), arms, population)
        if analysis.failures:
            raise SievelabError(f"cell {name}, table {number}: a fit {next(iter(analysis.failures.values()))}")
        yield {"cell": name, "table": number} | _answers(analysis, exact) | _panel(analysis, exact)


def _arms(plan: Plan, cell: Cell) -> dict[Key, Arm]:
    """Those that the answers rest on, of all that `evaluate` fits."""
    sizes = sorted({min(size, cell.features) for size in cell.panels or ()})
    panels = {PANELS: replace(plan.arms[PANELS], sizes=sizes)} if sizes else {}
    return {key: plan.arms[key] for key in (ADAPTIVE, RIDGE, GUESS)} | panels


def _evaluate(plan: Plan, arms: Mapping[Key, Arm], population: Population) -> tuple[Analysis, Exact]:
    task, fresh = population.table(generator(plan.seed, "table")), population.fresh(generator(plan.seed, "fresh"))
    plan, exact = plan.on(task), defaultdict(list)
    results = Results(plan, task, Account.of(task, Steps(**plan.steps)), FeatureTests())
    for _, by_arm in resample(plan.trials(), list(arms.values())):
        for key, fit in ((key, fit) for key, fits in zip(arms, by_arm, strict=True) for fit in fits):
            results.add(key, fit)
            if fit.record["split"] < MEASURED_SPLITS and fit.linear:
                weights = np.zeros((task.X.shape[1], *fit.linear.weights.shape[1:]))
                weights[fit.features] = fit.linear.weights
                own = Key.of_panel(fit.cut) if fit.cut else key
                exact[own].append(population.exact(replace(fit.linear, weights=weights), fresh))
    means = {
        key: {name: np.array([row[name] for row in rows], np.float64).sum().item() / len(rows) for name in rows[0]}
        for key, rows in exact.items()
    }
    return Analysis(results), means


def _answers(analysis: Analysis, exact: Exact) -> Row:
    judge, yardstick, own = analysis.judge, analysis.judge.yardstick, exact[ADAPTIVE]
    row = {
        "signal": analysis.signal,
        "selection": analysis.selection.verdict,
        **analysis.selection.gain.columns("gain"),
    }
    for column, name in {"error": yardstick.told, "auc": yardstick.signal, "brier": yardstick.proper}.items():
        row |= judge.level(name, analysis.scores[ADAPTIVE]).columns(column) | {f"{column}_exact": own[name]}
    sign = 1 if MEASURES[yardstick.told].better == "below" else -1
    return row | {
        "gain_exact": sign * (exact[RIDGE][yardstick.told] - own[yardstick.told]),
        "skill_exact": 1 - own[yardstick.proper] / exact[GUESS][yardstick.proper],
    }


def _panel(analysis: Analysis, exact: Exact) -> Row:
    """The recommended model's error as it is quoted, and as the splits that chose it give it."""
    if not (analysis.panel_keys and (recommended := analysis.recommendation)):
        return {}
    told, candidates = analysis.judge.yardstick.told, [*analysis.panel_keys, analysis.full]
    return {
        "size": recommended.size,
        "choice": candidates.index(recommended.key),
        **analysis.judge.level(told, analysis.scores[recommended.key]).columns("naive"),
        **recommended.performance[told].columns("quoted"),
        "candidates_exact": np.array([exact[key][told] for key in candidates]),
    }
