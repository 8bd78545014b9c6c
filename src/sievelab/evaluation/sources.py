"""Reading a data set that is to be evaluated, together with its independent cohort."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from threadpoolctl import threadpool_limits

from sievelab.arrays import Indices, Mask, columns, dense
from sievelab.datasets.dataset import Dataset
from sievelab.design.candidates import id_stems
from sievelab.design.columns import combined_levels, undeclared_columns
from sievelab.design.nonfeatures import as_cells
from sievelab.design.replicates import Replicates, find_replicates
from sievelab.design.settling import Design, grouping, name_groups, settle
from sievelab.design.values import finished_values
from sievelab.errors import SievelabError
from sievelab.evaluation.inputs import Inputs
from sievelab.evaluation.settings import DataSource
from sievelab.evaluation.validation.cohort import Cohort, find_subgroups
from sievelab.methods.standardize import standardize
from sievelab.names import JOINED, counted, find_name, listing, name_key
from sievelab.options import NONE
from sievelab.pipeline.cautions import identical_samples
from sievelab.pipeline.impossible import find_codes
from sievelab.pipeline.lacking_blocks import describe_lacking
from sievelab.pipeline.new_samples import aligned_to_task, fill_lacking
from sievelab.pipeline.preprocessing import Steps, fit_preprocessor
from sievelab.pipeline.tasks import checked_values, covariate, load_task, sample_column
from sievelab.task.outcomes import joined
from sievelab.task.splitting import check_splittable
from sievelab.task.task import Task, taken

COHORT = "independent cohort"
"""The batch, and the group, of a cohort whose file does not name its own."""


class Source(NamedTuple):
    task: Task
    """With the cohort's samples last, and `held_out`."""
    design: Design
    reading: dict[str, Any]
    cohort: Cohort | None


def read_task_and_cohort(inputs: Inputs) -> Source:
    source, dataset = inputs.plan.source, inputs.read()
    task, design = task_of(dataset, source)
    try:
        check_splittable(task)
    except SievelabError as error:
        grouped = (str(decision) for decision in design.decisions if decision.kind == "group")
        raise SievelabError(" ".join([str(error), *grouped])) from None
    try:
        fit_preprocessor(task.X, Steps(**source.steps), task.batches, blocks=task.blocks)
    except SievelabError as error:
        raise SievelabError(f"{task.name}: {error}") from None
    labelled = None
    if cohort := inputs.read_cohort(dataset):
        if source.labels and not source.test_labels and np.array_equal(np.asarray(cohort.y), np.asarray(dataset.y)):
            raise SievelabError(
                f"{source.test}: {source.labels} gives it the training samples' labels. Name its own: --test-labels."
            )
        cohort = with_facts(cohort, design)
        completed = fill_lacking(aligned_to_task(task, cohort), task, Steps(**source.steps))
        theirs = _cohort(completed, task, source, design)
        if not source.group or set(theirs.groups or ()) == {COHORT}:
            theirs, design = _group_cohort(task, theirs, Steps(**source.steps), design)
        task, rows = _joined(task, theirs), np.flatnonzero(np.isin(cohort.sample_ids, theirs.sample_ids))
        labelled = Cohort(cohort, rows, theirs.outcome, theirs.units, find_subgroups(cohort, rows, theirs))
    return Source(replace(task, name=inputs.plan.name), design, how_read(dataset, source, design), labelled)


def task_of(dataset: Dataset, source: DataSource, sparse: bool = False) -> tuple[Task, Design]:
    """With the design that the user named, and for the rest that which is found."""
    steps, named = Steps(**source.steps), source.design_columns
    task = load_task(dataset, steps, source.target, **named, covariates=source.covariates or (), sparse=sparse)
    if absent := [name for name in source.keep if not find_name(name, dataset.feature_names)]:
        raise SievelabError(f"{dataset.source}: has no feature {listing(absent)} to keep.")
    with threadpool_limits(1):
        settled, design = settle(task, steps, Design(source.group, source.batch), source.keep)
    if settled.groups or settled.batches:  # Neither can leave a matrix sparse.
        X = checked_values(
            settled.X, steps, task.name, task.sample_ids, settled.feature_names, batched=bool(settled.batches)
        )
        settled = replace(settled, X=X)
    return settled, design


def how_read(dataset: Dataset, source: DataSource, design: Design) -> dict[str, Any]:
    """The options and the facts by which a model reads new samples as its training samples were read."""
    facts = {name: getattr(dataset, name) for name in ("label", "orientation", "width", "blocks")}
    return dict(source) | facts | {"batch": JOINED.join(design.columns("batch"))}


def with_facts(new: Dataset, design: Design) -> Dataset:
    """What was left out of the training samples' features describes the new samples too."""
    return with_columns(new, [name for name in design.columns("left_out") if name in new.feature_names])


def with_columns(new: Dataset, names: list[str]) -> Dataset:
    """With these features among the columns that describe the samples, too."""
    values = dense(columns(new.X, np.array([new.feature_names.index(name) for name in names], np.intp)))
    return replace(new, sample_info={**dict(zip(names, map(as_cells, values.T), strict=True)), **new.sample_info})


def cohort_batches(cohort: Dataset, design: Design, rows: Indices) -> tuple[str, ...] | None:
    names = design.columns("batch")
    if names and not design.batch and all(find_name(name, cohort.sample_info) for name in names):
        return combined_levels([cohort.column(name).take(rows).cells for name in names])
    return _cohort_column(cohort, "--batch", JOINED.join(names), rows)


