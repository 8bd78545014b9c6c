"""What was done to the values and why, for the answer, the report and the methods paragraph."""

from collections.abc import Collection, Iterable
from dataclasses import replace

from sievelab.evaluation.plan import ADAPTIVE, PANELS, Plan
from sievelab.names import counted
from sievelab.pipeline.preprocessing import Steps, fit_preprocessor
from sievelab.pipeline.step import Preparation
from sievelab.pipeline.steps.travel import FOR_OTHER_SITES
from sievelab.task.task import Task

ROUTINE = {"no_logarithm", "limits", "quantiles", "panel_references", "leave_out", "impute_mean", "batches"}
"""What need not be said in the answer's few lines."""


def join_by_block(sentences: Iterable[str], blocks: Collection[str]) -> str:
    """Each assay is named once, and what holds for all of them is said once.

    >>> join_by_block(["a: Capped.", "a: Logged.", "b: Capped.", "Scaled."], ["a", "b"])
    "Scaled. Capped. In 'a': Logged."
    """
    sentences = list(sentences)
    own = {name: [x.removeprefix(f"{name}: ") for x in sentences if x.startswith(f"{name}: ")] for name in blocks}
    shared = [x for x in next(iter(own.values()), ()) if all(x in part for part in own.values())]
    apart = {name: " ".join(x for x in part if x not in shared) for name, part in own.items()}
    general = [x for x in sentences if not x.startswith(tuple(f"{name}: " for name in blocks))]
    return " ".join([*general, *shared, *(f"In {name!r}: {text}" for name, text in apart.items() if text)])


def describe_preparation(plan: Plan, task: Task) -> list[Preparation]:
    """As on all the samples. Each split decides anew from its own training samples."""
    whole, panel = (Steps(**plan.arms[key].spec.steps or {}) for key in (ADAPTIVE, PANELS))
    fitted = fit_preprocessor(task.X, whole, task.batches, task.outcome, task.blocks)
    parts = [
        replace(part, done=part.done.replace("Values were", "For a model on all the features, values were"))
        if whole.travels and part.reason == FOR_OTHER_SITES
        else part
        for part in fitted.preparation
    ]
    if any(part.scaling for part in (fitted, *fitted.blocks.values())) and whole.reference_features is None:
        done = f"A panel is scaled by only the {panel.reference_features} most stable of the reference features."
        parts.append(Preparation("panel_references", done, "it then needs few features beside its own"))
    parts += [
        Preparation("leave_out", f"We left out {counted(removed.size, 'feature')}.", f"of a filter ({reason})")
        for reason, removed in fitted.left_out.items()
    ]
    return parts
