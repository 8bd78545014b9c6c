"""Finding a set's files, and reading it together with its cohort."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import yaml

from sievelab.arrays import Mask
from sievelab.datasets.acquire import acquire
from sievelab.datasets.atlas.declarations import declaration
from sievelab.datasets.catalogue import load_catalogue
from sievelab.datasets.status import Status
from sievelab.errors import SievelabError
from sievelab.locations import WORKFLOW_ROOT
from sievelab.task.outcomes import joined
from sievelab.task.task import Task


@dataclass(frozen=True)
class AtlasSet:
    """What `load_atlas_set` returns."""

    task: Task
    """The values as published. `task.own()` leaves out the independent cohort, and `task.cohort()` gives it."""
    steps: Mapping[str, Any]
    """The transform that suits the assay, as the arguments of `pipeline.preprocessing.Steps`."""
    truth: Mask | None
    """Which features truly depend on the outcome, where that is known."""
    assay: str
    credit: str


def load_atlas_set(
    name: str, *, search_paths: Sequence[str | Path] | None = None, download_dir: str | Path | None = None
) -> AtlasSet:
    """Load a real data set of the atlas by name, downloading it if need be.

    Parameters
    ----------
    name : str
        One of the sets that docs/tables/atlas_sets.csv lists.
    search_paths : sequence of paths, optional
        Folders to look in before any download. By default, `datasets.search_paths` of the workflow's config.
    download_dir : path, optional
        Where a download is kept. By default, `data/raw`. SIEVELAB_OFFLINE=1 forbids downloads.

    Examples
    --------
    >>> from sievelab.datasets.atlas import declarations
    >>> "golub_leukemia" in declarations()
    True
    >>> golub = load_atlas_set("golub_leukemia")  # doctest: +SKIP
    >>> X, y = golub.task.X, golub.task.y  # doctest: +SKIP
    """
    entry, defaults = declaration(name).entry, default_settings()
    status = acquire(
        entry,
        load_catalogue()[entry],
        defaults["search_paths"] if search_paths is None else search_paths,
        Path(download_dir or defaults["download_dir"]),
        timeout=defaults["timeout"],
        retries=defaults["retries"],
    )
    if not status.available:
        raise SievelabError(status.message)
    return read_atlas_set(name, status)


def default_settings() -> dict[str, Any]:
    """The section `datasets` of the workflow's own config."""
    return yaml.safe_load((WORKFLOW_ROOT / "config" / "config.yaml").read_bytes())["datasets"]


def read_atlas_set(name: str, status: Status) -> AtlasSet:
    from sievelab.datasets.atlas.assembly import TRUTH, assemble  # Planning does without pandas.
    from sievelab.datasets.atlas.tables import read_tables

    declared, tables = declaration(name), read_tables(status)
    task = assemble(declared, tables)
    if declared.cohort:
        task = _with_cohort(task, assemble(declaration(declared.cohort), tables))
    truth = np.array(task.feature_info[TRUTH]) == "yes" if declared.truth else None
    return AtlasSet(task, dict(declared.steps), truth, declared.assay, status.credit)


def _with_cohort(own: Task, cohort: Task) -> Task:
    if own.feature_names != cohort.feature_names or own.classes != cohort.classes:
        raise SievelabError(f"{cohort.name}: its features or classes are not those of {own.name}.")
    return replace(
        own,
        X=np.vstack([own.X, cohort.X]),
        outcome=joined(own.outcome, cohort.outcome),
        sample_ids=own.sample_ids + tuple(f"cohort {sample}" for sample in cohort.sample_ids),
        groups=own.groups and own.groups + (cohort.groups or ()),
        batches=own.batches and own.batches + (cohort.batches or ()),
        covariates={name: np.concatenate([column, cohort.covariates[name]]) for name, column in own.covariates.items()},
        sample_info={name: column + cohort.sample_info[name] for name, column in own.sample_info.items()},
        held_out=np.repeat([False, True], [own.X.shape[0], cohort.X.shape[0]]),
    )
