"""Columns about the samples, such as sex, age or stage, that follow the outcome."""

from collections.abc import Sequence

import numpy as np

from sievelab.design.association import Association, association
from sievelab.design.columns import Column, determines
from sievelab.design.warning import DesignWarning
from sievelab.names import flags, listing
from sievelab.stats.multiplicity import holm
from sievelab.task.task import Task

EVIDENCE = ((0.05, 0.1), (0.001, 0.02))
"""The adjusted p-value and the share of variance that together earn a warning: strong, or weaker and beyond doubt."""

NEARLY_ALL = 0.9
"""A column that explains this share of a class leaves too few samples that could tell the two apart."""


def followers(task: Task, columns: Sequence[Column]) -> list[tuple[Column, Association]]:
    """The columns that follow the outcome: those of known meaning first, and then the closest."""
    candidates = [
        column
        for column in columns
        if column.role != "subject" and (column.is_quantity or 3 * column.levels <= column.known.sum())
    ]
    ties = [association(task, column) for column in candidates]
    adjusted = holm(np.array([tie.p_value for tie in ties]))
    found = [
        (column, tie)
        for column, tie, p_value in zip(candidates, ties, adjusted, strict=True)
        if any(p_value < level and tie.share >= share for level, share in EVIDENCE)
    ]
    return sorted(found, key=lambda pair: (pair[0].role == "other", -pair[1].share))


def confounding_warnings(task: Task, columns: Sequence[Column]) -> list[DesignWarning]:
    """Batches have a check of their own, and a diagnosis follows the class by its nature."""
    found = [
        (column, tie)
        for column, tie in followers(task, [column for column in columns if column.role in ("trait", "other")])
        if column.role == "trait" or not _restates_outcome(task, column, tie)
    ]
    what = task.outcome.words.noun
    times = [column for column, _ in found if column.is_follow_up and column.is_quantity]
    found = [(column, tie) for column, tie in found if not column.is_follow_up]
    warnings = [
        DesignWarning(
            "confounding",
            f"The column {column.name!r} all but gives the {what} ({contrast(task, column, tie)}). No flag can tell"
            f" their effects apart: that takes samples in which the two do not go together.",
        )
        for column, tie in found
        if _is_inseparable(task, column, tie)
    ]
    if separable := [(column, tie) for column, tie in found if not _is_inseparable(task, column, tie)]:
        warnings.append(_adjustable(task, separable, what))
    if times and len(task.classes) == 2:
        warnings.append(_survival_as_classes(times))
    return warnings


def contrast(task: Task, column: Column, tie: Association) -> str:
    """The association in the user's terms."""
    if not task.classes:
        return f"it explains {tie.share:.0%} of its variance"
    name, inside = task.classes[tie.stratum], task.outcome.strata == tie.stratum
    parts = [rows & column.known for rows in (inside, ~inside)]
    others = repr(task.classes[1 - tie.stratum]) if len(task.classes) == 2 else "the others"
    if column.is_quantity and column.numbers is not None:
        first, second = (np.median(column.numbers[rows]) for rows in parts)
        return f"its median is {first:.4g} in {name!r} and {second:.4g} in {others}"
    if column.levels > 4 or column.name not in task.sample_info:
        return f"it explains {tie.share:.0%} of the variance in being {name!r}"
    shares = [np.bincount(column.codes[rows], minlength=column.levels) / rows.sum() for rows in parts]
    level = int(np.argmax(shares[0] - shares[1]))
    text = listing([task.sample_info[column.name][int(np.argmax(column.codes == level))]])
    return f"{text} in {shares[0][level]:.0%} of {name!r} and {shares[1][level]:.0%} of {others}"


def _restates_outcome(task: Task, column: Column, tie: Association) -> bool:
    """A recoding, refinement or pooling of the classes, or a number that they are cut from."""
    strata, codes = task.outcome.strata[column.known], column.codes[column.known]
    if column.is_quantity and column.numbers is not None:
        in_order = strata[np.argsort(column.numbers[column.known], kind="stable")]
        return determines(codes, strata) and bool(np.count_nonzero(np.diff(in_order)) < np.unique(strata).size)
    return determines(codes, strata) or determines(strata, codes) or tie.share >= NEARLY_ALL


def _is_inseparable(task: Task, column: Column, tie: Association) -> bool:
    return tie.share >= NEARLY_ALL or _restates_outcome(task, column, tie)


def _survival_as_classes(times: Sequence[Column]) -> DesignWarning:
    """A column with many gaps may hold the times of only those who were censored."""
    choices = " or ".join(flags("--time", [column.name]) for column in times if column.known.mean() > 0.95)
    return DesignWarning(
        "confounding",
        f"The class goes with the time of follow-up ({listing(column.name for column in times)}), which as a covariate"
        " would leak the outcome. If the class says whether an event occurred, name its column with --event in place"
        f" of --label, and its time with {choices or '--time EVENTS,CENSORED, the columns of their times'}.",
    )


def _adjustable(task: Task, found: Sequence[tuple[Column, Association]], what: str) -> DesignWarning:
    (first, tie), rest = found[0], [column.name for column, _ in found[1:]]
    # A column of unknown meaning may well be a consequence of the class, so it is suggested only where no other is.
    names = [column.name for column, _ in found if column.role != "other"] or [first.name]
    advice = flags("--covariates", [",".join([*task.covariates, *names])])
    also = f", as {'does' if len(rest) == 1 else 'do'} {listing(rest, 7)}" if rest else ""
    return DesignWarning(
        "confounding",
        f"The column {first.name!r} follows the {what} ({contrast(task, first, tie)}){also}, so features may reflect"
        f" that and not the {what}. Unless it is a consequence of the {what}, add {advice}.",
    )
