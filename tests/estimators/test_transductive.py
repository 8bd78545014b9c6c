import pickle
import tracemalloc

import numpy as np
import pandas as pd
import pytest
import sklearn
from scipy import sparse
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from sklearn.utils.estimator_checks import check_estimator

from sievelab import ScoreSelector, SievelabError, TransductiveRFESelector, TransductiveSVC

KERNELS = [{"kernel": "linear"}, {"kernel": "poly", "degree": 2, "coef0": 1.0}, {"kernel": "rbf"}]


@pytest.fixture
def data(sample):
    X, y = sample(30, 12, shift=1.0, positives=12)
    return X, y, sample(50, 12, seed=1, shift=1.0, positives=20)[0]


@pytest.mark.parametrize("estimator", [TransductiveSVC(kernel="rbf"), TransductiveRFESelector(2, rescale=True)])
def test_scikit_learn_accepts_it(estimator):
    check_estimator(estimator, on_skip=None)


@pytest.mark.parametrize("kernel", KERNELS)
@pytest.mark.parametrize("unlabeled", [None, np.empty((0, 12))])
def test_without_unlabelled_rows_it_is_the_svm(data, kernel, unlabeled):
    X, y, U = data
    options = {"C": 2.0, "class_weight": {1: 3.0}, "tol": 1e-9, **kernel}
    ours = TransductiveSVC(**options).fit(X, y, X_unlabeled=unlabeled)
    assert ours.decision_function(U) == pytest.approx(SVC(**options).fit(X, y).decision_function(U), abs=1e-4)
    assert ours.transduction_.size == 0


@pytest.mark.parametrize("kernel", KERNELS)
@pytest.mark.parametrize("form", [np.asarray, sparse.csr_matrix])
def test_it_is_the_svm_of_its_own_labels(data, kernel, form):
    X, y, U = data
    options = {"class_weight": {1: 3.0}, "tol": 1e-9, "gamma": 0.1, **kernel}
    ours = TransductiveSVC(C=2.0, C_unlabeled=0.5, **options).fit(X, y, X_unlabeled=form(U))
    assert (ours.transduction_ == 1).sum() == 20
    costs = np.repeat([2.0, 0.5], [30, 50])
    svc = SVC(**options).fit(np.vstack([X, U]), np.concatenate([y, ours.transduction_]), sample_weight=costs)
    restored = pickle.loads(pickle.dumps(ours))
    assert restored.decision_function(form(U)) == pytest.approx(svc.decision_function(U), abs=1e-4)


def test_a_precomputed_kernel_gives_the_same_fit(data):
    X, y, U = data
    K = rbf_kernel(np.vstack([X, U]), gamma=0.1)
    given = TransductiveSVC(kernel="precomputed", tol=1e-9).fit(K[:30, :30], y, X_unlabeled=K[30:])
    own = TransductiveSVC(kernel="rbf", gamma=0.1, tol=1e-9).fit(X, y, X_unlabeled=U)
    assert given.decision_function(K[30:]) == pytest.approx(own.decision_function(U), abs=1e-6)
    with pytest.raises(SievelabError, match=r"X_unlabeled.*30.*50.*30"):
        given.fit(K[:30, :30], y, X_unlabeled=K[30:, :30])
    with pytest.raises(SievelabError, match="symmetric"):
        given.fit(K[:30, :30], y, X_unlabeled=K[30:, ::-1])


def test_unlabelled_rows_reveal_two_clusters(sample):
    (X, y), (U, truth) = sample(6, 50, informative=10), sample(200, 50, seed=1, informative=10)
    svm = TransductiveSVC()
    assert svm.fit(X, y, X_unlabeled=U).score(U, truth) > svm.fit(X, y).score(U, truth) + 0.05


@pytest.mark.parametrize("classes", [(-1, 1), (-1, 0), ("ill", "well")])
def test_minus_one_is_a_class_like_any_other(data, classes):
    X, y, U = data
    named = TransductiveSVC().fit(X, np.where(y > 0, classes[1], classes[0]), X_unlabeled=U)
    plain = TransductiveSVC().fit(X, y > 0, X_unlabeled=U)
    assert tuple(named.classes_) == classes
    assert (named.transduction_ == np.where(plain.transduction_, classes[1], classes[0])).all()


def test_ten_thousand_unlabelled_rows_of_two_features_need_no_kernel_matrix(sample):
    (X, y), (U, truth) = sample(20, 2, shift=1.5), sample(10_000, 2, seed=1, shift=1.5)
    tracemalloc.start()
    svm = TransductiveSVC().fit(X, y, X_unlabeled=U)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 100e6 and svm.n_iter_ < 100
    assert np.mean(svm.transduction_ == truth) > 0.97


