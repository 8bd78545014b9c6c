"""What was fitted on one data set."""

from collections import defaultdict
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow as pa

from sievelab.evaluation.account import Account
from sievelab.evaluation.feature_tests import FeatureTests
from sievelab.evaluation.learning_curve import Point
from sievelab.evaluation.plan import PANELS, Key, Plan
from sievelab.evaluation.validation.cohort import Cohort
from sievelab.resampling import splits, task_scoring
from sievelab.resampling.chunks import FIT_FIELDS
from sievelab.resampling.fits import Fit, Row
from sievelab.stats.stability import TOPS, Tally
from sievelab.storage.rows import table_from_rows
from sievelab.task.task import Task

SCORES = pa.schema([*splits.KEYS, *FIT_FIELDS, *task_scoring.FIELDS])
LEARNERS = SCORES.append(pa.field("learner", pa.string()))
SELECTIONS = pa.schema(
    [*splits.KEYS, *FIT_FIELDS, *((name, pa.list_(pa.int32())) for name in ("features", "evidence_groups"))]
)
CURVES = pa.schema([*splits.KEYS, *map(SCORES.field, ("method", "size", "status")), *task_scoring.FIELDS])


@dataclass
class Results:
    plan: Plan
    task: Task
    account: Account
    tests: FeatureTests
    fits: dict[Key, list[Fit]] = field(default_factory=lambda: defaultdict(list))
    rows: dict[Key, list[Row]] = field(default_factory=lambda: defaultdict(list))
    """Of each of those fits, with its measures."""
    curves: list[Row] = field(default_factory=list)
    """A row for each split, selector that ranks, and size."""
    cohort: dict[Key, Fit] = field(default_factory=dict)
    sites: dict[Key, list[Fit]] = field(default_factory=lambda: defaultdict(list))
    """The fits of the trials that hold out a site."""
    selected: dict[Key, Tally] = field(default_factory=dict)
    smaller: list[Point] = field(default_factory=list)
    """The full model on fewer training samples."""
    labelled: Cohort | None = None
    """The independent cohort, as `validate` would take it."""
    tops: dict[tuple[Key, int], Tally] = field(default_factory=dict)

    @property
    def splits(self) -> int:
        return len(next(iter(self.fits.values()), ()))

    @cached_property
    def sizes(self) -> pd.DataFrame:
        return table_from_rows(self.curves, CURVES).to_pandas()

    def add(self, key: Key, fit: Fit) -> None:
        """`key` is that of the fit's arm."""
        if key == PANELS.of_blocks(key.blocks):
            if fit.cut is None:  # The selection failed, and with it every size; or it gave a set of its own too.
                for size in self.plan.arms[key].sizes if fit.failed else ():
                    self.add(key, replace(fit, cut=size))
                return
            key = Key.of_panel(fit.cut).of_blocks(key.blocks)
        on_curve, n = key.role == "selector" and fit.cut is not None, self.task.X.shape[1]
        if fit.split is None:
            self.cohort |= {} if on_curve else {key: fit}
            return
        if "site" in fit.record:
            self.sites[key].append(fit)
            return
        row = fit.row()
        row |= task_scoring.score(splits.Trial(fit.record, self.task), row)
        if on_curve:
            self.curves += [row] * (not fit.failed)
            return
        self.fits[key].append(replace(fit, linear=None))
        self.rows[key].append(row)
        if fit.features is not None:
            self.selected.setdefault(key, Tally(np.zeros(n))).add(fit.features)
        if fit.ranking is not None:
            for top in TOPS:
                self.tops.setdefault((key, top), Tally(np.zeros(n))).add(fit.ranking[:top])

    def tables(self) -> dict[str, pa.Table]:
        """Those with a row for each split, by the stem of their files."""
        selectors = [row for key in self.plan.selectors for row in self.rows[key]]
        return {
            "learners": table_from_rows([row for key in self.plan.learners for row in self.rows[key]], LEARNERS),
            "evaluation": table_from_rows(selectors, SCORES),
            "evaluation_sizes": table_from_rows(self.curves, CURVES),
            "selections/evaluation": table_from_rows(selectors, SELECTIONS),
        }
