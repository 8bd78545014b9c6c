"""How the delivered model does at a site that it has not seen.

Each site is held out in turn. If a panel is delivered, its size is chosen anew without that site, by holding out each
of the others or, where they cannot stand in for each other, by ordinary folds. Only the sizes that do well in
random splits of all the samples take part. The model is locked, and scores the site as `predict` would.

The summary is the mean over the sites, in which one of under 10 samples counts in proportion. Its variance is twice
that of independent test sets, as each site also trains the others' models, and no less than their spread implies.
"""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from typing import Any, Literal

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from sievelab.arrays import Vector
from sievelab.errors import SievelabError
from sievelab.evaluation.judging import ENOUGH, Scores
from sievelab.evaluation.plan import ADAPTIVE, PANELS, Key
from sievelab.evaluation.results import Results
from sievelab.pipeline.model_file import LockedModel
from sievelab.pipeline.new_samples import Scored, as_dataset, score
from sievelab.pipeline.status import watch_solvers
from sievelab.resampling.fits import Fit
from sievelab.resampling.measures import MEASURES, PrimaryMeasures, measured
from sievelab.resampling.performance import performance
from sievelab.resampling.seeds import generator
from sievelab.stats.intervals import Z_95, Estimate
from sievelab.stats.verdict import direction
from sievelab.task.predictions import Predictions
from sievelab.task.task import Task

Performance = Mapping[str, Estimate]

NEGLIGIBLE = 0.2
"""Of the way from chance to perfection: an AUC of 0.6, or a correlation of 0.2."""

UNTESTED = "the other sites have too few samples of some outcome to train on"


@dataclass(frozen=True)
class HeldOutSite:
    site: str
    samples: int
    status: str = "ok"
    size: int | None = None
    """Of the model that was chosen without it."""
    performance: Performance = field(default_factory=dict)
    """Of samples that are scored one at a time."""
    adjusted: Performance = field(default_factory=dict)
    """Of the site as a cohort under `--adjust`."""
    doubts: Sequence[str] = ()
    """How its samples differ from those of the others."""
    stops: bool = False
    """Whether `predict` would stop at that, and ask for `--adjust` or `--no-adjust`."""


