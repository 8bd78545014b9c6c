"""Continuous outcomes and survival times."""

import numpy as np
import pytest
from scipy import optimize, sparse, stats
from sklearn.linear_model import Ridge

from sievelab.errors import SievelabError
from sievelab.loading import load
from sievelab.methods.bh import select_by_bh
from sievelab.methods.cox_score import cox_p_values, score_by_cox
from sievelab.methods.moderated import moderated_tests
from sievelab.methods.pc import score_by_correlation
from sievelab.methods.registry import BUILT_IN
from sievelab.methods.rfe import rank_by_elimination
from sievelab.methods.ridge import PENALTIES, held_out_losses, ridge_weights
from sievelab.methods.selection import select
from sievelab.methods.standardize import standardize
from sievelab.task.declarations import takes_of
from sievelab.task.outcomes import Survival

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")
PAIRS = [
    (kind, name)
    for name, method in BUILT_IN.items()
    for kind in takes_of(load(method.use)).outcomes
    if kind in ("continuous", "survival")
]


def table(kind, l=150, n=200, effect=1.0, informative=3, seed=0):
    """The outcome depends on the last columns. Times are rounded, so many are tied and some are 0."""
    rng = np.random.default_rng(seed)
    X = standardize(rng.standard_normal((l, n)))[0]
    signal = effect * X[:, n - informative :].sum(axis=1)
    if kind == "continuous":
        return X, 100 + 10 * (signal + rng.standard_normal(l))
    death, loss = rng.exponential(np.exp(-signal)), rng.exponential(3, l)
    return X, Survival(death < loss, np.minimum(death, loss).round(1)).target


def run(name, X, y, **options):
    return select(load(BUILT_IN[name].use), X, y, rng=np.random.default_rng(0), **options)


@pytest.mark.parametrize(("kind", "name"), [pair for pair in PAIRS if pair[1] not in ("none", "variance", "random")])
def test_a_sparse_signal_is_found_and_little_else(kind, name):
    assert {197, 198, 199} <= (kept := set(run(name, *table(kind), size="cv").features))
    assert len(kept) <= 10


@pytest.mark.parametrize("kind", ["continuous", "survival"])
def test_a_dense_signal_keeps_most_features(kind):
    assert run("pc", *table(kind, n=60, effect=0.25, informative=60)).features.size >= 38


@pytest.mark.parametrize(("kind", "name"), PAIRS)
def test_constant_columns_come_last(kind, name):
    X, y = table(kind, 20, 5)
    selection = run(name, np.hstack([np.zeros((20, 2)), X]), y, size="cv")
    if selection.order is None:
        assert name == "none" or not {0, 1} & set(selection.features)
    else:
        assert selection.order[-2:].tolist() == [0, 1]


@pytest.mark.parametrize("kind", ["continuous", "survival"])
def test_bh_seldom_finds_anything_in_noise(kind):
    assert sum(bool(select_by_bh(*table(kind, 40, effect=0, seed=seed)).features.size) for seed in range(200)) <= 28


@pytest.mark.parametrize(
    "draw", [lambda rng: rng.random((80, 500)) < 0.04, lambda rng: rng.lognormal(0, 1.5, (80, 500))]
)
def test_bh_on_survival_is_not_misled_by_rare_or_skewed_features(draw):
    rng, of_noise, found = np.random.default_rng(0), 0, 0
    for _ in range(40):
        X, y = draw(rng).astype(float), Survival(rng.random(80) < 0.3, rng.exponential(size=80)).target
        of_noise += bool(select_by_bh(X, y).features.size)
        X[:, 0] = y["event"] & (y["time"] < np.median(y["time"]))
        found += 0 in select_by_bh(X, y).features
    assert of_noise <= 8 and found == 40


