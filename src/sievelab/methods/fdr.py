"""All relevant features, at a chosen false discovery rate.

The method is ours. With q for `fdr`, and n features that vary:

1. If `robust`, a feature with one value in half the samples stays out of groups and gets Fisher's exact test. Any other
   that fails the Shapiro-Francia test at 0.02 becomes the normal scores of its ranks.
2. Two features may be linked if their absolute correlation exceeds 0.5, and the level that any independent pair reaches
   with probability q/10. From the strongest down, a link joins two groups unless they would exceed `max_group_size`.
3. A lone feature gets Student's t-test. A group gets min(p₁/0.9, p₂/0.1), from Hotelling's T² and from the t-test of
   its first principal component.
4. Each grouped feature takes its group's p-value over 0.95, and Benjamini and Hochberg's procedure selects R₁ features.
5. Each grouped feature whose own p-value is at most 0.05·q·(R₁ + 1)/n is added.

Assume independent samples, `robust=False`, and that the n₀ irrelevant features fall into Gaussian blocks that are
independent of the labels and of all other features. Let S count those whose block step 2 does not return as one group,
and H = 1 + 1/2 + … + 1/n. Then FDR ≤ q·(n₀ + (H − 1)·E[S])/n + q/10. That is 1.1·q for independent features, and at
most (H + 0.1)·q. A rate of q in large clusters, on real genes or with `robust` is measured, not proved.

*Proof.* By the union bound, any link from an irrelevant feature to one outside its block has a chance of at most q/10.
Otherwise the method agrees with a version that ignores such links, so it is enough to bound that version's rate. There
a block's groups depend on its sample correlations alone. Given these, a Gaussian block is uniformly oriented among the
centred samples, so its tests are exact, and independent of all other blocks.

The rate is the sum, over irrelevant features, of E[1(selected)/R], where R ≥ R₁ are selected in all. Take a block that
is one group, and condition on the others. If step 4 selects it, R₁ is the value r that it would have if the group's
p-value were 0. That has probability at most 0.95·q·r/n, which adds 0.95·q/n for each member. If step 4 does not, R₁ is
the value r′ that it would have if that p-value were 1. Step 5 then selects a member with probability at most 0.05·q·(r′
+ 1)/n, and R ≥ r′ + 1, which adds 0.05·q/n. A lone feature adds q/n by the first argument. In a block that is split, a
selected feature still has a p-value of at most its share of q·R/n. For a valid p-value and any R ≤ n, E[1(p ≤ c·R)/R] ≤
c·H, so each such feature adds at most H·q/n. ∎
"""

from dataclasses import dataclass
from numbers import Integral

import numpy as np

from sievelab.arrays import Data, Indices, Labels, Mask, Matrix, Vector, columns, constant_columns
from sievelab.errors import SievelabError
from sievelab.methods.association import GroupAxes, critical_correlation, p_of_fit, unit_columns, unit_labels
from sievelab.methods.bh import check_rate
from sievelab.methods.grouping import correlated_groups
from sievelab.methods.normal_scores import replace_non_gaussian
from sievelab.methods.results import Subset
from sievelab.methods.ties import TiedFeatures
from sievelab.stats.multiplicity import step_up
from sievelab.task.declarations import Takes

MAX_GROUP_SIZE = 6
SAMPLES_PER_MEMBER = 4
CHANCE_LINKS = 0.1
"""The probability of any link between independent features, as a share of the false discovery rate."""
WEAKEST_LINK = 0.5
"""A weaker partner costs the joint test a degree of freedom and removes under a quarter of the noise."""
OWN_SHARE = 0.05
"""The part of a grouped feature's error budget that goes to its own test. The rest goes to its group."""
COMMON_SHARE = 0.1
"""The part of a group's budget that goes to its first principal component, which sees a shift of all members alike."""


