"""Time and memory at ten times the usual size on each axis, and on tall data."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from sklearn.feature_selection import SelectKBest, r_regression

from benchmarks import peers
from benchmarks.samples import simulated
from benchmarks.timing import interleave, peak_bytes, time_within
from sievelab import AROMSelector, LinearSVM, LPSVMSelector, PearsonSelector, RFESelector, WeightSelector
from sievelab.arrays import Labels, Matrix

SHAPES = [(100, 5000), (100, 50_000), (1000, 5000), (5000, 100)]
PEER_SECONDS = 5.0
"""A peer is stopped after this long, or after twice our time."""


def _pearson(X: Matrix, y: Labels) -> Any:
    return SelectKBest(lambda X, y: abs(r_regression(X, y)), k=20).fit(X, y).get_support()


def _arom(X: Matrix, y: Labels) -> Any:
    return peers.arom(X, y, C=1e6 if X.shape[1] > y.size else 1.0)


FIXED: dict[str, Any] = {"n_features_to_select": 20}
TOL = peers.TOLERANCE

# For each: ours, with a ranking cut by the bound; ours on the peer's task, where the peer has no size rule; the peer.
CONTESTS: dict[str, tuple[Any, Any, Callable[[Matrix, Labels], Any]]] = {
    "svm": (LinearSVM(), LinearSVM(tol=TOL), peers.svc_weights),
    "pc": (PearsonSelector(size_rule="auto"), PearsonSelector(**FIXED), _pearson),
    "wr": (WeightSelector(size_rule="auto"), WeightSelector(tol=TOL, **FIXED), peers.svc_weights),
    "rfe": (RFESelector(size_rule="auto"), RFESelector(tol=TOL, **FIXED), peers.fractional_rfe),
    "lpsvm": (LPSVMSelector(), None, peers.linprog_weights),
    "arom": (AROMSelector(), None, _arom),
}


def rows() -> Iterator[dict[str, Any]]:
    for l, n in SHAPES:
        X, y = simulated(l, n)
        for name, (default, matched, peer) in CONTESTS.items():
            contenders = {"default": partial(default.fit, X, y)}
            if matched is not None:
                contenders["matched"] = partial(matched.fit, X, y)
            seconds, _ = interleave(contenders)
            memory = peak_bytes(contenders["default"])
            ours = seconds.get("matched", seconds["default"])
            limit = max(PEER_SECONDS, 2 * ours)
            theirs = time_within(partial(peer, X, y), limit)
            if theirs is not None and theirs < 0.2:  # Time a quick peer again, free of a child's cold start.
                theirs = interleave({"peer": partial(peer, X, y)})[0]["peer"]
            yield {
                "method": name,
                "l": l,
                "n": n,
                "seconds": seconds["default"],
                "peak_mb": memory / 1e6,
                "peak_over_data_and_gram": memory / (X.nbytes + 8 * l * l),
                "ratio": (theirs or limit) / ours,
                "peer_stopped": theirs is None,
            }
