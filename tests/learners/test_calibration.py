import numpy as np
import pytest
from scipy.special import expit, softmax
from sklearn.linear_model import LogisticRegression

from sievelab.learners.parts.calibration import STEEPEST_AGAIN, calibrate
from sievelab.learners.parts.model import Model
from sievelab.task.outcomes import Classes, Continuous, Survival
from sievelab.task.outcomes.classes import Logistic
from sievelab.task.outcomes.survival import Breslow

SCORE = Model(np.ones(1), 0.0)


def test_two_classes_get_logistic_regression():
    rng = np.random.default_rng(0)
    scores = 1e3 + 1e-3 * rng.normal(size=5000)
    codes = (rng.random(5000) < expit(1500 * (scores - 1e3) - 1)).astype(np.intp)
    standard = 1e3 * (scores[:, None] - 1e3)
    expected = LogisticRegression(C=np.inf).fit(standard, codes).predict_proba(standard)
    found = calibrate(SCORE, scores, Classes(codes, ("a", "b"))).predict(scores[:, None]).probabilities
    np.testing.assert_allclose(found, expected, atol=2e-3)


def test_more_classes_get_their_true_probabilities():
    rng = np.random.default_rng(1)
    scores = rng.normal(size=(20000, 3))
    logits = 2 * scores + [0, 1, -1]
    y = Classes((logits + rng.gumbel(size=scores.shape)).argmax(axis=1), ("a", "b", "c"))
    found = calibrate(Model(np.eye(3), np.zeros(3)), scores, y).predict(scores).probabilities
    np.testing.assert_allclose(found, softmax(logits, axis=1), atol=0.025)


@pytest.mark.parametrize("n_samples", [4, 40, 400])
def test_separable_scores_stay_short_of_certainty_and_backward_ones_near_the_prevalence(n_samples):
    y = Classes((np.arange(n_samples) % 4 == 0).astype(np.intp), ("a", "b"))
    right, backward = (calibrate(SCORE, sign * y.target, y).predict(y.target[:, None]) for sign in (1, -1))
    np.testing.assert_array_equal(right.codes, y.codes)
    assert right.probabilities.min() > 0.2 / n_samples
    assert 0 < np.ptp(backward.probabilities[:, 1]) < 0.5 / n_samples


def test_a_calibrated_model_is_not_made_steep_by_flat_folds():
    y = Classes(np.arange(40) % 2, ("a", "b"))
    assert calibrate(Model(np.ones(1), 0.0, Logistic()), 1e-4 * y.target, y).weights == pytest.approx([STEEPEST_AGAIN])


@pytest.mark.parametrize("n_samples", [25, 100])
def test_prediction_intervals_cover(n_samples):
    rng, covered = np.random.default_rng(2), []
    for _ in range(200):
        scores = rng.normal(size=n_samples + 100)
        y = 3 * scores + rng.standard_t(4, scores.size)
        model = calibrate(SCORE, scores[100:], Continuous(y[100:]))
        low, high = model.predict(scores[:100, None]).intervals.T
        covered.append((low < y[:100]) & (y[:100] < high))
    assert 0.945 < np.mean(covered) < 0.975


def test_perfectly_ordered_events_leave_a_finite_slope():
    scores = np.linspace(-1, 1, 20)
    survival = calibrate(SCORE, scores, Survival(np.ones(20, bool), 1 - scores)).predict(scores[:, None]).survival(1)
    assert survival[0] > 0.99 > 0.01 > survival[-1]
    assert (np.diff(survival) <= 0).all()


def test_survival_predictions_are_subset_with_their_baseline():
    predictions = Breslow(np.array([1.0, 3.0]), np.array([0.5, 2.0])).predict(np.log([1.0, 2.0, 3.0, 4.0]))
    again = predictions.take(np.array([1, 3]))
    np.testing.assert_allclose([again.survival(t) for t in (0, 1, 9)], np.exp(-np.outer([0, 0.5, 2], [2, 4])))
