"""Samples that are not independent: finding them, and warning where the groups that were declared part them.

Needless grouping costs little, and a likeness too weak to see still flatters a model, so the rules lean toward
grouping.

- A column named like a patient, donor, animal or family is always grouped, and so are near copies.
- Any other column, or a stem that ids share, is grouped if its sets are many and small, and are more alike than chance
  in their values or outcome (permutation tests at 0.5%). Many and small means at least 10 sets, and no fewer than a set
  has samples, or at least 6 of up to 4 samples; each class needs three. A set of over 10 that is five times the mean
  set is rather a study's prefix than a subject, and rules its candidate out. Columns named like a stage, subtype,
  treatment or age never count. Ids that end in a replicate's number may make sets of any size.
- Sets of up to 6 mutual nearest neighbours (12 in large tables, or if they correlate above 0.8), with a gap before the
  next, are grouped if they hold a fifth of the samples.

Where several candidates pass, their sets are joined. For a selector that counts each row as evidence (`bh`, `fdr`,
`rit`, `stability`), the samples of one group and class are averaged first.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from sievelab.arrays import Indices, Matrix
from sievelab.design.candidates import Candidate, find_candidates
from sievelab.design.columns import Column, merge, quantile_bins
from sievelab.design.twins import CAP, MOST_SEARCHED, find_twins
from sievelab.design.warning import DesignWarning
from sievelab.names import flags, listing
from sievelab.pipeline.cautions import identical_samples
from sievelab.task.splitting import FEWEST_UNITS
from sievelab.task.task import Task, taken

MANY = 0.2
"""With this share of the samples repeated in their own class, the error on noise can fall by 7 points."""

LEVEL, PERMUTATIONS = 0.005, 1000
"""Of each of the two tests, for all the candidates together."""

AGREEMENT = 0.8


@dataclass(frozen=True, eq=False)
class Replicates:
    units: Indices
    """Each sample's group, once these sets are joined to those found before."""
    reason: str
    """Continues "samples that"."""
    candidate: Candidate | None = None
    """None if the values alone show them."""


def find_replicates(task: Task, Z: Matrix, columns: Sequence[Column]) -> list[Replicates]:
    """Beyond the task's own groups. Z is standardised."""
    units, found, candidates = task.units, [], find_candidates(task, columns)
    plausible = [own for own in candidates if own.is_subject or _are_many_and_small(task, own.codes, own.is_numbered)]
    likeness = _Likeness(task, Z, LEVEL / len(plausible)) if plausible else None
    for candidate in plausible:
        if (joined := merge(units, candidate.codes)).max() == units.max():
            continue
        if candidate.is_subject or (
            _are_many_and_small(task, joined, candidate.is_numbered)
            and likeness
            and likeness.is_shown(units, joined, candidate)
        ):
            found.append(Replicates(units := joined, _shared(task, candidate), candidate))
    copies = [np.array(pair) for pair in identical_samples(task.X)] if isinstance(task.X, np.ndarray) else []
    units = _add(found, task, units, copies, "are identical")
    rows = _one_of_each(units)
    twins = [rows[members] for members in find_twins(Z[rows], _classes(task)[rows])]
    if not any(column.is_technical and _agrees(column.codes, rows, twins) for column in columns):
        _add(found, task, units, twins, "are far closer to each other than to the rest")
    return found


def replicate_warnings(task: Task, Z: Matrix, columns: Sequence[Column]) -> list[DesignWarning]:
    if not (found := find_replicates(task, Z, columns)):
        return []
    rows, last = _one_of_each(task.units), found[-1].candidate
    cells = (found[-1].units * task.y.size + _classes(task))[rows]
    in_class = sum(size for size in np.unique(cells, return_counts=True)[1].tolist() if size > 1)
    effect = "makes error rates and p-values too small" if in_class else "loses the power of a pairing across classes"
    advice = (
        f"Give {flags('--group', [last.name])}" if last and last.name else "Leave out --group, or name their column,"
    )
    message = (
        f"Samples that {', or '.join(own.reason for own in found)} are taken as independent, which {effect}."
        f" {advice} to keep them together."
    )
    firm = not task.groups or any(not own.candidate or own.candidate.is_subject for own in found)
    return [DesignWarning("replicates", message, invalidates=firm and in_class >= MANY * rows.size)]


