"""Every check, run on one task.

Values are judged after their preparation. The kinds of warning are:

- `replicates`: `--group` parts samples that belong together. The answer is withheld if a fifth of the groups share a
  named patient, or near copies, within their class.
- `batch`, adjusted for: its share of the outcome is 0.25 or more, or the batches average under about 10 samples, or one
  has under 3. Withheld if it does not cross the outcome, or the batches average under 2.
- `batch`, not adjusted for: a further technical column matters. Withheld if it does not cross the outcome, or has a
  share of 0.25 and explains 3% of the variance.
- `sites`: the sites that `--site` names do not cross the outcome. Withheld.
- `confounding`: a column has a share of 0.1 at a Holm-adjusted p < 0.05, or of 0.02 at p < 0.001. Columns that restate
  the class are passed over, but never sex or age. One about follow-up is never suggested as a covariate, as it would
  leak the outcome.
- `values`: the samples' depth or level follows the outcome, or a cell is wild.
- `shift`: a cohort's means lie 0.5 standard deviations outside the range of the class means, or its spread is doubled
  or halved, beyond chance.
- `outliers`: a sample is twice as far from the centre as usual, 4 robust deviations out, and that far from all other
  samples but one.

`evaluate` adds the kinds `reading`, `splits` (fewer than 10), `failure` and `solver`.
"""

from dataclasses import replace

from sievelab.design.batches import declared_batch_warnings, site_warnings, undeclared_batch_warnings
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
        *site_warnings(own),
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
