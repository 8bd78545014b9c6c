"""What is fitted in a trial and on all the samples. The workflow's jobs and `sievelab.evaluate` both call these."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pyarrow as pa

from sievelab.errors import SievelabError
from sievelab.evaluation import task_scoring
from sievelab.evaluation.chunks import FIT_FIELDS, PREDICTION_FIELDS
from sievelab.evaluation.curves import size_curve
from sievelab.evaluation.features import feature_table
from sievelab.evaluation.fits import Row, fit_sizes
from sievelab.evaluation.null_features import excess_by_chance, promised_rate
from sievelab.evaluation.seeds import generator
from sievelab.evaluation.splits import Trial
from sievelab.pipeline.spec import PipelineSpec
from sievelab.pipeline.status import watch_solvers
from sievelab.task.declarations import mismatch
from sievelab.task.task import Task

LEARNED_FIELDS = [*FIT_FIELDS, ("learner", pa.string()), ("features", pa.list_(pa.int32())), *PREDICTION_FIELDS]
SIZE_FIELDS = [("method", pa.string()), ("size", pa.int64()), ("status", pa.string()), *task_scoring.FIELDS]

MOST_FOR_GROUPS = 60_000
"""`fdr` looks at every pair of features, so it is not run on more."""


@dataclass(frozen=True)
class Entry:
    """A row of the report: a pipeline, as `vars` of its spec, and the name of its learner."""

    pipeline: Mapping[str, Any]
    learner: str
    sizes: Sequence[int] = ()
    """If given, its ranking is cut at each, and the rows' method is NAME_SIZE."""


def learned(entries: Sequence[Entry], trial: Trial) -> Iterator[Row]:
    for entry in entries:
        sizes = sorted({min(size, trial.task.X.shape[1]) for size in entry.sizes})
        for fit in fit_sizes(PipelineSpec(**entry.pipeline).build(), trial, sizes, keep_going=True):
            panel = {"method": f"{fit['method']}_{fit['size_rule']}"} if sizes else {"features": None}
            yield fit | panel | {"learner": entry.learner}


def sized(pipeline: Mapping[str, Any], trial: Trial, fits: Sequence[Row]) -> list[Row]:
    """The measures of the pipeline's learner on the best few features, for each of the fits that has a ranking."""
    rankings = {fit["method"]: fit["ranking"] for fit in fits if fit.get("ranking") is not None}
    try:
        with watch_solvers("the size curve"):
            curve = list(size_curve(trial, rankings, PipelineSpec(**pipeline).build())) if rankings else []
    except SievelabError:  # The same learner has failed in the methods' own rows, which say why.
        return []
    return [fit | task_scoring.score(trial, fit) for fit in curve]


def described(
    task: Task, tests: Mapping[str, Mapping[str, Any]], seed: int
) -> tuple[dict[str, np.ndarray], dict[str, Any]]:
    """Columns with an entry for each feature, and facts about them.

    `tests` has the pipelines that find what `differs`, and `fdr`'s `groups`. The facts hold each one's rate, or why it
    gave nothing; what the filters dropped; and how many would differ `by_chance`, if that is too many.
    """
    columns: dict[str, np.ndarray] = {"feature": np.array(task.feature_names, object)}
    facts: dict[str, Any] = {"rates": {}, "problems": {}, "dropped": {}}
    for role, spec in tests.items():
        pipeline = replace(PipelineSpec(**spec).build(), nested=False)
        if role == "groups" and (
            mismatch(task.outcome.kind, method=pipeline.method) or task.X.shape[1] > MOST_FOR_GROUPS
        ):
            facts["problems"][role] = f"it takes two classes, and at most {MOST_FOR_GROUPS:,} features"
            continue
        try:
            with watch_solvers(f"method {pipeline.name!r} failed"):
                training, rng = pipeline.prepare(task), generator(seed, "method")
                fitted = pipeline.learn(training, pipeline.select(training, rng), rng)
                if role == "differs":
                    facts["by_chance"] = excess_by_chance(pipeline, task, training, fitted.selection, seed)
                del training  # Before the next is made.
        except SievelabError as error:
            facts["problems"][role] = str(error)
            continue
        table, evidence = feature_table(task, fitted)
        facts["rates"][role], facts["dropped"] = promised_rate(pipeline), fitted.preprocessor.dropped
        columns |= {
            name: values for name, values in table.items() if name.startswith(("mean_", "effect_size", "higher_in"))
        }
        if role == "groups":
            columns |= {f"fdr_{name}": values for name, values in evidence.items()} | {"discovered": table["selected"]}
        else:
            columns |= evidence | {"differs": table["selected"]}
    return columns, facts
