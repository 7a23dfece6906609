"""A linear or logistic regression on a variable's parents, written as a formula over inputs."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from causal_tools.estimation import least_squares
from causal_tools.estimation.results import CannotEstimate
from causal_tools.fitting.parts import Inputs
from causal_tools.fitting.sample import Sample
from causal_tools.fitting.terms import MAX_TERMS, Term, best_addition, matrix_of, products_of, terms_of
from causal_tools.language.distributions import Array

FEWEST_SPARE_ROWS = 8
_PRIOR_SD = 10  # In log odds for one standard deviation of a term. It matters only where a term splits the rows.
_MOST_STEPS = 60


@dataclass(frozen=True)
class Regression:
    terms: tuple[Term, ...]
    coefficients: Array  # The constant first.
    covariance: Array
    predicted: Array  # For each row: the mean, or the chance.
    added: tuple[Term, ...] = ()  # The squares and products among the terms.


def regression_of(
    sample: Sample, name: str, parents: Sequence[str], outcome: Array, seed: int, *, is_logistic: bool
) -> Regression:
    groups = [terms_of(sample, parent) for parent in parents]
    plain, added, candidates = [term for group in groups for term in group], list[Term](), products_of(groups)
    _require_enough(sample, name, plain)
    while True:
        terms = [*plain, *added]
        matrix = matrix_of(terms, sample.size)
        coefficients, covariance = (_logistic if is_logistic else _linear)(sample, matrix, outcome)
        predicted = target = matrix @ coefficients
        if is_logistic:  # The least squares problem that Newton's next step solves stands in for the likelihood.
            predicted = _chances(target)
            weights = np.maximum(predicted * (1 - predicted), 1e-3)
            target = target + (outcome - predicted) / weights
        else:
            target, weights = outcome - outcome.mean(), np.ones(sample.size)
        if not candidates or (best := best_addition(sample, terms, candidates, target, weights, seed)) is None:
            return Regression(tuple(terms), coefficients, covariance, predicted, tuple(added))
        added += candidates.pop(best)


def _require_enough(sample: Sample, name: str, terms: Sequence[Term]) -> None:
    words = sample.words([name])
    if len(terms) >= MAX_TERMS:
        raise CannotEstimate(
            f"The equation for {words} would need {len(terms) + 1} terms; the limit is {MAX_TERMS}. "
            "Merge some levels, or give it fewer causes."
        )
    if (cases := sample.cases) < len(terms) + FEWEST_SPARE_ROWS:
        raise CannotEstimate(f"{cases:,} separate cases are too few to fit an equation for {words}. Add rows.")
    matrix = matrix_of(terms, sample.size)[:, 1:]
    matrix = matrix - matrix.mean(axis=0)
    is_new = least_squares.independent(matrix.T @ matrix) & (np.ptp(matrix, axis=0) > 0)
    if not is_new.all():
        raise CannotEstimate(
            f"In the rows, {terms[is_new.argmin()].words} never varies apart from the other causes of {words}, so "
            "its own effect cannot be seen."
        )


def _linear(sample: Sample, matrix: Array, outcome: Array) -> tuple[Array, Array]:
    fit = least_squares.fit(matrix, outcome, clusters=None if sample.units is None else sample.units.values)
    # Inputs are normal, so each is widened until its 95% interval is Student's.
    widening = np.array([student(freedom) for freedom in fit.freedoms])
    return fit.coefficients, fit.covariance * np.outer(widening, widening)


def student(freedom: float) -> float:
    return least_squares.interval(0, 1, freedom)[1] / least_squares.interval(0, 1)[1]


def _chances(log_odds: Array) -> Array:
    return np.asarray(np.exp(-np.logaddexp(0, -log_odds)))


def _logistic(sample: Sample, matrix: Array, outcome: Array) -> tuple[Array, Array]:
    """Newton's method, under a prior that keeps the coefficients finite."""
    restoring = np.diag(1 / np.r_[1, matrix[:, 1:].std(axis=0)])
    restoring[0, 1:] = -matrix[:, 1:].mean(axis=0) * np.diag(restoring)[1:]
    scaled, prior = matrix @ restoring, np.eye(matrix.shape[1]) / _PRIOR_SD**2

    def loss(slopes: Array) -> float:
        return float(np.logaddexp(0, (1 - 2 * outcome) * (scaled @ slopes)).sum() + slopes @ prior @ slopes / 2)

    slopes = np.zeros(matrix.shape[1])
    for _ in range(_MOST_STEPS):
        chances = _chances(scaled @ slopes)
        covariance = np.linalg.inv((scaled.T * (chances * (1 - chances))) @ scaled + prior)
        step = covariance @ (scaled.T @ (outcome - chances) - prior @ slopes)
        if np.abs(step).max() < 1e-7:
            break
        before = loss(slopes)
        slopes = next((tried for k in range(30) if loss(tried := slopes + step / 2**k) <= before * (1 + 1e-12)), slopes)
    if sample.units is not None:
        units = np.unique(sample.units.values, return_inverse=True)[1]
        scores = np.column_stack([np.bincount(units, column * (outcome - chances)) for column in scaled.T])
        meat = scores.T @ scores * len(scores) / (len(scores) - 1) + prior
        covariance = covariance @ meat @ covariance * student(len(scores) - 1) ** 2
    return restoring @ slopes, restoring @ covariance @ restoring.T


def formulas_of(regression: Regression, subject: str, inputs: Inputs, unit: str | None = None) -> tuple[str, str]:
    """The formula, and the same with each coefficient's error.

    Inputs are drawn independently and coefficients err together, so each error is a sum over standard normal inputs.
    """
    labels = [f"weight of {term.words} in {subject}" for term in regression.terms] + [f"base of {subject}"]
    factors = [f" * {term.formula}" for term in regression.terms] + [""]
    order = [*range(1, len(labels)), 0]  # With the constant last, its own error is that at the rows' centre.
    loadings = _cholesky(regression.covariance[np.ix_(order, order)])
    errors = {at: inputs.error(f"error in the {label}") for at, label in enumerate(labels) if loadings[at, at]}
    plain, uncertain = [], []
    for label, factor, value, row in zip(labels, factors, regression.coefficients[order], loadings, strict=True):
        name = inputs.add(label, None, [float(value)], None if factor else unit)
        plain.append(name + factor)
        spread = "".join(f" + {row[at]:.9g} * {error}" for at, error in errors.items() if row[at])
        uncertain.append(f"({name}{spread}){factor}")
    return " + ".join([plain[-1], *plain[:-1]]), " + ".join(uncertain)


def _cholesky(covariance: Array) -> Array:
    """Also of a matrix that is singular, as that of an exact fit is."""
    left, lower = covariance.copy(), np.zeros_like(covariance)
    for at in range(len(left)):
        if left[at, at] > 1e-15 * covariance[at, at] > 0:
            lower[at:, at] = left[at:, at] / np.sqrt(left[at, at])
            left -= np.outer(lower[:, at], lower[:, at])
    return lower
