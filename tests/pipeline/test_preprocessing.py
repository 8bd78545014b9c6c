import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import ttest_ind
from sklearn.impute import SimpleImputer

from sievelab.errors import SievelabError
from sievelab.methods.results import Scores
from sievelab.pipeline.pipeline import Pipeline
from sievelab.pipeline.preprocessing import Steps, fit_preprocessor, preprocess
from sievelab.task.declarations import Takes
from sievelab.task.outcomes import Classes
from sievelab.task.task import Task


def test_logcpm_ignores_depth_and_drops_low_counts():
    counts = np.array([[600.0, 385, 15, 0], [1200, 770, 30, 0], [599, 400, 0, 1]])
    fitted = fit_preprocessor(counts, Steps(normalize="logcpm"))
    assert fitted.features.tolist() == [0, 1, 2]
    assert fitted.dropped == {"low counts": 1}
    np.testing.assert_allclose(fitted.apply_to_all(counts)[:2], np.log2(1 + np.array([[6e5, 3.85e5, 1.5e4]] * 2)))


def test_the_logarithm_keeps_the_sign():
    np.testing.assert_allclose(preprocess(np.array([[-3.0, 0, 7]]), Steps(log=True))[1], [[-2, 0, 3]])


def test_imputation_and_filters_follow_the_training_rows():
    rng = np.random.default_rng(0)
    train, test = rng.normal(size=(20, 5)) * [1, 9, 3, 20, 2], rng.normal(size=(4, 5)) * [1000, 1, 1, 1, 1]
    train[:3, 1] = train[:11, 3] = test[0] = np.nan
    fitted = fit_preprocessor(train, Steps(most_variable=2))
    assert fitted.dropped == {"missing in over half of the samples": 1, "low variance": 2}
    np.testing.assert_allclose(fitted.apply_to_all(test), SimpleImputer().fit(train).transform(test)[:, [1, 2]])


def test_filtering_everything_is_refused():
    with pytest.raises(SievelabError, match=r"no feature is left.*low counts: 3"):
        fit_preprocessor(np.ones((4, 3)), Steps(normalize="logcpm"))


def two_laboratories(seed=0):
    """Noise, with the second batch shifted, on twelve times the scale, and richer in positives."""
    rng = np.random.default_rng(seed)
    X, batches = rng.normal(size=(100, 2000)), np.repeat(["a", "b"], [70, 30])
    X[70:] = 12 * (X[70:] + rng.normal(3, 1, 2000))
    return X, batches.tolist(), np.r_[np.arange(70) < 28, np.arange(30) < 24]


def test_adjustment_removes_a_batch_effect_that_passes_for_the_class():
    X, batches, positive = two_laboratories()
    adjusted = fit_preprocessor(X, Steps(), batches).apply_to_all(X, batches)
    before, after = (np.mean(ttest_ind(x[positive], x[~positive]).pvalue < 0.05) for x in (X, adjusted))
    assert before > 0.8
    assert 0.02 < after < 0.06
    np.testing.assert_allclose(adjusted[:70].mean(axis=0), adjusted[70:].mean(axis=0))
    assert np.median(adjusted[:70].std(axis=0) / adjusted[70:].std(axis=0)) == pytest.approx(1, abs=0.05)


def test_a_test_row_of_a_known_batch_does_not_depend_on_other_test_rows():
    X, batches, _ = two_laboratories()
    fitted = fit_preprocessor(X[::2], Steps(), batches[::2])
    np.testing.assert_array_equal(
        fitted.apply_to_all(X[1::2], batches[1::2])[-1:], fitted.apply_to_all(X[-1:], batches[-1:])
    )


def test_a_new_batch_is_adjusted_by_itself_unless_it_is_tiny():
    X, batches, _ = two_laboratories()
    fitted = fit_preprocessor(X[:70], Steps(), batches[:70])
    np.testing.assert_allclose(fitted.apply_to_all(X[70:], batches[70:]).mean(axis=0), X[:70].mean(axis=0), atol=1e-12)
    np.testing.assert_array_equal(fitted.apply_to_all(X[98:], batches[98:]), X[98:])


@given(st.integers(0, 10**6), st.integers(1, 8), st.sampled_from([Steps(), Steps(log=True), Steps(most_variable=3)]))
def test_values_are_finite_and_constants_stay_constant(seed, count, steps):
    rng = np.random.default_rng(seed)
    X, batches = rng.integers(-2, 3, (16, 6)).astype(float), [str(b) for b in rng.integers(count, size=16)]
    X[rng.random(X.shape) < 0.2], X[:, 0] = np.nan, 0.1
    values = fit_preprocessor(X[:11], steps, batches[:11]).apply(X, batches, np.arange(6))
    assert np.isfinite(values).all()
    assert np.ptp(values[:, 0]) == 0


def test_values_are_averaged_for_a_method_that_counts_samples():
    X, seen = np.random.default_rng(0).normal(size=(24, 3)), []
    X[0, 0] = X[2:4, 1] = np.nan
    patients = np.arange(24) // 2

    @Takes(keywords=("values",), independent_samples=True)
    def method(X, y, *, rng, values):
        seen.append(values)
        return Scores(np.abs(y @ X))

    task = Task(X, Classes(patients % 2, ("a", "b")), groups=tuple(f"P{number:02}" for number in patients))
    Pipeline("mine", method, size_rule=1, steps=Steps()).fit(task, np.random.default_rng(0))
    np.testing.assert_allclose(seen[0], pd.DataFrame(X).groupby(patients).mean())


@pytest.mark.parametrize("gaps", [0, 2])
def test_only_what_was_done_is_described(gaps):
    X = np.arange(1.0, 25).reshape(6, 4) ** [1, 1, 2, 3]
    X[:gaps, 3] = np.nan
    X[:, 3] **= 4
    task = Task(X, Classes(np.arange(6) % 2, ("a", "b")), feature_names=("w", "x", "y", "z"))
    plain, prepared = (fit_preprocessor(X, steps) for steps in (Steps(), Steps(log=True, most_variable=3)))
    assert len(plain.preparation) == len(plain.notes(task)) == bool(gaps)
    assert len(prepared.preparation) == 2 + bool(gaps)
    assert "'x'" in prepared.notes(task)[2]
