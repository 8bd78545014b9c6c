import numpy as np
import pytest
from scipy.stats import norm
from sklearn.linear_model import LinearRegression

import sievelab
from sievelab.learners import adaptive, ridge, svm
from sievelab.methods.standardize import standardize
from sievelab.methods.svm import fit_svm
from sievelab.task.outcomes import Classes, Continuous

HALVES = Classes(np.arange(100) % 2, ("a", "b"))


def fit(learner, X, y, covariates=None, seed=0):
    return learner.fit(X, y, covariates=covariates, groups=None, rng=np.random.default_rng(seed))


def exact_risks(shift, tables=6):
    """Of ridge and adaptive, for independent normal features with class means of ±shift/2."""
    risks = []
    for seed in range(tables):
        X = np.random.default_rng(seed).normal(size=(100, shift.size)) + np.outer(HALVES.target, shift / 2)
        models = [fit(module.Learner(), X - X.mean(axis=0), HALVES) for module in (ridge, adaptive)]
        risks.append([norm.cdf(-model.weights @ shift / 2 / np.linalg.norm(model.weights)) for model in models])
    return np.mean(risks, axis=0)


def test_it_gains_on_a_sparse_signal_and_costs_little_on_a_dense_one():
    assert np.diff(exact_risks(np.where(np.arange(500) < 3, 1.2, 0))) < -0.1
    assert np.diff(exact_risks(np.full(500, 0.15))) < 0.02


@pytest.mark.parametrize("n_classes", [2, 4])
def test_on_noise_the_probabilities_stay_near_the_prevalence(n_classes):
    rng, y = np.random.default_rng(0), Classes(np.arange(80) % n_classes, tuple("abcd"[:n_classes]))
    models = [fit(adaptive.Learner(), standardize(rng.normal(size=(80, 200)))[0], y) for _ in range(12)]
    probabilities = np.array([model.predict(rng.normal(size=(50, 200))).probabilities for model in models])
    assert np.square(probabilities - 1 / n_classes).mean() < 0.006


def test_an_easy_class_does_not_take_every_place():
    rng, codes = np.random.default_rng(1), np.arange(690) % 3
    X = rng.normal(size=(690, 1000))
    X[:, :400] += 3 * (codes == 0)[:, None]
    X[:, 400:403] += 2.5 * (codes == 1)[:, None]
    assert sievelab.AdaptiveClassifier().fit(X[:90], codes[:90]).score(X[90:], codes[90:]) > 0.9


def test_on_many_samples_it_is_least_squares_with_correlated_covariates():
    rng = np.random.default_rng(2)
    known = rng.normal(size=(3000, 2))
    table = standardize(np.hstack([rng.normal(size=(3000, 5)) + known[:, :1], known]))[0]
    y = 1e4 + 50 * (table @ rng.normal(size=7) + rng.normal(size=3000))
    model, expected = (
        fit(adaptive.Learner(), table[:, :5], Continuous(y), table[:, 5:]),
        LinearRegression().fit(table, y),
    )
    assert np.abs(model.weights - expected.coef_).max() < 0.04 * np.abs(expected.coef_).max()
    assert model.offset == pytest.approx(expected.intercept_, abs=0.5)


@pytest.mark.parametrize("module", [ridge, adaptive])
def test_degenerate_columns_and_a_covariate_that_is_the_class(module):
    X = np.repeat(standardize(np.random.default_rng(3).normal(size=(100, 3)))[0], 60, axis=1)
    X[:, :60] = 0
    known = np.column_stack([HALVES.target, HALVES.target])
    np.testing.assert_array_equal(fit(module.Learner(), X, HALVES, known).predict(X, known).codes, HALVES.codes)
    np.testing.assert_allclose(fit(module.Learner(), 0 * X, HALVES).predict(X).probabilities, 0.5)
    np.testing.assert_allclose(fit(module.Learner(), X, Continuous(np.full(100, 7.3))).scores(X), 7.3)


def test_a_lone_feature_that_repeats_a_covariate_adds_nothing():
    rng = np.random.default_rng(0)
    x = standardize(rng.normal(size=(50, 1)))[0]
    model = fit(ridge.Learner(), x, Continuous(3 * x[:, 0] + rng.normal(size=50)), covariates=x)
    np.testing.assert_allclose(model.weights, [0, 3], atol=0.5)


def test_the_uncalibrated_svm_is_the_papers(sample):
    X, y = sample(40, 60, positives=12)
    model = fit(svm.Learner(0.5, "balanced"), X, Classes.of_signs(y))
    plane = fit_svm(X, y, C=0.5, class_weight="balanced")
    assert (model.weights.tolist(), model.offset, model.link) == (plane.weights.tolist(), plane.offset, None)


def test_estimators_report_weights_in_the_units_of_the_data():
    rng = np.random.default_rng(4)
    X = rng.normal(size=(60, 20))
    units, y = 10.0 ** rng.integers(-3, 4, 20), X[:, 0] + rng.normal(size=60)
    plain, scaled = (sievelab.AdaptiveRegressor().fit(table, y) for table in (X, X * units + 5))
    np.testing.assert_allclose(scaled.coef_ * units, plain.coef_, atol=1e-8)
    np.testing.assert_allclose(scaled.predict(X * units + 5), X @ plain.coef_ + plain.intercept_, atol=1e-7)


def test_cox_survival_follows_the_truth():
    rng = np.random.default_rng(5)
    X = rng.normal(size=(800, 10))
    time, censored = rng.exponential(np.exp(-X[:, 0])), rng.exponential(2, 800)
    y = np.rec.fromarrays([np.minimum(time, censored), time < censored], names="time,event")
    survival = sievelab.AdaptiveCox().fit(X, y).predict_survival(X, 0.7)
    assert np.abs(survival - np.exp(-0.7 * np.exp(X[:, 0]))).mean() < 0.04


@pytest.mark.parametrize(
    ("y", "message"),
    [
        (np.arange(6.0), "structured array"),
        (np.rec.fromarrays([np.arange(6) % 2 + 1, np.arange(6)], names="status,time"), "status"),
        (np.rec.fromarrays([np.ones(6), np.arange(6) - 1]), "at least 0"),
        (np.rec.fromarrays([np.zeros(6), np.arange(6)]), "no events"),
    ],
)
def test_cox_refuses_what_is_no_survival_outcome(y, message):
    with pytest.raises(sievelab.SievelabError, match=message):
        sievelab.AdaptiveCox().fit(np.eye(6), y)
