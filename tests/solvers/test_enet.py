"""The elastic net's path against cvxpy, R's glmnet and its own optimality conditions."""

import cvxpy as cp
import numpy as np
import pytest
from scipy.special import logsumexp

from sievelab.solvers import losses
from sievelab.solvers.enet import Design, cross_validate, enet_path, penalty_grid
from sievelab.solvers.outcome import ConvergenceWarning

FAMILIES = ["gaussian", "binomial", "multinomial", "cox"]


class Problem:
    """Correlated features, two covariates, unequal weights and tied times, with the objective written out."""

    def __init__(self, family, n=30, p=50, seed=0):
        rng = np.random.default_rng(seed)
        self.family = family
        self.X = rng.standard_normal((n, p)) + rng.standard_normal((n, 1))
        self.covariates = rng.standard_normal((n, 2)) * [1, 3] + 1
        self.weights = rng.uniform(0.5, 2, n)
        self.y = self.X[:, 0] - self.X[:, -1] + rng.standard_normal(n)
        self.y = (self.y - self.y.mean()) / self.y.std()
        ranks = self.y.argsort().argsort()
        self.codes = ranks * (3 if family == "multinomial" else 2) // n
        self.time, self.event = 1.0 + ranks // 3, np.arange(n) % 4 > 0
        self.loss = {
            "gaussian": losses.gaussian(self.y),
            "binomial": losses.logistic(self.codes, 2),
            "multinomial": losses.logistic(self.codes, 3),
            "cox": losses.cox(self.event, self.time),
        }[family]

    def path(self, **options):
        return enet_path(Design.of(self.X, self.covariates), self.loss, **{"sample_weights": self.weights, **options})

    def mean_loss(self, scores, weights=None, on=np):
        """Of samples x scores, as numbers or as a cvxpy expression."""
        w = self.weights / self.weights.sum() if weights is None else weights
        log_sum_exp = logsumexp if on is np else cp.log_sum_exp
        if self.family == "multinomial":
            own = np.eye(3)[self.codes] * w[:, None]
            return w @ log_sum_exp(scores, axis=1) - sum(own[:, k] @ scores[:, k] for k in range(3))
        score = scores[:, 0]
        if self.family == "gaussian":
            return w @ (score - self.y) ** 2 / 2
        if self.family == "binomial":
            return w @ (np.logaddexp(0, score) if on is np else cp.logistic(score)) - (w * self.codes) @ score
        total = -(w * self.event) @ score
        for time in np.unique(self.time[self.event & (w > 0)]):
            at_risk, events = (self.time >= time) & (w > 0), w[self.event & (self.time == time)].sum()
            total += events * log_sum_exp(score[at_risk] + np.log(w[at_risk] / events))
        return total

    def objective(self, scores, weights, penalty, l1_ratio):
        return self.mean_loss(scores) + penalty * (l1_ratio * np.abs(weights) + (1 - l1_ratio) / 2 * weights**2).sum()

    def objectives(self, path, l1_ratio):
        each = zip(path.scores(self.X, self.covariates), path.weights, path.penalties, strict=True)
        return np.array([self.objective(scores.T, weights, penalty, l1_ratio) for scores, weights, penalty in each])


@pytest.mark.parametrize("l1_ratio", [0.0, 0.5, 1.0])
@pytest.mark.parametrize("family", FAMILIES)
def test_objective_is_that_of_cvxpy(family, l1_ratio):
    problem, penalty = Problem(family), 0.02
    width = len(problem.loss.target)
    weights, free = cp.Variable((50, width)), cp.Variable((3, width))
    scores = problem.X @ weights + np.column_stack([np.ones(30), problem.covariates]) @ free
    size = l1_ratio * cp.sum(cp.abs(weights)) + (1 - l1_ratio) / 2 * cp.sum_squares(weights)
    cp.Problem(cp.Minimize(problem.mean_loss(scores, on=cp) + penalty * size)).solve(cp.CLARABEL)
    (ours,) = problem.objectives(problem.path(l1_ratio=l1_ratio, penalties=np.array([penalty])), l1_ratio)
    assert ours == pytest.approx(problem.objective(scores.value, weights.value, penalty, l1_ratio), rel=1e-6)


GLMNET = """
suppressMessages(library(glmnet))
for (family in sub(".X", "", Sys.glob("*.X"))) {
  read <- function(name) as.matrix(read.table(paste0(family, ".", name)))
  X <- read("X"); y <- read("y")
  if (family == "cox") colnames(y) <- c("time", "status") else y <- y[, 1]
  fit <- glmnet(X, y, family, weights = read("weights")[, 1], alpha = 0.5, lambda = read("penalties")[, 1],
                standardize = FALSE, thresh = 1e-12, maxit = 1e7)
  found <- coef(fit)
  if (is.list(found)) found <- do.call(rbind, found)
  write.table(t(as.matrix(found)), paste0(family, ".out"), row.names = FALSE, col.names = FALSE)
}
"""


