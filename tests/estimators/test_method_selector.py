import numpy as np
import pytest
from scipy import sparse
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

from sievelab import SievelabError
from sievelab.estimators.named import MethodSelector
from sievelab.loading import load
from sievelab.methods.registry import BUILT_IN
from sievelab.pipeline.pipeline import Pipeline
from sievelab.task.outcomes import Classes
from sievelab.task.task import Task

METHODS = ["mrmr", "relieff", "moderated", "stability_lasso"]


@pytest.mark.filterwarnings("ignore:No features were selected")
@pytest.mark.parametrize("method", METHODS)
def test_scikit_learn_accepts_it(method):
    check_estimator(MethodSelector(method, 1), on_skip=None)


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("size", [None, 5])
@pytest.mark.parametrize("method", METHODS)
def test_it_selects_as_the_workflow_does(method, size, classes):
    rng, codes = np.random.default_rng(0), np.arange(30) % classes
    X = (rng.normal(size=(30, 40)) + 2 * np.outer(codes, np.arange(40) < 3)) * rng.uniform(0.5, 5, 40)
    task = Task(X, Classes(codes, tuple("abc"[:classes])), "toy")
    pipeline = Pipeline(method, load(BUILT_IN[method].use), size_rule=size or "cv")
    expected = pipeline.fit(task, np.random.default_rng(0)).selection
    fitted = MethodSelector(method, size).fit(X if method == "moderated" else StandardScaler().fit_transform(X), codes)
    assert fitted.get_support(indices=True).tolist() == expected.features.tolist()
    assert np.argsort(fitted.ranking_).tolist() == expected.order.tolist()


def test_parameters_reach_the_method_and_no_ranking_outlives_it(sample):
    X, y = sample(40, 30, shift=2)
    selector = MethodSelector("moderated", params={"fdr": 1e-3}).fit(sparse.csr_array(X), y)
    assert selector.get_support(indices=True).tolist() == [0, 1]
    assert selector.set_params(params={"fdr": 0.99}).fit(X, y).n_features_ > 2
    assert not hasattr(selector.set_params(method="none", params=None).fit(X, y), "ranking_")


@pytest.mark.parametrize(
    ("selector", "named"),
    [
        (MethodSelector("mrmrr"), "mrmrr"),
        (MethodSelector("cox_score"), "cox_score"),
        (MethodSelector("relieff", params={"neighbours": 3}), "neighbours"),
        (MethodSelector("bh", 2), "n_features_to_select"),
    ],
)
def test_what_cannot_be_done_is_named(sample, selector, named):
    with pytest.raises(SievelabError, match=named):
        selector.fit(*sample(10, 4))
