"""Small sets of samples that are much closer to each other than to any other sample.

Among independent samples from a smooth distribution, k·log(d[k + 1] / d[k]) is about exponential, with one mean for
every k, where d[k] is the distance to the k-th neighbour (Facco et al. 2017). A set of replicates ends in a gap of many
times that mean. Classes and subtypes leave no such gap among a sample's first few neighbours.
"""

import numpy as np

from sievelab.arrays import Indices, Matrix
from sievelab.design.columns import merge
from sievelab.design.neighbours import nearest

FEWEST_FEATURES = 10
MOST_SEARCHED = 1500
MOST_DAMPED = 20
CAP = 3
"""In standard deviations. Two samples that share a wild value are not alike for that."""

GAP = 5
"""In means of the exponential, for sets that together hold the share `PERVASIVE` of the samples."""

PERVASIVE = 0.2

LARGEST = 12
"""Of a set. One that is large for its table could be a subtype, and must be as tight as `LONE_RATIO` asks."""

LONE_GAP, LONE_RATIO = 15, 5
"""A set that stands alone needs this gap, and this ratio between the squared distances outside it and within it."""


def find_twins(Z: Matrix, strata: Indices) -> list[Indices]:
    """From standardised values. Of very many samples, only some are searched for evidence."""
    rows = np.flatnonzero(Z.any(axis=1))
    if rows.size < 10 or np.count_nonzero(Z.any(axis=0)) < FEWEST_FEATURES:
        return []
    capped = np.clip(Z[rows], -CAP, CAP)
    searched = np.sort(np.random.default_rng(0).permutation(rows.size)[:MOST_SEARCHED])
    # Among few subjects, the leading components are the subjects themselves, and damping hides them.
    views = [values / np.linalg.norm(values, axis=1, keepdims=True) for values in (capped, _damped(capped))]
    (sets, pervasive), directions = max(
        ((_search(directions, strata[rows], searched), directions) for directions in views),
        key=lambda result: (result[0][1], sum(map(len, result[0][0]))),
    )
    return [rows[members] for members in (_completed(directions, sets) if pervasive else sets)]


def _search(directions: Matrix, strata: Indices, searched: Indices) -> tuple[list[Indices], bool]:
    """The sets, and whether they are pervasive. Each member of a set must have the others as its nearest neighbours."""
    samples = len(directions)
    largest, small = min(LARGEST, samples // 4), np.clip(samples // 12, 6, LARGEST)
    neighbours, squares = nearest(directions, searched, min(largest + 10, samples - 1))
    steps = np.diff(np.log(squares + 1e-9), axis=1)
    gaps = steps * np.arange(1, steps.shape[1] + 1)
    mean = max(np.median(gaps) / np.log(2), 1e-9)
    gaps = gaps[:, : largest - 1] / np.maximum(mean, np.median(gaps, axis=1, keepdims=True) / np.log(2))

    votes: dict[tuple[int, ...], list[tuple[float, float]]] = {}
    for place, last in np.argwhere(gaps > GAP / 2):
        members = tuple(sorted([searched[place], *neighbours[place, : last + 1]]))
        votes.setdefault(members, []).append((gaps[place, last], steps[place, last]))
    loose, tight, used = [], [], np.zeros(samples, bool)
    is_searched, sizes = np.isin(np.arange(samples), searched), np.bincount(strata)
    for key in sorted(votes, key=len, reverse=True):
        found, (gap, step) = np.array(key), np.mean(votes[key], axis=0)
        unanimous = len(votes[key]) == is_searched[found].sum()
        is_class = (2 * np.bincount(strata[found], minlength=sizes.size) > np.maximum(sizes, 2)).any()
        is_tight = step > np.log(LONE_RATIO)
        if unanimous and gap > GAP and (is_tight or found.size <= small) and not (is_class or used[found].any()):
            used[found] = True
            loose.append(found)
            if gap > LONE_GAP and is_tight and found.size <= small:
                tight.append(found)
    pervasive = len(loose) >= 4 and used[searched].mean() >= PERVASIVE
    return sorted(loose if pervasive else tight, key=min), bool(pervasive)


def _completed(directions: Matrix, sets: list[Indices]) -> list[Indices]:
    """Where replicates are part of the design, those whose gap was less clear would leak as well.

    Samples are linked if they are clearly closer than the known sets are to their nearest outsiders.
    """
    everyone, largest = np.arange(len(directions)), max(map(len, sets))
    neighbours, squares = nearest(directions, everyone, min(largest + 1, everyone.size - 1))
    edges = np.concatenate([squares[members, members.size - 2 : members.size] for members in sets])
    codes = everyone.copy()
    for members in sets:
        codes[members] = members[0]
    for others, close in zip(neighbours.T, (squares < np.median(edges, axis=0) @ [0.25, 0.75]).T, strict=True):
        linked = merge(np.r_[codes, codes[others[close]]], np.r_[everyone, everyone[close]])[: everyone.size]
        # A chain of links through a tight subtype is no subject.
        codes = np.where(np.bincount(linked)[linked] <= 2 * largest, linked, everyone.size + codes)
        codes = np.unique(codes, return_inverse=True)[1]
    completed = np.split(np.argsort(codes, kind="stable"), np.cumsum(np.bincount(codes))[:-1])
    return sorted((own for own in completed if own.size > 1), key=min)


def _damped(Z: Matrix) -> Matrix:
    """With the leading components shrunk to the size of the next, as a few strong factors would blur every gap."""
    some = Z[:: 1 + len(Z) // 500]
    variances, vectors = np.linalg.eigh(some @ some.T)
    count = min(len(some) // 6, Z.shape[1] // 4, MOST_DAMPED)
    if (level := variances[-count - 1]) <= 1e-9 * variances[-1]:
        return Z
    axes = vectors[:, -count:].T @ some / np.sqrt(variances[-count:, None])
    return Z - (Z @ axes.T * (1 - np.sqrt(level / variances[-count:]))) @ axes
