"""From new samples as they were read to a locked model's predictions, with what the user should know of them."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, fields, replace
from typing import Any

import numpy as np

from sievelab.arrays import Data, Mask, Matrix, Vector, columns, dense
from sievelab.blocks import block_of, group_columns
from sievelab.datasets.dataset import Dataset
from sievelab.datasets.reading import Annotated, describe_lack, find_features
from sievelab.errors import SievelabError
from sievelab.names import counted, find_name, listing, numbered, told_apart
from sievelab.notation import Notation
from sievelab.pipeline.drift import OTHER_SCALE
from sievelab.pipeline.impossible import find_codes
from sievelab.pipeline.layout import find_often_zero
from sievelab.pipeline.markers import (
    MORE_MISSING,
    compare_markers,
    influence_of,
    name_missing_markers,
    name_shifted_marker,
)
from sievelab.pipeline.new_batches import NAMESAKES, UNNAMED, adjust_batches, match_batches
from sievelab.pipeline.new_blocks import find_unmeasured, join_new_tables, name_unmeasured, steps_by_block
from sievelab.pipeline.preprocessing import Steps, can_stay_sparse, fit_preprocessor
from sievelab.pipeline.saved_model import SavedModel
from sievelab.pipeline.step import UNDETECTED, compute_features, run_steps
from sievelab.pipeline.steps.batches import SMALLEST_BATCH
from sievelab.pipeline.steps.normalize import Normalize
from sievelab.pipeline.steps.quantiles import before_quantiles
from sievelab.pipeline.steps.scale import ScaleSamples
from sievelab.pipeline.steps.sentinels import Sentinels
from sievelab.pipeline.steps.undetected import find_undetected
from sievelab.pipeline.tasks import checked_values
from sievelab.task.predictions import Predictions
from sievelab.task.task import Task, taken

SMALL_SHARE = 0.2
"""Of a model's weight: the most that may fall on features that a file lacks."""


@dataclass(frozen=True)
class Scored:
    blank: Mask
    """The samples that have nothing to predict from. The first warning names them."""
    values: Data
    """The others' finished values of the panel."""
    predictions: Predictions
    """Of the others."""
    notes: list[str]
    warnings: list[str]
    markers: dict[str, np.ndarray]
    """Each feature's shift and share of missing values, as `compare_markers` gives them."""
    doubts: list[str]
    """Those of the warnings that tell how these samples differ from the training samples."""
    shift: str
    """That of the doubts which is so grave that the predictions cannot hold, if any."""
    slips: list[str]
    """Those of the doubts that ask for other input, and not for another model."""
    plain_values: Data
    """`values` before any quantiles, as a `Reference` describes them."""
    lacks: dict[str, Mask]
    """For each block of the model, those of all the samples that have no usable values of it."""
    in_batches: bool
    """Whether any sample got the adjustment of a training batch."""


@dataclass(frozen=True, eq=False, repr=False)
class Completed(Dataset):
    lacking: tuple[str, ...] = ()
    """The features that the file has no column for. They were not measured, which is not the same as not detected."""


def aligned(model: SavedModel, new: Dataset) -> Dataset:
    """With the model's features alone, and no notes but those on matching them."""
    like, influence = model.layout.like(model.feature_names, model.classes), np.zeros(len(model.feature_names))
    influence[model.panel] = influence_of(model)
    return _completed(replace(new, notes=()), model.feature_names, like, model.layout.often_zero or (), influence)


def aligned_to_task(task: Task, new: Dataset, names: Sequence[str] | None = None) -> Dataset:
    """With some of the task's features, or all, before there is a model to weigh them."""
    names = task.feature_names if names is None else names
    often_zero = find_often_zero(task.X, task.feature_names, set(names), task.blocks.values())
    return _completed(new, names, task, often_zero, np.ones(len(names)))


def fill_lacking(cohort: Dataset, task: Task, steps: Steps) -> Dataset:
    """For a cohort that joins the task's samples, where a gap in a column that its file lacks would pass for absence.

    Such a column gets the measured training value that is nearest, once it is prepared, to the feature's mean.
    """
    if not (lacking := np.isin(task.feature_names, getattr(cohort, "lacking", ()))).any():
        return cohort
    fitted, X = fit_preprocessor(task.X, steps, task.batches, task.outcome, task.blocks), cohort.X.copy()
    features = np.flatnonzero(lacking & find_undetected(fitted.steps, fitted.width) & ~np.isnan(task.X).all(axis=0))
    values, raw = compute_features(fitted.steps, task.X, task.batches, features), columns(task.X, features)
    nearest = np.where(np.isnan(raw), np.inf, np.abs(values - values.mean(axis=0))).argmin(axis=0)
    X[:, features] = raw[nearest, np.arange(features.size)]
    return replace(cohort, X=X)


