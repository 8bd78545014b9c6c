"""The batches of new samples: which of them a model knows, and adjusting the others by their own samples."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import stdtrit

from sievelab.arrays import Data, Mask, Matrix
from sievelab.errors import SievelabError
from sievelab.names import JOINED, class_key, counted, listing
from sievelab.pipeline.saved_model import SavedModel
from sievelab.pipeline.step import run_steps
from sievelab.pipeline.steps.batches import SMALLEST_BATCH, AllBatches, KnownBatches
from sievelab.pipeline.steps.quantiles import before_quantiles
from sievelab.task.task import taken

UNNAMED = ""

NOISE = 4
"""Adjusting by n samples adds about 2 / n to each feature's variance, and hardly ever this many times 1 / n."""

CAP = 4
"""No value counts for more than this many standard deviations."""

NAMESAKES = (
    "The new samples are unlike the training batches of the same names, whose adjustment does them harm. If theirs are"
    " other batches, --batch none leaves it out."
)


@dataclass(frozen=True)
class NewBatches:
    names: Sequence[str]
    """Of each sample, spelled as in training."""
    known: Sequence[str] | None
    """Those that the model adjusts for. None if it expects no batches."""
    namesakes: bool = False
    """Whether they only share their names with those."""

    @property
    def is_known(self) -> Mask:
        return np.isin(self.names, self.known or ())

    def describe_known(self) -> list[str]:
        named = listing(sorted(set(self.names) & set(self.known or ())), 4)
        advice = "If theirs only has the same name, give --batch none."
        return [f"Samples of {named} got the adjustment of that training batch. {advice}"] * bool(named)

    def describe_unknown(self, samples: Sequence[str]) -> list[str]:
        if self.known is None or not (rows := np.flatnonzero(~self.is_known)).size:
            return []
        given = listing(sorted(set(taken(self.names, rows)) - {UNNAMED}), 4)
        return [
            f"The model adjusts for the batches {listing(self.known, 4) or 'of 3 or more samples'}, and none of those"
            f" is given for {listing(taken(samples, rows), 4)}, whose values are left as they are."
            f" {f'Theirs are {given}' if given else '--batch names the column of batches'}, and --adjust adjusts a new"
            " one by its own samples."
        ]


def match_batches(model: SavedModel, X: Data, names: Sequence[str], adjust: bool) -> NewBatches:
    """With `adjust`, namesakes count as new batches. So do all, if the model was recalibrated without its own."""
    if not (step := next((own for own in model.steps if isinstance(own, KnownBatches)), None)):
        return NewBatches(names, None)
    spelling = {_key(name): name for name in step.names}
    found = NewBatches([name if name in step.names else spelling.get(_key(name), name) for name in names], step.names)
    others = [f"{name} (new)" if name in step.names else name for name in found.names]
    if not model.provenance.get("recalibrated", {}).get("batches", True):
        return NewBatches(others, None)
    if not _are_namesakes(model, step, X, found):
        return found
    return replace(found, names=others) if adjust else replace(found, namesakes=True)


def adjust_batches(model: SavedModel, values: Matrix, missing: Mask, batches: Sequence[str], source: str) -> Matrix:
    names, counts = np.unique(batches, return_counts=True)
    if counts.min() < SMALLEST_BATCH:
        name = str(names[counts.argmin()])
        raise SievelabError(
            f"{source}: {'the cohort' if name == UNNAMED else f'batch {name!r}'} has"
            f" {counted(counts.min(), 'sample')}, too few to be adjusted by themselves. Leave out --adjust."
        )
    reference = model.reference
    sd = reference.sd if reference.sd_within_sites is None else reference.sd_within_sites
    adjustment = AllBatches(reference.mean, sd**2, {})
    return np.where(missing, values, adjustment.transform(np.where(missing, np.nan, values), batches))


def _key(name: str) -> tuple[str, ...]:
    return tuple(map(class_key, name.split(JOINED)))


def _are_namesakes(model: SavedModel, step: KnownBatches, X: Data, batches: NewBatches) -> bool:
    """Every laboratory has a plate 1. Its adjustment takes another's samples further from the training samples.

    The directions in which the outcomes differ do not count, as the new samples may have any mix of them.
    """
    if (rows := np.flatnonzero(batches.is_known)).size < SMALLEST_BATCH or not step.sizes:
        return False
    steps, reference, names = before_quantiles(model.steps), model.reference, taken(batches.names, rows)
    units = np.where(reference.sd > 0, reference.sd, np.inf)
    outcomes = np.diff(reference.stratum_means, axis=0) / units

    def distances(names: Sequence[str]) -> np.ndarray:
        Z = np.clip((run_steps(steps, X[rows], names) - reference.mean) / units, -CAP, CAP)
        return np.square(Z - Z @ np.linalg.pinv(outcomes) @ outcomes).sum(axis=1)

    sizes = np.array([step.sizes[step.names.index(name)] for name in names])
    losses = distances(names) - distances([UNNAMED] * rows.size) - NOISE * units.size / sizes
    return bool(losses.mean() > stdtrit(rows.size - 1, 0.99) * losses.std(ddof=1) / np.sqrt(rows.size))
