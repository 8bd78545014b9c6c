"""`atlas:NAME` in place of a data file: the set is written as plain tables, and its design fills in the options."""

import logging
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from sievelab.options import NONE
from sievelab.storage.atomic import atomic
from sievelab.task.task import Task

log = logging.getLogger("sievelab")


def with_atlas_set(given: Mapping[str, Any], known: Collection[str]) -> dict[str, Any]:
    """The options, with those of the set that their `path` names, if it names one. Only `known` ones are added."""
    if not str(path := given["path"]).startswith("atlas:") or path.exists():
        return dict(given)
    from sievelab.datasets.atlas.declarations import declaration
    from sievelab.datasets.atlas.loading import default_settings, load_atlas_set

    name = str(path).removeprefix("atlas:")
    found, declared = load_atlas_set(name), declaration(name)
    folder = Path(default_settings()["download_dir"], declared.entry, "tables")
    path, labels = _write(found.task.own(), folder, name)
    options = {"labels": labels, "batch": declared.batch, **found.task.outcome.as_table()[1]}
    options["group"] = declared.group or (NONE if declared.truth else None)  # Its truth is of the single runs.
    options["covariates"] = list(declared.covariates) or None
    if cohort := found.task.cohort():
        options["test"], options["test_labels"] = _write(cohort, folder, str(declared.cohort))
    if site := given.get("site") or (declared.batch if declared.role == "cohorts" and "batch" not in given else None):
        options |= {"site": site, "batch": None}
    transformed = given.get("normalize") or given.get("log")
    declared_steps = {"normalize": "none", "scale_samples": False, "impute": "mean", **found.steps}
    if not site:  # A model for other sites decides on its own preparation.
        options |= {step: value for step, value in declared_steps.items() if step == "impute" or not transformed}
    for pair in ({"classes", "positive"}, {"test", "test_labels"}):
        if pair & given.keys():
            options = {key: value for key, value in options.items() if key not in pair}
    log.info(f"{name}: {found.credit}. Its tables are in {folder}.")
    return {
        **{key: value for key, value in options.items() if key in known and value is not None},
        **given,
        "path": path,
    }


def _write(task: Task, folder: Path, name: str) -> tuple[Path, Path]:
    ids, paths = pd.Index(task.sample_ids, name="sample"), (folder / f"{name}.parquet", folder / f"{name}_samples.csv")
    with atomic(paths[0]) as partial:
        pd.DataFrame(task.X, ids, list(task.feature_names)).to_parquet(partial)
    with atomic(paths[1]) as partial:
        pd.DataFrame({**task.outcome.as_table()[0], **task.sample_info}, ids).to_csv(partial)
    return paths
