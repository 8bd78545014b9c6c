"""Blocks: several assays of the same samples, side by side in one matrix. A feature's name begins with its block's."""

from collections.abc import Iterable, Sequence
from typing import Any, cast

import numpy as np

from sievelab.arrays import Indices, Mask, Matrix
from sievelab.options import kinds_of, options_of

_UNMEASURED_BITS = np.uint64(0x7FF8_0000_0000_0B10)
UNMEASURED = _UNMEASURED_BITS.view(np.float64)
"""Fills a block that a sample lacks. Like R's NA it is a NaN with bits of its own, as a plain gap may mean a value too
low to detect, and a few columns of a block could not tell the two apart otherwise."""


def is_measured(X: Matrix, columns: Indices) -> Mask:
    """The samples that have the block to which these columns belong."""
    return np.asarray((X[:, columns].view(np.uint64) != _UNMEASURED_BITS).all(axis=1))


def mark_lacking(X: Matrix, features: Sequence[str]) -> Matrix:
    """Of values in memory, where a sample lacks a block if it has no value in it."""
    marked = X.copy()
    for columns in group_columns(features).values():
        marked[np.ix_(np.isnan(X[:, columns]).all(axis=1), columns)] = UNMEASURED
    return marked


def name_features(block: str, names: Iterable[str]) -> tuple[str, ...]:
    return tuple(f"{block}:{name}" for name in names)


def block_of(feature: str) -> str:
    return feature.partition(":")[0]


def own_name(feature: str) -> str:
    """As the block's file has it."""
    return feature.partition(":")[2]


def group_columns(features: Sequence[str]) -> dict[str, Indices]:
    """The places of each block's features.

    >>> group_columns(["rna:TP53", "rna:MYC", "protein:TP53"])
    {'rna': array([0, 1]), 'protein': array([2])}
    """
    blocks = list(map(block_of, features))
    return {block: np.flatnonzero(np.array(blocks) == block) for block in dict.fromkeys(blocks)}


def split_flag(entry: str) -> tuple[str, str, str]:
    """The block, option and value in what `--block` is given.

    >>> split_flag("stool:most-variable=50"), split_flag("stool:log"), split_flag("stool:--no-scale-samples")
    (('stool', 'most_variable', '50'), ('stool', 'log', 'true'), ('stool', 'scale_samples', 'false'))
    """
    flag, equals, value = own_name(entry).partition("=")
    name = flag.lstrip("-").replace("-", "_")
    return block_of(entry), name.removeprefix("no_"), value if equals else str(not name.startswith("no_")).lower()


def block_options(entries: Sequence[str], block: str, declaration: type) -> dict[str, Any]:
    """Those of a dataclass's options that `--block` sets for one block. The entries have been checked."""
    declared, found = {option.name: option for option in options_of(declaration)}, dict[str, Any]()
    for own, name, value in map(split_flag, entries):
        if own == block and name in declared:
            from pydantic import TypeAdapter  # Slow to load, and seldom needed in a fitting job.

            repeated = tuple[str, ...] in kinds_of(declared[name])
            given = (*found.get(name, ()), value) if repeated else value
            found[name] = TypeAdapter(cast(Any, declared[name].type)).validate_python(given)
    return found
