"""The selector that controls the false discovery rate."""

from sievelab.arrays import Data, Labels
from sievelab.estimators.base import Selector
from sievelab.methods.fdr import MAX_GROUP_SIZE, select_by_fdr
from sievelab.methods.selection import Selection


class FDRSelector(Selector):
    """Aims at all relevant features, those that matter only beside others too, at the false discovery rate `fdr`.

    Strongly correlated features are tested together, in groups of at most `max_group_size`. With `robust`, features
    that do not look Gaussian are tested by their ranks. The features' scales do not matter, and nothing is random.

    `evidence_` says why each feature was chosen. It maps `reason` ("own" or "group"), `p_value`, `group`, `group_size`
    and `own_p_value` to arrays in the order of `get_feature_names_out()`.

    Here column 1 is independent of the label, but it measures the noise in column 0:

    >>> import numpy as np
    >>> X, y = np.random.default_rng(0).standard_normal((100, 50)), np.arange(100) % 2
    >>> X[:, 0] = X[:, 1] + 0.3 * X[:, 0] + 0.5 * y
    >>> selector = FDRSelector(fdr=0.01).fit(X, y)
    >>> selector.get_support(indices=True).tolist(), selector.evidence_["reason"].tolist()
    ([0, 1], ['group', 'group'])
    """

    def __init__(self, fdr: float = 0.1, *, max_group_size: int = MAX_GROUP_SIZE, robust: bool = True) -> None:
        self.fdr = fdr
        self.max_group_size = max_group_size
        self.robust = robust

    def _select(self, X: Data, y: Labels) -> Selection:
        subset = select_by_fdr(X, y, fdr=self.fdr, max_group_size=self.max_group_size, robust=self.robust)
        self.evidence_ = dict(subset.evidence)
        return Selection(subset.features, "method", evidence=subset.evidence)
