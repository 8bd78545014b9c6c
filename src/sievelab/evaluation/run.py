"""One evaluation, from its inputs to its analysis. The command, the Python function and the workflow all run this."""

import sys
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Self

import pandas as pd
from threadpoolctl import threadpool_limits
from tqdm.auto import tqdm

from sievelab.blocks import block_of
from sievelab.datasets.reading import read_annotation
from sievelab.evaluation.account import Account
from sievelab.evaluation.analysis import Analysis
from sievelab.evaluation.checkpoints import Checkpoint
from sievelab.evaluation.feature_tests import FeatureTests, run_feature_tests
from sievelab.evaluation.inputs import Inputs
from sievelab.evaluation.learning_curve import fit_learning_curve
from sievelab.evaluation.plan import Plan
from sievelab.evaluation.results import Results
from sievelab.evaluation.sources import read_task_and_cohort
from sievelab.evaluation.validation.cohort import Cohort
from sievelab.pipeline.preprocessing import Steps
from sievelab.pipeline.tasks import symbols
from sievelab.resampling.resample import resample
from sievelab.resampling.splits import Trial


@dataclass(frozen=True)
class Run:
    plan: Plan
    """With its task."""
    account: Account
    cohort: Cohort | None

    @classmethod
    def read(cls, inputs: Inputs) -> Self:
        """Whatever is wrong with the data or the plan is refused here, before anything is fitted."""
        inputs.plan.arms  # noqa: B018 (an unknown method is found sooner than a large file is read)
        task, design, reading, cohort = read_task_and_cohort(inputs)
        plan, annotations = inputs.plan.on(task), dict(task.feature_info)
        if path := plan.source.annotation:
            annotations.pop("symbol", None)
            annotations = {
                "symbol": symbols(task.feature_names, read_annotation(path), str(path), task.blocked),
                **annotations,
            }
        if task.blocked:
            annotations = {**annotations, "block": tuple(map(block_of, task.feature_names))}
        with threadpool_limits(1):
            return cls(
                plan,
                Account.of(task, Steps(**plan.steps), inputs.describe_files(), annotations, reading, design),
                cohort,
            )

    def analyse(self, checkpoint: Checkpoint, cores: int = 1, progress: bool = False) -> Analysis:
        """Fit what the checkpoint lacks. Each process has one thread, so that no number depends on the cores."""
        plan, trials = self.plan, self.plan.trials()
        assert plan.task
        if self.account.faults:  # No figure could be believed, so none is made.
            untested = FeatureTests(pd.DataFrame({"feature": plan.task.feature_names}), "the design misleads")
            return Analysis(Results(plan, plan.task, self.account, untested))
        lacking = [(keys, trial) for trial in trials if (keys := checkpoint.lacking(trial))]
        pace = {} if sys.stderr.isatty() else {"mininterval": 10}
        bar = tqdm(desc="Splits", total=len(trials), initial=len(trials) - len(lacking), disable=not progress, **pace)
        with threadpool_limits(1), bar:
            for keys, alike in groupby(lacking, key=lambda pair: pair[0]):
                arms = [plan.arms[key] for key in keys]
                for trial, fits in resample([trial for _, trial in alike], arms, n_jobs=cores):
                    checkpoint.add(trial, dict(zip(keys, fits, strict=True)))
                    bar.update()
        checkpoint.save()
        with threadpool_limits(1):
            results = Results(
                plan, plan.task, self.account, run_feature_tests(plan, plan.task.own()), labelled=self.cohort
            )
            for key, fit in checkpoint.fits(trials):
                results.add(key, fit)
            analysis = Analysis(results)
            if analysis.full not in analysis.failures:
                splits = [Trial(fit.record, plan.task) for fit in results.fits[analysis.full]]
                results.smaller = fit_learning_curve(splits, plan.arms[analysis.full], self.account.units, cores)
            if (validation := analysis.validation) and (chosen := analysis.recommendation):
                # In the tables too, the delivered model scores the cohort as `predict` does.
                fit, predictions = results.cohort[chosen.key], validation.given
                record = {**fit.record, "test": fit.rows[validation.kept]}
                results.cohort[chosen.key] = replace(fit, record=record, predictions=predictions)
        return analysis
