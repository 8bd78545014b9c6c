"""The estimators as scikit-learn's users meet them."""

import tracemalloc

import numpy as np
import pandas as pd
import pytest
import sklearn
from scipy import sparse
from sklearn.base import clone
from sklearn.exceptions import ConvergenceWarning
from sklearn.feature_selection import RFE
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import MaxAbsScaler, StandardScaler
from sklearn.svm import SVC

from sievelab import (
    AROMSelector,
    LinearSVM,
    LPSVMSelector,
    PearsonSelector,
    RFESelector,
    RowColumnNormalizer,
    ScoreScaler,
    ScoreSelector,
    WeightSelector,
)
from sievelab.methods import svm

SELECTORS = [PearsonSelector(), WeightSelector(), RFESelector(), ScoreSelector("snr"), LPSVMSelector(), AROMSelector()]


@pytest.mark.parametrize("shape", [(30, 80), (500, 4)])
@pytest.mark.parametrize("class_weight", [None, "balanced", {"ill": 3}])
def test_the_svm_is_libsvms(sample, shape, class_weight):
    X, y = sample(*shape, positives=shape[0] // 3)
    labels = np.where(y > 0, "ill", "well")
    ours = LinearSVM(0.5, class_weight=class_weight).fit(X, labels)
    theirs = SVC(kernel="linear", C=0.5, tol=1e-8, class_weight=class_weight).fit(X, labels)
    np.testing.assert_allclose(ours.coef_, theirs.coef_, atol=1e-4)
    np.testing.assert_allclose(ours.intercept_, theirs.intercept_, atol=1e-4)
    np.testing.assert_array_equal(ours.predict(X), theirs.predict(X))


@pytest.mark.parametrize("classes", [(False, True), (0.5, 1.5), (-7, 3), ("a", "b")])
@pytest.mark.parametrize("kind", [np.array, list, pd.Series, pd.Categorical])
def test_any_two_labels(sample, classes, kind):
    X, y = sample(10, 20)
    labels = [classes[int(sign > 0)] for sign in y]
    assert LinearSVM().fit(X, kind(labels)).predict(X).tolist() == labels


def test_a_path_is_its_separate_fits(sample):
    X, y = sample(30, 10)
    X, Cs, template = pd.DataFrame(X).add_prefix("g"), [10, 0.01, 1, 10], LinearSVM(class_weight={1: 2})
    for C, fitted in zip(Cs, template.fit_path(X, y, Cs), strict=True):
        alone = clone(template).set_params(C=C).fit(X, y)
        assert fitted.get_params() == alone.get_params()
        np.testing.assert_allclose(fitted.decision_function(X), alone.decision_function(X), atol=1e-6)
    assert vars(template) == template.get_params()


def test_a_shortfall_is_scikit_learns_warning(sample, monkeypatch):
    from sievelab.solvers.outcome import Hyperplane, report_shortfall

    def falling_short(X, *arguments, **options):
        report_shortfall("The SVM", "it reached its iteration limit")
        return Hyperplane(np.zeros(X.shape[1]), 0.0), None

    monkeypatch.setattr(svm, "solve_linear", falling_short)
    with pytest.warns(ConvergenceWarning, match="iteration limit"):
        LinearSVM().fit(*sample(6, 3))


def test_rfe_ranks_as_scikit_learn_does(sample):
    X, y = sample(20, 15)
    theirs = RFE(SVC(kernel="linear", tol=1e-9), n_features_to_select=1).fit(X, y)
    ours = RFESelector(step=1, n_features_to_select=0.2).fit(X, y)
    np.testing.assert_array_equal(ours.ranking_, theirs.ranking_)
    np.testing.assert_array_equal(ours.support_, theirs.ranking_ <= 3)


def test_the_l1_optimum_of_two_points():
    fitted = LPSVMSelector(C=10).fit([[0, 0], [1, 1]], [0, 1])
    assert (np.abs(fitted.coef_).sum(), fitted.intercept_[0]) == pytest.approx((2, -1))


@pytest.mark.parametrize("selector", SELECTORS, ids=repr)
def test_in_a_search_with_names_kept(sample, selector):
    X, y = sample(30, 20, informative=1, shift=3)
    X = pd.DataFrame(X).add_prefix("gene")
    pipeline = make_pipeline(StandardScaler(), clone(selector), LinearSVM()).set_output(transform="pandas")
    search = GridSearchCV(pipeline, {"linearsvm__C": [0.1, 1]}, cv=2, scoring="roc_auc", error_score="raise")
    search.fit(X, np.where(y > 0, "b", "a"))
    assert search.best_score_ > 0.95
    assert "gene0" in search.best_estimator_[-1].feature_names_in_


@pytest.mark.parametrize("selector", SELECTORS, ids=repr)
@pytest.mark.parametrize("shape", [(30, 60), (450, 8)])
def test_sparse_selects_as_dense(sample, selector, shape):
    X, y = sample(*shape)
    X[np.abs(X) < 0.8] = 0
    fitted = clone(selector).fit(sparse.coo_matrix(X), y)
    np.testing.assert_array_equal(fitted.support_, clone(selector).fit(X, y).support_)
    assert sparse.issparse(fitted.transform(sparse.csr_array(X)))


@pytest.mark.parametrize(
    "estimator", [*SELECTORS, ScoreSelector("mi"), LinearSVM(), ScoreScaler(), RowColumnNormalizer()], ids=repr
)
def test_sparse_is_never_made_dense(estimator):
    X, y = sparse.random_array((200, 50_000), density=0.001, rng=0), np.arange(200) % 2
    clone(estimator).fit(X.tocsc()[:20, :2000], y[:20])  # Loading the compiled code takes memory too.
    tracemalloc.start()
    clone(estimator).fit(X, y)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 8 * 200 * 50_000 / 5


@pytest.mark.parametrize("selector", SELECTORS, ids=repr)
def test_the_units_of_the_features_do_not_change_what_is_kept(sample, selector):
    X, y = sample(60, 30)
    X /= X.std(axis=0)
    kept = clone(selector).fit(X, y).support_
    units = np.where(np.arange(30) < 2, 1e-3, 1)
    assert clone(selector).fit(X * units, y).support_.tolist() == kept.tolist()
    if hasattr(selector, "rescale"):
        assert not clone(selector).set_params(rescale=False).fit(X * units, y).support_[:2].all()


def test_where_no_size_separates_cross_validation_chooses(sample):
    X, y = sample(600, 30)
    fitted = PearsonSelector(size_rule="auto").fit(X, y)
    assert (fitted.size_by_, fitted.support_[:2].all()) == ("cv", True)
    assert PearsonSelector(size_rule="radius_margin").fit(X, y).support_.all()


@pytest.mark.parametrize(
    ("estimator", "complaint"),
    [
        (LinearSVM(C="1"), "^C"),
        (LinearSVM(tol=-1), "^tol"),
        (LinearSVM(class_weight={2: 1}), "^class_weight"),
        (LinearSVM(class_weight={1: 0}), r"^class_weight\[1.0\]"),
        (RFESelector(step=1.5), "^step"),
        (PearsonSelector(0), "^n_features_to_select"),
        (PearsonSelector(2.5), "^n_features_to_select"),
        (PearsonSelector(size_rule="best"), "^size_rule"),
        (ScoreSelector("chi2"), "^score_name"),
        (ScoreScaler(power=-1), "power"),
    ],
)
def test_bad_parameters_are_named(sample, estimator, complaint):
    with pytest.raises(ValueError, match=complaint):
        estimator.fit(*sample(6, 3))


@pytest.mark.parametrize("y", [[0, np.nan, 0, np.nan], ["a", None, "a", None], pd.Series(["a", None, "a", "b"])])
def test_a_missing_label_is_not_a_class(y):
    with pytest.raises(ValueError, match=r"NaN|missing"):
        LinearSVM().fit(np.eye(4), y)


@pytest.mark.parametrize("held", [np.array, sparse.csr_array, sparse.csc_matrix])
def test_the_rescalings(held):
    X, U = np.array([[1.0, 3, 0], [0, 0, 0], [2, 1, 0], [4, 0, 0]]), np.array([[2.0, 12, 0]])
    normalised = RowColumnNormalizer().fit(held(X), X_unlabeled=held(U)).transform(held(X))
    scaled = ScoreScaler("fisher", 0.5).fit_transform(held(X), [0, 0, 1, 1])
    assert sparse.issparse(normalised) == sparse.issparse(scaled) == (held is not np.array)
    np.testing.assert_allclose(sparse.csr_array(normalised).toarray()[:2], [[1 / 6, 3 / 8, 0], [0, 0, 0]])
    np.testing.assert_allclose(sparse.csr_array(scaled).toarray(), X * np.sqrt([6.25 / 2.5, 1 / 5, 0]))


def test_a_pipeline_hands_the_normaliser_its_unlabelled_rows():
    steps = [("scale", MaxAbsScaler()), ("normalise", RowColumnNormalizer()), ("svm", LinearSVM())]
    with sklearn.config_context(enable_metadata_routing=True):
        fitted = Pipeline(steps, transform_input=["X_unlabeled"]).fit(2 * np.eye(2), [0, 1], X_unlabeled=[[2, 4]])
    assert fitted["normalise"].column_sums_.tolist() == [2, 3]
