"""The losses of generalised linear models and of Cox's model, with their first and second derivatives in the scores.

Scores have a column for each sample, and one row or, for the multinomial loss, one for each class. A loss is a sum over
samples with the weights that are given, and is 0 for a perfect fit: half the deviance.
"""

import math
from typing import NamedTuple

import numpy as np

from sievelab.arrays import Indices, Mask, Matrix, Vector
from sievelab.solvers.compiled import kernel_part

GAUSSIAN, BINOMIAL, MULTINOMIAL, COX = range(4)
LEAST_EXPONENT = -300.0
"""Keeps a risk set's sum, and its square, above 0."""


class Loss(NamedTuple):
    family: int
    target: Matrix
    """Shaped as the scores: the values, or the indicators of the classes or of an event."""
    risk_sets: Indices
    """Cox only: how many distinct times of events each sample lived to see."""

    def values(self, scores: np.ndarray, sample_weights: Vector) -> Vector:
        """The loss at each of a stack of scores."""
        gradient, curvature, state = np.empty(self.target.shape), np.empty(self.target.shape), new_state(self)
        stack = np.ascontiguousarray(scores)
        return np.array([evaluate(*self, sample_weights, each, gradient, curvature, state) for each in stack])

    def gradient(self, scores: Matrix) -> Matrix:
        gradient, curvature = np.empty((2, *scores.shape))
        evaluate(*self, np.ones(scores.shape[1]), scores, gradient, curvature, new_state(self))
        return gradient


def gaussian(y: Vector) -> Loss:
    return Loss(GAUSSIAN, np.array([y], float), np.empty(0, np.intp))


def logistic(codes: Indices, n_classes: int) -> Loss:
    """Binomial in the log-odds of the second of two classes, and multinomial for more."""
    indicators = (np.arange(n_classes)[:, None] == codes).astype(float)
    if n_classes == 2:
        return Loss(BINOMIAL, indicators[1:], np.empty(0, np.intp))
    return Loss(MULTINOMIAL, indicators, np.empty(0, np.intp))


def cox(event: Mask, time: Vector) -> Loss:
    """The negative partial log-likelihood, with Breslow's treatment of tied times."""
    return Loss(COX, np.array([event], float), np.searchsorted(np.unique(time[event]), time, side="right"))


def new_state(loss: Loss) -> Matrix:
    """Room for what `evaluate` leaves for `multiply_hessian`."""
    rows, n_samples = loss.target.shape
    return np.zeros((rows + 4, n_samples + 1))


@kernel_part
def evaluate(
    family: int,
    target: Matrix,
    risk_sets: Indices,
    weights: Vector,
    scores: Matrix,
    gradient: Matrix,
    curvature: Matrix,
    state: Matrix,
) -> float:
    """The loss. The Hessian is diag(curvature), less a part that couples the classes or the members of a risk set."""
    rows, n = scores.shape
    loss = 0.0
    if family == GAUSSIAN:
        for i in range(n):
            residual = scores[0, i] - target[0, i]
            gradient[0, i], curvature[0, i] = weights[i] * residual, weights[i]
            loss += 0.5 * weights[i] * residual * residual
    elif family == BINOMIAL:
        for i in range(n):
            sign = 2.0 * target[0, i] - 1.0
            margin = sign * scores[0, i]
            odds = math.exp(-abs(margin))
            likelier = 1.0 / (1.0 + odds)
            gradient[0, i] = -sign * weights[i] * (odds * likelier if margin > 0.0 else likelier)
            curvature[0, i] = weights[i] * odds * likelier * likelier
            loss -= weights[i] * (math.log(likelier) + (0.0 if margin > 0.0 else margin))
    elif family == MULTINOMIAL:
        for i in range(n):
            top, total, own = scores[0, i], 0.0, 0.0
            for k in range(rows):
                top = scores[k, i] if scores[k, i] > top else top
            for k in range(rows):
                state[k, i] = math.exp(scores[k, i] - top)
                total += state[k, i]
                own += target[k, i] * scores[k, i]
            for k in range(rows):
                state[k, i] /= total
                gradient[k, i] = weights[i] * (state[k, i] - target[k, i])
                curvature[k, i] = weights[i] * state[k, i]
            loss += weights[i] * (math.log(total) + top - own)
    else:
        # The rows of the state: each sample's risk; by time, the hazard's jump over the risk at stake, and two sums.
        top = -1e300
        for i in range(n):
            top = scores[0, i] if weights[i] > 0.0 and scores[0, i] > top else top
        for m in range(n + 1):
            state[1, m] = state[2, m] = 0.0
        for i in range(n):
            exponent = scores[0, i] - top if weights[i] > 0.0 else 0.0
            state[0, i] = weights[i] * math.exp(exponent if exponent > LEAST_EXPONENT else LEAST_EXPONENT)
            state[1, risk_sets[i]] += weights[i] * target[0, i]
            state[2, risk_sets[i]] += state[0, i]
            loss -= weights[i] * target[0, i] * exponent
        at_risk = hazard = 0.0
        for m in range(n, -1, -1):
            at_risk += state[2, m]
            events, state[2, m] = state[1, m], 0.0
            if events > 0.0:
                state[2, m] = events / at_risk
                state[1, m] = state[2, m] / at_risk
                loss -= events * math.log(state[2, m])
        for m in range(n + 1):
            hazard += state[2, m]
            state[2, m] = hazard
        for i in range(n):
            curvature[0, i] = state[0, i] * state[2, risk_sets[i]]
            gradient[0, i] = curvature[0, i] - weights[i] * target[0, i]
    return loss


@kernel_part
def multiply_hessian(family: int, risk_sets: Indices, curvature: Matrix, state: Matrix, change: Matrix) -> None:
    """Overwrite a change of the scores with the change of the gradient, where the loss was last evaluated."""
    rows, n = change.shape
    if family == MULTINOMIAL:
        for i in range(n):
            state[rows, i] = 0.0
        for k in range(rows):
            for i in range(n):
                state[rows, i] += state[k, i] * change[k, i]
        for k in range(rows):
            for i in range(n):
                change[k, i] = curvature[k, i] * (change[k, i] - state[rows, i])
    elif family == COX:
        for m in range(n + 1):
            state[3, m] = 0.0
        for i in range(n):
            state[3, risk_sets[i]] += state[0, i] * change[0, i]
        later = earlier = 0.0
        for m in range(n, -1, -1):
            later += state[3, m]
            state[3, m] = state[1, m] * later
        for m in range(n + 1):
            earlier += state[3, m]
            state[3, m] = earlier
        for i in range(n):
            change[0, i] = curvature[0, i] * change[0, i] - state[0, i] * state[3, risk_sets[i]]
    else:
        for i in range(n):
            change[0, i] *= curvature[0, i]
