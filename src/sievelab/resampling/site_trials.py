"""Trials that hold out one site. Their splits are numbered from -1 downwards, and their records name the `site`."""

from dataclasses import dataclass, replace

import numpy as np

from sievelab.arrays import Indices
from sievelab.resampling.seeds import derive_seed, generator
from sievelab.resampling.splits import Trial, trial_record
from sievelab.task.sites import count_varying, tuning_units
from sievelab.task.splitting import FEWEST_UNITS, FOLDS, inner_folds
from sievelab.task.task import Task, taken


@dataclass(frozen=True)
class SiteTrial(Trial):
    def test(self) -> Task:
        """One sample at a time, as by `predict`: a batch that training lacks is not adjusted by its own samples."""
        test = super().test()
        if not (test.batches and self.task.batches):
            return test
        known = set(taken(self.task.batches, self.record["train"]))
        return replace(test, batches=tuple(x if x in known else f"\0{row}" for row, x in enumerate(test.batches)))


def draw_site_trials(task: Task, seed: int, inner: bool) -> list[Trial]:
    """One for each site that the others can predict. No group is on both sides.

    With `inner`, the folds of its training samples follow each, by which a size can be chosen without that site.
    """
    if not task.sites:
        return []
    own, rows, trials = task.with_values(task.X[:, :0]).own(), task.own_rows, list[Trial]()
    for number, site in enumerate(sorted(set(own.sites or ()))):
        tested, own_seed = np.array(own.sites) == site, derive_seed(seed, "site", site)
        train = np.flatnonzero(~np.isin(own.units, own.units[tested]))
        if not _can_train(own, train):
            continue
        parts, rest = [(train, np.flatnonzero(tested))], own.take(train)
        if inner:
            units = tuning_units(rest.outcome, rest.site_codes, rest.units)
            folds = inner_folds(rest.outcome, generator(own_seed, "split"), units)
            parts += [(train[a], train[b]) for a, b in folds if _can_train(own, train[a])]
        for place, (a, b) in enumerate(parts):
            record = trial_record(task, -1 - (FOLDS + 1) * number - place, own_seed, rows[a], rows[b])
            trials.append(SiteTrial(record | {"site": site, "inner": place > 0}, task))
    return trials


def _can_train(task: Task, rows: Indices) -> bool:
    y, sites = task.outcome.take(rows), task.site_codes
    assert sites is not None
    enough = all(np.unique(task.units[rows][members]).size >= FEWEST_UNITS for members in y.informative)
    return enough and count_varying(y, sites[rows]) > 0
