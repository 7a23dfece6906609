"""Estimators that rest on a straight-line model of the outcome."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from causal_tools.data.columns import Column
from causal_tools.estimation import least_squares
from causal_tools.estimation.adjusted.design import Design, Mask
from causal_tools.estimation.adjusted.means import (
    Arm,
    Means,
    Population,
    allowing_for_rarity,
    augmented,
    means_of,
    members,
)
from causal_tools.estimation.adjusted.newton import expit, inverse_of, logistic, minimise
from causal_tools.estimation.adjusted.sample import Sample
from causal_tools.estimation.least_squares import Array, Fit, Numbers
from causal_tools.estimation.results import CannotEstimate

SPARE_ROWS = 2  # Beyond one for each term.


@dataclass(frozen=True)
class _WithCause:
    """The design with the cause last, where it is the column to go if the covariates determine it."""

    design: Design
    cause: Numbers

    @property
    def shape(self) -> tuple[int, int]:
        return self.design.size, self.design.shape[1] + 1

    def __getitem__(self, rows: slice) -> Array:
        return np.column_stack([self.design[rows], self.cause[rows]])


def coefficient_fit(sample: Sample) -> Fit:
    """Least squares on the rows with an outcome. The cause's coefficient is the last."""
    sample = sample.take(sample.recorded)
    require_rows(sample.size, sample.design.shape[1] + 1)
    fit = least_squares.fit(_WithCause(sample.design, sample.cause), sample.outcome, clusters=sample.clusters)
    if not fit.kept[-1]:
        raise determined(sample)
    return fit


def determined(sample: Sample) -> CannotEstimate:
    return CannotEstimate(
        f"{sample.cause_name} does not vary among rows that are alike in the covariates, so its effect cannot be told "
        "from theirs. An experiment would settle it."
    )


def require_rows(rows: int, terms: int) -> None:
    if rows < terms + SPARE_ROWS:
        raise CannotEstimate(
            f"There are too few rows ({rows}) to fit {terms} terms. Use fewer covariates, or find more rows."
        )


def coefficient_means(sample: Sample, fit: Fit) -> Means:
    centre = sample.design.total(np.full(sample.size, 1 / sample.size))
    points = np.array([[*centre, 0], [*centre, 1]])
    covariance = points @ fit.covariance @ points.T
    # The covariates' own mean is uncertain too, alike in both arms.
    covariance += sample.design.times(fit.coefficients[:-1]).var() / sample.size
    return Means(points @ fit.coefficients, allowing_for_rarity(sample, covariance), float(fit.freedoms[-1]))


def modified_means(sample: Sample, population: Population, modifiers: Sequence[Column]) -> Means:
    """One regression in which the effect varies with some covariates, averaged over the population."""
    matrix, target = sample.design[:], members(sample, population)
    columns = [None, *(term.column for term in sample.design.terms)]
    varying = matrix[:, [column is None or column in modifiers for column in columns]]
    whole = np.column_stack([matrix, varying * sample.cause[:, None]])[sample.recorded]
    require_rows(*whole.shape)
    seen = sample.take(sample.recorded)
    fit = least_squares.fit(whole, seen.outcome, clusters=seen.clusters)
    if not fit.kept[matrix.shape[1] :].all():
        raise determined(sample)
    centre, shift = matrix[target].mean(axis=0), varying[target].mean(axis=0)
    points = np.array([[*centre, *0 * shift], [*centre, *shift]])
    shared, own = np.split(fit.coefficients, [matrix.shape[1]])
    untreated = matrix[target] @ shared
    # The population's own covariates are a sample too.
    luck = np.cov([untreated, untreated + varying[target] @ own]) / len(untreated)
    covariance = allowing_for_rarity(sample, points @ fit.covariance @ points.T + luck)
    return Means(points @ fit.coefficients, covariance, float(fit.freedoms[matrix.shape[1]]))


def straight_fit(sample: Sample, source: Mask, weights: Array | None = None) -> tuple[Array, Array, Array]:
    """Fit one arm. Gives every row's prediction, the inflation of its error, and the inverse of the Gram matrix."""
    used = source if weights is None else weights
    require_rows(int(np.count_nonzero(used)), sample.design.shape[1])
    inverse = inverse_of(sample.design.gram(used))
    predicted = sample.design.times(inverse @ sample.design.total(np.where(source, sample.outcome, 0) * used))
    return predicted, leverage_inflation(sample.design, inverse, used), inverse


def leverage_inflation(design: Design, inverse: Array, weights: Numbers) -> Array:
    leverage = design.each(lambda block: ((block @ inverse) * block).sum(axis=1)) * weights
    return np.asarray(1 / np.sqrt(np.maximum(1 - leverage, 0.05)))


def standardised(sample: Sample, population: Population, *, is_logistic: bool) -> Means:
    """Fit each arm apart, and average both fits over the population. For a trial this is Lin's (2013) estimator."""
    target, design = members(sample, population), sample.design

    def arm(source: Mask) -> Arm:
        if not is_logistic:
            predicted, inflation, inverse = straight_fit(sample, source)
            weights = design.times(inverse @ design.total(target)) * source
            return augmented(sample, target, predicted, weights, inflation)
        require_rows(int(np.count_nonzero(source)), design.shape[1])
        # The slight penalty keeps the fit finite where a covariate separates the outcomes.
        fit = minimise(design, logistic(sample.outcome, source), penalty=1e-3)
        predicted = expit(design.times(fit.coefficients))
        slopes = predicted * (1 - predicted)
        weights = design.times(fit.inverse @ design.total(slopes * target)) * source / np.count_nonzero(target)
        mean = float(predicted.mean(where=target))
        errors = np.where(source, sample.outcome - predicted, 0)
        errors *= leverage_inflation(design, fit.inverse, slopes * source)
        influence = weights * errors + (predicted - mean) * target / np.count_nonzero(target)
        return Arm(mean, influence, weights / weights.sum())

    return means_of(sample, map(arm, sample.sources))
