"""The tests of each feature, on all the samples."""

import inspect
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from sievelab.errors import SievelabError
from sievelab.evaluation.plan import Plan
from sievelab.pipeline.fitted import FittedPipeline
from sievelab.pipeline.status import watch_solvers
from sievelab.resampling.features import feature_table
from sievelab.resampling.seeds import generator
from sievelab.task.declarations import mismatch
from sievelab.task.task import Task

MOST_FOR_GROUPS = 60_000
"""`fdr` looks at every pair of features, so it is not run on more."""


@dataclass
class FeatureTests:
    table: pd.DataFrame = field(default_factory=pd.DataFrame)
    """A row for each feature."""
    problem: str | None = None
    """Why the test of single features gave nothing."""
    rate: float | None = None
    """The false discovery rate that it promises."""
    dropped: dict[str, int] = field(default_factory=dict)
    """How many features each filter left out."""
    problem_with_groups: str | None = None
    """Why `fdr`, which also tests groups of features, gave nothing."""


def run_feature_tests(plan: Plan, task: Task) -> FeatureTests:
    """Groups of features are tested only where selectors are compared too."""
    tests, columns = FeatureTests(), {"feature": np.array(task.feature_names, object)}
    try:
        fitted, tests.rate = _test(plan, task, "moderated")
        table, evidence = feature_table(task, fitted)
        columns |= {name: table[name] for name in table if name.startswith(("mean_", "effect_size", "higher_in"))}
        columns |= evidence | {"differs": table["selected"]}
        tests.dropped = fitted.preprocessor.dropped
    except SievelabError as error:
        tests.problem = str(error)
    try:
        if plan.selectors:
            if (
                mismatch(task.outcome.kind, method=plan.pipeline("fdr").build().method)
                or task.X.shape[1] > MOST_FOR_GROUPS
            ):
                raise SievelabError(f"it takes two classes, and at most {MOST_FOR_GROUPS:,} features")
            table, evidence = feature_table(task, _test(plan, task, "fdr")[0])
            columns |= {f"fdr_{name}": values for name, values in evidence.items()} | {"discovered": table["selected"]}
    except SievelabError as error:
        tests.problem_with_groups = str(error)
    tests.table = pd.DataFrame(columns).infer_objects()
    return tests


def _test(plan: Plan, task: Task, method: str) -> tuple[FittedPipeline, float | None]:
    """The method on all the samples, and its parameter `fdr`, if it has one."""
    pipeline = replace(plan.pipeline(method, "ridge", "cv").build(), nested=False)
    with watch_solvers(f"method {method!r} failed"):
        fitted = pipeline.fit(task, generator(plan.seed, "method"))
    rate = inspect.signature(pipeline.method).parameters.get("fdr")
    return fitted, pipeline.params.get("fdr", rate.default) if rate else None
