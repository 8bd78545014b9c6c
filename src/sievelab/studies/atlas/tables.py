"""The atlas's result tables, gathered from the rows of its jobs."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, fields
from itertools import combinations
from pathlib import Path
from typing import Any, Self

import pandas as pd
import pyarrow as pa

from sievelab.stats.stability import stability_of
from sievelab.storage.tables import read_table, write_table
from sievelab.studies.atlas.arms import PLANTED, REFERENCE, SIMULATED, SKIPPED, STUDY, nearest_size
from sievelab.studies.atlas.sets import SetPlan
from sievelab.studies.atlas.tasks import list_tasks
from sievelab.task.stored import read_task
from sievelab.task.task import Task

OF_COHORTS = ["balanced_error_low", "balanced_error_high"]
OF_LISTS = ["dataset", "method", "size_rule"]


@dataclass(frozen=True)
class AtlasTables:
    fits: pd.DataFrame
    """A row for each real task, pipeline and split."""
    cohorts: pd.DataFrame
    """A row for each pipeline and each task that has an independent cohort or other studies."""
    simulated: pd.DataFrame
    """Planted effects too."""
    stability: pd.DataFrame
    """A row for each task, method and size rule."""
    sets: pd.DataFrame
    likeness: pd.DataFrame
    """A row for each task and pair of rankings."""

    @classmethod
    def read(cls, paths: Sequence[Path]) -> Self:
        """The paths are in the order of the fields."""
        return cls(*(read_table(path).to_pandas() for path in paths))

    def write(self, paths: Sequence[Path]) -> None:
        for field, path in zip(fields(self), paths, strict=True):
            table = pa.Table.from_pandas(getattr(self, field.name), preserve_index=False)
            write_table(path, table.replace_schema_metadata())


def read_tasks(plan: SetPlan, folder: Path) -> Iterator[tuple[str, Task]]:
    """Each with its role. A simulated set has none."""
    if plan.data:
        yield from list_tasks(plan.name, plan.role, read_task(folder / f"{plan.data}.parquet"))


def gather(parts: Sequence[Path], sets: Sequence[SetPlan], folder: Path) -> AtlasTables:
    """`folder` holds the stored sets."""
    tables = [read_table(part).drop_columns(["arm", "rows", "decisions", "probabilities"]) for part in parts]
    rows = pa.concat_tables(tables, promote_options="default").to_pandas()
    rows = rows.astype(dict.fromkeys(["split", "size", "train_size", "test_size", "true", "found"], "Int64"))
    skipped, rows = rows[rows["status"] == SKIPPED], rows[rows["status"] != SKIPPED]
    described = pd.DataFrame([row for plan in sets for row in _describe(plan, folder)]).reindex(
        columns=["dataset", "role", "assay", "available", "outcome", "samples", "features", "classes", "family"]
    )
    described["skipped"] = [
        ", ".join(skipped.loc[skipped["dataset"] == name, "method"].unique()) for name in described["dataset"]
    ]
    roles, size = rows["dataset"].map(described.set_index("dataset")["role"]), nearest_size(rows["size_rule"].dropna())
    listed = (rows["size_rule"] == str(size)) & (rows["learner"] == REFERENCE) & rows["features"].notna()
    stability = rows.dropna(subset="stability").groupby(OF_LISTS, sort=False)[["stability"]].first()
    stability["between_studies"] = _between_studies(rows[listed & (roles == STUDY) & rows["split"].isna()])
    likeness = _likeness(rows[listed & rows["split"].notna()])
    rows, drawn = rows.drop(columns=["features", "offered", "stability"]), roles.isin([SIMULATED, PLANTED])
    return AtlasTables(
        rows[~drawn & rows["split"].notna()].drop(columns=OF_COHORTS),
        rows[rows["split"].isna()].drop(columns="split"),
        rows[drawn].drop(columns=OF_COHORTS),
        stability.reset_index(),
        described,
        likeness,
    )


def _between_studies(lists: pd.DataFrame) -> pd.Series:
    """For each study, Nogueira's index over the lists of all the studies of its collection."""
    collections = lists["dataset"].str.replace(r":[^:]+", "", n=1, regex=True)
    index = pd.Series(float("nan"), lists.index)
    for _, rows in lists.groupby([collections, "method"]):
        index[rows.index] = stability_of(list(rows["features"]), int(rows["offered"].max()))
    return index.set_axis(pd.MultiIndex.from_frame(lists[OF_LISTS]))


def _likeness(lists: pd.DataFrame) -> pd.DataFrame:
    """The share of their features that two methods' lists have in common, as a mean over the splits."""
    shares = [
        (dataset, method, other, len(features & others) / len(features))
        for (dataset, _), rows in lists.groupby(["dataset", "split"], sort=False)
        for (method, features), (other, others) in combinations(
            zip(rows["method"], map(set, rows["features"]), strict=True), 2
        )
    ]
    table = pd.DataFrame(shares, columns=["dataset", "method", "other", "overlap"])
    return table.groupby(["dataset", "method", "other"], sort=False, as_index=False).mean()


def _describe(plan: SetPlan, folder: Path) -> Iterator[Mapping[str, Any]]:
    row: dict[str, Any] = {"dataset": plan.name, "role": plan.role, "assay": plan.assay}
    row["family"] = plan.family or plan.name
    if plan.role == SIMULATED:
        yield row | {"available": True, "outcome": "binary", "classes": 2}
    for role, whole in read_tasks(plan, folder):
        task, row = whole.own(), row | {"dataset": whole.name, "role": role, "available": whole.available}
        shape = dict(zip(("samples", "features"), task.X.shape, strict=True))
        kind, classes = ("binary", 2) if role == PLANTED else (task.outcome.kind, len(task.classes) or None)
        yield row | ({"outcome": kind, "classes": classes, **shape} if task.available else {})