@Takes(sparse=True, independent_samples=True)
def select_by_fdr(
    X: Data,
    y: Labels,
    *,
    rng: np.random.Generator | None = None,
    fdr: float = 0.1,
    max_group_size: int = MAX_GROUP_SIZE,
    robust: bool = True,
) -> Subset:
    """Group correlated features without the labels, test each group as a whole, and count discoveries in features.

    With `robust`, features that do not look Gaussian are tested by their ranks, and mostly tied ones exactly.

    The evidence says whether the `reason` for a feature is its `own` test or that of its `group`, and gives that test's
    `p_value`, the `group` (numbered from 0 by rising p-value; -1 for `own`), the `group_size` (1 for `own`), and the
    `own_p_value`, which shows the members of a group that differ between the classes by themselves.
    """
    return Hypotheses.of(X, fdr, max_group_size, robust).test(y)


@dataclass(frozen=True)
class Hypotheses:
    """What will be tested, and how. All of it is settled before the labels are seen."""

    fdr: float
    continuous: Indices
    Z: Matrix
    """The `continuous` features, as unit columns."""
    grouped: GroupAxes
    tied: TiedFeatures

    @classmethod
    def of(cls, X: Data, fdr: float, max_group_size: int = MAX_GROUP_SIZE, robust: bool = True) -> "Hypotheses":
        check_rate(fdr)
        if isinstance(max_group_size, bool) or not isinstance(max_group_size, Integral) or max_group_size < 1:
            raise SievelabError(f"max_group_size must be a whole number of at least 1, not {max_group_size!r}")
        if not isinstance(robust, bool | np.bool_):
            raise SievelabError(f"robust must be true or false, not {robust!r}")
        tied = TiedFeatures.of(X if robust else X[:, :0])
        continuous = np.setdiff1d(np.flatnonzero(~constant_columns(X)), tied.features, assume_unique=True)
        Z = unit_columns(X if continuous.size == X.shape[1] else columns(X, continuous))
        if robust:
            replace_non_gaussian(Z)
        l, n = Z.shape
        cut = max(critical_correlation(CHANCE_LINKS * fdr / max(n * (n - 1) // 2, 1), l), WEAKEST_LINK)
        groups = correlated_groups(Z, cut, min(max_group_size, l // SAMPLES_PER_MEMBER))
        return cls(fdr, continuous, Z, GroupAxes.of(Z, groups), tied)

    def test(self, y: Labels) -> Subset:
        features = np.concatenate([self.continuous, self.tied.features])
        own = np.concatenate([p_of_fit((unit_labels(y) @ self.Z) ** 2, 1, y.size), self.tied.p_values(y)])
        together = np.minimum(
            self.grouped.joint_p_values(y) / (1 - COMMON_SHARE), self.grouped.common_p_values(y) / COMMON_SHARE
        )
        groups = np.concatenate([self.grouped.groups, together.size + np.arange(self.tied.features.size)])
        sizes = np.bincount(groups)[groups]
        partnered, p = sizes > 1, own.copy()
        p[partnered] = together[groups[partnered]]

        first = step_up(np.where(partnered, p / (1 - OWN_SHARE), p), self.fdr)
        # Second chances do not raise one another's threshold, so the members of a group may depend in any way.
        second = partnered & (own * features.size <= OWN_SHARE * self.fdr * (np.count_nonzero(first) + 1))

        by_group, found = first & partnered, np.flatnonzero(first | second)
        found = found[np.argsort(features[found])]
        evidence = {
            "reason": np.where(by_group, "group", "own"),
            "p_value": np.where(by_group, p, own),
            "group": _numbered_by_p(groups, p, by_group),
            "group_size": np.where(by_group, sizes, 1),
            "own_p_value": own,
        }
        return Subset(features[found], {name: values[found] for name, values in evidence.items()})


def _numbered_by_p(groups: Indices, p: Vector, counted: Mask) -> Indices:
    _, leaders, which = np.unique(groups[counted], return_index=True, return_inverse=True)
    numbers = np.full(groups.size, -1)
    numbers[counted] = np.argsort(np.argsort(p[counted][leaders], kind="stable"))[which]
    return numbers
