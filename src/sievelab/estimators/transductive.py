"""The transductive SVM."""

from dataclasses import KW_ONLY, dataclass
from numbers import Integral, Real
from typing import Any, ClassVar, Self

import numpy as np
from sklearn.utils import Tags, check_array
from sklearn.utils.validation import check_is_fitted

from sievelab.arrays import Data, Labels, Matrix, Vector, dense, squared_norms
from sievelab.errors import SievelabError, positive_number
from sievelab.estimators.base import Classifier, TwoClassEstimator
from sievelab.estimators.inputs import checked_data, training_data
from sievelab.methods.kernels import Kernel, scale_gamma
from sievelab.methods.tsvm import TOLERANCE, Search, Transduction, dual_refit, fit_tsvm, transduce

KERNELS = ("linear", "poly", "rbf", "precomputed")


class Transductive(TwoClassEstimator):
    """Takes `X_unlabeled` in `fit`, and asks a pipeline for it without being told to."""

    __metadata_request__fit: ClassVar = {"X_unlabeled": True}

    def _search(self, max_switches: int | None = None) -> Search:
        fraction, cost = self.positive_fraction, self.C_unlabeled
        if fraction is not None and not (_is_number(fraction) and 0 <= fraction <= 1):
            raise SievelabError(f"positive_fraction must be None or a number from 0 to 1, not {fraction!r}")
        return Search(
            C_unlabeled=None if cost is None else positive_number("C_unlabeled", cost),
            positive_fraction=fraction,
            max_switches=max_switches,
            **self._svm_options(),
        )

    def _unlabeled(self, X_unlabeled: Any, X: Data) -> Data | None:
        if _is_empty(X_unlabeled):
            return None
        try:
            U = checked_data(self, X_unlabeled)
        except ValueError as error:
            raise SievelabError(f"X_unlabeled: {error}") from None
        if _passed_by_a_scaler(X, U):
            raise SievelabError(
                "X is standardised, but X_unlabeled is on another scale. Transform it alike. In a Pipeline, turn on"
                ' metadata routing and set transform_input=["X_unlabeled"].'
            )
        return U


