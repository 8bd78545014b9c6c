"""Values beyond a limit of detection, however they are written."""

import numpy as np
import pytest

import sievelab
from sievelab.pipeline.preprocessing import Steps, preprocess
from sievelab.task.outcomes import Classes

CASE = np.arange(80) % 2 == 1
LABELS, CLASSES = np.where(CASE, "ill", "control"), Classes(CASE.astype(int), ("control", "ill"))

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


def per_million(logs, rng):
    counts = rng.poisson(2 ** (logs - 18))
    return 1e6 * counts / counts.sum(axis=1, keepdims=True)


WRITTEN = {
    "zero": lambda logs, rng: np.where(logs < 18.5, 0, 2**logs),
    "half the limit": lambda logs, rng: np.where(logs < 18.5, 2**17.5, 2**logs),
    "zero among logarithms": lambda logs, rng: np.where(logs < 18.5, 0, logs),
    "Ct 40": lambda logs, rng: np.where(logs < 18.5, 40, 54 - logs),
    "counts per million": per_million,
}


@pytest.mark.parametrize("markers", [0, 3])
@pytest.mark.parametrize("form", WRITTEN)
def test_loading_does_not_come_back_through_non_detects(form, markers):
    rng = np.random.default_rng(0)
    logs = rng.normal(20, 2, 300) + rng.normal(0, 0.6, (80, 300))
    logs[:, :markers] = rng.normal(24, 0.6, (80, markers)) + 1.5 * CASE[:, None]
    logs += (CASE + rng.normal(0, 0.2, 80))[:, None]
    found = sievelab.evaluate(WRITTEN[form](logs, rng), LABELS, splits=10, cores=1, progress=False)
    listed, true = set(found.tables["differences"]["feature"]), {f"x{j}" for j in range(markers)}
    assert (found.answer["signal"] == "yes") == bool(markers)
    assert true <= listed and len(listed - true) <= 2


def test_non_detects_stay_where_the_loading_does_not_follow_the_outcome():
    rng = np.random.default_rng(0)
    logs = rng.normal(20, 2, 300) + rng.normal(0, 0.6, (80, 300)) + np.repeat(rng.normal(0, 0.4, 40), 2)[:, None]
    assert preprocess(WRITTEN["zero"](logs, rng), Steps().with_defaults(), outcome=CLASSES)[0].features.size == 300


def test_zeros_among_logarithms_do_not_hide_the_markers():
    rng = np.random.default_rng(0)
    X = rng.normal(20, 2, 200) + rng.normal(0, 0.7, (80, 200))
    X[:, :10] += CASE[:, None]
    X[rng.random(X.shape) < 0.08] = 0
    listed = sievelab.evaluate(X, LABELS, splits=2, cores=1, progress=False).tables["differences"]["feature"]
    assert {f"x{j}" for j in range(10)} <= set(listed)


@pytest.mark.parametrize("side", [1, -1])
def test_a_gap_is_filled_on_the_side_where_it_lies(side):
    X = np.random.default_rng(0).normal(30, 1, (80, 12))
    X[:, 0] += side * 2.5 * CASE
    gaps = side * (X[:, 0] - 30) > 2.2
    X[gaps, 0] = np.nan
    values = side * preprocess(X, Steps().with_defaults(), outcome=CLASSES)[1][:, 0]
    assert values[gaps].min() > values[~gaps].max()


def test_undetermined_ct_values_lie_above_the_others_without_any_label():
    rng = np.random.default_rng(0)
    X = rng.normal(30, 3, 90) + rng.normal(0, 1, (80, 90))
    gaps = (X > 35) & ((X > 35).mean(axis=0) < 0.8)
    values = preprocess(np.where(gaps, np.nan, X), Steps().with_defaults())[1]
    assert np.mean(values[gaps] > 35) > 0.9


def test_minus_one_is_missing_among_methylation_fractions():
    rng = np.random.default_rng(0)
    X = rng.beta(*rng.choice([2, 20], (2, 1, 100)), (80, 100))
    gaps = rng.random(X.shape) < 0.04
    coded, blank = (preprocess(np.where(gaps, mark, X), Steps().with_defaults())[1] for mark in (-1, np.nan))
    np.testing.assert_array_equal(coded, blank)
