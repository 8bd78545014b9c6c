"""What was done to the values and why, for the answer, the report and the methods paragraph."""

from sievelab.evaluation.plan import ADAPTIVE, PANELS, Plan
from sievelab.names import counted
from sievelab.pipeline.preprocessing import Steps, fit_preprocessor
from sievelab.pipeline.step import Preparation
from sievelab.task.task import Task

ROUTINE = {"no_logarithm", "limits", "quantiles", "panel_references", "leave_out", "impute_mean", "batches"}
"""What need not be said in the answer's few lines."""


def describe_preparation(plan: Plan, task: Task) -> list[Preparation]:
    """As on all the samples. Each split decides anew from its own training samples."""
    whole, panel = (Steps(**plan.arms[key].spec.steps or {}) for key in (ADAPTIVE, PANELS))
    fitted = fit_preprocessor(task.X, whole, task.batches, task.outcome, task.blocks)
    parts = list(fitted.preparation)
    if any(part.scaling for part in (fitted, *fitted.blocks.values())) and whole.reference_features is None:
        done = f"A panel is scaled by only the {panel.reference_features} most stable of the reference features."
        parts.append(Preparation("panel_references", done, "it then needs few features beside its own"))
    parts += [
        Preparation("leave_out", f"We left out {counted(removed.size, 'feature')}.", f"of a filter ({reason})")
        for reason, removed in fitted.left_out.items()
    ]
    return parts
