"""Everything that is worked out from a locked model's predictions of a labelled cohort."""

import math
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import logit, ndtri

from sievelab.arrays import Indices
from sievelab.errors import SievelabError
from sievelab.evaluation.judging import ENOUGH
from sievelab.evaluation.validation.calibration import log_odds, measure_calibration
from sievelab.evaluation.validation.cohort import Cohort
from sievelab.evaluation.validation.risks import Risks, rates_at_horizon, risks_of
from sievelab.pipeline.markers import influence_of
from sievelab.pipeline.model_file import LockedModel
from sievelab.pipeline.new_samples import Scored, aligned, score
from sievelab.resampling.measures import MEASURES, primary_measures
from sievelab.resampling.performance import performance
from sievelab.stats.diagnostic import predictive_values
from sievelab.stats.intervals import Estimate, proportion_interval
from sievelab.stats.verdict import direction
from sievelab.task.outcomes import Classes, Outcome
from sievelab.task.outcomes.classes import probabilities_of
from sievelab.task.predictions import Predictions

LEAST_SHORTFALL = 0.05
LEAST_FACTOR = 1.25
"""Calibration is called wrong where the whole interval has the odds, or the slope, off by more than this factor."""


@dataclass(frozen=True)
class Validation:
    model: LockedModel
    cohort: Cohort
    adjust: bool = False

    @cached_property
    def scored(self) -> Scored:
        """Exactly as `predict` scores them."""
        return score(self.model, aligned(self.model, self.cohort.data), self.cohort.batches, self.adjust)

    @cached_property
    def kept(self) -> Indices:
        """Of the samples with an outcome, those that have a prediction too."""
        if not (kept := np.flatnonzero(~self.scored.blank[self.cohort.rows])).size:
            raise SievelabError(f"{self.cohort.data.source}: no sample has both an outcome and the model's features.")
        return kept

    @property
    def scored_rows(self) -> Indices:
        """Their places among the predictions."""
        return np.cumsum(~self.scored.blank)[self.cohort.rows[self.kept]] - 1

    @cached_property
    def y(self) -> Outcome:
        return self.cohort.outcome.take(self.kept)

    @cached_property
    def given(self) -> Predictions:
        """The predictions, as the model gives them."""
        return replace(self.y.complete(self.scored.predictions.take(self.scored_rows)), baseline=None)

    @cached_property
    def predictions(self) -> Predictions:
        """Probabilities for a stated prevalence are moved to the cohort's share of positives, to be judged there."""
        if not (self.prevalence and self.given.probabilities is not None and np.ptp(self.y.strata)):
            return self.given
        scores = log_odds(self.given.probabilities) + logit(self.y.strata.mean()) - logit(self.prevalence)
        return replace(self.given, probabilities=probabilities_of(scores))

    @property
    def prevalence(self) -> float | None:
        return self.model.operating_point.prevalence

    @cached_property
    def units(self) -> Indices:
        return np.unique(self.cohort.units[self.kept], return_inverse=True)[1]

    @property
    def independent(self) -> int:
        return int(self.units.max()) + 1

    @property
    def fewest(self) -> int:
        """The independent units of the rarest class, or with an event."""
        return min(np.unique(self.units[members]).size for members in self.y.informative)

    @property
    def fewest_to_judge(self) -> int:
        """An AUC's interval has a floor, and so holds for fewer samples than the bootstrap's does."""
        return ENOUGH // 2 if self.y.names else ENOUGH

    @property
    def signal_measure(self) -> str:
        return primary_measures(self.y).signal

    @cached_property
    def measures(self) -> dict[str, Estimate]:
        """Those that are defined here. The predictive values are for the stated prevalence, or else the cohort's."""
        return self.measure(self.y, self.predictions, self.units)

    @cached_property
    def risks(self) -> list[Risks]:
        return risks_of(self.y, self.predictions)

    @cached_property
    def mean_outcome(self) -> tuple[float, float] | None:
        """The predicted and the observed mean of a quantity, or risk of the one event."""
        if len(self.risks) == 1:
            return float(self.risks[0].predicted.mean()), self.risks[0].observed().value
        return (float(self.predictions.decisions.mean()), float(self.y.target.mean())) if self.y.ordered else None

    @property
    def signal(self) -> str:
        """Whether it ranks these samples better than chance. It is `no` where more than a slight skill is ruled out."""
        too_few = self.fewest < self.fewest_to_judge
        if too_few or self.cohort.warnings or not (own := self.measures.get(self.signal_measure)):
            return "cannot_tell"
        chance = MEASURES[self.signal_measure].chance or 0
        if direction(own, chance) == "above":
            return "yes"
        return "no" if direction(own, chance + 0.2 * (1 - chance)) == "below" else "cannot_tell"

    @cached_property
    def expected(self) -> dict[str, Estimate]:
        """What the model's own evaluation found, and the rate that its threshold was set for."""
        asked = {name: Estimate(rate, rate, rate) for name, rate in filter(None, [self.model.operating_point.rate])}
        asked = asked if self.y.horizon == self.model.horizon else {}
        stored = (self.model.performance or {}).items()
        return {
            name: Estimate(*np.array([own["value"], own["low"], own["high"]], float)) for name, own in stored
        } | asked

    @cached_property
    def shortfalls(self) -> list[str]:
        """The measures that are worse than expected, by more than the two intervals allow (square-and-add).

        The plain error rate is not among them, as it moves with the mix of classes.
        """
        names = ["balanced_error"] if self.y.score_shape else ["sensitivity", "specificity", "r2"]
        found = []
        for name in (name for name in (self.signal_measure, *names) if name in self.measures and name in self.expected):
            worse, better = (self.measures[name], self.expected[name])[:: 1 if MEASURES[name].better == "above" else -1]
            if better.value - worse.value > max(
                math.hypot(better.value - better.low, worse.high - worse.value), LEAST_SHORTFALL
            ):
                found.append(name)
        return found

    @cached_property
    def miscalibrated(self) -> list[str]:
        """Which of the intercept and the slope is clearly off; of more than two classes, for any one of them."""
        rows, found = self.classes.to_dict("records") or [_columns(self.measures)], []
        unit = float(self.y.target.std()) / 2 if self.y.ordered else 1.0  # That allows a ninth of a deviation.
        limits = {
            "calibration_intercept": (-unit * math.log(LEAST_FACTOR), unit * math.log(LEAST_FACTOR)),
            "calibration_slope": (1 / LEAST_FACTOR, LEAST_FACTOR),
        }
        stretch = ndtri(1 - 0.025 / len(rows)) / ndtri(0.975)  # Bonferroni's, over the classes.
        for name, (least, most) in limits.items():
            bounds = [np.array([row[name], row[f"{name}_low"], row[f"{name}_high"]]) for row in rows if name in row]
            estimates = [Estimate(*own[0] + stretch * (own - own[0])) for own in bounds]
            if any(own.high < least or own.low > most for own in estimates):
                found.append(name)
        return found if self.fewest >= ENOUGH else []

    @cached_property
    def counts(self) -> pd.DataFrame:
        """Of classes: a row for each true one, and a column for each label."""
        counts = np.zeros((len(self.y.names),) * 2, int)
        if self.y.names:
            np.add.at(counts, (self.y.strata, self.predictions.codes), 1)
        return pd.DataFrame(counts, pd.Index(self.y.names, name="truth"), list(self.y.names))

    @cached_property
    def classes(self) -> pd.DataFrame:
        """Of more than two classes, each against the rest."""
        rows = []
        for code, risks in enumerate(self.risks if self.y.score_shape else ()):
            y = Classes(risks.y.event.astype(np.intp), ("others", risks.name))
            shares = np.column_stack([1 - risks.predicted, risks.predicted])
            ranked, called = Predictions(log_odds(shares), shares), Predictions((self.predictions.codes == code) - 0.5)
            own = performance(y, ranked, self.units, names=["auc"]) | measure_calibration(y, ranked, self.units)
            own |= performance(y, called, self.units, names=["sensitivity", "specificity"])
            rows.append({"class": risks.name, "samples": y.counts[1]} | _columns(own))
        return pd.DataFrame(rows)

    @cached_property
    def subgroups(self) -> pd.DataFrame:
        rows, names = [], ["auc", "sensitivity", "specificity", "balanced_error", "r2", "rmse", "concordance"]
        for column, cells in self.cohort.subgroups.items():
            for level in sorted(set(cells[self.kept]) - {""}):
                own = np.flatnonzero(cells[self.kept] == level)
                measures = self.measure(self.y.take(own), self.predictions.take(own), self.units[own], names)
                fewest = min(int(members.sum()) for members in self.y.take(own).informative)
                rows.append(
                    {"column": column, "level": level, "samples": own.size, "fewest": fewest} | _columns(measures)
                )
        return pd.DataFrame(rows)

    @cached_property
    def markers(self) -> pd.DataFrame:
        """The model's features, the most influential first, each with its shift and its share of missing values."""
        weights = influence_of(self.model)
        table = pd.DataFrame(self.scored.markers).assign(weight_share=weights / (weights.sum() or 1))
        return table.sort_values("weight_share", ascending=False, kind="stable", ignore_index=True)

    @cached_property
    def prediction_table(self) -> pd.DataFrame:
        samples = np.array(self.cohort.data.sample_ids, object)[self.cohort.rows[self.kept]]
        return pd.DataFrame({"sample": samples} | self.y.held_out_columns(self.given))

    @cached_property
    def decision_curve(self) -> pd.DataFrame:
        curves = [own.decision_curve(self.prevalence) for own in risks_of(self.y, self.given)]
        return pd.concat(curves, ignore_index=True) if curves else pd.DataFrame()

    def tables(self) -> dict[str, pd.DataFrame]:
        """Those that have rows, by the stem of their files."""
        tables = {
            "measures": pd.DataFrame({"measure": name, **asdict(own)} for name, own in self.measures.items()),
            "counts": self.counts.add_prefix("label_").reset_index(),
            "predictions": self.prediction_table,
            **{name: getattr(self, name) for name in ("classes", "subgroups", "markers", "decision_curve")},
        }
        return {name: table for name, table in tables.items() if len(table)}

    def record(self) -> dict[str, Any]:
        """What a model file keeps, which says nothing of any one sample."""
        return {
            "data": Path(self.cohort.data.source).name,
            "samples": self.kept.size,
            "samples_by_class": self.counts.sum(axis="columns").to_dict(),
            "groups": self.independent,
            "adjusted": self.adjust,
            "seen_before": bool(self.cohort.warnings),
            **{name: asdict(own) for name, own in self.measures.items()},
            "signal": self.signal,
            "falls_short": [*self.shortfalls, *self.miscalibrated],
        }

    def answer(self) -> dict[str, Any]:
        """The record, the counts by true class and then label, and the lesser tables."""
        tables = {"classes": self.classes, "subgroups": self.subgroups, "markers": self.markers.head(100)}
        listed = {name: table.to_dict("records") for name, table in tables.items()}
        return self.record() | {"prevalence": self.prevalence, "counts": self.counts.to_dict("index"), **listed}

    def measure(
        self, y: Outcome, predictions: Predictions, units: Indices, names: list[str] | None = None
    ) -> dict[str, Estimate]:
        found = performance(y, predictions, units, names=names)
        if not names and {"sensitivity", "specificity"} <= found.keys():
            if self.prevalence:
                found |= predictive_values(found["sensitivity"], found["specificity"], self.prevalence)
            else:
                for name, code in (("ppv", 1), ("npv", 0)):
                    if (called := predictions.codes == code).any():
                        right = float(np.mean(y.strata[called] == code))
                        found[name] = proportion_interval(right, np.unique(units[called]).size)
        if self.model.operating_point.rate and not y.names:
            found |= rates_at_horizon(y, predictions, units)
        found |= measure_calibration(y, predictions, units)
        return {name: own for name, own in found.items() if np.isfinite(own.value)}


def _columns(measures: dict[str, Estimate]) -> dict[str, float]:
    return {column: bound for name, own in measures.items() for column, bound in own.columns(name).items()}
