"""Whether predictions mean what they say: the intercept, ideally 0, and the slope, ideally 1, with 95% intervals.

The intercept is taken with the slope held at 1, so it is above 0 where the predictions are too low on the whole. A
slope below 1 marks predictions that are too extreme (Van Calster et al. 2019).
"""

from collections.abc import Callable

import numpy as np
from scipy.special import expit, stdtrit

from sievelab.arrays import Mask, Matrix, Vector
from sievelab.stats.intervals import Z_95, Estimate, mean_interval
from sievelab.stats.survival import survival_interval

UNDEFINED = Estimate(np.nan, np.nan, np.nan)


def logistic_calibration(log_odds: Vector, positive: Mask) -> tuple[Estimate, Estimate]:
    """By logistic regression, with Wald's intervals. Scores that separate the classes have no finite slope."""

    def regress(design: Matrix, offset: Vector | float) -> Estimate:
        def expand(theta: Vector) -> tuple[float, Vector, Matrix]:
            scores = design @ theta + offset
            risks = expit(scores)
            loss = np.logaddexp(0, np.where(positive, -scores, scores)).sum()
            return loss, design.T @ (risks - positive), design.T * (risks * expit(-scores)) @ design

        return _last_coefficient(expand, design.shape[1])

    if positive.all() or not positive.any():
        return UNDEFINED, UNDEFINED
    ones, cases, controls = np.ones(log_odds.size), log_odds[positive], log_odds[~positive]
    overlap = cases.min() < controls.max() and controls.min() < cases.max()
    return regress(ones[:, None], log_odds), regress(np.column_stack([ones, log_odds]), 0.0) if overlap else UNDEFINED


def linear_calibration(predicted: Vector, observed: Vector) -> tuple[Estimate, Estimate]:
    """The mean error, in the outcome's unit, and the slope of least squares."""
    x, y, freedom = predicted - predicted.mean(), observed - observed.mean(), observed.size - 2
    if freedom < 1 or not np.ptp(predicted):
        return mean_interval(observed - predicted), UNDEFINED
    slope = float(x @ y / (x @ x))
    half_width = float(stdtrit(freedom, 0.975) * np.sqrt(np.square(y - slope * x).sum() / freedom / (x @ x)))
    return mean_interval(observed - predicted), Estimate(slope, slope - half_width, slope + half_width)


def survival_calibration(
    scores: Vector, risks: Vector, time: Vector, event: Mask, horizon: float
) -> tuple[Estimate, Estimate]:
    """The log of observed (Kaplan-Meier) over predicted `risks` by the horizon, and Cox's coefficient of the scores."""
    order = np.argsort(-time)
    x, died = scores[order] - scores.mean(), event[order]
    at_risk = (-time[order]).searchsorted(-time[order][died], "right") - 1  # Breslow's ties.

    def expand(theta: Vector) -> tuple[float, Vector, Matrix]:
        logs = theta * x - np.max(theta * x)
        total, first, second = (np.cumsum(np.exp(logs) * x**power)[at_risk] for power in range(3))
        gradient, curvature = np.sum(first / total - x[died]), np.sum(second / total - (first / total) ** 2)
        return np.sum(np.log(total) - logs[died]), np.array([gradient]), np.array([[curvature]])

    free = survival_interval(time, event, horizon)
    followed = time.max() > horizon or not free.value
    with np.errstate(divide="ignore", invalid="ignore"):
        ratio = np.log((1 - np.array([free.value, free.high, free.low])) / risks.mean())
        return Estimate(*ratio.tolist()) if followed else UNDEFINED, _last_coefficient(expand, 1)


def _last_coefficient(expand: Callable[[Vector], tuple[float, Vector, Matrix]], size: int) -> Estimate:
    """By Newton's method, from a negative log-likelihood with its gradient and Hessian."""
    theta = np.zeros(size)
    for _ in range(100):
        loss, gradient, hessian = expand(theta)
        if not np.linalg.det(hessian) > 0:
            break
        step = np.linalg.solve(hessian, gradient)
        if np.abs(step).max() < 1e-7:
            value, half_width = float(theta[-1]), Z_95 * float(np.sqrt(np.linalg.inv(hessian)[-1, -1]))
            return Estimate(value, value - half_width, value + half_width)
        while not expand(theta - step)[0] <= loss + 1e-9:
            step /= 2
        theta -= step
    return UNDEFINED
