import numpy as np
import pytest
from scipy import sparse
from sklearn.decomposition import PCA
from sklearn.model_selection import GridSearchCV, RepeatedStratifiedKFold
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from sievelab import ScoreSelector, SievelabError, TransductiveSVC
from sievelab.runtime.config import load_settings
from sievelab.studies.challenge import settings as challenge_schema
from sievelab.studies.challenge.settings import ChallengeSettings
from sievelab.studies.challenge.steps import SUPERVISED, UNSUPERVISED, Rows, choose, open_settings, outcomes


def test_the_search_agrees_with_scikit_learn(sample):
    X, y = sample(45, 40, positives=15, shift=0.7)
    sizes, Cs = [30, 2, 8], [0.001, 1]
    steps = {"select": {"score_name": "snr", "n_features_to_select": sizes}, "svm": {"C": Cs, "tol": 1e-8}}
    chosen, error = choose(steps, X, y, folds=3, repeats=2, seed=5)
    search = GridSearchCV(
        Pipeline([("select", ScoreSelector("snr")), ("svm", SVC(kernel="linear", tol=1e-8))]),
        {"select__n_features_to_select": sizes, "svm__C": Cs},
        scoring="balanced_accuracy",
        cv=RepeatedStratifiedKFold(n_splits=3, n_repeats=2, random_state=5),
    ).fit(X, y)
    assert error == pytest.approx(1 - search.best_score_)
    best = " ".join(f"{key.replace('__', '.')}={value}" for key, value in search.best_params_.items())
    assert open_settings(steps, chosen) == best


def test_unsupervised_steps_see_the_unlabelled_rows(sample):
    (X, y), (U, _) = sample(20, 9), sample(30, 9, seed=1, shift=2)
    (outcome,) = outcomes({"standardize": {}, "pca": {"n_components": 3}, "svm": {}}, Rows(X, y, U[:5], U))
    Z = PCA(3).fit_transform(StandardScaler().fit_transform(np.vstack([X, U])))
    expected = TransductiveSVC().fit(Z[:20], y, X_unlabeled=Z[20:]).decision_function(Z[20:25])
    assert outcome.decisions == pytest.approx(expected, abs=0.01)
    assert outcome.features.size == 9


def test_features_are_named_by_their_original_columns(sample):
    X, y = sample(40, 30, shift=3)
    X = sparse.csr_array(X[:, ::-1])
    steps = {"select": {"score_name": "fisher", "n_features_to_select": 9}, "tsvm_rfe": {"n_features_to_select": 2}}
    (outcome,) = outcomes(steps | {"svm": {"class_weight": {"1": 2}}}, Rows(X, y, X))
    assert outcome.features.tolist() == [28, 29]


@pytest.mark.parametrize(
    ("steps", "message"),
    [
        ({"svm": {"c": 1}}, "svm.*'c'.* C, "),
        ({"pca": {"n_components": 99}, "svm": {}}, "pca.*99"),
        ({"normalize": {}, "svm": {}}, "normalize.*Negative"),
    ],
)
def test_a_bad_step_is_named(sample, steps, message):
    with pytest.raises(SievelabError, match=message):
        choose(steps, *sample(20, 5), folds=2, repeats=1, seed=0)


def test_config_knows_the_same_steps():
    assert set(challenge_schema.STEPS) == set(SUPERVISED | UNSUPERVISED)


@pytest.mark.parametrize(
    ("challenge", "message"),
    [
        ({"datasets": ["arcane"]}, "'arcane'"),
        ({"baseline": [{"pcb": {}}, {"svm": {}}]}, "'pcb'"),
        ({"baseline": [{"pca": {}}]}, "baseline.*svm"),
        ({"baseline": [{"svm": {"C": []}}]}, "svm.C"),
        ({"recipes": {"madelon": {"features": 400}}}, "relevant.*493"),
        ({"recipes": {"dorothea": {"steps": [{"svm": {}}]}}}, "compare_scores.*select"),
    ],
)
def test_bad_config_is_refused(challenge, message):
    with pytest.raises(SievelabError, match=message):
        load_settings({"challenge": challenge}, ChallengeSettings)
