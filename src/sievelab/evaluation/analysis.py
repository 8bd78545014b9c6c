"""Everything that is worked out from one data set's fits. Nothing is fitted here but the recommended model."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from sievelab.design.batches import follows_closely
from sievelab.design.components import PrincipalComponents, principal_components
from sievelab.evaluation import comparison
from sievelab.evaluation.account import cautions_of
from sievelab.evaluation.blocks import BlockVerdict, by_cost, judge_blocks
from sievelab.evaluation.features import difference_table, discovery_table, frequency_table
from sievelab.evaluation.judging import ENOUGH, FURTHER_ALPHA, Comparison, Judge, Scores, gather_scores
from sievelab.evaluation.learning_curve import LearningCurve, Point
from sievelab.evaluation.new_data import find_batches
from sievelab.evaluation.panel import keeps_order
from sievelab.evaluation.plan import ADAPTIVE, CLINICAL, COMBINED, GUESS, RIDGE, Key
from sievelab.evaluation.predictions import first_predictions, miss_rates, prediction_table
from sievelab.evaluation.preparation import describe_preparation
from sievelab.evaluation.recommendation import Recommendation, recommend
from sievelab.evaluation.results import Results
from sievelab.evaluation.sites import Sites
from sievelab.evaluation.validation.risks import rates_at_horizon
from sievelab.evaluation.validation.study_size import Need, size_study
from sievelab.evaluation.validation.validation import Validation
from sievelab.evaluation.within_levels import WithinLevels, signal_within_levels
from sievelab.pipeline.model_file import LockedModel
from sievelab.pipeline.preprocessing import Steps
from sievelab.pipeline.step import Preparation
from sievelab.reporting.style import method_order
from sievelab.resampling.measures import MEASURES, PrimaryMeasures, measures_of, primary_measures
from sievelab.stats.diagnostic import predictive_values
from sievelab.stats.intervals import Estimate
from sievelab.stats.stability import TOPS
from sievelab.stats.verdict import direction
from sievelab.task.declarations import takes_of
from sievelab.task.outcomes import Classes


@dataclass(frozen=True)
class Analysis:
    results: Results

    @property
    def primary(self) -> PrimaryMeasures:
        plan = self.results.plan
        return primary_measures(
            self.results.task.outcome, bool(plan.source.target.class_weight or plan.operating_point.rate)
        )

    @cached_property
    def judge(self) -> Judge:
        task, account, plan = self.results.task, self.results.account, self.results.plan
        tested = float(np.mean([fit.rows.size for fit in self.results.fits[RIDGE]]))
        return Judge(
            self.primary, tested / (task.own_rows.size - tested), account.units, account.groups, plan.options.margin
        )

    @cached_property
    def scores(self) -> dict[Key, Scores]:
        """A pipeline that failed in any split has none but NaN, as the splits that it survived may be the easy ones."""
        names, fits = [*measures_of(self.results.task.outcome), "size"], self.results.fits
        return {
            key: gather_scores([{}] * len(rows) if any(fit.failed for fit in fits[key]) else rows, names)
            for key, rows in self.results.rows.items()
        }

    @cached_property
    def failures(self) -> dict[Key, str]:
        """The first cause, for each pipeline that failed in a split or on the cohort."""
        fits = [*((key, fit) for key, fits in self.results.fits.items() for fit in fits), *self.results.cohort.items()]
        return {key: fit.status for key, fit in reversed(fits) if fit.failed}

    @property
    def believable(self) -> bool:
        return not self.results.account.faults

    @cached_property
    def sites(self) -> Sites | None:
        """Where there are sites, holding them out decides on the signal and on the size."""
        found = self.results.task.sites and self.believable
        return Sites(self.results, self.primary, self.full, self._eligible, self.scores) if found else None

    @cached_property
    def own_signal(self) -> str:
        """Of the main model, on which the comparison with ridge, the panels and the model file rest."""
        if self.sites:
            return self.sites.signal
        found = self.judge.signal(self.scores[ADAPTIVE], self.scores[GUESS]) if self.believable else "cannot_tell"
        return "cannot_tell" if found == "no" and (self.may_hide or self.features_add) else found

    @property
    def features_add(self) -> bool:
        return self.clinical is not None and self.clinical.verdict == "helps"

    @cached_property
    def may_hide(self) -> bool:
        """Whether adjusting for the batches took much of the outcome with it, so that nothing is ruled out."""
        return follows_closely(self.results.task.own())

    @cached_property
    def rivals(self) -> list[Key]:
        """Ridge and the learners that were named, the best first. The selectors' baseline has no part in the answer."""
        named = {"ridge", *(self.results.plan.options.learners or ())} - {"adaptive"}
        keys = [key for key in self.scores if key == Key("none", key.learner) and key.learner in named]
        means = {
            key: np.nanmean(self.scores[key][self.judge.yardstick.signal]) for key in keys if key not in self.failures
        }
        return sorted(means, key=lambda key: -means[key])

    @cached_property
    def witnesses(self) -> list[Key]:
        """Those of them that cannot have learned the batches: a plug-in that is not linear may recognise them."""
        learners = {key: self.results.plan.arms[key].spec.build().learner for key in self.rivals}
        return [
            key
            for key, own in learners.items()
            if not self.results.task.batches or getattr(own, "linear", True) or "batches" in takes_of(own).keywords
        ]

    @cached_property
    def finder(self) -> Key | None:
        """The learner that shows a signal. Any but the main one must do so in spite of being one of several."""
        if self.sites:
            return ADAPTIVE if self.own_signal == "yes" else None
        if self.own_signal == "yes" or not self.believable:
            return ADAPTIVE if self.believable else None
        return next(
            (
                key
                for key in self.witnesses
                if self.judge.beats_chance(self.scores[key], FURTHER_ALPHA / len(self.rivals))
            ),
            None,
        )

    @cached_property
    def signal(self) -> str:
        """It is `no` only where no learner suggests otherwise."""
        if self.sites:
            return self.own_signal
        if self.finder or not self.believable:
            return "yes" if self.finder else "cannot_tell"
        return (
            "cannot_tell" if any(self.judge.beats_chance(self.scores[key]) for key in self.rivals) else self.own_signal
        )

    @cached_property
    def within_levels(self) -> list[WithinLevels]:
        if not self.finder:
            return []
        return signal_within_levels(self.results.task, self.results.fits[self.finder], self.judge.yardstick.signal)

    @cached_property
    def selection(self) -> Comparison:
        return self._compared(ADAPTIVE, RIDGE, "cannot_tell" if self.own_signal != self.signal else self.signal)

    @cached_property
    def clinical(self) -> Comparison | None:
        """Whether the features add to the covariates."""
        return self._compared(COMBINED, CLINICAL, "yes") if CLINICAL in self.scores else None

    @property
    def full(self) -> Key:
        return COMBINED if COMBINED in self.scores else ADAPTIVE

    @cached_property
    def panel_keys(self) -> list[Key]:
        """By rising size. Of several assays, the models of those that the recommended one uses."""
        return [key for key in self._smaller if key.blocks == self.shown.blocks]

    @cached_property
    def _smaller(self) -> list[Key]:
        """What might be delivered in place of the full model, the cheapest first."""
        keys = [key for key in self.scores if key.size or (key.blocks and key == self.full.of_blocks(key.blocks))]
        return by_cost(keys, {} if self.results.task.sites else self.blocks)  # A held-out site has no say in it.

    @property
    def _eligible(self) -> list[Key]:
        """Those of them that rank the samples nearly as well as the largest model that may be delivered."""
        size, margin = self.results.plan.options.size, self.results.plan.options.margin
        if (last := Key.of_panel(size) if size else self.full) in self.failures:
            return []
        keys = [key for key in self._smaller if key not in self.failures]
        return [key for key in keys if keeps_order(self.scores[key], self.scores[last], margin)]

    @cached_property
    def blocks(self) -> dict[str, BlockVerdict]:
        return judge_blocks(self.results, self.judge, self.scores) if self.believable else {}

    @cached_property
    def recommendation(self) -> Recommendation | None:
        """None if the answer is withheld, or a model that it needs failed."""
        if not self.believable:
            return None
        plan = self.results.plan
        size, smaller = plan.options.size, self._eligible if self.own_signal == "yes" or self.features_add else []
        smaller = [key for key in smaller if not size or (key.size == size and key.blocks)]
        candidates = [*smaller, Key.of_panel(size) if size else self.full]
        candidates = [self.sites.choose()] if self.sites else candidates
        if candidates[-1] in self.failures:
            return None
        return recommend(self.results, self.judge, {key: self.scores[key] for key in candidates})

    @cached_property
    def model(self) -> LockedModel | None:
        """The recommended model, with its estimated performance, that on any cohort, and the doubts about it."""
        return replace(self.validation.model, validation=self.validation.record()) if self.validation else self._locked

    @cached_property
    def validation(self) -> Validation | None:
        if not ((model := self._locked) and (cohort := self.results.labelled)):
            return None
        return Validation(model, replace(cohort, batches=find_batches(model, cohort.data, {})))

    @cached_property
    def operating_point(self) -> dict[str, Estimate]:
        """The recommended model's rates in the splits, if a threshold or a prevalence was asked for."""
        task, point = self.results.task, self.results.plan.operating_point
        if not (point.given and (chosen := self.recommendation)):
            return {}
        if not task.classes:
            rows, predictions = first_predictions(self.results.fits[self.shown])
            return rates_at_horizon(task.outcome.take(rows), predictions, task.units[rows])
        rates = {name: chosen.performance[name] for name in ("sensitivity", "specificity")}
        return rates | (predictive_values(**rates, prevalence=point.prevalence) if point.prevalence else {})

    @cached_property
    def study_size(self) -> dict[str, Need]:
        """For a validation of the recommended model, if it has a signal to confirm."""
        if not (self.recommendation and self.own_signal == "yes"):
            return {}
        rows, predictions = first_predictions(self.results.fits[self.shown])
        return size_study(self.results.task.outcome.take(rows), predictions, self.results.plan.options.precision)

    @cached_property
    def learning_curve(self) -> LearningCurve | None:
        if not self.results.smaller:
            return None
        samples = float(np.mean([fit.record["train"].size for fit in self.results.fits[self.full]]))
        return LearningCurve(self.judge, self.results.smaller, Point(samples, self.scores[self.full]))

    @cached_property
    def _locked(self) -> LockedModel | None:
        if not (chosen := self.recommendation):
            return None
        account = self.results.account
        name, performance, signal = self.primary.signal, (self.sites or chosen).performance, self.own_signal
        if self.clinical and name in performance and min(account.units) >= ENOUGH:  # The covariates may carry it.
            signal = "yes" if direction(performance[name], MEASURES[name].chance or 0) == "above" else signal
        provenance = {"seed": self.results.plan.seed, "files": list(account.files), "signal": signal}
        return LockedModel.of(
            self.results.task.own(),
            chosen.pipeline,
            chosen.fitted,
            performance={name: asdict(estimate) for name, estimate in performance.items()},
            provenance=provenance | {"warnings": cautions_of(account.warnings)},
            reading=account.reading,
        )

    @property
    def shown(self) -> Key:
        """The model whose held-out predictions are drawn: the delivered one, if there is one."""
        return self.recommendation.key if self.recommendation else self.full

    @cached_property
    def strata(self) -> Classes:
        """What the figures colour the samples by: the class, the event, or a range of the quantity."""
        return Classes(*self.results.task.own().outcome.bands)

    @cached_property
    def preparation(self) -> list[Preparation]:
        return describe_preparation(self.results.plan, self.results.task.own())

    @cached_property
    def components(self) -> PrincipalComponents:
        return principal_components(self.results.task.own(), Steps(**self.results.plan.steps))

    @cached_property
    def samples(self) -> pd.DataFrame:
        task, (first, second) = self.results.task.own(), self.components.scores.T
        about = {
            "sample": task.sample_ids,
            "class": np.array(self.strata.names)[self.strata.codes],
            "batch": task.batches or task.sites,
        }
        table = pd.DataFrame({name: column for name, column in about.items() if column is not None})
        fits = [] if self.shown in self.failures or not task.classes else self.results.fits.get(self.shown, [])
        missed = (
            miss_rates(self.results, fits) if fits else pd.DataFrame(columns=["held_out", "misclassified"], dtype=float)
        )
        return table.assign(pc1=first, pc2=second, outlier=self.components.outliers).join(missed)

    @cached_property
    def methods(self) -> pd.DataFrame:
        """Each method with the reference learner, against no selection, and the stability of its sets."""
        results, by_name = self.results, {key.method: key for key in self.results.plan.selectors}
        if not (self.believable and (keys := [by_name[name] for name in method_order(by_name)])):
            return pd.DataFrame(columns=["protocol", "method", "size", "status"])
        table = self._table(keys, keys[0], together=True).drop(columns=["learner", "role"])
        offered = int(np.count_nonzero(results.selected[keys[0]].counts)) if keys[0] in results.selected else 1
        for column, top in [("stability", None), *((f"stability_top_{top}", top) for top in TOPS)]:
            tallies = {
                key.method: results.tops.get((key, top)) if top else results.selected.get(key) for key in keys[1:]
            }
            stability = {name: tally.stability(offered) for name, tally in tallies.items() if tally}
            table[column] = table["method"].map(stability).where(table["protocol"] == "splits")
        return table

    @cached_property
    def learners(self) -> pd.DataFrame:
        """Each learner on all the features, the covariates' models and a guess, against ridge."""
        keys = [key for key in self.scores if key.role == "model" and key != GUESS]
        return self._table([*keys, GUESS], RIDGE, together=False)

    @cached_property
    def panels(self) -> pd.DataFrame:
        """Each size against the full model."""
        return self._table([*self.panel_keys, self.full], self.full, together=False)

    @cached_property
    def features(self) -> pd.DataFrame:
        return frequency_table(self.results)

    @cached_property
    def differences(self) -> pd.DataFrame:
        return difference_table(self.features)

    @cached_property
    def discoveries(self) -> pd.DataFrame:
        return discovery_table(self.results, self.features)

    @cached_property
    def members(self) -> pd.DataFrame:
        """The recommended panel, with its features' annotations; no rows if the full model is recommended."""
        members = self.recommendation.members if self.recommendation else pd.DataFrame(index=[])
        return (
            self.features.loc[members.index]
            .filter(["feature", *self.results.account.annotations, "higher_in", "q_value"])
            .join(members)
        )

    @cached_property
    def predictions(self) -> pd.DataFrame:
        return prediction_table(self.results)

    def tables(self) -> dict[str, pd.DataFrame]:
        """By the stem of their CSV files."""
        return {
            "performance": self.learners,
            "sizes": self.panels,
            "panel": self.members,
            "differences": self.differences,
            "comparison": self.methods,
            "features": self.features.join(self.features.index.to_frame()),
            "discoveries": self.discoveries,
            "sites": self.sites.table() if self.sites else pd.DataFrame(columns=["site", "samples"]),
        }

    def _compared(self, key: Key, baseline: Key, signal: str) -> Comparison:
        found = self.judge.compare(self.scores[key], self.scores[baseline], signal)
        return (
            found
            if self.believable and not self.failures.keys() & {key, baseline}
            else replace(found, verdict="cannot_tell")
        )

    def _table(self, keys: Sequence[Key], baseline: Key, together: bool) -> pd.DataFrame:
        results = self.results
        if not self.believable:
            return pd.DataFrame(columns=["protocol", "method", "learner", "size", "status"])
        parts = {
            "splits": comparison.on_splits(self.judge, {key: self.scores[key] for key in keys}, baseline, together)
        }
        if results.cohort:
            parts["cohort"] = comparison.on_cohort(
                results.task, {key: results.cohort[key] for key in keys}, baseline, together
            )
        table = pd.concat(parts, names=["protocol"]).reset_index("protocol").reset_index(drop=True)
        return table.assign(status=[self.failures.get(key, "ok") for key in keys] * len(parts))
