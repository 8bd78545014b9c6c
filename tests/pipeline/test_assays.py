import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import gmean, rankdata

from sievelab.pipeline.cautions import cautions
from sievelab.pipeline.preprocessing import Steps, fit_preprocessor, preprocess
from sievelab.pipeline.steps.normalize import ranks
from sievelab.task.outcomes import Classes
from sievelab.task.task import Task

DETECTION = Steps(impute="detection_limit")


def taxa(rng, samples=30, features=200):
    shares = rng.dirichlet(np.exp(rng.normal(-4, 1.5, features)), samples)
    return rng.multinomial(rng.integers(2000, 20_000, samples), shares).astype(float)


def test_centred_log_ratios_without_zeros_are_aitchisons():
    X = np.random.default_rng(0).uniform(1, 1.9, (10, 6))
    finished = fit_preprocessor(X, Steps(normalize="clr")).apply_to_all(X)
    np.testing.assert_allclose(finished, np.log2(X / gmean(X, axis=1, keepdims=True)), atol=1e-12)


def test_the_floor_for_zeros_is_the_training_samples_and_rare_taxa_go():
    train = np.array([[90.0, 8, 2, 0], [50, 46, 4, 0], [60, 30, 0, 10]])
    fitted = fit_preprocessor(train, Steps(normalize="clr"))
    shares = np.array([0.5, 0.02, 0.02, 0.5])
    np.testing.assert_allclose(fitted.apply_to_all(np.array([[7.0, 0, 0, 7]]))[0], np.log2(shares / gmean(shares))[:3])
    assert [removed.tolist() for removed in fitted.left_out.values()] == [[3]]


@settings(max_examples=20, deadline=None, derandomize=True)
@given(st.integers(0, 999))
def test_counts_and_percentages_give_the_same_log_ratios(seed):
    counts = taxa(np.random.default_rng(seed), 8, 40)
    fitted = fit_preprocessor(counts, Steps(normalize="clr"))
    percent = 100 * counts / counts.sum(axis=1, keepdims=True)
    np.testing.assert_allclose(fitted.apply_to_all(percent), fitted.apply_to_all(counts), atol=1e-9)


@settings(max_examples=30, deadline=None, derandomize=True)
@given(st.integers(0, 999))
def test_ranks_are_scipys_whatever_the_distortion(seed):
    rng = np.random.default_rng(seed)
    X = rng.integers(-5, 6, (4, 15)).astype(float)
    X[:, 1:][rng.random((4, 14)) < 0.2] = np.nan
    expected = (rankdata(X, "min", axis=1, nan_policy="omit") - 1) / (~np.isnan(X)).sum(axis=1, keepdims=True)
    np.testing.assert_allclose(ranks(np.exp(X) * rng.uniform(1, 12, (4, 1)) - 3), expected)


def test_an_undetected_value_ranks_lowest():
    X = np.array([[np.nan, -4, 9, np.nan], [1, 2, 3, 4], [1, 2, 3, 4]])
    assert preprocess(X, Steps(normalize="rank", impute="detection_limit"))[1][0].tolist() == [0, 0.5, 0.75, 0]


def test_the_detection_limit_suits_intensities_and_their_logarithms():
    train = np.array([[100, 21, -3, 5], [9000, 23, -1, np.nan], *[[np.nan] * 4] * 4])
    fitted = fit_preprocessor(train, DETECTION)
    assert fitted.apply_to_all(np.full((1, 4), np.nan)).tolist() == [[50, 20, -4]]
    assert [removed.tolist() for removed in fitted.left_out.values()] == [[3]]


def tables():
    rng = np.random.default_rng(0)
    logs = rng.normal(rng.normal(22, 2, 200), 1, (30, 200))
    return {
        "logs": logs,
        "censored": np.where(logs < 20, np.nan, logs),
        "censored as 0": np.where(logs < 20, 0, logs),
        "two scales": 2**logs * np.repeat([1, 12], [22, 8])[:, None],
    }


@pytest.mark.parametrize(
    ("table", "steps", "advice"),
    [
        ("logs", Steps(), None),
        ("censored", DETECTION, None),
        ("censored as 0", DETECTION, "--missing 0"),
        ("two scales", Steps(), "--normalize rank"),
        ("two scales", Steps(normalize="rank"), None),
        ("two scales", Steps().with_defaults(), None),
    ],
)
def test_a_flag_is_suggested_where_those_given_fall_short(table, steps, advice):
    found = cautions(Task(tables()[table], Classes(np.arange(30) % 2, ("a", "b"))), steps)
    assert [advice in caution for caution in found] == ([True] if advice else [])