def _completed(
    new: Dataset, names: Sequence[str], like: Annotated, often_zero: Collection[str], influence: Vector
) -> Dataset:
    """A feature that the file lacks is zero if it often was in training, and otherwise missing."""
    found = find_features(new, names, like)
    if len(found.feature_names) == len(names):
        return found
    present, signed = set(found.feature_names), np.flatnonzero(np.asarray((new.X < 0).sum(axis=0)))
    with_signs = {block_of(name) * bool(new.blocks) for name in taken(new.feature_names, signed)}
    sparse = {name for name in often_zero if block_of(name) * bool(new.blocks) not in with_signs}
    absent = np.array([name not in present for name in names])
    gaps = absent & [name not in sparse for name in names]
    weight, unweighed = influence[absent].sum(), influence == 0
    # Features without a weight still count in the level to which a sample is normalised.
    unlevelled = (gaps & unweighed).mean() > SMALL_SHARE or (absent & unweighed).mean() > 0.5
    if weight > SMALL_SHARE * influence.sum() or unlevelled:
        share = f" They carry {weight / influence.sum():.0%} of the weight." if np.ptp(influence) and weight else ""
        advice = "Add their values, or train without them" if gaps.any() else "Add them: as 0 if they were not detected"
        advice += " (--no-scale-samples, if they only serve to scale the samples)" * bool(gaps.any() and not weight)
        raise SievelabError(f"{describe_lack(new, found, names)}{share} {advice}.")
    X = np.tile(np.where(gaps, np.nan, 0), (len(new.sample_ids), 1))
    X[:, ~absent] = dense(found.X)
    zeros, missing = (taken(names, np.flatnonzero(which)) for which in (absent & ~gaps, gaps))
    note = f"Counted {counted(len(zeros), 'absent feature')} as zero, as was common in training: {listing(zeros)}."
    warning = f"{new.source} lacks {counted(len(missing), 'feature')}, taken as missing values: {listing(missing)}."
    notes, warnings = (*found.notes, *[note] * bool(zeros)), (*found.warnings, *[warning] * bool(missing))
    whole = replace(found, X=X, feature_names=tuple(names), feature_info={}, notes=notes, warnings=warnings)
    return Completed(**{part.name: getattr(whole, part.name) for part in fields(Dataset)}, lacking=missing)


def refuse_shift(model: SavedModel, scored: Scored, source: str) -> None:
    """For a user who has said neither to adjust nor not to."""
    advice = f"--no-adjust (adjust=False) scores the samples {'all the same' if scored.slips else 'as they are'}."
    if not scored.slips:
        advice = (
            "If the files were prepared differently, prepare them alike. Otherwise choose: --adjust (adjust=True)"
            f" brings a cohort of {SMALLEST_BATCH} or more into line, and assumes a mix of outcomes like that in"
            f" training; {advice}" + " --batch names the column of batches that the model knows." * model.batched
        )
    if scored.shift:
        raise SievelabError(f"{source}: nothing was predicted. {scored.shift} {advice}")