def test_a_pipeline_transforms_the_unlabelled_rows(data):
    X, y, U = data
    X, U = 100 * X + 7, 100 * U + 7
    steps = [
        ("scale", StandardScaler()),
        ("prune", ScoreSelector("fisher", 8)),
        ("rfe", TransductiveRFESelector(3, rescale=True)),
        ("svm", TransductiveSVC()),
    ]
    with sklearn.config_context(enable_metadata_routing=True):
        pipeline = Pipeline(steps, transform_input=["X_unlabeled"])
        search = GridSearchCV(pipeline, {"svm__C": [1.0]}, cv=2, error_score="raise").fit(X, y, X_unlabeled=U)
    for _, step in steps[:2]:
        X, U = step.fit(X, y).transform(X), step.transform(U)
    rfe = steps[2][1].fit(X, y, X_unlabeled=U)
    by_hand = TransductiveSVC().fit(rfe.transform(X), y, X_unlabeled=rfe.transform(U))
    assert search.best_estimator_["svm"].transduction_.size == 50
    assert search.best_estimator_["svm"].coef_ == pytest.approx(by_hand.coef_)


def test_unlabelled_rows_that_a_pipeline_left_unscaled_are_refused():
    rng = np.random.default_rng(0)
    X, y, U = rng.normal(8, 1, (20, 10)), np.arange(20) % 2, rng.normal(8, 1, (10, 10))
    pipeline = Pipeline([("scale", StandardScaler()), ("svm", TransductiveSVC())])
    with pytest.raises(SievelabError, match="transform_input"):
        pipeline.fit(X, y, svm__X_unlabeled=U)
    assert pipeline.fit(X, y, svm__X_unlabeled=StandardScaler().fit(X).transform(U))["svm"].transduction_.size == 10


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"kernel": "sigmoid"}, "^kernel"),
        ({"C_unlabeled": 0}, "^C_unlabeled"),
        ({"positive_fraction": 40}, "^positive_fraction"),
        ({"max_switches": 0}, "^max_switches"),
        ({"kernel": "rbf", "gamma": -1}, "gamma"),
        ({"kernel": "poly", "degree": 1.5}, "^degree"),
        ({"kernel": "poly", "coef0": -1}, "^coef0"),
        ({"kernel": "poly", "degree": 400, "gamma": 9}, "overflows"),
    ],
)
def test_bad_settings_are_named(data, options, message):
    with pytest.raises(SievelabError, match=message):
        TransductiveSVC(**options).fit(*data)


def test_bad_unlabelled_rows_are_named(data):
    X, y, U = data
    with pytest.raises(SievelabError, match=r"X_unlabeled: .* 11 features"):
        TransductiveSVC().fit(X, y, U[:, 1:])
    with pytest.raises(SievelabError, match=r"X_unlabeled: .*NaN"):
        TransductiveSVC().fit(X, y, U * np.nan)
    names = list("abcdefghijkl")
    with pytest.raises(SievelabError, match=r"X_unlabeled: .*feature names"):
        TransductiveSVC().fit(pd.DataFrame(X, columns=names), y, pd.DataFrame(U, columns=names[::-1]))


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
def test_rfe_follows_the_six_steps(data, form):
    X, y, U = data
    options = {"prune_to": 8, "step": 2, "score_power": 0.5, "weight_power": 1.0, "rescale": True, "tol": 1e-9}
    selector = TransductiveRFESelector(3, **options).fit(form(X), y, X_unlabeled=form(U))

    scores = ScoreSelector("fscore", 1).fit(X, y).scores_
    kept = np.argsort(-scores)[:8]
    scale = np.sqrt(scores[kept])
    for size in (6, 4, 3):
        scale /= np.sqrt((X[:, kept] * scale).var(axis=0).sum())
        weights = np.abs(TransductiveSVC(tol=1e-9).fit(X[:, kept] * scale, y, U[:, kept] * scale).coef_[0])
        best = np.argsort(-weights)[:size]
        kept, scale = kept[best], (scale * weights)[best]
    scale /= np.sqrt((X[:, kept] * scale).var(axis=0).sum())

    assert selector.ranking_[kept].tolist() == [1, 2, 3]
    assert sorted(selector.ranking_) == list(range(1, 13))
    assert selector.transform(U) == pytest.approx((U[:, kept] * scale)[:, np.argsort(kept)], rel=1e-5)
    assert selector.inverse_transform(selector.transform(U)) == pytest.approx(U * selector.support_)


def test_rfe_ranks_constant_columns_last_and_the_label_first(sample):
    X, y = sample(20, 40)
    X[:, :30], X[:, 35] = 0.0, y
    selector = TransductiveRFESelector(20).fit(X, y, X_unlabeled=X[::2])
    assert selector.ranking_[35] == 1
    assert selector.ranking_[:30].tolist() == list(range(11, 41))
    assert np.isfinite(selector.scale_).all()


def test_rfe_chooses_its_own_size_and_scales_for_it(sample):
    (X, y), (U, _) = sample(30, 60, shift=2.0), sample(40, 60, seed=1, shift=2.0)
    chosen = TransductiveRFESelector().fit(X, y, X_unlabeled=U)
    fixed = TransductiveRFESelector(chosen.n_features_).fit(X, y, X_unlabeled=U)
    assert chosen.size_by_ == "radius_margin" and chosen.support_[:2].any() and chosen.n_features_ < 30
    assert (chosen.support_ == fixed.support_).all() and (chosen.scale_ == fixed.scale_).all()
    assert (chosen.transform(X) == X[:, chosen.support_]).all()
