"""The resampling of simulated data: independent samples from a scenario, with their columns shuffled."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
import pyarrow as pa

from sievelab.arrays import Indices, Labels, Matrix, columns
from sievelab.errors import SievelabError
from sievelab.loading import load
from sievelab.resampling.seeds import derive_seed, generator
from sievelab.simulation.scenario import Scenario
from sievelab.task.outcomes import Classes
from sievelab.task.task import Task

KEYS = [
    pa.field("scenario", pa.string()),
    *(pa.field(name, pa.int64()) for name in ("l", "positives")),
    pa.field("delta", pa.float64()),
    *(pa.field(name, pa.int64()) for name in ("m", "n", "replicate")),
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
def _scenario(use: str, m: int, n: int, params: str, data: Task | None) -> Scenario:
    scenario = load(use)(m, n, **json.loads(params))
    if scenario.dataset:
        scenario.data = data
    return scenario


@dataclass(frozen=True)
class Trial:
    record: Mapping[str, Any]
    data: Task | None = None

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

    def training(self) -> Task:
        X = self.scenario.draw(self.labels, generator(self.record["seed"], "samples"))
        shape = self.record["l"], self.record["n"]
        if not isinstance(X, np.ndarray) or X.shape != shape:
            drawn = f"{type(X).__name__} of shape {np.shape(X)}"
            raise SievelabError(f"{self.describe()}: draw must return a NumPy array of shape {shape}, not {drawn}")
        if not np.isfinite(X.sum()):
            raise SievelabError(f"{self.describe()}: draw returned missing or infinite values")
        return Task(columns(X, self.shuffle), Classes.of_signs(self.labels))

    def test(self) -> None:
        return None

    def unseen(self) -> tuple[Matrix, Labels] | None:
        """The scenario's test samples for this replicate, if it has any, in the scenario's own order of features."""
        return self.scenario.unseen(self.record["l"], generator(self.record["seed"], "samples"))

    def describe(self) -> str:
        return "scenario {scenario}, m = {m}, n = {n}, replicate {replicate}".format_map(self.record)


def plan(cell: Mapping[str, Any], numbers: Sequence[int], seed: int, data: Task | None) -> Iterator[dict[str, Any]]:
    """The record of each replicate: parameters, seed and true sets. The samples are drawn again when needed."""
    scenario, l, m, n = (cell[key] for key in ("scenario", "l", "m", "n"))
    if load(scenario["use"]).dataset and not (data and data.available):
        return
    code = {
        "scenario": scenario["name"],
        "use": scenario["use"],
        "params": json.dumps(scenario["params"], sort_keys=True),
    }
    sizes = {"l": l, "positives": round(l * cell["positive_fraction"]), "m": m, "n": n}
    for replicate in numbers:
        record = code | sizes | {"replicate": replicate, "seed": derive_seed(seed, "replicate", l, m, n, replicate)}
        trial = Trial(record, data)
        yield record | {
            "delta": getattr(trial.scenario, "delta", scenario["params"].get("delta")),
            "relevant": trial.columns_of(trial.scenario.relevant),
            "optimal": trial.optimal,
        }