def score(model: SavedModel, new: Dataset, batches: Sequence[str] | None = None, adjust: bool = False) -> Scored:
    """Of `aligned` samples. With `adjust`, each batch that the model does not know is adjusted by its own samples."""
    notes, warnings = list(new.notes), list(new.warnings)
    steps, X = model.options, new.X
    sparse = not (adjust or model.batched) and can_stay_sparse(X, model.steps)
    if not sparse:
        X = run_steps([step for step in model.steps if isinstance(step, Sentinels)], dense(X), None)
    blank = np.zeros(X.shape[0], bool) if sparse else _without_values(model, X)
    without_block, lacks = np.zeros(len(model.feature_names), bool), {}
    if model.blocks:
        X, without_block = find_unmeasured(model, dense(X))
        blank |= without_block.all(axis=1)
        lacks = {name: without_block[:, own[0]] for name, own in group_columns(model.feature_names).items()}
        without_block = without_block[~blank]
    if blank.any():
        names = listing(taken(new.sample_ids, np.flatnonzero(blank)))
        if blank.all():
            raise SievelabError(f"{new.source}: no sample has a value of the model's features.")
        warnings.insert(
            0, f"No prediction is possible for {names}: too few of the model's features have a value there."
        )
    rows = np.flatnonzero(~blank)
    samples, X = taken(new.sample_ids, rows), X[rows]
    if not sparse:
        checked_values(X, steps, new.source, samples, model.feature_names, complete=False)
    if batches is not None and len(batches) != blank.size:
        raise SievelabError(
            f"{new.source}: has {counted(blank.size, 'sample')}, but {len(batches):,} batches are given."
        )
    matched = match_batches(model, X, (UNNAMED,) * rows.size if batches is None else taken(batches, rows), adjust)
    batches, plain = matched.names, before_quantiles(model.steps)
    notes += matched.describe_known()
    if model.provenance.get("recalibrated", {}).get("adjusted") and not adjust:
        warnings.append("The model was recalibrated on an adjusted cohort, so it needs --adjust here too.")
    values = run_steps(plain, X, batches)
    unlimited = run_steps([step for step in plain if not step.saturates], X, batches)
    missing = None if sparse else np.isnan(columns(X, model.panel))
    as_given, gaps = unlimited, None
    if missing is not None:
        lacking = np.isin(model.panel_names, getattr(new, "lacking", ()))
        undetected = model.undetected & ~lacking & ~without_block[..., model.panel]
        if (unmeasured := lacking & model.undetected).any():
            values, unlimited = (np.where(unmeasured, model.reference.mean, part) for part in (values, unlimited))
        gaps = missing & ~without_block[..., model.panel]
        _report_missing(model, gaps, undetected, samples, notes, warnings)
        warnings += _about_depth(model, X, samples)
        unknown = np.flatnonzero(~matched.is_known)
        if adjust and unknown.size:
            unmeasured, as_given = missing & ~undetected, unlimited.copy()
            adjusted = adjust_batches(
                model, unlimited[unknown], unmeasured[unknown], taken(batches, unknown), new.source
            )
            values[unknown] = unlimited[unknown] = adjusted
            notes.append(
                f"Adjusted {counted(unknown.size, 'sample')} to the training samples' means and variances. That assumes"
                " a similar mix of outcomes, and makes each prediction depend on the other samples."
            )
        else:
            warnings += matched.describe_unknown(samples)
    unlike = [NAMESAKES] * matched.namesakes
    covariates = {name: _covariate(model, new, name, warnings, unlike)[rows] for name in model.covariate_names}
    drift = model.reference.compare(unlimited, model.plain_weights, samples, model.panel_names)
    markers = compare_markers(model, as_given, gaps)
    of_blocks = name_unmeasured({name: own[rows] for name, own in lacks.items()}, samples)
    if drift.plain and (culprit := name_shifted_marker(markers)):
        drift = replace(drift, warning=f"{drift.warning} {culprit}")
    doubts = unlike + [text for name, text in of_blocks.items() if lacks[name][rows].mean() > MORE_MISSING]
    doubts += [*name_missing_markers(model, markers, rows.size), *filter(None, [drift.warning])]
    warnings += dict.fromkeys([*of_blocks.values(), *doubts])
    plain_values, values = values, run_steps(model.steps[len(plain) :], values, batches)
    if model.provenance.get("signal") in ("no", "cannot_tell"):
        warnings.append("Its evaluation did not show that this model predicts better than guessing.")
    warnings += [f"When the model was trained: {caution}" for caution in model.provenance.get("warnings") or ()]
    return Scored(
        blank,
        values,
        model.predict_values(values, covariates),
        notes,
        warnings,
        markers,
        doubts,
        " ".join(unlike) or drift.warning * drift.plain,
        unlike,
        plain_values,
        lacks,
        bool(matched.is_known.any()),
    )


def as_dataset(model: SavedModel, X: Any, covariates: Any) -> Dataset:
    """From a DataFrame, or from an array whose columns are the model's `feature_names`."""
    import pandas as pd
    from scipy.sparse import csr_matrix, issparse

    X = join_new_tables(model, X.to_frame().T if isinstance(X, pd.Series) else X)
    names = model.feature_names
    samples: tuple[str, ...] = ()
    doubts: tuple[str, ...] = ()
    given = pd.DataFrame({} if covariates is None else covariates)
    if isinstance(X, pd.DataFrame) and not isinstance(X.columns, pd.RangeIndex):
        if covariates is None:
            given = X
        names, samples = told_apart([str(name) for name in X.columns])[0], tuple(map(str, X.index))
        # Only the columns that are needed must hold numbers.
        places = Dataset(np.arange(len(names))[None], None, names, ("",), source="X")
        places = find_features(places, model.feature_names, model.layout.like(model.feature_names, model.classes))
        if places.feature_names or not model.feature_names:
            X, names, doubts = X.iloc[:, places.X[0]], places.feature_names, places.warnings
        X = X.astype(object).where(X.notna(), np.nan) if any(kind != np.float64 for kind in set(X.dtypes)) else X
    try:
        values = csr_matrix(X, dtype=float) if issparse(X) else np.array(X, dtype=float, order="C", ndmin=2)
    except (TypeError, ValueError) as error:
        raise SievelabError(f"X: the model's features must be numbers ({error}).") from None
    by_place = set(names) <= {f"x{place}" for place in range(model.layout.width)}
    if by_place and values.shape[1:] == (model.layout.width,):
        values = values[:, [int(name[1:]) for name in names]]  # Laid out as the array that the model was fitted on.
    if values.ndim != 2 or values.shape[1] != len(names) or not values.shape[0]:
        raise SievelabError(
            f"X: its shape is {values.shape}, and the model takes a row for each sample with its"
            f" {counted(len(names), 'feature')} (`feature_names`). A DataFrame's columns are matched by name."
        )
    if marks := Notation(marks=model.layout.missing).codes:
        values = np.where(np.isin(dense(values), marks), np.nan, dense(values))
    if covariates is not None and len(given) != values.shape[0]:
        raise SievelabError(f"covariates: has {counted(len(given), 'row')}, and X has {values.shape[0]:,}.")
    if samples and isinstance(covariates, pd.DataFrame) and tuple(map(str, given.index)) != samples:
        raise SievelabError("covariates: its index differs from that of X, so the rows may be of other samples.")
    headers = {str(name): name for name in given.columns}
    found = filter(None, (find_name(name, headers) for name in model.covariate_names))
    info = {name: tuple("" if pd.isna(cell) else str(cell) for cell in given[headers[name]]) for name in found}
    samples = samples or numbered("row ", values.shape[0])
    new = Dataset(values, None, names, samples, info, source="X", warnings=doubts, blocks=model.layout.blocks)
    return new if names == model.feature_names else aligned(model, new)