def test_whole_path_is_that_of_glmnet(tmp_path, run_r):
    problems, paths = {family: Problem(family, 45, 120) for family in FAMILIES}, {}
    for family, problem in problems.items():
        # glmnet scales a continuous outcome by its weighted deviation, which changes the ridge unless that is 1.
        problem.y /= np.sqrt(np.cov(problem.y, aweights=problem.weights, ddof=0))
        problem.loss = losses.gaussian(problem.y) if family == "gaussian" else problem.loss
        problem.covariates = None
        paths[family] = problem.path()
        y = {"gaussian": problem.y, "cox": np.column_stack([problem.time, problem.event])}.get(family, problem.codes)
        tables = {"X": problem.X, "y": y, "weights": problem.weights, "penalties": paths[family].penalties}
        for name, table in tables.items():
            np.savetxt(tmp_path / f"{family}.{name}", table)
    run_r("glmnet", GLMNET, tmp_path)
    for family, problem in problems.items():
        found = np.loadtxt(tmp_path / f"{family}.out").reshape(100, len(problem.loss.target), -1)
        theirs = [
            problem.objective(problem.X @ each[:, -120:].T + each[:, :-120].sum(axis=1), each[:, -120:], penalty, 0.5)
            for each, penalty in zip(found, paths[family].penalties, strict=True)
        ]
        excess = problem.objectives(paths[family], 0.5) / theirs - 1
        assert -1e-4 < excess.min() <= excess.max() < 1e-6, family


@pytest.mark.parametrize("seed", range(12))
def test_no_coefficient_can_improve_the_objective(seed):
    """Wide and tall tables with a duplicate and a constant column, judged by numerical derivatives."""
    rng = np.random.default_rng(seed)
    problem = Problem(FAMILIES[seed % 4], rng.integers(25, 70), [400, 7, 60][seed // 4], seed)
    problem.X[:, 1], problem.X[:, 2] = problem.X[:, 0], 0
    l1_ratio = rng.choice([0.1, 0.9, 1.0])
    path = problem.path(l1_ratio=l1_ratio, tolerance=1e-12)
    for place in (0, 13, 60):
        scores, penalty = path.scores(problem.X, problem.covariates)[place].T, path.penalties[place]
        nudges = 1e-5 * np.eye(scores.size).reshape(-1, *scores.shape)
        gradient = np.array([problem.mean_loss(scores + step) - problem.mean_loss(scores - step) for step in nudges])
        gradient = gradient.reshape(scores.shape) / 2e-5
        weights = np.zeros((problem.X.shape[1], scores.shape[1]))
        weights[path.features] = path.weights[place]
        pull = -(problem.X.T @ gradient / penalty + (1 - l1_ratio) * weights) / l1_ratio
        assert pull == pytest.approx(np.where(weights, np.sign(weights), pull.clip(-1, 1)), abs=1e-3)
        assert problem.covariates.T @ gradient == pytest.approx(0, abs=1e-5)


@pytest.mark.parametrize("family", FAMILIES)
def test_the_first_feature_enters_after_the_first_penalty(family):
    path = Problem(family).path()
    assert path.penalties.size == 100
    assert path.penalties[-1] / path.penalties[0] == pytest.approx(0.01)
    assert not path.weights[0].any() and path.weights[1].any()


@pytest.mark.parametrize("family", FAMILIES)
def test_cross_validation_is_refitting_without_each_fold(family):
    problem, tests = Problem(family), [np.arange(0, 30, 4), np.arange(1, 30, 4)]
    design = Design.of(problem.X, problem.covariates)
    penalties = penalty_grid(design, problem.loss)[5:40]
    errors, held_out = cross_validate(design, problem.loss, tests, penalties, sample_weights=problem.weights)
    expected, scores = 0, np.zeros(problem.loss.target.shape)
    for test in tests:
        train = np.setdiff1d(np.arange(30), test)
        loss = problem.loss._replace(target=problem.loss.target.take(train, 1))
        loss = losses.cox(problem.event[train], problem.time[train]) if family == "cox" else loss
        smaller = Design.of(problem.X[train], problem.covariates[train])
        path = enet_path(smaller, loss, penalties=penalties, sample_weights=problem.weights[train])
        last = path.scores(problem.X, problem.covariates)[-1].T
        trained = problem.weights * np.isin(np.arange(30), train)
        expected += problem.mean_loss(last, problem.weights) - problem.mean_loss(last, trained)
        scores[:, test] = (last[test] - last[train].mean(axis=0)).T
    assert errors[-1] == pytest.approx(expected, rel=2e-3)
    assert held_out[-1] == pytest.approx(scores, abs=0.02)


def test_collinear_and_constant_covariates_change_nothing():
    problem = Problem("binomial")
    before = problem.path().scores(problem.X, problem.covariates)
    problem.covariates = np.column_stack([problem.covariates, problem.covariates.sum(axis=1), np.full(30, 0.1)])
    assert problem.path().scores(problem.X, problem.covariates) == pytest.approx(before, abs=0.02)


def test_a_covariate_that_separates_the_classes_leaves_no_feature():
    problem = Problem("binomial")
    problem.covariates = problem.codes[:, None].astype(float)
    path = problem.path()
    assert path.features.size == 0
    assert ((path.scores(problem.X, problem.covariates)[-1, 0] > 0) == problem.codes).all()


def test_a_tolerance_that_cannot_be_met_is_reported():
    with pytest.warns(ConvergenceWarning):
        Problem("gaussian").path(penalties=np.array([10.0]), tolerance=-1.0)
