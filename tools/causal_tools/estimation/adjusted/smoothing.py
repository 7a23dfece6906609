"""Penalised regressions that choose their own penalties, so that curves appear only where the rows ask for them.

Each group of terms has a prior variance that maximises the evidence: MacKay (1992), Bayesian Interpolation.
"""

from collections.abc import Callable
from typing import Literal

import numpy as np

from causal_tools.estimation.adjusted.design import weighted_gram
from causal_tools.estimation.adjusted.newton import expit
from causal_tools.estimation.least_squares import Array, Numbers

Predictor = Callable[[Array], Array]
Link = Literal["identity", "logit", "log"]

_FREE, _STRAIGHT, _SQUARES, _PRODUCTS, _BY_ARM, _FIRST_CURVE = range(6)  # The groups.
_MOST_CURVES = 20
_MOST_PAIRED = 8  # The strongest covariates, all of whose pairs are tried.
_MOST_STRIKING = 20  # Other pairs, which must stand out by themselves.
_ROUNDS = 12


def straight(matrix: Array, target: Array, link: Link, repeats: float = 1) -> Predictor:
    """Here and below, `matrix` begins with a column of ones, and `repeats` rows tell as much as one independent row."""
    return _fitted(matrix, np.r_[_FREE, np.full(matrix.shape[1] - 1, _STRAIGHT)], target, link, repeats)


def curved(matrix: Array, target: Array, link: Link, repeats: float = 1) -> Predictor:
    expand, groups = _expansion(matrix, target)
    predict = _fitted(expand(matrix), groups, target, link, repeats)
    return lambda rows: predict(expand(rows))


def curved_together(matrix: Array, target: Array, arm: Numbers, link: Link, repeats: float = 1) -> Predictor:
    """One surface for both arms, and a straight difference between them. Predicts a column for each."""
    means = np.array([target[~arm].mean(), target[arm].mean()])
    expand, groups = _expansion(matrix, target - means[arm.astype(int)])
    share = arm.mean()
    groups = np.r_[groups, _FREE, np.full(matrix.shape[1] - 1, _BY_ARM)]
    predict = _fitted(np.hstack([expand(matrix), matrix * (arm - share)[:, None]]), groups, target, link, repeats)

    def both(rows: Array) -> Array:
        shared = expand(rows)
        return np.column_stack([predict(np.hstack([shared, rows * (side - share)])) for side in (0, 1)])

    return both


def _expansion(matrix: Array, target: Array) -> tuple[Predictor, Numbers]:
    """Add squares, products of pairs, and a broken line in each covariate."""
    size, width = matrix.shape
    low, high = matrix.min(axis=0), matrix.max(axis=0)
    slopes = np.linalg.solve(matrix.T @ matrix + np.eye(width), matrix.T @ (target - target.mean()))
    left = target - target.mean() - matrix @ slopes
    marked = matrix * left[:, None]
    surprise = np.abs(marked.T @ matrix) / np.sqrt((marked**2).T @ matrix**2 + 1e-300)
    strength = np.abs(slopes) * matrix.std(axis=0) * np.sqrt(size) / (left.std() + 1e-300) + np.diag(surprise)
    ranked = 1 + np.argsort(-strength[1:], kind="stable")

    paired = np.isin(np.arange(width), ranked[:_MOST_PAIRED])
    first, second = (side + 1 for side in np.triu_indices(width - 1, 1))
    stands_out = surprise[first, second] > np.sqrt(2 * np.log(width**2))
    stands_out[np.argsort(-surprise[first, second])[_MOST_STRIKING:]] = False
    chosen = paired[first] & paired[second] | stands_out
    bending = ranked[((matrix > low) & (matrix < high)).any(axis=0)[ranked]][:_MOST_CURVES]
    first, second = np.r_[bending, first[chosen]], np.r_[bending, second[chosen]]
    count = int(np.clip(size ** (1 / 3), 3, 10))
    knots = np.quantile(matrix[:, bending], np.linspace(0, 1, count + 2)[1:-1], axis=0).T.ravel()
    bent = np.repeat(bending, count)

    def bends(rows: Array) -> Array:
        return np.abs(rows[:, bent] - knots)

    # Each bend loses its straight part, so that shrinking it leaves the best straight line.
    centred, raw = matrix[:, bent] - matrix.mean(axis=0)[bent], bends(matrix)
    tilt = (centred * raw).sum(axis=0) / (centred**2).sum(axis=0)
    level = (raw - tilt * matrix[:, bent]).mean(axis=0)

    def expand(rows: Array) -> Array:
        held = np.clip(rows, low, high)  # A product is not followed past the rows that were seen.
        return np.hstack([rows, held[:, first] * held[:, second], bends(rows) - tilt * rows[:, bent] - level])

    sizes = [1, width - 1, len(bending), chosen.sum()]
    fixed = np.repeat([_FREE, _STRAIGHT, _SQUARES, _PRODUCTS], sizes)
    return expand, np.r_[fixed, _FIRST_CURVE + np.repeat(np.arange(len(bending)), count)]