@dataclass(eq=False, repr=False)
class TransductiveSVC(Transductive, Classifier):
    """Joachims' transductive SVM: it labels the rows of `X_unlabeled` so that the margin is wide around them too.

    It takes two classes, and without unlabelled rows it equals `SVC`.

    Parameters
    ----------
    C : float, default=1.0
        The cost of a labelled row's slack.
    C_unlabeled : float or None, default=None
        The cost of an unlabelled row's slack. None means `C`.
    kernel : {"linear", "poly", "rbf", "precomputed"}, default="linear"
        For "precomputed", take the kernel matrix K of the l labelled rows followed by the unlabelled ones, and call
        `fit(K[:l, :l], y, X_unlabeled=K[l:])`. `predict` then needs a column for each of those rows, as `K[l:]` has.
    positive_fraction : float or None, default=None
        The share of the unlabelled rows that goes to `classes_[1]`. None means that of `y`.
    gamma : float or "scale", default="scale"
        As in `SVC`. "scale" is from the labelled rows.
    degree : int, default=3
        Of "poly".
    coef0 : float, default=0.0
        Of "poly". It may not be negative.
    class_weight : None, "balanced" or dict, default=None
        Multiplies both costs, by label.
    max_switches : int or None, default=None
        The most pairs of labels switched for each refit. None means all, and 1 is the original algorithm.
    tol : float, default=0.001
        The tolerance of each refit, and by how much a pair's slacks must exceed 2.

    Attributes
    ----------
    transduction_ : ndarray of shape (n_unlabeled,)
        The unlabelled rows' labels. They hold exactly the given share of positives, while `predict` goes by the sign of
        the decision, so the two can differ near the boundary.
    coef_ : ndarray of shape (1, n_features)
        For the linear kernel only.
    intercept_ : ndarray of shape (1,)
    n_iter_ : int
        The number of SVMs solved.

    Examples
    --------
    >>> X, y, U = [[0.0], [4.0]], ["a", "b"], [[0.5], [1.5], [2.5], [3.9], [4.5], [5.0]]
    >>> TransductiveSVC(C=10).fit(X, y).predict([[2.5]]).tolist()
    ['b']
    >>> TransductiveSVC(C=10).fit(X, y, X_unlabeled=U).transduction_.tolist()
    ['a', 'a', 'a', 'b', 'b', 'b']
    """

    C: float = 1.0
    C_unlabeled: float | None = None
    kernel: str = "linear"
    positive_fraction: float | None = None
    _: KW_ONLY
    gamma: float | str = "scale"
    degree: int = 3
    coef0: float = 0.0
    class_weight: Any = None
    max_switches: int | None = None
    tol: float = TOLERANCE

    def fit(self, X: Any, y: Any, X_unlabeled: Any = None) -> Self:
        """`X_unlabeled` holds further rows, whose labels are not known."""
        X, y = training_data(self, X, y)
        search = self._search(None if self.max_switches is None else _count("max_switches", self.max_switches))
        self._kernel = self._checked_kernel(X)
        for stale in ("coef_", "_support_rows", "_beta"):
            self.__dict__.pop(stale, None)
        if self.kernel == "precomputed":
            found = self._fit_precomputed(dense(X), y, X_unlabeled, search)
        else:
            found, rows = fit_tsvm(X, y, self._unlabeled(X_unlabeled, X), self._kernel, search)
            if found.fit.weights is not None:
                self.coef_ = np.array([found.fit.weights])
            elif found.fit.beta is not None:
                support = np.flatnonzero(found.fit.beta)
                self._support_rows, self._beta = rows[support], found.fit.beta[support]
        self.transduction_ = self.classes_[(found.labels > 0).astype(np.intp)]
        self.intercept_, self.n_iter_ = np.array([found.fit.offset]), found.refits
        return self

    def decision_function(self, X: Any) -> Vector:
        check_is_fitted(self, "intercept_")
        X = checked_data(self, X)
        if self._kernel.name == "linear":
            return X @ self.coef_[0] + self.intercept_[0]
        if self._kernel.name == "precomputed":
            return X @ self._beta + self.intercept_[0]
        return self._kernel.expand(X, self._support_rows, self._beta) + self.intercept_[0]

    def _checked_kernel(self, X: Data) -> Kernel:
        if not isinstance(self.kernel, str) or self.kernel not in KERNELS:
            raise SievelabError(f"kernel must be one of {', '.join(KERNELS)}, not {self.kernel!r}")
        if self.kernel in ("linear", "precomputed"):
            return Kernel(self.kernel)
        gamma = scale_gamma(X) if self.gamma == "scale" else positive_number("gamma, unless it is 'scale',", self.gamma)
        # Below 0 the kernel is indefinite, and the objective has no meaning as a margin.
        if self.kernel == "poly" and not (_is_number(self.coef0) and 0 <= self.coef0 < np.inf):
            raise SievelabError(f"coef0 must be a number from 0 up, not {self.coef0!r}")
        return Kernel(self.kernel, gamma, _count("degree", self.degree), self.coef0)

    def _fit_precomputed(self, K: Matrix, y: Labels, X_unlabeled: Any, search: Search) -> Transduction:
        l = y.size
        if K.shape != (l, l):
            raise SievelabError(f"a precomputed kernel must be a square matrix, but X is {l} x {K.shape[1]}")
        if not _is_empty(X_unlabeled):
            lower = dense(check_array(X_unlabeled, accept_sparse=True, dtype=np.float64, input_name="X_unlabeled"))
            if lower.shape[1] != l + len(lower):
                raise SievelabError(
                    f"with a precomputed kernel, X_unlabeled needs a column for each of the {l} labelled and"
                    f" {len(lower)} unlabelled rows, but it has {lower.shape[1]}"
                )
            K = np.block([[K, lower[:, :l].T], [lower]])
            self.n_features_in_ = len(K)
            self.__dict__.pop("feature_names_in_", None)
        slack = 1e-5 * max(K.max(), -K.min())
        if any(np.abs(K[i] - K[:, i]).max() > slack for i in range(0, len(K), 1 + len(K) // 200)):
            raise SievelabError("a precomputed kernel must be symmetric, with its rows and columns in the same order")
        found = transduce(dual_refit(np.ascontiguousarray(K), search.tol), y, len(K) - l, search)
        assert found.fit.beta is not None
        self._beta = found.fit.beta
        return found

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.pairwise = self.kernel == "precomputed"
        return tags


def _passed_by_a_scaler(X: Data, U: Data) -> bool:
    """Whether X has unit variances, which only a scaler gives, while U's typical row is thrice as far out or in."""
    means = np.asarray(X.mean(axis=0)).ravel()
    variances = squared_norms(X) / X.shape[0] - means**2
    own, other = (np.median(squared_norms(part.T)) for part in (X, U))
    return bool(np.isclose(np.median(variances), 1, rtol=1e-6)) and not own / 9 < other < own * 9


def _is_empty(X_unlabeled: Any) -> bool:
    return X_unlabeled is None or np.shape(X_unlabeled)[:1] == (0,)


def _is_number(value: Any) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool)


def _count(name: str, value: Any) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < 1:
        raise SievelabError(f"{name} must be a whole number from 1 up, not {value!r}")
    return int(value)
