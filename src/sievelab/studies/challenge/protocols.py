"""The challenge's protocols and variants: from a set's files to a decision on each validation row."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pyarrow as pa
from sklearn.model_selection import StratifiedKFold

from sievelab.arrays import Indices, Labels, Vector
from sievelab.datasets.challenge import has_rows, labels_of, rows_of
from sievelab.datasets.status import Status
from sievelab.methods.tsvm import stack
from sievelab.pipeline.status import watch_solvers
from sievelab.resampling.seeds import derive_seed
from sievelab.studies.challenge.steps import Rows, Steps, choose, open_settings, outcomes

SCHEMA = pa.schema(
    {
        **dict.fromkeys(("variant", "score", "protocol", "settings", "status"), pa.string()),
        "cv_ber": pa.float64(),
        "positions": pa.list_(pa.int32()),
        "decisions": pa.list_(pa.float64()),
        "features": pa.list_(pa.int32()),
    }
)


@dataclass(frozen=True)
class Task:
    protocol: str
    rows: Rows
    positions: Indices
    """Where `rows.new` stand in the validation split."""


def tasks(status: Status, features: int, folds: int, seed: int) -> Iterator[Task]:
    """One task, for which no validation label is read; or, without training rows, one for each fold of validation."""
    valid = rows_of(status, "valid", features)
    if has_rows(status, "train"):
        X = rows_of(status, "train", features)
        rows, positions = Rows(X, labels_of(status, "train", X.shape[0]), valid, valid), np.arange(valid.shape[0])
        if has_rows(status, "test"):
            rows = replace(rows, unlabeled=stack(valid, rows_of(status, "test", features)))
        yield Task("validation" if has_rows(status, "test") else "validation_without_test_rows", rows, positions)
        return
    y = labels_of(status, "valid", valid.shape[0])
    # Stratified, as the challenge told its entrants the share of positives among the unlabelled rows.
    for train, test in StratifiedKFold(folds, shuffle=True, random_state=seed).split(valid, y):
        yield Task("cv_within_validation", Rows(valid[train], y[train], valid[test], valid[test]), test)


def predictions(
    status: Status,
    features: int,
    baseline: Steps,
    recipe: Steps,
    scores: Sequence[str],
    folds: int,
    repeats: int,
    seed: int,
) -> Iterator[dict[str, Any]]:
    """A record for each task and variant or control, and for each score that is compared.

    The inductive and the transductive variant share their settings, so they differ only in the unlabelled rows.
    """
    seed = derive_seed(seed, "challenge", status.name) % 2**32
    search = {"folds": folds, "repeats": repeats, "seed": seed}
    for task in tasks(status, features, folds, seed):
        (plain,) = _variants(task, baseline, search, ["svm"])
        own = list(_variants(task, recipe, search, ["inductive", "transductive", "unsupervised_steps"]))
        yield plain
        yield from own
        yield plain | {"variant": "svm_at_prevalence", "decisions": at_prevalence(plain["decisions"], task.rows.y)}
        for score in scores:
            steps = {**recipe, "select": {**recipe["select"], "score_name": score}}
            (record,) = own[:1] if steps == recipe else _variants(task, steps, search, ["inductive"])
            yield record | {"score": score}


def at_prevalence(decisions: Vector, y: Labels) -> Vector:
    """The decisions, moved so that the share above 0 is that of the positives among the training labels `y`.

    >>> at_prevalence(np.array([-4.0, -1.0, -3.0, -2.0]), np.array([1, -1, -1, -1])) > 0
    array([False,  True, False, False])
    """
    return decisions - np.quantile(decisions, np.mean(y < 0))


def _variants(task: Task, steps: Steps, search: Mapping[str, int], variants: list[str]) -> Iterator[dict[str, Any]]:
    with watch_solvers() as tuning:
        chosen, cv_ber = choose(steps, task.rows.X, task.rows.y, **search)
    for variant in variants:
        unlabeled = task.rows.unlabeled if variant in ("transductive", "unsupervised_steps") else None
        with watch_solvers() as fitting:
            (outcome,) = outcomes(chosen, replace(task.rows, unlabeled=unlabeled, transduce=variant == "transductive"))
        yield {
            "variant": variant,
            "protocol": task.protocol,
            "positions": task.positions,
            "decisions": outcome.decisions,
            "features": outcome.features,
            "settings": open_settings(steps, chosen),
            "cv_ber": cv_ber,
            "status": str(tuning if str(fitting) == "ok" else fitting),
        }
