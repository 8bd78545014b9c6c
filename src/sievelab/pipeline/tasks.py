"""From a data set as it was read to the task that is fitted."""

import re
from collections.abc import Mapping, Sequence

import numpy as np

from sievelab.arrays import Data, Indices, Mask, Vector, dense
from sievelab.blocks import group_columns, own_name
from sievelab.columns import Column
from sievelab.datasets.dataset import Dataset
from sievelab.errors import SievelabError
from sievelab.names import counted, flags, is_integer, listing, name_key, without_time_of_day
from sievelab.pipeline.assay import recognise_assay
from sievelab.pipeline.covariates import is_known
from sievelab.pipeline.impossible import MISSING_CODES, find_impossible
from sievelab.pipeline.lacking_blocks import settle_lacking
from sievelab.pipeline.memory import is_changed, memory_limit, working_memory
from sievelab.pipeline.outcomes import OutcomeOptions
from sievelab.pipeline.preprocessing import LARGEST_VALUE, Steps
from sievelab.task.outcomes import Outcome
from sievelab.task.task import Task, taken

QUANTITIES = re.compile(
    r"^(n|num|number|no of|total)\b|\b(counts?|grade|stage|score|age|years?|months?|weeks?|days?|dose|size|level|ecog"
    r"|gleason|nodes|parity|children|visits|sites|copies|dosage)\b"
)
CODES = re.compile(
    r"\b(site|cent(er|re)|hospital|clinic|institution|lab|laboratory|cohort|study|batch|plate|run|chip|scanner|machine"
    r"|instrument|platform|operator|technician|country|region|city|location|origin|race|ethnic(ity)?|ancestry|arm|group"
    r"|treatment|diagnosis|histology|tissue|(sub)?type|category|season|sex|gender|marital|code)(id|no)?\b|\bid$"
)
"""Words in the name of a covariate that show whether its whole numbers count something, or stand for categories."""


def load_task(
    dataset: Dataset,
    steps: Steps,
    target: OutcomeOptions | None = None,
    *,
    group: str | None = None,
    batch: str | None = None,
    site: str | None = None,
    covariates: Sequence[str] = (),
    sparse: bool = False,
) -> Task:
    """Keep the samples with an outcome, and check that the steps suit their values. `group` and the like name columns.

    With `sparse`, a sparse matrix stays so unless a step would fill it.
    """
    rows, outcome, understood = (target or OutcomeOptions()).read(dataset)
    notes, kept = [*dataset.notes, *understood], np.arange(dataset.X.shape[1])
    warnings = list(dataset.warnings)
    if steps.impute == "auto":
        rows, outcome = without_impossible(dataset, rows, outcome, notes, warnings)
    X = dataset.X[rows] if rows.size < len(dataset.sample_ids) else dataset.X
    if not isinstance(X, np.ndarray) and (used := np.unique(X.nonzero()[1])).size < kept.size:
        notes.append(f"Left out {counted(kept.size - used.size, 'feature')} with no value but zero.")
        X, kept = X[:, used], used
    if not kept.size:
        raise SievelabError(f"{dataset.source}: every value is zero.")
    if (batch or steps.most_variable) and 0 < np.nanmax(abs(X if isinstance(X, np.ndarray) else X.data)) < 1e-150:
        raise SievelabError(f"{dataset.source}: the values are too small to take their variance. Use another unit.")
    features, samples = taken(dataset.feature_names, kept), taken(dataset.sample_ids, rows)
    sparse = sparse and not (group or batch or site or _must_be_dense(X, steps))
    X = checked_values(X, steps, dataset.source, samples, features, sparse, batched=bool(batch))
    if copies := [features[column] for part in outcome.quantities for column in _equal_columns(X, part)]:
        raise SievelabError(f"{dataset.source}: the outcome is also among the features, as {listing(copies)}. Drop it.")
    clinical = {}
    for name in covariates:
        column = dataset.column(name).take(rows)
        clinical[name] = values = _unlike_outcome(column, covariate(dataset, name, rows), outcome)
        if steps.impute == "auto" and values.dtype.kind != "U" and (wrong := find_impossible(values)).any():
            warnings.append(_name_impossible(f"The covariate {column.name!r}", values, wrong, samples))
            clinical[name] = values = np.where(wrong, np.nan, values)
        notes += _covariate_notes(column, values)
        warnings += _doubts_on_codes(column, values)
    task = Task(
        X=X,
        outcome=outcome,
        name=dataset.source,
        feature_names=features,
        sample_ids=samples,
        groups=sample_column(dataset, "--group", group, rows) if group else None,
        batches=sample_column(dataset, "--batch", batch, rows) if batch else None,
        sites=sample_column(dataset, "--site", site, rows) if site else None,
        feature_info={name: taken(values, kept) for name, values in dataset.feature_info.items()},
        covariates=clinical,
        sample_info={name: taken(values, rows) for name, values in dataset.sample_info.items()},
        notes=tuple(notes),
        warnings=tuple(warnings),
        blocked=bool(dataset.blocks),
    )
    if task.sites and len(set(task.sites)) < 2:
        raise SievelabError(
            f"{task.name}: --site {site!r} is {task.sites[0]!r} throughout. It takes two sites or more."
        )
    return settle_lacking(task) if task.blocked else task


