import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics

from sievelab.resampling.measures import measured
from sievelab.resampling.performance import performance
from sievelab.task.outcomes import Classes
from sievelab.task.outcomes.classes import Logistic


def predicted(rng, classes, samples=60):
    codes = rng.permutation(np.arange(samples) % classes)
    logits = np.round(rng.normal(size=(samples, classes)) + np.eye(classes)[codes], 1)
    scores = logits[:, 1] - logits[:, 0] if classes == 2 else logits
    return Classes(codes, tuple("abcde"[:classes])), Logistic().predict(scores)


@given(st.integers(0, 10**6), st.integers(2, 5))
def test_measures_match_scikit_learn(seed, classes):
    y, predictions = predicted(np.random.default_rng(seed), classes)
    labels, p = predictions.codes, predictions.probabilities
    expected = {
        "risk": metrics.zero_one_loss(y.codes, labels),
        "balanced_error": 1 - metrics.balanced_accuracy_score(y.codes, labels),
        "auc": metrics.roc_auc_score(y.codes, predictions.decisions if classes == 2 else p, multi_class="ovr"),
        "brier": metrics.brier_score_loss(y.codes, p, scale_by_half=True),
    }
    if classes == 2:
        expected |= dict(
            zip(("specificity", "sensitivity"), metrics.recall_score(y.codes, labels, average=None), strict=True)
        )
    assert measured(y, predictions) == pytest.approx(expected)


def test_intervals_on_a_test_set_cover_the_truth(monkeypatch):
    monkeypatch.setattr("sievelab.resampling.performance.RESAMPLES", 120)
    rng = np.random.default_rng(0)
    truth = measured(*predicted(rng, 2, 200_000))
    found = [performance(*predicted(rng, 2)) for _ in range(150)]
    for name, value in truth.items():
        assert 0.88 <= np.mean([own[name].low <= value <= own[name].high for own in found]) < 1, name


def test_copies_of_a_patient_do_not_narrow_an_interval():
    y, predictions = predicted(np.random.default_rng(0), 2)
    rows = np.repeat(np.arange(60), 4)
    once, grouped = performance(y, predictions), performance(y.take(rows), predictions.take(rows), rows)
    for name in once:
        assert grouped[name].high - grouped[name].low == pytest.approx(once[name].high - once[name].low, rel=0.2)


@pytest.mark.parametrize(("units", "copies"), [(9, 1), (9, 5), (10, 1), (10, 5)])
def test_the_bootstrap_needs_ten_independent_units(units, copies):
    y, predictions = predicted(np.random.default_rng(0), 2, units)
    rows = np.repeat(np.arange(units), copies)
    found = performance(y.take(rows), predictions.take(rows), rows if copies > 1 else None)
    assert np.isnan(found["auc"].low) == np.isnan(found["brier"].low) == (units < 10) and found["brier"].value > 0
    assert found["risk"].high - found["risk"].low > 0.25
