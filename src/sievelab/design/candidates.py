"""What may tell that samples belong together: a column about them, or a stem that their ids share."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from sievelab.arrays import Indices, Vector
from sievelab.design.columns import Column, determines, quantile_bins
from sievelab.task.task import Task

SMALL_BATCH = 5
"""Batches of at most this many samples, on average, are better held out whole than adjusted for."""

MOST_PARTS = 6
BOUNDARY = re.compile(r"[\W_]+|(?<=\d)(?=[^\W\d_]+\d*$)|(?<=\b[^\W\d_])(?=\d+$)")
REPLICATE = re.compile(r"(?i)(?<![a-z])(tech|rep(l|licate|eat)?)[\W_]?(\d+|[a-z])$")


@dataclass(frozen=True, eq=False)
class Candidate:
    name: str
    """Of the column; empty for a stem."""
    cells: Sequence[str]
    codes: Indices
    """A sample whose value is unknown is a set by itself."""
    numbers: Vector | None = None
    kinds: Indices | None = None
    """What else may make a stem's samples alike: its letters, as of all T and all N, or the range of its number."""
    is_subject: bool = False
    """Its name says that its samples are of one subject."""
    is_numbered: bool = False
    """The ids end in a replicate's number."""


def find_candidates(task: Task, columns: Sequence[Column]) -> list[Candidate]:
    """Those in which some samples agree: the subjects first, and the finest first."""
    batches = [column for column in columns if column.is_technical and column.known.sum() > SMALL_BATCH * column.levels]
    found = [
        Candidate(
            column.name,
            task.sample_info[column.name],
            _alone_if_unknown(column.codes),
            column.numbers if column.is_quantity else None,
            is_subject=column.role == "subject" and column.levels > 2,
        )
        for column in columns
        if column.role not in ("trait", "diagnosis") and not column.is_follow_up and column not in batches
    ]
    found += [own for own in _stems(task) if not any(determines(batch.codes + 1, own.codes) for batch in batches)]
    distinct: dict[bytes, Candidate] = {}
    for candidate in sorted(found, key=lambda own: (not own.is_subject, -own.codes.max())):
        first = np.unique(candidate.codes, return_index=True)[1]
        if first.size < candidate.codes.size and not (
            task.classes and determines(task.outcome.strata, candidate.codes)
        ):
            distinct.setdefault(first[candidate.codes].tobytes(), candidate)
    return list(distinct.values())


def id_stems(ids: Sequence[str], leading: bool = False) -> list[list[str]]:
    """For each run of consecutive parts, or each that is `leading`, what every id has there.

    >>> id_stems(["P01_rep1", "P01b", "T7"])
    [['P01', 'P01', 'T'], ['P01_rep1', 'P01_b', 'T_7'], ['rep1', 'b', '7']]
    """
    parts = [list(filter(None, BOUNDARY.split(name))) for name in ids]
    most = min(max(map(len, parts), default=0), MOST_PARTS)
    return [
        ["_".join(own[start:end]) or name for name, own in zip(ids, parts, strict=True)]
        for start in range(1 if leading else most)
        for end in range(start + 1, most + 1)
    ]


def _stems(task: Task) -> Iterator[Candidate]:
    """A stem without a digit is more often a tissue or a subtype than a subject, unless its sets are all small."""
    ids = task.sample_ids
    unnumbered = (
        {REPLICATE.sub("", name) for name in ids} if 2 * sum(map(bool, map(REPLICATE.search, ids))) > len(ids) else ()
    )
    for stems in id_stems(ids):
        names, codes, sizes = np.unique(stems, return_inverse=True, return_counts=True)
        letters = np.array([re.sub(r"\d+", "", name) for name in names])
        if sizes[letters == names].max(initial=0) <= max(2 * sizes.mean(), 4):
            kinds = np.unique(letters, return_inverse=True)[1]
            kinds *= 4 * kinds.max() < names.size
            if all(name.isdecimal() for name in names):
                kinds = quantile_bins(names.astype(float), min(8, names.size // 4))
            yield Candidate("", stems, codes, kinds=kinds[codes], is_numbered=names.size == len(unnumbered))


def _alone_if_unknown(codes: Indices) -> Indices:
    return np.unique(np.where(codes < 0, codes.size + np.arange(codes.size), codes), return_inverse=True)[1]
