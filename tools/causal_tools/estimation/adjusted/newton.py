"""Fit a linear index by Newton's method: logistic regression, and the losses whose minimum balances covariates."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from causal_tools.estimation.adjusted.design import Design, Mask, weighted_gram
from causal_tools.estimation.least_squares import Array, Numbers, independent

# From the index of some rows: their total loss, and each one's pull (the slope downhill) and curvature.
Loss = Callable[[Array, slice], tuple[float, Array, Array]]

_MAX_STEPS = 60


@dataclass(frozen=True)
class Solution:
    coefficients: Array
    inverse: Array  # Of the curvature.
    has_settled: bool


def expit(index: Array) -> Array:
    return np.asarray(1 / (1 + bounded_exp(-index)))


def logit(chance: Array) -> Array:
    chance = np.clip(chance, 1e-9, 1 - 1e-9)
    return np.asarray(np.log(chance / (1 - chance)))


def bounded_exp(index: Array) -> Array:
    return np.asarray(np.exp(np.clip(index, -35, 35)))


def inverse_of(gram: Array) -> Array:
    """With zeros for the columns that earlier ones determine."""
    kept, inverse = np.ix_(*[independent(gram)] * 2), np.zeros_like(gram)
    inverse[kept] = np.linalg.inv(gram[kept])
    return inverse


def logistic(target: Numbers, among: Mask | None = None) -> Loss:
    def loss(index: Array, rows: slice) -> tuple[float, Array, Array]:
        chance, seen = expit(index), target[rows] == 1
        used = 1.0 if among is None else among[rows]
        misfit = -float((np.log(np.where(seen, chance, 1 - chance)) * used).sum())
        return misfit, (seen - chance) * used, chance * (1 - chance) * used

    return loss


def minimise(
    design: Design, loss: Loss, *, penalty: float = 0, tolerance: float = 1e-9, start: Array | None = None
) -> Solution:
    """Stops once a step would gain less than `tolerance`, and takes that step. The intercept has no penalty."""
    width = design.shape[1]
    ridge = np.r_[1e-9 * penalty, np.full(width - 1, penalty)]
    point = np.zeros(width) if start is None else start
    best, step, inverse = np.inf, np.zeros(width), np.zeros((width, width))
    for _ in range(_MAX_STEPS):
        trial = point + step
        total, pull, curvature = ridge @ trial**2 / 2, -ridge * trial, np.diag(ridge)
        for rows, block in design.blocks():
            misfit, pulls, curvatures = loss(block @ trial, rows)
            total += misfit
            pull += pulls @ block
            curvature += weighted_gram(block, curvatures)
        if total > best + 1e-12 * abs(best):
            step /= 4
            continue
        inverse = np.linalg.inv(curvature) if penalty else inverse_of(curvature)
        point, best, step = trial, total, inverse @ pull
        if step @ pull < tolerance:
            return Solution(point + step, inverse, True)
    return Solution(point, inverse, False)