@dataclass(frozen=True)
class Sites:
    results: Results
    primary: PrimaryMeasures
    full: Key
    smaller: Sequence[Key]
    """What might be delivered in its place, the cheapest first."""
    scores: Mapping[Key, Scores]
    """In the random splits."""

    @cached_property
    def signal(self) -> Literal["yes", "no", "cannot_tell"]:
        """Whether the main model, on the features alone, orders the samples within a held-out site."""
        name, task, fits = self.primary.signal, self.results.task, self._fits(ADAPTIVE)
        if min(self.results.account.units) < ENOUGH or not all(fit.predictions for fit in fits):
            return "cannot_tell"
        parts = [_judge(task.take(fit.rows), fit.predictions, [name]) for fit in fits if fit.predictions]
        chance = MEASURES[name].chance or 0
        if not (found := summarise(parts, [fit.rows.size for fit in fits]).get(name)):
            return "cannot_tell"
        if direction(found, chance) == "above":
            return "yes"
        return "no" if direction(found, chance + NEGLIGIBLE * (1 - chance)) == "below" else "cannot_tell"

    def choose(self, without: str | None = None) -> Key:
        """The smallest panel whose cost at held-out sites is within the margin, with 90% confidence.

        `without` a site, it is the size that stands for the delivered model there: so a panel, if that is one.
        """
        plan, name, y = self.results.plan, self.primary.told, self.results.task.outcome
        if plan.options.size:
            return Key.of_panel(plan.options.size)
        if self.signal != "yes" or (without is not None and self.choose() == self.full):
            return self.full

        def losses(key: Key) -> Vector:
            fits = self._fits(key, without)
            values = [fit.predictions and measured(y.take(fit.rows), fit.predictions, [name])[name] for fit in fits]
            return np.array(values, float) * (1 if MEASURES[name].better == "below" else -1)

        full = losses(self.full)
        weights = _weights(name, [fit.rows.size for fit in self._fits(self.full, without)]) * np.isfinite(full)
        if (known := weights > 0).sum() < 2:
            return self.full
        costs = {}
        for key in self._candidates:
            if (own := losses(key)).size == full.size and np.isfinite(own[known]).all():
                costs[key], error = _mean_and_error((own - full)[known], weights[known] / weights.sum())
                if costs[key] + stdtrit(known.sum() - 1, 0.9) * error <= plan.options.margin:
                    return key
        return min(costs, key=costs.__getitem__) if costs and without is not None else self.full

    @cached_property
    def held_out(self) -> list[HeldOutSite]:
        records = {fit.record["site"]: fit.record for fit in self._fits(self.full)}
        names, counts = np.unique(self.results.task.own().sites or (), return_counts=True)
        return [
            self._test(records[name]) if name in records else HeldOutSite(name, count, UNTESTED)
            for name, count in zip(names.tolist(), counts.tolist(), strict=True)
        ]

    @cached_property
    def counted(self) -> list[HeldOutSite]:
        """Those in which the outcome varies, so that every mean is over the same sites."""
        return [own for own in self.held_out if self.primary.signal in own.performance]

    @cached_property
    def performance(self) -> Performance:
        return summarise([own.performance for own in self.counted], [own.samples for own in self.counted])

    @cached_property
    def adjusted(self) -> Performance:
        return summarise([own.adjusted for own in self.counted], [own.samples for own in self.counted])

    @property
    def measure(self) -> str | None:
        """That in which the answer is told or, if no site has it, another."""
        return next((x for x in (self.primary.told, self.primary.signal) if x in self.performance), None)

    def table(self) -> pd.DataFrame:
        rows = []
        for own in self.held_out:
            row: dict[str, Any] = {"site": own.site, "samples": own.samples, "size": own.size}
            for suffix, estimates in (("", own.performance), ("_adjusted", own.adjusted)):
                for name, estimate in estimates.items():
                    row |= estimate.columns(name + suffix)
            rows.append(row | {"stops": own.stops, "doubts": " ".join(own.doubts), "status": own.status})
        return pd.DataFrame(rows, columns=list(dict.fromkeys(x for row in sorted(rows, key=len)[::-1] for x in row)))

    def answer(self, in_splits: Performance) -> dict[str, Any]:
        """`in_splits` is the same model's performance in random splits. A gap above 0 means that those flatter it."""
        name, gap = self.measure, None
        if name and name in in_splits:
            gap = (self.performance[name].value - in_splits[name].value) * (-1) ** (MEASURES[name].better == "above")
        return {
            "column": self.results.plan.source.site,
            "measure": name,
            "performance": self.performance,
            "adjusted": self.adjusted,
            "random_splits": in_splits,
            "gap": gap,
            "held_out": list(map(asdict, self.held_out)),
        }

    @cached_property
    def _candidates(self) -> list[Key]:
        """Those within the margin in random splits too. A few sites alone would pass some panel by luck."""
        plan, name = self.results.plan, self.primary.told
        keys = [*self.smaller, self.full]
        means = np.array([self.scores[key][name].mean() for key in keys])
        costs = (means[:-1] - means[-1]) * (1 if MEASURES[name].better == "below" else -1)
        return [key for key, cost in zip(keys, costs, strict=False) if cost <= plan.options.margin]

    def _fits(self, key: Key, without: str | None = None) -> list[Fit]:
        """On each held-out site or, `without` one, in the folds of the others."""
        fits = self.results.sites[key]
        return [fit for fit in fits if (fit.record["site"] if fit.record["inner"] else None) == without]

    def _test(self, record: Mapping[str, Any]) -> HeldOutSite:
        training, test = (self.results.task.take(record[part]) for part in ("train", "test"))
        key, arms = self.choose(record["site"]), self.results.plan.arms
        pipeline = (
            replace(arms[PANELS.of_blocks(key.blocks)].spec, size_rule=key.size) if key.size else arms[key].spec
        ).build()
        pipeline = replace(pipeline, operating_point=replace(pipeline.operating_point, prevalence=None))
        site = HeldOutSite(record["site"], test.y.size)
        try:
            with watch_solvers("failed"):
                model = LockedModel.of(
                    training, pipeline, pipeline.fit(training, generator(self.results.plan.seed, "method"))
                )
            columns = pd.Index(test.feature_names).get_indexer(pd.Index(model.feature_names))
            new = replace(as_dataset(model, test.X[:, columns], test.covariates or None), sample_ids=test.sample_ids)
            alone = score(model, new, test.batches)
        except SievelabError as error:
            return replace(site, status=str(error))
        try:
            adjusted = _judge_scored(test, score(model, new, test.batches, adjust=True))
        except SievelabError:  # Too few samples to adjust.
            adjusted = {}
        found, doubts = _judge_scored(test, alone), alone.doubts + alone.warnings[:1] * bool(alone.blank.any())
        return HeldOutSite(site.site, site.samples, "ok", model.panel.size, found, adjusted, doubts, bool(alone.shift))


def summarise(parts: Sequence[Performance], samples: Sequence[int]) -> dict[str, Estimate]:
    """Each measure's mean over the sites that have it. Where one has no interval, its distance from that serves."""
    summary = {}
    for name in (name for name in MEASURES if any(name in part for part in parts)):
        values, lows, highs = np.array([[*vars(part[name]).values()] for part in parts if name in part]).T
        weights = _weights(name, [count for count, part in zip(samples, parts, strict=True) if name in part])
        if not weights.any():
            continue
        weights = weights / weights.sum()
        mean, error = _mean_and_error(values, weights)
        reaches = (np.where(np.isnan(end), Z_95 * (values - mean), values - end) for end in (lows, highs))
        below, above = (max(np.sqrt(2) * np.linalg.norm(weights * reach), Z_95 * error) for reach in reaches)
        bounds = np.clip([mean - below, mean + above], *MEASURES[name].range) if below or above else np.full(2, np.nan)
        summary[name] = Estimate(mean, *bounds.tolist())
    return summary


def _weights(name: str, samples: Sequence[int]) -> Vector:
    """An R² of a few samples can be any number below 1, and so counts for nothing."""
    counts = np.minimum(samples, ENOUGH).astype(float)
    return counts * (counts == ENOUGH) if np.isinf(MEASURES[name].range[0]) else counts


def _mean_and_error(values: Vector, weights: Vector) -> tuple[float, float]:
    mean, share = float(weights @ values), float(weights @ weights)
    return mean, float(np.sqrt(weights @ (values - mean) ** 2 * share / max(1 - share, 1e-9)))


def _judge(test: Task, predictions: Predictions, names: Sequence[str] | None = None) -> Performance:
    found = performance(test.outcome, predictions, test.units, names=names)
    return {name: estimate for name, estimate in found.items() if np.isfinite(estimate.value)}


def _judge_scored(test: Task, scored: Scored) -> Performance:
    test = test.take(np.flatnonzero(~scored.blank))
    return _judge(test, test.outcome.complete(scored.predictions))