def _fitted(basis: Array, groups: Numbers, target: Array, link: Link, repeats: float = 1) -> Predictor:
    size, width = basis.shape
    centre = target.mean() if link == "identity" else 0.0
    scale = {"identity": target.std() or 1.0, "logit": 1.0, "log": target.mean()}[link]
    target = (target - centre) / scale
    ceiling = np.log(3 * target.max()) if link == "log" else np.inf

    def mean_at(index: Array) -> Array:
        return index if link == "identity" else expit(index) if link == "logit" else np.exp(np.minimum(index, ceiling))

    def misfit(point: Array) -> float:
        mean = mean_at(basis @ point)
        if link == "logit":
            return float(-2 * np.log(np.where(target == 1, mean, 1 - mean)).sum() + penalties @ point**2)
        return float(((target - mean) ** 2).sum() + penalties @ point**2)

    coefficients, noise = np.zeros(width), 1.0 if link == "logit" else target.var() + 1e-12
    if link == "logit":
        coefficients[0] = np.log((target.sum() + 0.5) / (size - target.sum() + 0.5))
    variances = np.where(groups == _STRAIGHT, 0.3, 0.02)
    is_free, is_own = groups == _FREE, np.isin(groups, (_STRAIGHT, _SQUARES, _PRODUCTS, _BY_ARM))
    gram = basis.T @ basis
    for turn in range(_ROUNDS):
        mean = mean_at(basis @ coefficients)
        if link != "identity" and (turn < 4 or turn % 2):
            gram = weighted_gram(basis, mean * (1 - mean) if link == "logit" else mean**2)
        penalties = np.where(is_free, 1e-6, np.maximum(repeats * noise / variances, 1e-9 * size))
        inverse = np.linalg.inv(gram + np.diag(penalties))
        step = inverse @ (((target - mean) * (mean if link == "log" else 1)) @ basis - penalties * coefficients)
        if link != "identity":
            now = misfit(coefficients)
            step *= next((part for part in (1, 0.4, 0.1, 0.02) if misfit(coefficients + part * step) <= now), 0)
        coefficients = coefficients + step
        used = np.clip(1 - penalties * np.diag(inverse), 1e-9, 1)  # How far the rows, not the prior, set each.
        if link != "logit":
            noise = ((target - mean_at(basis @ coefficients)) ** 2).sum() / max(size - used.sum(), 1) + 1e-12
        shared = np.bincount(groups, coefficients**2)[groups] / np.bincount(groups, used)[groups]
        # A term may stray from its group's variance, so that one strong covariate is not shrunk with many idle ones.
        variances = np.clip(np.where(is_own, (coefficients**2 + shared) / (used + 1), shared), 1e-10, 100)
    return lambda rows: centre + scale * mean_at(rows @ coefficients)
