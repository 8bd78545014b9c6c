"""Cox regression: on a few columns without a penalty, and on any number with a ridge penalty."""

import numpy as np

from sievelab.arrays import Mask, Matrix, Vector
from sievelab.solvers.compiled import kernel, kernel_part
from sievelab.solvers.linear_algebra import add_multiple, combine, dot, factorise, solve
from sievelab.solvers.losses import Loss, cox, evaluate
from sievelab.solvers.newton import minimise
from sievelab.solvers.ridge import ALL, Design, Regression, adjusted_gram

GUARD = 0.01
"""A penalty too slight to matter, which keeps finite the coefficient of a column that orders the events perfectly."""

PENALTY = 5.0
"""Times the penalties of least squares. With less, a Cox model on many features only learns its training order."""


class CoxRegression(Regression):
    """Its residuals are the events observed less those expected. U's columns are standardised, but for the ones."""

    def __init__(self, U: Matrix, training: Mask, event: Mask, time: Vector) -> None:
        self._whole = cox(event, time)
        self._sets = [(rows, cox(event[rows], time[rows])) for rows in map(np.flatnonzero, training)]
        super().__init__(U, training, self._whole.target)

    def _fit_unpenalised(self) -> tuple[np.ndarray, np.ndarray]:
        coefficients, left = np.zeros((len(self._sets), 1, self.U.shape[1])), np.zeros(self.training[:, None].shape)
        for (rows, loss), beta, residuals in zip(self._sets, coefficients[:, 0, 1:], left, strict=True):
            design = self.U[rows, 1:].T.copy()
            if beta.size:
                beta[:] = minimise(loss, design, beta, GUARD, 0.0, False)
            residuals[:, rows] = -loss.gradient(beta[None] @ design)
        return coefficients, self.regress(left)[1]

    def left_by(self, scores: Matrix) -> Matrix:
        return -self._whole.gradient(scores) / self.targets.mean()

    def ridge(self, design: Design, penalties: Vector, sets: slice = ALL) -> np.ndarray:
        return self.penalised(design, PENALTY * penalties, 1e-3, sets)

    def penalised(self, design: Design, penalties: Vector, tol: float, sets: slice = ALL) -> np.ndarray:
        """Minimise loss(Uγ + Zw) + penalty·‖w‖²/2 over w, until about `tol` is left to gain. See `least_squares`."""
        (dual, Z, _), numbers = design, range(len(self._sets))[sets]
        solutions = np.zeros((len(numbers), penalties.size, 1, Z.shape[1]))
        for number, solved in zip(numbers, solutions[:, :, 0], strict=True):
            rows, loss = self._sets[number]
            basis, offset = self.training_basis[number], self.U[rows] @ self.coefficients[number, 0]
            G = adjusted_gram(*design, self.training[number], rows, basis)
            theta = _descend(loss, dual, G if dual else Z[rows], G, penalties, basis.take(rows, 1), offset, tol)
            solved[:, rows if dual else ALL] = theta
        return solutions


@kernel_part
def _adjust(values: Vector, basis: Matrix) -> Vector:
    for j in range(len(basis)):
        add_multiple(values, -dot(values, basis[j]), basis[j])
    return values


@kernel
def _descend(
    loss: Loss, dual: bool, Z: Matrix, G: Matrix, penalties: Vector, basis: Matrix, offset: Vector, tol: float
) -> Matrix:
    """Conjugate gradients for all penalties in step, preconditioned by rate·G + penalty, which is nearly the Hessian.

    In the dual, a vector α stands for the weights Xᵀα. The inner product of two is then that of one with the scores of
    the other, Gα.
    """
    count, (n_samples, width) = penalties.size, Z.shape
    rate, ones = max(dot(loss.target[0], loss.target[0]), 1e-9) / n_samples, np.ones(n_samples)
    excess, expected, state = np.empty((1, n_samples)), np.empty((1, n_samples)), np.zeros((5, n_samples + 1))
    factors = [factorise(G, penalty / rate) for penalty in penalties]
    theta, directions, gradients = np.zeros((count, width)), np.zeros((count, width)), np.zeros((count, width))
    scores, changes = np.zeros((count, n_samples)), np.zeros((count, n_samples))
    slopes, steps = np.ones(count), np.zeros(count)
    for p in range(count):
        add_multiple(scores[p], 1.0, offset)
    for _ in range(500):
        converged = True
        for p in range(count):
            direction, change = directions[p], changes[p]
            add_multiple(theta[p], steps[p], direction)
            add_multiple(scores[p], steps[p], change)
            evaluate(loss.family, loss.target, loss.risk_sets, ones, scores[p : p + 1], excess, expected, state)
            gradient = _adjust(excess[0], basis) if dual else combine(_adjust(excess[0], basis), Z)
            add_multiple(gradient, penalties[p], theta[p])
            scaled = solve(factors[p], gradient)
            moved = _adjust(np.dot(Z, scaled), basis)
            image = moved if dual else scaled
            slope = dot(gradient, image) / rate + 1e-300
            kept = min(max((slope - dot(gradients[p], image) / rate) / slopes[p], 0.0), 1.0)
            converged, slopes[p] = converged and slope < 2 * tol, slope
            for j in range(width):
                direction[j], gradients[p, j] = kept * direction[j] - scaled[j] / rate, gradient[j]
            for i in range(n_samples):
                change[i] = kept * change[i] - moved[i] / rate
            image, mean = change if dual else direction, dot(expected[0], change) / (rate * n_samples)
            bend, farthest = penalties[p] * dot(direction, image) + 1e-300, 1e-300
            for i in range(n_samples):
                bend += expected[0, i] * (change[i] - mean) ** 2
                farthest = max(farthest, abs(change[i] - mean))
            # The curvature is only local, so no score may move far on the strength of it.
            steps[p] = min(max(-dot(gradient, image) / bend, -1.5 / farthest), 1.5 / farthest)
        if converged:
            break
    return theta
