"""The protocol for real data: repeated splits into training and test samples."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa

from sievelab.arrays import Indices, columns
from sievelab.datasets.prepared import Prepared
from sievelab.errors import SievelabError
from sievelab.evaluation.seeds import derive_seed, generator
from sievelab.evaluation.trial import Sample

KEYS = [
    pa.field("dataset", pa.string()),
    pa.field("l", pa.int64()),
    pa.field("n", pa.int64()),
    pa.field("split", pa.int64()),
]
RECORD = pa.schema(
    [
        *KEYS,
        ("seed", pa.int64()),
        ("train", pa.list_(pa.int32())),
        ("test", pa.list_(pa.int32())),
        ("offered", pa.list_(pa.int32())),
    ]
)


@dataclass(frozen=True)
class Split:
    record: Mapping[str, Any]
    data: Prepared

    def training(self) -> Sample:
        rows, offered = self.record["train"], self.record["offered"]
        return Sample(columns(self.data.X, offered)[rows], self.data.y[rows], offered)

    def test(self, features: Indices) -> Sample:
        rows = self.record["test"]
        return Sample(columns(self.data.X[rows], features), self.data.y[rows], features)

    def describe(self) -> str:
        return "data set {dataset}, n = {n}, split {split}".format_map(self.record)


def restore(record: Mapping[str, Any], data: Prepared) -> Split:
    return Split(record, data)


def plan(settings: Mapping[str, Any], data: Prepared) -> Iterator[dict[str, Any]]:
    """For each split, a new random set of n features and a new unstratified choice of l training samples."""
    if not data.available:
        return
    l, n = settings["l"], settings["n"]
    for split in range(*settings["splits"]):
        seed = derive_seed(settings["seed"], "split", data.name, l, n, split)
        rng = generator(seed, "split")
        offered = np.sort(rng.choice(data.X.shape[1], n, replace=False))
        train, test = map(np.sort, np.split(rng.permutation(data.y.size), [l]))
        if np.ptp(data.y[train]) == 0:
            raise SievelabError(f"{data.name}: the {l} training samples of split {split} are of one class; use more")
        keys = {"dataset": data.name, "l": l, "n": n, "split": split}
        yield keys | {"seed": seed, "train": train, "test": test, "offered": offered}