def test_cox_p_values_are_the_larger_of_rs_two(tmp_path, run_r):
    rng = np.random.default_rng(0)
    X = np.column_stack([rng.normal(size=(60, 4)), rng.lognormal(0, 1.5, (60, 4))])
    y = Survival(rng.random(60) < 0.7, rng.exponential(np.exp(-X[:, 0] - np.log(X[:, 4])))).target
    np.savetxt(tmp_path / "data", np.column_stack([y["time"], y["event"], X]))
    code = """d <- as.matrix(read.table("data")); y <- survival::Surv(d[, 1], d[, 2])
    larger <- function(x) with(summary(survival::coxph(y ~ x)), max(sctest[3], logtest[3]))
    write(format(apply(d[, -(1:2)], 2, larger), digits = 15), "out")"""
    run_r("survival", code, tmp_path)
    np.testing.assert_allclose(cox_p_values(X, y), np.loadtxt(tmp_path / "out"), rtol=1e-5)


def test_bh_on_a_quantity_is_the_test_of_correlation():
    X, y = table("continuous")
    found = select_by_bh(X, y)
    np.testing.assert_allclose(found.evidence["p_value"], stats.pearsonr(X[:, found.features].T, y, axis=1).pvalue)


def test_the_cox_score_matches_r(tmp_path, run_r):
    X, y = table("survival", 30, 6)
    np.savetxt(tmp_path / "data", np.column_stack([y["time"], y["event"], X]))
    code = """d <- as.matrix(read.table("data")); y <- survival::Surv(d[, 1], d[, 2])
    scores <- apply(d[, -(1:2)], 2, function(x) survival::coxph(y ~ x, ties = "exact")$score)
    write(format(scores, digits = 15), "out")"""
    run_r("survival", code, tmp_path)
    np.testing.assert_allclose(score_by_cox(X, y).values ** 2, np.loadtxt(tmp_path / "out"), rtol=1e-9)


def test_the_cox_score_of_two_values_is_the_log_rank_test():
    X, y = table("survival", 60, 4)
    for marked, z in zip(X.T > 0, score_by_correlation(sparse.csc_array(1.0 * (X > 0)), y).values, strict=True):
        samples = [stats.CensoredData.right_censored(part["time"], ~part["event"]) for part in (y[marked], y[~marked])]
        assert z == pytest.approx(abs(stats.logrank(*samples).statistic))


def test_a_feature_that_varies_only_before_the_first_event_scores_nothing():
    y = Survival(np.array([False, True, True, True]), np.arange(4.0)).target
    assert score_by_cox(np.array([[5.0], [0.1], [0.1], [0.1]]), y).values.tolist() == [0]


def test_limmas_test_refuses_survival():
    with pytest.raises(SievelabError, match="robust"):
        moderated_tests(*table("survival"))


def test_elimination_by_ridge_matches_scikit_learn():
    (X, y), left, dropped = table("continuous", 20, 40), list(range(40)), []
    while left:
        dropped.append(left.pop(np.abs(Ridge(len(left) / 2).fit(X[:, left], y).coef_).argmin()))
    assert rank_by_elimination(X + 3, y, C=2, step=1).order.tolist() == dropped[::-1]


@pytest.mark.parametrize("n", [5, 30])
def test_cox_weights_minimise_the_penalised_loss(n):
    X, y = table("survival", 20, n)
    at_risk = y["time"] >= y["time"][y["event"], None]

    def loss(w):
        return np.log(at_risk @ np.exp(X @ w)).sum() - (X @ w)[y["event"]].sum() + n * w @ w / 2

    np.testing.assert_allclose(ridge_weights(X, y, np.arange(n), 1), optimize.minimize(loss, np.zeros(n)).x, atol=1e-3)


def test_held_out_losses_match_scikit_learn():
    (X, y), rows, sizes = table("continuous", 30, 50), np.arange(30), [2, 20, 35, 50]
    folds = [(rows[rows % 3 != k], rows[k::3], np.roll(np.arange(50), k + 2)) for k in range(3)]

    def error(size, penalty, train, test, order):
        kept = X[:, order[:size]]
        return np.sum((Ridge(penalty * size).fit(kept[train], y[train]).predict(kept[test]) - y[test]) ** 2)

    expected = [min(sum(error(size, penalty, *fold) for fold in folds) for penalty in PENALTIES) for size in sizes]
    np.testing.assert_allclose(held_out_losses(X, y, folds, sizes) * y.var(), expected)
