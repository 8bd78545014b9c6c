"""The atlas's tables, arranged for paired comparisons. A pipeline is named as `method/size_rule/learner`."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

import pandas as pd

from sievelab.reporting.style import method_label
from sievelab.runtime.pipelines import PAPER_SELECTORS
from sievelab.stats.intervals import Estimate, mean_interval, overlap_interval
from sievelab.studies.atlas.arms import ALL, BOUND, CV, OWN, PAIR, PAPER_SVM, REFERENCE, STUDY, nearest_size
from sievelab.studies.atlas.tables import AtlasTables
from sievelab.studies.paper.claims.catalogue import EMBEDDED, RANKERS

Values = TypeVar("Values", pd.Series, pd.DataFrame)

CONTROLS = ("variance", "random")
CLASSES = ("binary", "multiclass")
LOSSES = {"balanced_error": lambda error: error, "concordance": lambda c: 1 - c, "r2": lambda r2: 1 - r2.clip(0)}
"""The measure that each outcome is judged by, turned into a share of which less is better. An R² below 0 counts as 0,
since one wild sample can make it −20,000 and so decide a mean over all tasks."""
TESTED_ROLES = ("classification", "survival", "continuous", "block", PAIR, STUDY, "own")


def clip(estimate: Estimate, low: float = -1.0, high: float = 1.0) -> Estimate:
    """With its interval inside the measure's range; by default, that of a difference of two shares."""
    return Estimate(estimate.value, max(estimate.low, low), min(estimate.high, high))


def named(method: str, size_rule: object, learner: str = REFERENCE) -> str:
    return f"{method}/{size_rule}/{learner}"


def on_all(learner: str = REFERENCE) -> str:
    return named("none", ALL, learner)


def is_entrant(pipeline: str) -> bool:
    """Whether it stands for its method or learner when all are compared. An SVM after a selector does not."""
    _, rule, learner = pipeline.split("/")
    return learner != PAPER_SVM and (rule == ALL or learner != "svm")


def label(pipeline: str) -> str:
    """
    >>> label("pc/30/ridge"), label("none/all/forest"), label("bh/own/svm")
    ('PC, top 30 + ridge', 'forest', 'bh + svm')
    """
    method, rule, learner = pipeline.split("/")
    learner = learner.replace(PAPER_SVM, "the paper's SVM")
    size = {OWN: "", CV: ", size by CV", BOUND: ", size by the bound"}.get(rule, f", top {rule}")
    return learner if rule == ALL else f"{method_label(method)}{size} + {learner}"


def with_pipelines(rows: pd.DataFrame) -> pd.DataFrame:
    """The rows of fits that made predictions, each with its `pipeline` and `loss`."""
    rows = rows[rows["size"].notna()]
    loss = pd.Series(float("nan"), rows.index)
    for measure, turned in LOSSES.items():
        loss = loss.fillna(turned(rows[measure])) if measure in rows else loss
    return rows.assign(pipeline=rows["method"] + "/" + rows["size_rule"] + "/" + rows["learner"], loss=loss)


