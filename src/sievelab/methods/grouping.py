"""Small groups of strongly correlated features, formed without the labels and without an n × n matrix."""

import numpy as np

from sievelab.arrays import Indices, Matrix

TILE = 512
"""Correlations are computed for this many features by this many at a time."""
LINK = np.dtype([("first", np.int32), ("second", np.int32), ("strength", np.float32)])


def correlated_groups(Z: Matrix, cut: float, max_size: int) -> Indices:
    """The group of each unit column, numbered from 0; a feature without partners is a group of one.

    Each feature offers links to its `max_size` − 1 closest partners whose absolute correlation exceeds `cut`. From the
    strongest down, a link joins two groups unless that would make one of more than `max_size` features.
    """
    group = list(range(Z.shape[1]))
    members = [[feature] for feature in group]
    links = strongest_links(Z, cut, max_size - 1) if max_size > 1 else np.empty(0, LINK)
    for first, second in zip(links["first"].tolist(), links["second"].tolist(), strict=True):
        kept, joining = group[first], group[second]
        if kept != joining and len(members[kept]) + len(members[joining]) <= max_size:
            members[kept] += members[joining]
            for feature in members[joining]:
                group[feature] = kept
    return np.unique(np.array(group, np.intp), return_inverse=True)[1]


def strongest_links(Z: Matrix, cut: float, count: int) -> np.ndarray:
    """The pairs above `cut` that are among the `count` strongest of either feature, strongest first."""
    rows = np.ascontiguousarray(Z.T, dtype=np.float32)
    # The strength that a link needs to matter to each feature. It rises as links are found, so that memory stays
    # linear in n even where nearly all features are correlated.
    needed = np.full(len(rows), cut, np.float32)
    links = [np.empty(0, LINK)]
    for top in range(0, len(rows), TILE):
        links += [_tile_links(rows, top, left, needed, count) for left in range(top, len(rows), TILE)]
        if sum(map(len, links)) > 4 * count * len(rows):
            links = [_pruned(np.concatenate(links), count)]
    return _pruned(np.concatenate(links), count)


def _tile_links(rows: np.ndarray, top: int, left: int, needed: np.ndarray, count: int) -> np.ndarray:
    down, across = slice(top, top + TILE), slice(left, left + TILE)
    tile = rows[down] @ rows[across].T
    np.abs(tile, out=tile)
    if top == left:
        np.fill_diagonal(tile, 0)
    strong, crowded = tile > min(needed[down].min(), needed[across].min()), 4 * count * TILE
    if np.count_nonzero(strong) > crowded:
        strong = (tile > needed[down, None]) | (tile > needed[across])
    if np.count_nonzero(strong) > crowded:
        best = np.zeros_like(strong)
        for side, values, marks in ((down, tile, best), (across, tile.T, best.T)):
            places = np.argpartition(values, -count, axis=1)[:, -count:]
            np.put_along_axis(marks, places, True, axis=1)
            np.maximum(needed[side], np.take_along_axis(values, places, axis=1).min(axis=1), out=needed[side])
        strong &= best
    first, second = np.divmod(np.flatnonzero(strong), tile.shape[1])
    links = np.empty(first.size, LINK)
    links["first"], links["second"], links["strength"] = top + first, left + second, tile[first, second]
    return links[links["first"] < links["second"]]


def _pruned(links: np.ndarray, count: int) -> np.ndarray:
    links = links[np.lexsort((links["second"], links["first"], -links["strength"]))]
    ends = np.column_stack([links["first"], links["second"]]).ravel()
    by_feature = np.argsort(ends, kind="stable")
    rising = ends[by_feature]
    place = np.empty_like(by_feature)
    place[by_feature] = np.arange(ends.size) - np.searchsorted(rising, rising)
    return links[(place.reshape(-1, 2) < count).any(axis=1)]
