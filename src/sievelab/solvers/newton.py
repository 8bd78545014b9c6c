"""Newton's method for a loss on a few coefficients θ. Each scales a row of the design, which is flattened scores."""

import math

import numpy as np

from sievelab.arrays import Matrix, Vector
from sievelab.solvers.compiled import kernel, kernel_part
from sievelab.solvers.linear_algebra import add_multiple, combine, dot, factorise, solve
from sievelab.solvers.losses import Loss, evaluate, multiply_hessian

TOLERANCE = 1e-9


@kernel_part
def expand(loss: Loss, design: Matrix, theta: Vector, penalty: float) -> tuple[float, Vector, Matrix]:
    """loss(θ @ design) + penalty·‖θ‖²/2, with its gradient and Hessian."""
    (family, target, risk_sets), shape, size = loss, loss.target.shape, theta.size
    slopes, curvature, state = np.empty(shape), np.empty(shape), np.zeros((shape[0] + 4, shape[1] + 1))
    scores, gradient, hessian = combine(theta, design).reshape(shape), np.empty(size), np.empty((size, size))
    value = evaluate(family, target, risk_sets, np.ones(shape[1]), scores, slopes, curvature, state)
    for j in range(size):
        change = design[j].copy()
        multiply_hessian(family, risk_sets, curvature, state, change.reshape(shape))
        gradient[j] = dot(design[j], slopes.ravel()) + penalty * theta[j]
        for k in range(size):
            hessian[j, k] = dot(design[k], change) + penalty * (j == k)
    return value + penalty * dot(theta, theta) / 2, gradient, hessian


@kernel
def minimise(loss: Loss, design: Matrix, start: Vector, penalty: float, barrier: float, held: bool) -> Vector:
    """Minimise what `expand` gives, less barrier·log(θ₀), with θ₀ `held` at its start or not.

    Each step is halved until it descends. It stops when a full one would gain less than the tolerance.
    """
    theta, step, least, descent, length = start.copy(), np.zeros(start.size), math.inf, 0.0, 1.0
    for _ in range(1000):
        trial = theta.copy()
        add_multiple(trial, -length, step)
        if not barrier or trial[0] > 0:
            value, gradient, hessian = expand(loss, design, trial, penalty)
            if barrier:
                value -= barrier * math.log(trial[0])
                gradient[0] -= barrier / trial[0]
                hessian[0, 0] += barrier / trial[0] ** 2
            if value <= least - 1e-4 * length * descent:
                if held:
                    gradient[0] = hessian[0, :] = hessian[:, 0] = 0.0
                theta, least, step = trial, value, solve(factorise(hessian, 1e-10), gradient)
                descent, length = dot(step, gradient), 2.0
        length /= 2
        if descent < 2 * TOLERANCE or length < 1e-18:
            break
    return theta