class _Likeness:
    """Tests whether the samples of a set are more alike than chance, in their values or in their outcome."""

    def __init__(self, task: Task, Z: Matrix, level: float) -> None:
        self.rows, self.level = np.sort(np.random.default_rng(0).permutation(len(Z))[:MOST_SEARCHED]), level
        self.classes, values = _classes(task)[self.rows], np.clip(Z[self.rows], -CAP, CAP)
        for code in np.unique(self.classes):
            values[self.classes == code] -= values[self.classes == code].mean(axis=0)
        values /= np.maximum(np.linalg.norm(values, axis=1, keepdims=True), 1e-9)
        scores = task.outcome.rank_scores[self.rows]
        scores = (scores - scores.mean(axis=0)) / np.maximum(scores.std(axis=0), 1e-9)
        self.of_values, self.of_outcome = values @ values.T, scores @ scores.T

    def is_shown(self, units: Indices, joined: Indices, candidate: Candidate) -> bool:
        """One sample stands for each unit. A number, such as an age, is shuffled only among those close to it."""
        places = _one_of_each(units[self.rows])
        codes, near = joined[self.rows[places]], np.zeros(places.size, np.intp)
        if candidate.numbers is not None:
            near = quantile_bins(candidate.numbers[self.rows[places]], min(8, np.unique(codes).size // 4)) + 1
        alike = near if candidate.kinds is None else candidate.kinds[self.rows[places]]
        tests = ((self.of_values, alike * self.rows.size + self.classes[places]), (self.of_outcome, near))
        return any(self._exceeds_chance(products[np.ix_(places, places)], codes, within) for products, within in tests)

    def _exceeds_chance(self, products: Matrix, codes: Indices, strata: Indices) -> bool:
        """By permutations within the strata, which stop once too many have done as well."""
        first, second = np.nonzero(np.triu(codes[:, None] == codes, 1))
        rng, in_order, order = np.random.default_rng(0), np.argsort(strata, kind="stable"), np.arange(codes.size)
        observed, as_high = products[first, second].sum() - 1e-6, 0
        for _ in range(PERMUTATIONS):
            order[in_order] = np.lexsort([rng.random(codes.size), strata])
            as_high += products[order[first], order[second]].sum() >= observed
            if as_high > self.level * PERMUTATIONS:
                return False
        return True


def _are_many_and_small(task: Task, codes: Indices, numbered: bool) -> bool:
    """Unlike the levels of a stage, a subtype or a treatment, which are few, large, or one or two to a class."""
    sizes, classes = np.bincount(codes), _classes(task)
    if min(np.unique(codes[classes == code]).size for code in np.unique(classes)) < FEWEST_UNITS:
        return False
    many = sizes.size >= max(sizes.mean(), 10) or (sizes.size >= 6 and sizes.mean() <= 4)
    largest = min(max(codes.size / 5, 4), max(5 * sizes.mean(), 10))
    return numbered or bool(many and sizes.max() <= largest)


def _add(found: list[Replicates], task: Task, units: Indices, sets: Sequence[Indices], reason: str) -> Indices:
    if not (sets := [members for members in sets if np.ptp(units[members])]):
        return units
    codes = np.arange(units.size)
    for members in sets:
        codes[members] = codes[members[0]]
    examples = listing((" ~ ".join(taken(task.sample_ids, members[:3])) for members in sets), 2, quote=False)
    found.append(Replicates(merge(units, codes), f"{reason} ({examples})"))
    return found[-1].units


def _shared(task: Task, candidate: Candidate) -> str:
    if candidate.name:
        return f"share their {candidate.name!r}"
    members = np.flatnonzero(candidate.codes == np.bincount(candidate.codes).argmax())
    return f"share the stem of their ids (as {listing(taken(task.sample_ids, members[:2]))})"


def _agrees(codes: Indices, rows: Indices, sets: Sequence[Indices]) -> bool:
    """Whether a column puts together the samples of these sets, and hardly any others of the rows."""
    sizes = np.bincount(codes[rows] + 1)
    whole = [members for members in sets if codes[members[0]] >= 0 and not np.ptp(codes[members])]
    exact = [members for members in whole if sizes[codes[members[0]] + 1] <= 1.5 * members.size]
    return len(exact) >= max(AGREEMENT * len(sets), 3)


def _one_of_each(units: Indices) -> Indices:
    return np.sort(np.unique(units, return_index=True)[1])


def _classes(task: Task) -> Indices:
    """Other outcomes are alike within a subject as a rule, so all their samples count as of one class."""
    return task.outcome.strata if task.classes else np.zeros(task.y.size, np.intp)
