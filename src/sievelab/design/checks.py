"""Every check, run on one task."""

from dataclasses import replace

from sievelab.design.batches import declared_batch_warnings, undeclared_batch_warnings
from sievelab.design.columns import undeclared_columns
from sievelab.design.confounding import confounding_warnings
from sievelab.design.outliers import outlier_warnings
from sievelab.design.replicates import replicate_warnings
from sievelab.design.settling import Design
from sievelab.design.shift import shift_warnings
from sievelab.design.values import finished_values
from sievelab.design.warning import DesignWarning
from sievelab.methods.standardize import standardize
from sievelab.names import numbered
from sievelab.options import NONE
from sievelab.pipeline.preprocessing import Steps
from sievelab.task.task import Task


def design_warnings(task: Task, steps: Steps, design: Design | None = None) -> list[DesignWarning]:
    """What is wrong with the design, given the task's groups, batches and covariates. The gravest come first.

    `design` is what `settle` gave with the task. Where the user has said that there are no groups, or no batches, a
    doubt about that is told but withholds nothing.
    """
    if task.own_rows.size < 4:
        return []
    task = replace(task, sample_ids=task.sample_ids or numbered("sample ", task.y.size))
    own, values = task.own(), finished_values(task, steps)
    Z, columns = standardize(values[task.own_rows])[0], undeclared_columns(own)
    found = [
        *(replicate_warnings(own, Z, columns) if not design or design.group else ()),
        *declared_batch_warnings(own),
        *undeclared_batch_warnings(own, Z, columns),
        *confounding_warnings(own, columns),
    ]
    if task.held_out is not None:
        advice = "Give --batch a column that sets them apart"
        advice += "." if steps.normalize == "rank" else ", or try --normalize rank."
        found += shift_warnings(values[task.own_rows], values[task.held_out], own.outcome.strata, advice)
    found += outlier_warnings(own, Z)
    waived = {"replicates": design.group == NONE, "batch": design.batch == NONE} if design else {}
    found = [replace(warning, invalidates=False) if waived.get(warning.kind) else warning for warning in found]
    return sorted(found, key=lambda warning: not warning.invalidates)