def find_cohort_replicates(cohort: Task, steps: Steps) -> list[Replicates]:
    with threadpool_limits(1):
        Z = standardize(finished_values(cohort, steps))[0]
        return find_replicates(cohort, Z, undeclared_columns(cohort)) if cohort.y.size >= 4 else []


def _cohort(cohort: Dataset, task: Task, source: DataSource, design: Design) -> Task:
    def are_codes(values: np.ndarray, like: np.ndarray) -> Mask:
        if source.steps["impute"] != "auto" or like.dtype.kind == "U":
            return np.zeros(values.size, bool)
        return find_codes(values, np.nanmin(like), np.nanmax(like))

    rows, outcome, notes = source.target.read(cohort, like=task.outcome)
    if outcome.quantities and (coded := are_codes(outcome.quantities[0], task.outcome.quantities[0])).any():
        notes.append(f"Left out {counted(coded.sum(), 'sample')} with a code for a missing outcome.")
        rows, outcome = rows[~coded], outcome.take(np.flatnonzero(~coded))
    samples = taken(cohort.sample_ids, rows)
    covariates = {name: covariate(cohort, name, rows, like) for name, like in task.covariates.items()}
    for name, values in covariates.items():
        if (coded := are_codes(values, task.covariates[name])).any():
            notes.append(f"The covariate {name!r} has a code for a missing value in {counted(coded.sum(), 'sample')}.")
            covariates[name] = np.where(coded, np.nan, values)
    return Task(
        checked_values(cohort.X[rows], Steps(**source.steps), cohort.source, samples, task.feature_names),
        outcome,
        cohort.source,
        task.feature_names,
        samples,
        groups=_cohort_column(cohort, "--group", source.design_columns.get("group"), rows),
        batches=cohort_batches(cohort, design, rows),
        covariates=covariates,
        sample_info={name: taken(cells, rows) for name, cells in cohort.sample_info.items()},
        notes=(*cohort.notes, *notes),
        warnings=cohort.warnings,
        blocked=task.blocked,
    )


def _cohort_column(cohort: Dataset, flag: str, column: str | None, rows: Indices) -> tuple[str, ...] | None:
    if column and find_name(column, cohort.sample_info):
        return sample_column(cohort, flag, column, rows)
    return (COHORT,) * rows.size if column else None


def _group_cohort(own: Task, cohort: Task, steps: Steps, design: Design) -> tuple[Task, Design]:
    """Find its replicates too, and refuse it if it has the training samples' subjects."""
    for found in filter(None, (replicates.candidate for replicates in design.replicates)):
        theirs = cohort.sample_info.get(found.name, ()) if found.is_subject else ()
        # Two files may number their samples alike, but then whole ids recur.
        if not found.name and set(own.sample_ids).isdisjoint(cohort.sample_ids):
            theirs = tuple(stem for stems in id_stems(cohort.sample_ids, leading=True) for stem in stems)
        if shared := sorted(set(found.cells) & set(theirs) - {"", "NA"}):
            raise SievelabError(
                f"{cohort.name}: is not independent, as it shares the groups {listing(shared)}. If only the names are"
                f" the same, rename them, or give --group {NONE}."
            )
    if replicates := find_cohort_replicates(cohort, steps):
        design = replace(design, decisions=[*design.decisions, grouping(replicates, "The cohort's samples")])
    if replicates or own.groups:
        units = replicates[-1].units if replicates else cohort.units
        cohort = replace(cohort, groups=tuple(f"{COHORT} {name}" for name in name_groups(cohort, units)))
    return cohort, design


def _joined(own: Task, cohort: Task) -> Task:
    theirs, size = set(map(name_key, cohort.groups or ())), own.y.size
    if shared := sorted({group for group in own.groups or () if name_key(group) in theirs}):
        raise SievelabError(f"{cohort.name}: is not independent, as it shares the groups {listing(shared)}.")
    task = replace(
        own,
        X=np.vstack([own.X, cohort.X]),
        outcome=joined(own.outcome, cohort.outcome),
        sample_ids=own.sample_ids + cohort.sample_ids,
        groups=cohort.groups and (own.groups or name_groups(own, own.units)) + cohort.groups,
        sites=own.sites and own.sites + (COHORT,) * cohort.y.size,
        batches=own.batches and cohort.batches and own.batches + cohort.batches,
        covariates={name: np.concatenate([known, cohort.covariates[name]]) for name, known in own.covariates.items()},
        sample_info={name: known + ("",) * cohort.y.size for name, known in own.sample_info.items()},
        warnings=tuple(dict.fromkeys([*own.warnings, *cohort.warnings])),
        held_out=np.arange(size + cohort.y.size) >= size,
        notes=(*own.notes, *(f"Cohort: {note}" for note in (*cohort.notes, *describe_lacking(cohort)))),
    )
    named = {sample: row for row, sample in enumerate(own.sample_ids) if not sample.isdecimal()}
    copies = [task.sample_ids[b] for a, b in identical_samples(task.X) if a < size <= b] or [
        sample
        for sample, values in zip(cohort.sample_ids, cohort.X, strict=True)
        if sample in named and np.array_equal(values, own.X[named[sample]], equal_nan=True)
    ]
    if copies:
        raise SievelabError(f"{cohort.name}: is not independent, as {listing(copies, 3)} also stand in {own.name}.")
    return task
