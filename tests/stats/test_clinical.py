"""DeLong's interval, calibration, the decision curve and the size of a study, against R or a closed form."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit, ndtr, ndtri

from sievelab.evaluation.validation.calibration import measure_calibration
from sievelab.evaluation.validation.risks import THRESHOLDS, Risks, risks_of
from sievelab.resampling.performance import performance
from sievelab.stats.calibration import linear_calibration, logistic_calibration, survival_calibration
from sievelab.stats.diagnostic import predictive_values
from sievelab.stats.intervals import Estimate, proportion_interval
from sievelab.stats.study_size import auc_variance, ratio_variance, samples_for, samples_to_tell, slope_variance
from sievelab.task.outcomes import Classes, Survival
from sievelab.task.outcomes.classes import Logistic

R = """
d <- read.csv("d.csv"); library(survival)
show <- function(value, ends) cat(sprintf("%.9f", c(value, ends)), "\\n")
last <- function(fit, ends = confint.default) show(tail(coef(fit), 1), tail(ends(fit), 1))
auc <- pROC::ci.auc(d$y, d$score, method = "delong", direction = "<", quiet = TRUE); show(auc[2], auc[-2])
exact <- glm.control(epsilon = 1e-14)
last(glm(y ~ offset(score), binomial, d, control = exact)); last(glm(y ~ score, binomial, d, control = exact))
last(lm(time ~ offset(score), d), confint); last(lm(time ~ score, d), confint)
last(coxph(Surv(time, event) ~ score, d, ties = "breslow"))
risk <- function(rows) 1 - summary(survfit(Surv(time, event) ~ 1, d[rows, ]), times = 1, extend = TRUE)$surv
treated <- plogis(d$score) >= 0.4
show(log(risk(TRUE) / mean(plogis(d$score))), c(mean(treated) * (risk(treated) - (1 - risk(treated)) * 0.4 / 0.6), 0))
"""


def binary(scores, positive):
    return Classes(positive.astype(np.intp), ("no", "yes")), Logistic().predict(scores)


def test_auc_calibration_and_net_benefit_agree_with_r(run_r, tmp_path):
    rng = np.random.default_rng(0)
    score = rng.normal(size=120).round(1)  # With ties, as the times are.
    y, time, event = (
        rng.random(120) < expit(0.5 + score),
        rng.exponential(np.exp(-score)).round(1),
        rng.random(120) < 0.7,
    )
    pd.DataFrame({"score": score, "y": y * 1, "time": time, "event": event * 1}).to_csv(tmp_path / "d.csv")
    *expected, (ratio, benefit, _) = np.loadtxt(run_r("pROC", R, tmp_path).splitlines())
    intercept, slope = survival_calibration(score, expit(score), time, event, 1.0)
    found = [performance(*binary(score, y), names=["auc"])["auc"], *logistic_calibration(score, y)]
    found += [*linear_calibration(score, time), slope]
    np.testing.assert_allclose([list(vars(own).values()) for own in found], expected, atol=1e-6)
    curve = Risks("death", expit(score), Survival(event, time, 1.0)).decision_curve().set_index("threshold")
    assert (intercept.value, curve["net_benefit"][0.4]) == pytest.approx((ratio, benefit), abs=1e-8)


@pytest.mark.parametrize("prevalence", [None, 0.05])
def test_net_benefit_is_true_less_weighted_false_positives(prevalence):
    rng = np.random.default_rng(1)
    score = rng.normal(size=200)
    y = rng.random(200) < expit(score)
    (risks,), share, odds = risks_of(*binary(score, y)), prevalence or y.mean(), THRESHOLDS / (1 - THRESHOLDS)
    treated, curve = expit(score) >= THRESHOLDS[:, None], risks.decision_curve(prevalence)
    expected = treated[:, y].mean(axis=1) * share - treated[:, ~y].mean(axis=1) * (1 - share) * odds
    np.testing.assert_allclose(curve["net_benefit"], expected, atol=1e-12)
    np.testing.assert_allclose(curve["treat_all"], share - (1 - share) * odds)


def test_separated_classes_have_no_slope_and_an_auc_interval_with_a_width():
    score = np.linspace(-3, 3, 40)
    intercept, slope = logistic_calibration(score, score > 0)
    assert intercept.value == pytest.approx(0, abs=1e-6) and np.isnan(slope.value)
    assert performance(*binary(score, score > 0), names=["auc"])["auc"].low < 0.95


def test_copies_of_a_patient_do_not_narrow_the_calibration_intervals():
    rng = np.random.default_rng(2)
    score, unit = rng.normal(size=80), np.arange(320) // 4
    y = rng.random(80) < expit(score)
    once = measure_calibration(*binary(score, y), np.arange(80))
    for name, own in measure_calibration(*binary(score[unit], y[unit]), unit).items():
        assert own.high - own.low == pytest.approx(once[name].high - once[name].low, rel=0.25)


def test_predictive_values_cover_the_truth():
    rng, truth = np.random.default_rng(3), {"ppv": 0.08 / (0.08 + 0.045), "npv": 0.855 / (0.855 + 0.02)}
    rates = ([proportion_interval(rng.binomial(50, p) / 50, 50) for p in (0.8, 0.95)] for _ in range(1000))
    found = [predictive_values(*pair, 0.1) for pair in rates]
    for name, value in truth.items():
        assert 0.93 < np.mean([own[name].low <= value <= own[name].high for own in found]) < 0.99


def test_a_study_of_the_stated_size_has_the_stated_precision():
    rng, scores = np.random.default_rng(4), np.random.default_rng(5).normal(-1, 1.2, 100_000)
    y = rng.random(scores.size) < expit(scores)
    auc = performance(*binary(scores, y), names=["auc"])["auc"].value
    statistics = [
        (auc_variance(auc, y.mean()), 0.05, lambda s, y: performance(*binary(s, y), names=["auc"])["auc"].value),
        (ratio_variance(y.mean()), 0.1, lambda s, y: np.log(y.mean())),
        (slope_variance(scores), 0.15, lambda s, y: logistic_calibration(s, y)[1].value),
    ]
    for variance, half_width, statistic in statistics:
        draws = rng.integers(scores.size, size=(300, samples_for(variance, half_width)))
        assert 1.96 * np.std([statistic(scores[rows], y[rows]) for rows in draws]) == pytest.approx(
            half_width, rel=0.15
        )


def test_samples_to_tell_give_a_power_of_four_fifths_or_no_figure():
    needed = samples_to_tell(Estimate(0.15, -0.046, 0.346), 0, 100)  # A standard deviation of 1.
    assert ndtr(0.15 * needed**0.5 - ndtri(0.975)) == pytest.approx(0.8, abs=0.02)
    assert [samples_to_tell(Estimate(x, x - 0.196, x + 0.196), 0, 100) for x in (0.05, 0.3)] == [None, None]