@dataclass(frozen=True)
class Results:
    tables: AtlasTables

    @cached_property
    def fits(self) -> pd.DataFrame:
        """Real and simulated. A pipeline that failed in any split of a set is left out there, as it would flatter."""
        every = pd.concat([self.tables.fits, self.tables.simulated], ignore_index=True)
        rows, splits = with_pipelines(every), every.groupby("dataset")["split"].nunique()
        complete = rows.groupby(["dataset", "pipeline"])["split"].transform("size") == rows["dataset"].map(splits)
        return rows[complete].assign(recall=lambda rows: rows["found"].astype(float) / rows["true"].astype(float))

    @cached_property
    def _means(self) -> dict[str, pd.DataFrame]:
        """Times take the median, as a job's first fit also loads its code."""
        fits = self.fits.astype({"size": float}).groupby(["dataset", "pipeline"], sort=False)
        means = fits[["loss", "risk", "auc", "size"]].mean().join(fits["seconds"].median())
        return {name: column.unstack().reindex(columns=self.pipelines) for name, column in means.items()}

    @cached_property
    def _by_set(self) -> dict[str, pd.DataFrame]:
        return dict(iter(self.fits.groupby("dataset")))

    @cached_property
    def pipelines(self) -> list[str]:
        return list(self.fits["pipeline"].unique())

    @cached_property
    def sizes(self) -> list[int]:
        return sorted(int(rule) for rule in self.fits["size_rule"].unique() if rule.isdigit())

    def rankers(self, size: int) -> list[str]:
        return list(self.fits.loc[self.fits["size_rule"] == str(size), "method"].unique())

    def sets(self, outcomes: Sequence[str] = CLASSES, roles: Sequence[str] | None = None) -> list[str]:
        """The sets at hand with these outcomes; by default, not those that are kept for their truth."""
        sets, roles = self.tables.sets, roles or TESTED_ROLES
        return list(sets.loc[sets["available"] & sets["outcome"].isin(outcomes) & sets["role"].isin(roles), "dataset"])

    @cached_property
    def families(self) -> dict[str, str]:
        return dict(zip(self.tables.sets["dataset"], self.tables.sets["family"], strict=True))

    def by_family(self, values: Values) -> Values:
        """From a row for each task, the mean of each family's."""
        return values.groupby(values.index.map(self.families), sort=False).mean()

    def means(self, sets: Sequence[str], column: str = "loss") -> pd.DataFrame:
        """Sets × pipelines, with NaN where a pipeline has no result."""
        return self._means[column].reindex(list(sets))

    def gains(self, before: str, after: Sequence[str], sets: Sequence[str], column: str = "loss") -> pd.Series:
        """On each set where all have a result, the fall from one pipeline to the mean of some others."""
        means = self.means(sets, column)
        fall = means.reindex(columns=[before])[before] - means.reindex(columns=list(after)).mean(axis=1, skipna=False)
        return fall.dropna()

    def mean_gain(self, gains: pd.Series, level: float = 0.95) -> Estimate:
        """Over the families of some tasks."""
        return clip(mean_interval(self.by_family(gains), level))

    def gain_on(
        self, dataset: str, before: str, after: Sequence[str], column: str = "loss", level: float = 0.95
    ) -> Estimate:
        """The same on one set, with an interval over its splits or replicates."""
        values = self._splits(dataset, column, [before, *after])
        gains = values.iloc[:, 0] - values.iloc[:, 1:].mean(axis=1, skipna=False)
        return clip(self._interval(dataset, gains, level))

    def mean_on(self, dataset: str, pipeline: str, column: str = "loss") -> Estimate:
        mean = self._interval(dataset, self._splits(dataset, column, [pipeline])[pipeline], 0.95)
        return clip(mean, 0, 1 if column == "loss" else math.inf)

    def stability(self, sets: Sequence[str], pipeline: str) -> pd.Series:
        method, rule, _ = pipeline.split("/")
        rows = self.tables.stability
        rows = rows[rows["dataset"].isin(sets) & (rows["method"] == method) & (rows["size_rule"] == rule)]
        return rows.set_index("dataset")["stability"].dropna()

    def _splits(self, dataset: str, column: str, pipelines: Sequence[str]) -> pd.DataFrame:
        rows = self._by_set.get(dataset, self.fits[:0])
        rows = rows[rows["pipeline"].isin(pipelines)]
        return rows.pivot(index="split", columns="pipeline", values=column).reindex(columns=pipelines).astype(float)

    def _interval(self, dataset: str, values: pd.Series, level: float) -> Estimate:
        if values.empty or dataset in self.tables.simulated["dataset"].unique():
            return mean_interval(values, level)
        rows = self._by_set[dataset]
        return overlap_interval(values, float(rows["test_size"].mean() / rows["train_size"].mean()), level)


def list_size(results: Results) -> int:
    return nearest_size(map(str, results.sizes))


def selectors(results: Results, rule: str, learner: str) -> list[str]:
    """The pipelines of the paper's selectors that were run: its rankings cut by a rule, and its two subsets."""
    wanted = [named(method, OWN if method in EMBEDDED else rule, learner) for method in PAPER_SELECTORS]
    return [pipeline for pipeline in wanted if pipeline in results.pipelines]


def rankings(results: Results, rule: str, learner: str = REFERENCE) -> list[str]:
    return [pipeline for pipeline in selectors(results, rule, learner) if pipeline.split("/")[0] in RANKERS]
