"""What `fdr` finds on the prostate set, and what it finds when the labels tell only the laboratory."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from sievelab.arrays import Indices, Labels
from sievelab.datasets.prostate import LABORATORIES
from sievelab.methods.association import unit_columns
from sievelab.methods.bh import select_by_bh
from sievelab.methods.fdr import Hypotheses
from sievelab.methods.results import Subset
from sievelab.resampling.seeds import generator
from sievelab.task.task import Task

PROBES = ["probe", "column", "reason", "p_value", "group", "group_size", "own_p_value", "higher_in", "found_by_bh"]
SHUFFLES = ["arrays", "samples", "method", "found", "shuffles", "found_any", "median_found", "found_as_many"]
POOLED_SHUFFLES = 100
"""Enough to show that the pooled arrays cannot be trusted."""


def findings(
    data: Task, names: tuple[str, ...] | None, params: Mapping[str, Any], shuffles: int, seed: int
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The probes found in the first laboratory's arrays, and the counts of finds there and in the pooled arrays."""
    batches, first, counts = np.array(data.batches), next(iter(LABORATORIES.values())), []
    for arrays, rows, count in (
        (first, batches == first, shuffles),
        ("both laboratories", np.full(batches.size, True), min(shuffles, POOLED_SHUFFLES)),
    ):
        Z, y = unit_columns(data.X[rows]), data.y[rows]
        finders: dict[str, Callable[[Labels], Subset]] = {
            "fdr": Hypotheses.of(Z, **params).test,
            "bh": partial(select_by_bh, Z, fdr=params["fdr"]),
        }
        subsets = {method: find(y) for method, find in finders.items()}
        for method, find in finders.items():
            sizes = sizes_under_shuffles(find, y, batches[rows], count, generator(seed, "shuffles"))
            real = subsets[method].features.size
            counts.append([arrays, y.size, method, real, count, *_tally(sizes, real)])
        if arrays == first:
            found = _listed(data, names, subsets, y @ Z)
    return found, pd.DataFrame(counts, columns=SHUFFLES)


def shuffled_within(y: Labels, batches: np.ndarray, rng: np.random.Generator) -> Labels:
    shuffled = y.copy()
    for batch in np.unique(batches):
        shuffled[batches == batch] = rng.permutation(y[batches == batch])
    return shuffled


def sizes_under_shuffles(
    find: Callable[[Labels], Subset], y: Labels, batches: np.ndarray, shuffles: int, rng: np.random.Generator
) -> Indices:
    return np.array([find(shuffled_within(y, batches, rng)).features.size for _ in range(shuffles)])


def _tally(sizes: np.ndarray, real: int) -> tuple[int, float, int]:
    return int(np.count_nonzero(sizes)), float(np.median(sizes)), int(np.count_nonzero(sizes >= real))


def _listed(data: Task, names: tuple[str, ...] | None, subsets: dict[str, Subset], lean: np.ndarray) -> pd.DataFrame:
    """`column` counts from 1, and `probe` is empty without names."""
    features = subsets["fdr"].features
    frame = pd.DataFrame(dict(subsets["fdr"].evidence)).assign(
        probe=[names[feature] if names else None for feature in features],
        column=features + 1,
        higher_in=np.where(lean[features] > 0, data.classes[1], data.classes[0]),
        found_by_bh=np.isin(features, subsets["bh"].features),
    )
    return frame.sort_values(["p_value", "own_p_value"], kind="stable")[PROBES]
