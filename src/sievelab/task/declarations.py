"""What a selector or learner says that it takes, so that a task which does not fit is refused before any fit."""

from dataclasses import dataclass
from typing import Literal, TypeVar

from sievelab.task.outcomes import KINDS, Kind

Code = TypeVar("Code")
Keyword = Literal[
    "class_weight",
    "counts",
    "groups",
    "batches",
    "sites",
    "covariates",
    "complete",
    "values",
    "depths",
    "reads",
    "blocks",
]


@dataclass(frozen=True)
class Takes:
    """A decorator that says what a selector or learner takes. Code without one takes dense data of two classes.

    Parameters
    ----------
    outcomes : tuple of str, default=("binary",)
        Any of "binary", "multiclass", "continuous" and "survival".
    sparse : bool, default=False
        Whether X may be a sparse matrix.
    keywords : tuple of str, default=()
        What a selector is passed, where the pipeline has it: "class_weight"; "counts", which is true for logarithms of
        counts; and, with a row for each sample, "groups", "batches" and "sites" as codes, "covariates" as a matrix,
        "complete", which is false where a covariate was filled in, "values", which is X before batch adjustment and
        standardisation, "depths", the size factors by which samples were scaled, and "reads", the counts as they were
        given. Of several assays, "blocks" has each feature's code, and only with it come "depths", with a column for
        each block, and "reads", both NaN where a block has none.
    independent_samples : bool, default=False
        It counts each row as evidence, as a test does, so the samples of one group and class are averaged for it.

    Examples
    --------
    >>> @Takes(outcomes=("continuous",), keywords=("groups",))
    ... def covariance(X, y, groups=None):
    ...     return abs((y - y.mean()) @ X)
    """

    outcomes: tuple[Kind, ...] = ("binary",)
    sparse: bool = False
    keywords: tuple[Keyword, ...] = ()
    independent_samples: bool = False

    def __call__(self, code: Code) -> Code:
        code.sievelab_takes = self  # type: ignore[attr-defined]
        return code


def takes_of(code: object) -> Takes:
    return getattr(code, "sievelab_takes", Takes())


def mismatch(kind: Kind, **parts: object) -> str:
    """Why the parts of a pipeline, by their roles, do not fit an outcome; empty if they do."""
    for role, code in parts.items():
        if kind not in (kinds := takes_of(code).outcomes):
            return f"the {role} takes {' or '.join(KINDS[taken] for taken in kinds)}, not {KINDS[kind]}"
    return ""