def _without_values(model: SavedModel, X: Matrix) -> Mask:
    """Below a detection limit, the absence of the whole panel is a measurement like any other."""
    if not model.panel.size:
        return np.zeros(len(X), bool)
    blank = np.asarray(np.isnan(X if model.undetected.any() else columns(X, model.panel)).all(axis=1))
    for step in reversed(model.steps):
        if isinstance(step, ScaleSamples | Normalize):
            return blank | step.lacks_level(X)
    return blank & ~model.undetected.all()


def _report_missing(
    model: SavedModel, missing: Mask, undetected: Mask, samples: Sequence[str], notes: list[str], warnings: list[str]
) -> None:
    if not missing.any():
        return
    for which, fill in ((undetected, UNDETECTED), (~undetected, "the feature's training mean")):
        if count := int((missing & which).sum()):
            notes.append(f"Filled in {counted(count, 'missing value')} of the new samples with {fill}.")
    influence = influence_of(model)
    if (rows := np.flatnonzero((missing & ~undetected) @ influence >= influence.sum() / 2)).size:
        warnings.append(
            f"Half or more of the model's weight falls on missing values in {listing(taken(samples, rows))}, whose"
            " predictions are therefore nearer to the average than they should be."
        )


def _about_depth(model: SavedModel, X: Matrix, samples: Sequence[str]) -> list[str]:
    """Scaling hides that a library has nearly failed."""
    return [
        f"{listing(taken(samples, rows))}: under a quarter as deep as any training sample, or not given"
        " as counts. So few reads make the prediction much less sure than it looks."
        for own, steps in steps_by_block(model)
        for step in steps
        if isinstance(step, ScaleSamples)
        and (rows := np.flatnonzero(4 * step.depths(X[:, own]) < step.least_depth)).size
    ]


def _covariate(model: SavedModel, new: Dataset, name: str, warnings: list[str], unlike: list[str]) -> np.ndarray:
    """The column as training had it: numbers, or text in the spelling of the model's levels.

    `unlike` is told if most of the numbers are on another scale.
    """
    if find_name(name, new.sample_info) is None:
        raise SievelabError(f"{new.source}: lacks the covariate {name!r}, which the model needs.")
    column = new.column(name)
    column = replace(column, notation=replace(column.notation, marks=(*column.notation.marks, *model.layout.missing)))
    if levels := model.coding.levels.get(name):
        values = np.array(column.labels(levels))
        missing, odd = values == "", ~np.isin(values, ["", *levels])
        values[odd], doubt = "", f"and training had only {listing(levels)}. It is taken as missing."
    else:
        values, (low, high) = column.numbers(), model.covariate_ranges[name]
        if model.options.impute == "auto":
            values = np.where(find_codes(values, low, high), np.nan, values)
        missing, odd = np.isnan(values), np.abs(values - (low + high) / 2) > high - low
        doubt = f"far outside its training range, {low:g} to {high:g}."
        size, typical = np.median(np.abs(values[~missing])) if odd.any() else 0, (abs(low) + abs(high)) / 2
        if 2 * odd.sum() > (~missing).sum() and max(size, typical) > OTHER_SCALE * min(size, typical):
            unlike.append(f"The covariate {name!r} seems to be in another unit: it is {column.where(odd, 2)}, {doubt}")
            odd[:] = False
    if missing.any():
        where = listing(taken(new.sample_ids, np.flatnonzero(missing)), 4)
        warnings.append(f"The covariate {name!r} is missing in {where}, and stands at its training mean.")
    if odd.any():
        warnings.append(f"The covariate {name!r} is {column.where(odd)}, {doubt}")
    return values
