"""Tuned fits at 100 x 5,000 against R's `cv.glmnet`, adelie and skglm, with the same folds and penalties."""

import pathlib
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from typing import Any

import numpy as np

from benchmarks import external
from benchmarks.samples import REAL_SETS, real_sample, simulated_outcomes
from benchmarks.speed import measure
from benchmarks.tasks import OURS, Task
from sievelab.arrays import Matrix
from sievelab.learners import adaptive
from sievelab.learners.parts.model import Model
from sievelab.solvers.enet import Design, Path, cross_validate, enet_path, penalty_grid
from sievelab.task.outcomes import Classes, Outcome, Survival
from sievelab.task.splitting import FOLDS, assign_folds

FAMILIES = {"binary": "binomial", "multiclass": "multinomial", "survival": "cox"}
NAMES = {"binary": "two classes", "multiclass": "five classes", "survival": "Cox"}


def rows(peer_python: str = sys.executable) -> Iterator[dict[str, Any]]:
    python = str(pathlib.Path(peer_python).absolute()) if "/" in peer_python else peer_python
    interpreters = {"cv.glmnet": "Rscript", "adelie": python, "skglm": python}
    for X, y in simulated_outcomes(100, 5000):
        yield from compare(X, y, "simulated", interpreters)
    for name in REAL_SETS:
        if sample := real_sample(name):
            yield from compare(*sample, name, interpreters)


def compare(X: Matrix, y: Outcome, data: str, interpreters: dict[str, str]) -> Iterator[dict[str, Any]]:
    assert isinstance(y, Classes | Survival)
    folds, loss = assign_folds(y.strata, np.random.default_rng(0)), y.loss()
    penalties = penalty_grid(Design.of(X), loss)
    inputs: dict[str, np.ndarray] = {"X": X, "folds": folds, "penalties": penalties}
    inputs |= {"y": y.codes} if isinstance(y, Classes) else {"y": y.event, "time": y.time}

    def elastic_net() -> Path:
        """The learner stops its last path at the best penalty. Here it goes to the end, as the peers' do."""
        design = Design.of(X)
        grid = penalty_grid(design, loss)
        cross_validate(design, loss, [np.flatnonzero(folds == fold) for fold in range(FOLDS)], grid)
        return enet_path(design, loss, penalties=grid)

    def adaptive_fit() -> Model:
        return adaptive.Learner().fit(X, y, covariates=None, groups=None, rng=np.random.default_rng(0))

    def objectives(scores: np.ndarray, weights: np.ndarray) -> np.ndarray:
        size = (np.abs(weights) / 2 + weights**2 / 4).sum(axis=(1, 2))
        return loss.values(scores, np.full(len(X), 1 / len(X))) + penalties[: size.size] * size

    def excess(ours: Path, theirs: np.ndarray) -> float:
        path = theirs.reshape(-1, len(loss.target), X.shape[1] + 1)
        reached = objectives(path[..., 1:] @ X.T + path[..., :1], path[..., 1:])
        return float((objectives(ours.scores(X), ours.weights)[: reached.size] / reached).max() - 1)

    with ExitStack() as stack:
        peers = {
            name: peer
            for name, interpreter in interpreters.items()
            if (peer := stack.enter_context(external.started(name, interpreter, FAMILIES[y.kind], inputs)))
        }
        # adelie's multinomial penalty is on each feature's weights as a group.
        task = Task(
            f"elastic net, {NAMES[y.kind]}",
            {OURS: elastic_net, **peers},
            "our objective over theirs, less 1, at the worst penalty",
            excess,
            1e-6,
            incomparable=("adelie",) if y.kind == "multiclass" else (),
        )
        if peers:
            yield from measure(task, data)
        if glmnet := peers.get("cv.glmnet"):
            contenders: dict[str, Callable[[], Any]] = {OURS: adaptive_fit, "cv.glmnet": glmnet}
            task = Task(f"adaptive, {NAMES[y.kind]}", contenders, "", excess, 0, incomparable=("cv.glmnet",))
            yield from measure(task, data)
