"""The protocol for simulated data: independent samples from a scenario, with their columns shuffled."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
import pyarrow as pa

from sievelab.arrays import Indices, Labels, Matrix, columns
from sievelab.datasets.prepared import Prepared
from sievelab.errors import SievelabError
from sievelab.evaluation.seeds import derive_seed, generator
from sievelab.evaluation.trial import Sample
from sievelab.loading import load
from sievelab.simulation.scenario import Scenario

KEYS = [
    pa.field("scenario", pa.string()),
    pa.field("l", pa.int64()),
    pa.field("positives", pa.int64()),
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
        ("seed", pa.int64()),
        ("relevant", pa.list_(pa.int32())),
        ("optimal", pa.list_(pa.int32())),
    ]
)


@lru_cache(maxsize=4)
def _scenario(use: str, m: int, n: int, params: str, data: Prepared | None) -> Scenario:
    scenario = load(use)(m, n, **json.loads(params))
    if scenario.dataset:
        scenario.data = data
    return scenario


@dataclass(frozen=True)
class Replicate:
    record: Mapping[str, Any]
    data: Prepared | None = None

    @property
    def scenario(self) -> Scenario:
        return _scenario(self.record["use"], self.record["m"], self.record["n"], self.record["params"], self.data)

    @cached_property
    def shuffle(self) -> Indices:
        """The scenario's feature in each column. Shuffling stops any tie rule from favouring the truth."""
        return generator(self.record["seed"], "columns").permutation(self.record["n"])

    @property
    def labels(self) -> Labels:
        return np.where(np.arange(self.record["l"]) < self.record["positives"], 1.0, -1.0)

    @property
    def optimal(self) -> Indices:
        """The columns of S_OPT."""
        return self.columns_of(self.scenario.optimal)

    @property
    def groups(self) -> Indices:
        """The true group of each column, renumbered so that the numbers do not tell which groups are relevant."""
        _, first, group = np.unique(self.scenario.groups[self.shuffle], return_index=True, return_inverse=True)
        return first.argsort().argsort()[group]

    def columns_of(self, features: Indices) -> Indices:
        wanted = np.zeros(self.record["n"], bool)
        wanted[features] = True
        return np.flatnonzero(wanted[self.shuffle])

    def training(self) -> Sample:
        X = self.scenario.draw(self.labels, generator(self.record["seed"], "samples"))
        shape = self.record["l"], self.record["n"]
        if not isinstance(X, np.ndarray) or X.shape != shape:
            drawn = f"{type(X).__name__} of shape {np.shape(X)}"
            raise SievelabError(f"{self.describe()}: draw must return a NumPy array of shape {shape}, not {drawn}")
        if not np.isfinite(X.sum()):
            raise SievelabError(f"{self.describe()}: draw returned missing or infinite values")
        return Sample(columns(X, self.shuffle), self.labels)

    def unseen(self) -> tuple[Matrix, Labels] | None:
        """The scenario's test samples for this replicate, if it has any, in the scenario's own order of features."""
        return self.scenario.unseen(self.record["l"], generator(self.record["seed"], "samples"))

    def describe(self) -> str:
        return "scenario {scenario}, m = {m}, n = {n}, replicate {replicate}".format_map(self.record)


def restore(record: Mapping[str, Any], data: Prepared | None) -> Replicate:
    return Replicate(record, data)


def plan(settings: Mapping[str, Any], data: Prepared | None) -> Iterator[dict[str, Any]]:
    """The record of each replicate: parameters, seed and true sets. The samples are drawn again when needed.

    `settings["cells"]`, if given, lists changes to the other settings, and each is planned in turn.
    """
    for cell in settings.get("cells", [{}]):
        yield from _records({**settings, **cell}, data)


def _records(settings: Mapping[str, Any], data: Prepared | None) -> Iterator[dict[str, Any]]:
    scenario, l, n = settings["scenario"], settings["l"], settings["n"]
    if load(scenario["use"]).dataset and not (data and data.available):
        return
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
                "delta": getattr(trial.scenario, "delta", scenario["params"].get("delta")),
                "relevant": trial.columns_of(trial.scenario.relevant),
                "optimal": trial.optimal,
            }