def without_impossible(
    dataset: Dataset, rows: Indices, y: Outcome, notes: list[str], warnings: list[str]
) -> tuple[Indices, Outcome]:
    """A time counts only by its rank, so there only a code such as 999 is impossible."""
    for values in y.quantities[:1]:
        if (wrong := find_impossible(values) & (y.ordered | np.isin(values, MISSING_CODES))).any():
            what, samples = "The outcome" if y.ordered else "The time", taken(dataset.sample_ids, rows)
            warnings.append(_name_impossible(what, values, wrong, samples))
            notes.append(f"Left out {counted(wrong.sum(), 'sample')} with an impossible outcome.")
            return rows[~wrong], y.take(np.flatnonzero(~wrong))
    return rows, y


def _name_impossible(what: str, values: Vector, wrong: Mask, samples: Sequence[str]) -> str:
    named = (f"{values[row]:g} in {samples[row]!r}" for row in np.flatnonzero(wrong).tolist())
    return (
        f"{what} is {listing(named, quote=False)}, and otherwise from {np.nanmin(values[~wrong]):g} to"
        f" {np.nanmax(values[~wrong]):g}. That is taken as missing. If it is right, --impute mean keeps it."
    )


def _must_be_dense(X: Data, steps: Steps) -> bool:
    """Whether a sparse matrix holds values that `auto` would transform."""
    return not isinstance(X, np.ndarray) and steps.normalize == "auto" and recognise_assay(X).unlogged


def covariate(dataset: Dataset, wanted: str, rows: Indices, like: np.ndarray | None = None) -> np.ndarray:
    """Numbers, or text for categories. With `like`, of the same kind and spelling as that training column."""
    column = dataset.column(wanted).take(rows)
    if like is None:
        return np.array(column.labels()) if _is_categorical(column) else column.numbers()
    return np.array(column.labels(sorted(set(like.tolist()) - {""}))) if like.dtype.kind == "U" else column.numbers()


def _is_categorical(column: Column) -> bool:
    if column.kind:
        return column.kind == "categorical"
    labels = np.array(column.labels())
    words, numbers = set(labels[column.is_text]), set(labels[~column.is_text & ~column.is_bound]) - {""}
    if len(measured := [word for word in words if re.match(r"[-+<>]?\d", word)]) > max(5, len(words) / 2):
        units = {re.sub(r"^[-+<>\d.,\s]+", "", word) for word in measured}
        if len(units) == 1 and (unit := units.pop()):
            raise column.error(
                f"holds numbers with the unit {unit!r}. Remove it from the cells or, if they are categories, give"
                f" {flags('--categorical', [column.name])}."
            )
    if words or not numbers:  # A few words among many numbers are slips, and will be refused.
        return len(numbers) <= max(5, len(words))
    padded = any(re.fullmatch(r"0\d+", cell) for cell in column.cells)
    return len(numbers) > 2 and all(map(is_integer, numbers)) and (padded or _kind_by_name(column.name) == "codes")


