"""The protocol for simulated data: independent samples from a scenario, with their columns shuffled."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
import pyarrow as pa

from sievelab.arrays import Indices, Labels, columns
from sievelab.datasets.prepared import Prepared
from sievelab.evaluation.seeds import derive_seed, generator
from sievelab.evaluation.trial import Sample
from sievelab.loading import load
from sievelab.simulation.scenario import Scenario

KEYS = [
    pa.field("scenario", pa.string()),
    pa.field("l", pa.int64()),
    pa.field("delta", pa.float64()),
    pa.field("m", pa.int64()),
    pa.field("n", pa.int64()),
    pa.field("replicate", pa.int64()),
]
RECORD = pa.schema(
    [
        *KEYS,
        ("use", pa.string()),
        ("params", pa.string()),
        ("positives", pa.int64()),
        ("seed", pa.int64()),
        ("relevant", pa.list_(pa.int32())),
        ("optimal", pa.list_(pa.int32())),
    ]
)


@lru_cache(maxsize=4)
def _scenario(use: str, m: int, n: int, params: str) -> Scenario:
    return load(use)(m, n, **json.loads(params))


@dataclass(frozen=True)
class Replicate:
    record: Mapping[str, Any]

    @property
    def scenario(self) -> Scenario:
        return _scenario(*(self.record[key] for key in ("use", "m", "n", "params")))

    @cached_property
    def shuffle(self) -> Indices:
        """The scenario's feature in each column. Shuffling stops any tie rule from favouring the truth."""
        return generator(self.record["seed"], "columns").permutation(self.record["n"])

    @property
    def labels(self) -> Labels:
        return np.where(np.arange(self.record["l"]) < self.record["positives"], 1.0, -1.0)

    def columns_of(self, features: Indices) -> Indices:
        wanted = np.zeros(self.record["n"], bool)
        wanted[features] = True
        return np.flatnonzero(wanted[self.shuffle])

    def training(self) -> Sample:
        X = self.scenario.draw(self.labels, generator(self.record["seed"], "samples"))
        return Sample(columns(X, self.shuffle), self.labels)

    def describe(self) -> str:
        return "scenario {scenario}, m = {m}, n = {n}, replicate {replicate}".format_map(self.record)


def restore(record: Mapping[str, Any], data: Prepared | None) -> Replicate:
    return Replicate(record)


def plan(settings: Mapping[str, Any], data: Prepared | None) -> Iterator[dict[str, Any]]:
    """The record of each replicate: parameters, seed and true sets. The samples are drawn again when needed."""
    scenario, l, n = settings["scenario"], settings["l"], settings["n"]
    shared = {
        "scenario": scenario["name"],
        "use": scenario["use"],
        "params": json.dumps(scenario["params"], sort_keys=True),
        "l": l,
        "positives": round(l * settings["positive_fraction"]),
        "n": n,
    }
    for m in settings["m"]:
        for replicate in range(*settings["replicates"]):
            seed = derive_seed(settings["seed"], "replicate", l, m, n, replicate)
            record = shared | {"m": m, "replicate": replicate, "seed": seed}
            trial = restore(record, data)
            yield record | {
                "delta": getattr(trial.scenario, "delta", None),
                "relevant": trial.columns_of(trial.scenario.relevant),
                "optimal": trial.columns_of(trial.scenario.optimal),
            }
