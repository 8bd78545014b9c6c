"""The resampling of real data: repeated splits into training and test samples."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa

from sievelab.arrays import Indices, columns
from sievelab.errors import SievelabError
from sievelab.resampling.seeds import derive_seed, generator
from sievelab.task.splitting import check_splittable, holdout
from sievelab.task.task import Task

KEYS = [pa.field("dataset", pa.string()), *(pa.field(name, pa.int64()) for name in ("l", "n", "split"))]
RECORD = pa.schema(
    [*KEYS, ("seed", pa.int64()), *((name, pa.list_(pa.int32())) for name in ("train", "test", "offered"))]
)


@dataclass(frozen=True)
class Trial:
    record: Mapping[str, Any]
    task: Task

    def training(self) -> Task:
        return self._part(self.record["train"])

    def test(self) -> Task:
        return self._part(self.record["test"])

    def describe(self) -> str:
        case = "all samples" if self.record["split"] is None else "n = {n}, split {split}".format_map(self.record)
        return f"data set {self.task.name}, {case}"

    def _part(self, rows: Indices) -> Task:
        task, offered = self.task, self.record["offered"]
        return (task if offered is None else task.with_values(columns(task.X, offered))).take(rows)


def plan(cell: Mapping[str, Any], numbers: Sequence[int], seed: int, task: Task) -> Iterator[dict[str, Any]]:
    """A cell has a `test_fraction` for stratified splits, or the paper's `l` and `n`."""
    if task.available:
        yield from (_stratified if "test_fraction" in cell else _random)(task, numbers, seed, **cell)


def draw_trials(
    task: Task, numbers: Sequence[int], seed: int, test_fraction: float, *, cohort: bool = False
) -> list[Trial]:
    """Stratified splits. The trial on a `cohort` trains on all the other samples, with the seed that `fit` takes."""
    records, rows = list(plan({"test_fraction": test_fraction}, numbers, seed, task)), task.own_rows
    if cohort and task.held_out is not None:
        records.append(trial_record(task, None, seed, rows, np.flatnonzero(task.held_out)))
    return [Trial(record, task) for record in records]


def _stratified(task: Task, numbers: Sequence[int], seed: int, test_fraction: float) -> Iterator[dict[str, Any]]:
    """The data set's name has no part in the draw."""
    own, rows = task.own(), task.own_rows
    check_splittable(own)
    for split in numbers:
        own_seed = derive_seed(seed, "stratified split", split)
        tested = holdout(own, test_fraction, generator(own_seed, "split"))
        yield trial_record(task, split, own_seed, rows[~tested], rows[tested])


def _random(task: Task, numbers: Sequence[int], seed: int, l: int, n: int) -> Iterator[dict[str, Any]]:
    """For each split, a new random set of n features and a new unstratified choice of l training samples."""
    for split in numbers:
        own_seed = derive_seed(seed, "split", task.name, l, n, split)
        rng = generator(own_seed, "split")
        offered = np.sort(rng.choice(task.X.shape[1], n, replace=False))
        train, test = map(np.sort, np.split(rng.permutation(task.y.size), [l]))
        if np.ptp(task.y[train]) == 0:
            raise SievelabError(f"{task.name}: the {l} training samples of split {split} are of one class; use more")
        yield trial_record(task, split, own_seed, train, test) | {"n": n, "offered": offered}


def trial_record(task: Task, split: int | None, seed: int, train: Indices, test: Indices) -> dict[str, Any]:
    keys = {"dataset": task.name, "l": train.size, "n": task.X.shape[1], "split": split}
    return keys | {"seed": seed, "train": train, "test": test, "offered": None}
