"""All relevant features, at a chosen false discovery rate. docs/fdr.md states and proves the guarantee."""

from numbers import Integral

import numpy as np

from sievelab.arrays import Data, Indices, Labels, Mask, Matrix, Vector, columns, constant_columns
from sievelab.errors import SievelabError
from sievelab.methods.association import critical_correlation, joint_p_values, p_of_fit, unit_columns, unit_labels
from sievelab.methods.bh import check_rate, step_up
from sievelab.methods.grouping import correlated_groups
from sievelab.methods.normal_scores import replace_non_gaussian
from sievelab.methods.results import Subset

CHANCE_LINKS = 0.1
"""The probability of any link between independent features, as a share of the false discovery rate."""
WEAKEST_LINK = 0.5
"""A weaker partner costs the joint test a degree of freedom and removes under a quarter of the noise."""
OWN_SHARE = 0.2
"""The part of a grouped feature's error budget that goes to its own test. The rest goes to its group's."""
SAMPLES_PER_MEMBER = 4


def select_by_fdr(
    X: Data,
    y: Labels,
    *,
    rng: np.random.Generator | None = None,
    fdr: float = 0.1,
    max_group_size: int = 6,
    robust: bool = True,
) -> Subset:
    """Group correlated features without the labels, test each group jointly, and count discoveries in features.

    With `robust`, features that do not look Gaussian are replaced by the normal scores of their ranks.

    The evidence says whether the `reason` for a feature is its `own` test or that of its `group`, and gives that test's
    `p_value`, the `group` (numbered from 0 by rising p-value; -1 for `own`), the `group_size` (1 for `own`), and the
    `own_p_value`, which shows the members of a group that differ between the classes by themselves.
    """
    check_rate(fdr)
    if isinstance(max_group_size, bool) or not isinstance(max_group_size, Integral) or max_group_size < 1:
        raise SievelabError(f"max_group_size must be a whole number of at least 1, not {max_group_size!r}")
    tested = np.flatnonzero(~constant_columns(X))
    Z = unit_columns(X if tested.size == X.shape[1] else columns(X, tested))
    if robust:
        replace_non_gaussian(Z)
    pairs = max(tested.size * (tested.size - 1) // 2, 1)
    cut = max(critical_correlation(CHANCE_LINKS * fdr / pairs, y.size), WEAKEST_LINK)
    groups = correlated_groups(Z, cut, min(max_group_size, y.size // SAMPLES_PER_MEMBER))
    found = _test(Z, y, groups, fdr)
    return Subset(tested[found.features], found.evidence)


def _test(Z: Matrix, y: Labels, groups: Indices, fdr: float) -> Subset:
    sizes = np.bincount(groups)[groups]
    grouped, joint, own = sizes > 1, joint_p_values(Z, y, groups), p_of_fit((unit_labels(y) @ Z) ** 2, 1, y.size)
    first = step_up(np.where(grouped, joint / (1 - OWN_SHARE), own), fdr)
    # Second chances do not raise one another's threshold, so the members of a group may depend in any way.
    second = grouped & (own <= OWN_SHARE * fdr * (np.count_nonzero(first) + 1) / max(groups.size, 1))
    found = np.flatnonzero(first | second)
    by_group = (first & grouped)[found]
    evidence = {
        "reason": np.where(by_group, "group", "own"),
        "p_value": np.where(by_group, joint[found], own[found]),
        "group": _renumbered(groups[found], joint[found], by_group),
        "group_size": np.where(by_group, sizes[found], 1),
        "own_p_value": own[found],
    }
    return Subset(found, evidence)


def _renumbered(groups: Indices, p: Vector, counted: Mask) -> Indices:
    _, leaders, which = np.unique(groups[counted], return_index=True, return_inverse=True)
    numbers = np.full(groups.size, -1)
    numbers[counted] = np.argsort(np.argsort(p[counted][leaders], kind="stable"))[which]
    return numbers
