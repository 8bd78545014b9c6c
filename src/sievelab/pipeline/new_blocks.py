"""New samples for a model of several assays: joining their tables, and finding which blocks each sample has."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from sievelab.arrays import Indices, Mask, Matrix
from sievelab.blocks import UNMEASURED, block_of, group_columns, is_measured, own_name
from sievelab.datasets.joining_blocks import join_frames
from sievelab.datasets.matching import match_ids
from sievelab.errors import SievelabError
from sievelab.names import counted, listing
from sievelab.pipeline.saved_model import SavedModel
from sievelab.pipeline.step import Step, run_steps
from sievelab.pipeline.steps.in_block import InBlock
from sievelab.pipeline.steps.normalize import Normalize
from sievelab.pipeline.steps.scale import ScaleSamples
from sievelab.pipeline.steps.sentinels import Sentinels
from sievelab.task.task import taken


def join_new_tables(model: SavedModel, X: Any) -> Any:
    """A mapping of tables as one DataFrame. A table by itself is the model's one block, if it has just one."""
    apart = {*model.covariate_names, *model.layout.columns.values()}
    if isinstance(X, Mapping) and not model.layout.blocks:
        if len(X) != 1:
            raise SievelabError("X: the model was trained on one table, so give one.")
        return next(iter(X.values()))
    if isinstance(X, Mapping):
        check_tables(model, X)
        joined = join_frames(X, apart)
        for name, columns in group_columns(model.feature_names).items():
            needed = taken(model.feature_names, columns)
            if not match_ids(needed, joined.columns):
                raise SievelabError(f"X: {name!r} has none of its features ({listing(map(own_name, needed), 3)}).")
        return joined
    names = [name for name in getattr(X, "columns", ()) if isinstance(name, str)]
    if not (model.blocks and names) or any(block_of(name) in model.blocks for name in names if ":" in name):
        return X
    check_tables(model, X)
    return X.rename(columns={name: f"{model.blocks[0]}:{name}" for name in names if name not in apart})


def check_tables(model: SavedModel, X: Any) -> None:
    given = set(map(str, X)) if isinstance(X, Mapping) else set(model.blocks[:1])
    if not given.issuperset(model.blocks):
        raise SievelabError(f"X: the model needs {listing(model.blocks)}. Give a mapping from those names to tables.")


def steps_by_block(model: SavedModel) -> Iterator[tuple[Indices, list[Step]]]:
    """The places in `feature_names` of each block, with its own steps. Those on whole samples take just these."""
    if not model.layout.blocks:
        yield np.arange(len(model.feature_names)), list(model.steps)
    for name, columns in group_columns(model.feature_names).items() if model.blocks else ():
        yield columns, [step.step for step in model.steps if isinstance(step, InBlock) and step.block == name]


def find_unmeasured(model: SavedModel, X: Matrix) -> tuple[Matrix, Mask]:
    """The values, and the cells of blocks that a sample lacks, or has too little of to be brought to a level."""
    X, unmeasured = X.copy(), np.zeros(X.shape, bool)
    for columns, steps in steps_by_block(model):
        own = run_steps([step for step in steps if isinstance(step, Sentinels)], X[:, columns], None)
        levelled = (step.lacks_level(own) for step in steps if isinstance(step, ScaleSamples | Normalize))
        unmeasured[np.ix_(~is_measured(X, columns) | next(levelled, False), columns)] = True
        X[:, columns] = own
    return np.where(unmeasured, UNMEASURED, X), unmeasured


def name_unmeasured(lacks: Mapping[str, Mask], samples: Sequence[str]) -> dict[str, str]:
    return {
        name: f"There are no usable values of {name!r} for {rows.sum():,} of {counted(rows.size, 'sample')}"
        f" ({listing(taken(samples, np.flatnonzero(rows)), 4)}). It counts as average there, so those predictions are"
        " less sure than they look."
        for name, rows in lacks.items()
        if rows.any()
    }
