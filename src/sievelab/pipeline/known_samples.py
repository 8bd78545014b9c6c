"""Recognising the samples that a model was fitted on, so that no test of it counts them.

A sample is known by 40 bits of a hash of its values in up to 32 features, at single precision. One with under 12
different values there is not kept, as its hash could be undone by trying them all, or recur by chance. So genotypes are
never kept. A sample that was measured again, rescaled or rounded is not recognised.
"""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from sievelab.arrays import Data, Indices, Mask, columns, dense
from sievelab.task.task import taken

MOST_FEATURES, FEWEST_VALUES, BYTES = 32, 12, 5


@dataclass(frozen=True)
class KnownSamples:
    features: tuple[str, ...] = ()
    hashes: tuple[str, ...] = ()
    """Sorted, so that they tell nothing of the samples' order or outcomes."""

    @classmethod
    def of(cls, X: Data, names: Sequence[str], needed: Indices, others: Indices) -> Self:
        """By the features with the most different values. Among equals, those that the model needs come first."""
        some = [part[:: 1 + part.size // (10 * MOST_FEATURES)] for part in (needed, np.setdiff1d(others, needed))]
        candidates = np.concatenate(some)
        variety = _count_values(np.hstack([dense(columns(X, part)) for part in some]).T)
        return cls(taken(names, candidates[np.argsort(-variety, kind="stable")[:MOST_FEATURES]])).add(X, names)

    def add(self, X: Data, names: Sequence[str]) -> Self:
        return replace(self, hashes=tuple(sorted({*self.hashes, *self._hash(X, names)} - {""})))

    def find(self, X: Data, names: Sequence[str], otherwise: bool) -> Mask:
        """`otherwise` holds for the samples that have no hash."""
        return np.isin(self._hash(X, names), [*self.hashes, *[""] * otherwise])

    def can_tell(self, names: Sequence[str]) -> bool:
        """Whether a table of these features would show its known samples."""
        return bool(self.hashes) and set(self.features) <= set(names)

    def _hash(self, X: Data, names: Sequence[str]) -> list[str]:
        """Empty for a sample that has none."""
        places = {name: place for place, name in enumerate(names)}
        if len(self.features) < FEWEST_VALUES or not all(name in places for name in self.features):
            return [""] * X.shape[0]
        values = dense(columns(X, np.array([places[name] for name in self.features])))
        with np.errstate(over="ignore"):
            single = (np.nan_to_num(values) + 0.0).astype("<f4")  # Adding 0 drops the sign of a zero.
        return [
            hashlib.sha256(row.tobytes()).digest()[:BYTES].hex() * bool(count >= FEWEST_VALUES)
            for row, count in zip(single, _count_values(single), strict=True)
        ]


def _count_values(rows: np.ndarray) -> Indices:
    return 1 + np.count_nonzero(np.diff(np.sort(np.nan_to_num(rows))), axis=1)