def _kind_by_name(name: str) -> str | None:
    words = " ".join(re.findall(r"[a-z]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower()))
    return "quantity" if QUANTITIES.search(words) else "codes" if CODES.search(words) else None


def _covariate_notes(column: Column, values: np.ndarray) -> list[str]:
    notes = column.notes() if values.dtype.kind != "U" else []
    if values.dtype.kind == "U" and not (column.kind or column.is_text.any() or column.is_bound.any()):
        notes.append(
            f"The numbers in {column.name!r} are taken as categories, unless {flags('--numeric', [column.name])}."
        )
    if gaps := int((~is_known(values)).sum()):
        notes.append(
            f"{column.name!r} is missing for {counted(gaps, 'sample')}, and stands at the training mean there."
            " The tests of single features leave those samples out."
        )
    return notes


def _doubts_on_codes(column: Column, values: np.ndarray) -> list[str]:
    if values.dtype.kind == "U" or column.kind or _kind_by_name(column.name):
        return []
    levels = np.unique(values[is_known(values)])
    doubt = (
        f"The covariate {column.name!r} is taken as a quantity, with one slope. If its {levels.size} numbers are codes,"
        f" give {flags('--categorical', [column.name])}; if not, {flags('--numeric', [column.name])}."
    )
    return [doubt] if 2 < levels.size <= min(12, values.size / 3) and not (levels % 1).any() else []


def _equal_columns(X: Data, values: np.ndarray) -> list[int]:
    row = int(np.abs(values).argmax())
    likely = np.flatnonzero(dense(X[[row]])[0] == values[row]).tolist()
    return [column for column in likely if np.array_equal(dense(X[:, [column]])[:, 0], values)]


def _unlike_outcome(column: Column, values: np.ndarray, outcome: Outcome) -> np.ndarray:
    """The covariate, unless it is the outcome under another name: few values, each found with one outcome alone."""
    known = is_known(values)
    if not known.any():
        raise column.error("has no values.")
    if any(np.array_equal(values[known], part[known]) for part in outcome.quantities):
        raise column.error("is the outcome, so leave it out of --covariates.")
    pairs = set(zip(values[known].tolist(), outcome.target[known].tolist(), strict=True))
    if 1 < len(pairs) == len(set(values[known])) <= max(known.sum() // 5, 2):
        raise column.error(
            "gives the class away, as each of its values occurs in one class only. Nothing would be left for the"
            " features to explain, so leave it out of --covariates."
        )
    if values.dtype.kind == "U" and len(set(values[known])) > max(known.sum() // 2, 2):
        raise column.error("has a level for nearly every sample. Is it meant for --group?")
    return values


def checked_values(
    X: Data,
    steps: Steps,
    source: str,
    samples: Sequence[str],
    features: Sequence[str],
    sparse: bool = False,
    *,
    complete: bool = True,
    batched: bool = False,
) -> Data:
    """X, dense unless it may stay `sparse`. Refuses what would exhaust the memory, or what the steps cannot take.

    If `complete`, every sample must have a value.
    """
    if sparse and steps.keep_sparse(X):
        return X
    needed = working_memory(X.shape[0], X.shape[1], is_changed(X, steps, batched))
    if needed > (total := memory_limit()):
        raise SievelabError(
            f"{source}: fitting on {X.shape[0]:,} samples x {X.shape[1]:,} features takes about {needed / 1e9:,.1f} GB,"
            f" as standardised values are dense, and this process may have {total / 1e9:,.1f} GB. Remove rare"
            " features from the file. Or prepare the values yourself: with --normalize none, the SVM (--learner svm)"
            " and its selectors keep a sparse matrix sparse."
        )
    X = dense(X)
    if steps.block:  # Each has its own options. A sample that lacks it has no values.
        for name, own in group_columns(features).items():
            checked_values(X[:, own], steps.of_block(name), source, samples, taken(features, own), complete=False)
        return X
    faults = [(np.abs(X) > LARGEST_VALUE, "that is too large to compute with")]
    if steps.takes_abundances:
        faults.append((X < 0, f"--normalize {steps.normalize} takes counts or abundances, which are never negative"))
    for wrong, cause in faults:
        if wrong.any():
            row, column = np.unravel_index(wrong.argmax(), wrong.shape)
            place = f"sample {samples[row]!r}, feature {features[column]!r}"
            raise SievelabError(f"{source}: {place} is {X[row, column]:g}, and {cause}.")
    if (
        complete
        and X.size
        and (empty := np.flatnonzero(~(X > 0 if steps.takes_abundances else ~np.isnan(X)).any(axis=1))).size
    ):
        what = "counts" if steps.takes_abundances else "values"
        raise SievelabError(f"{source}: there are no {what} for {listing(taken(samples, empty))}.")
    return X


def sample_column(dataset: Dataset, flag: str, wanted: str, rows: Indices, complete: bool = True) -> tuple[str, ...]:
    """The column's value for each of the rows. Spellings that differ in letter case or spacing are one value."""
    column = dataset.column(wanted).take(rows)
    marks = {name_key(mark) for mark in column.notation.marks if any(map(str.isalpha, mark))}
    values = ["" if name_key(cell) in marks else without_time_of_day(cell.strip()) for cell in column.cells]
    if complete and (blank := [sample for sample, value in zip(column.samples, values, strict=True) if not value]):
        raise SievelabError(f"{column.source}: {flag} {column.name!r} has no value for {listing(blank)}.")
    spelling: dict[str, str] = {}
    return tuple(spelling.setdefault(name_key(value), value) for value in values)


def symbols(
    feature_names: Sequence[str], annotation: Mapping[str, str], source: str, blocked: bool = False
) -> tuple[str, ...]:
    """Each feature's symbol, or ''. A repeated name, which reading has numbered, takes the symbol of the first."""
    names = [name if name in annotation or not blocked else own_name(name) for name in feature_names]
    found = tuple(annotation.get(name) or annotation.get(re.sub(r" \(\d+\)$", "", name), "") for name in names)
    if not any(found):
        raise SievelabError(
            f"{source}: names none of the features. It has {listing(annotation, 3)},"
            f" and the data have {listing(feature_names, 3)}."
        )
    return found
