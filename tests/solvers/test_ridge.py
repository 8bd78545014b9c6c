"""Ridge regression against its closed form, and Cox regression against R's survival."""

from importlib import import_module
from itertools import product

import numpy as np
import pytest
from numba.extending import is_jitted

from sievelab import arrays
from sievelab.solvers.cox import CoxRegression
from sievelab.solvers.partial_likelihood import RiskSets
from sievelab.solvers.ridge import Columns, Regression


@pytest.mark.parametrize("seed", range(4))
def test_every_nested_design_predicts_as_the_normal_equations_do(seed, monkeypatch):
    monkeypatch.setattr(arrays, "BLOCK", 7 * 30)
    rng = np.random.default_rng(seed)
    X, targets = rng.normal(size=(30, 80)) + 2, rng.normal(size=(2, 30))
    U = np.column_stack([np.ones(30), X[:, :seed] + rng.normal(size=(30, seed))])
    training, order = rng.permutation(30) % 4 != np.arange(4)[:, None], rng.permutation(80)
    regression, penalties, sizes = Regression(U, training, targets), np.array([0.1, 30]), [1, 10, 23, 24, 60, 80]
    for size, design in zip(sizes, Columns(X).designs(order, sizes), strict=True):
        added, table = np.zeros((2, 2, 30)), np.hstack([U, X[:, order[:size]]])
        regression.predict(design, regression.least_squares(design, penalties), added)
        for train, (penalty, found) in product(training, zip(penalties, regression.held_out() + added, strict=True)):
            system = table[train].T @ table[train] + np.diag([0] * U.shape[1] + [penalty] * size)
            expected = table @ np.linalg.solve(system, table[train].T @ targets.T[train]) - targets.T[train].mean(
                axis=0
            )
            np.testing.assert_allclose(found.T[~train], expected[~train], atol=1e-8)


COXPH = """
library(survival)
X <- as.matrix(read.table("X")); y <- read.table("y"); y <- Surv(y[[1]], y[[2]])
plain <- coxph(y ~ X[, 1:3], ties = "breslow")
hazard <- basehaz(plain, centered = FALSE)
penalised <- function(size, theta) coef(coxph(y ~ ridge(X[, 1:size], theta = theta, scale = FALSE), ties = "breslow"))
write(c(coef(plain), hazard$hazard[hazard$time %in% y[y[, 2] == 1, 1]]), "plain", 1)
write(c(penalised(5, 2), penalised(5, 40), penalised(70, 2), penalised(70, 40)), "penalised", 1)
"""


def test_cox_with_tied_times_is_that_of_r(tmp_path, run_r):
    rng, everyone = np.random.default_rng(0), np.ones((1, 50), bool)
    X = rng.normal(size=(50, 70))
    time, event = np.floor(4 * rng.exponential(np.exp(-X[:, 0]))), rng.random(50) < 0.7
    np.savetxt(tmp_path / "X", X)
    np.savetxt(tmp_path / "y", np.column_stack([time, event]))
    run_r("survival", COXPH, tmp_path)

    beta = CoxRegression(np.column_stack([np.ones(50), X[:, :3]]), everyone, event, time).coefficients[0, 0, 1:]
    found = np.append(beta, RiskSets(event, time).cumulative_hazard(X[:, :3] @ beta))
    np.testing.assert_allclose(found, np.loadtxt(tmp_path / "plain"), rtol=5e-3, atol=1e-3)
    regression, weights = CoxRegression(np.ones((50, 1)), everyone, event, time), []
    for design in Columns(X).designs(np.arange(70), [5, 70]):
        solved = regression.penalised(design, np.array([2.0, 40.0]), 1e-12)[0, :, 0]
        weights.append((solved @ X if design.dual else solved).ravel())
    np.testing.assert_allclose(np.concatenate(weights), np.loadtxt(tmp_path / "penalised"), atol=1e-5)


@pytest.mark.parametrize("width", [5, 70])
def test_a_cox_fit_on_a_training_set_is_the_fit_on_its_rows_alone(width):
    rng, train = np.random.default_rng(width), np.arange(50) % 5 > 0
    X, U = rng.normal(size=(50, width)), np.column_stack([np.ones(50), rng.normal(size=50)])
    time, event = np.floor(4 * rng.exponential(np.exp(-X[:, 0]))), rng.random(50) < 0.7

    def weights(rows, training):
        (design,) = Columns(X[rows]).designs(np.arange(width), [width])
        solved = CoxRegression(U[rows], training[None], event[rows], time[rows]).ridge(design, np.array([1.0, 9.0]))
        return solved @ X[rows] if design.dual else solved

    np.testing.assert_allclose(weights(np.arange(50), train), weights(train, train[train]), atol=1e-9)


@pytest.mark.parametrize("name", ["ridge", "cox", "newton", "weighing", "partial_likelihood", "orthant_newton"])
def test_kernels_call_only_what_is_copied_into_them(name):
    """Otherwise the last bit of a result depends on whether this process compiled it."""
    kernels = {key: value for key, value in vars(import_module(f"sievelab.solvers.{name}")).items() if is_jitted(value)}
    called = {key for value in kernels.values() for key in value.py_func.__code__.co_names if key in kernels}
    assert called
    assert [key for key in called if not kernels[key].targetoptions.get("forceinline")] == []
