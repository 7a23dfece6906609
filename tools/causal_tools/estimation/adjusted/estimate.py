"""The effect of one column on another, adjusted for measured covariates."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from causal_tools import progress
from causal_tools.data.columns import Column
from causal_tools.errors import ProblemError, unknown
from causal_tools.estimation.adjusted import checks, dose, overlap, reporting, robust, weighting
from causal_tools.estimation.adjusted.design import design_of
from causal_tools.estimation.adjusted.learners import learner_named
from causal_tools.estimation.adjusted.means import Means, Population, members
from causal_tools.estimation.adjusted.overlap import Scope
from causal_tools.estimation.adjusted.ratios import add_ratios
from causal_tools.estimation.adjusted.regression import (
    coefficient_fit,
    coefficient_means,
    modified_means,
    require_rows,
    standardised,
)
from causal_tools.estimation.adjusted.sample import Sample, sample_of
from causal_tools.estimation.adjusted.sensitivity import AdjustedEffect
from causal_tools.estimation.adjusted.strata import exactly_standardised, strata_of
from causal_tools.estimation.least_squares import interval
from causal_tools.estimation.remarks import Remarks
from causal_tools.estimation.results import CannotEstimate, Effect

_WORDS = {
    "doubly_robust": "cross-fitted doubly robust estimation",
    "tmle": "cross-fitted targeted maximum likelihood",
    "regression": "least squares",
    "standardisation": "standardisation over a regression in each arm",
    "weighting": "inverse propensity weighting",
    "matching": "propensity matching",
    "strata": "propensity strata",
    "entropy": "entropy balancing",
    "cbps": "weighting by a covariate-balancing propensity score",
}
METHODS = tuple(_WORDS)
_BY_WEIGHTS = {
    "weighting": weighting.weighted,
    "matching": weighting.matched,
    "strata": weighting.stratified,
    "entropy": weighting.entropy_balanced,
    "cbps": weighting.balancing_score,
}
_ROWS_TO_LEARN = 20  # In each arm. With fewer, the default is least squares.
_ROWS_A_TERM = 5  # In each arm of a trial, for each to have slopes of its own.


def estimate(
    cause: Column,
    outcome: Column,
    covariates: Sequence[Column],
    *,
    units: Column | None = None,
    is_randomised: bool = False,
    population: Population | None = None,
    method: str | None = None,
    learner: str | None = None,
    seed: int = 0,
    with_checks: bool = True,
    modifiers: Sequence[Column] = (),
) -> Effect:
    """Treated against untreated, or one unit more of a cause that is a number. Raises CannotEstimate."""
    sample, is_randomised, remarks = _opened(cause, outcome, covariates, units, is_randomised, method, learner)
    if population not in (None, *(populations := ("all", "treated", "untreated"))):
        raise ProblemError(unknown("population", str(population), populations))
    if sample.is_dose:
        if modifiers:
            raise ProblemError(f"a product with {cause.name} in adjust needs a cause with two values. Remove it.")
        if population not in (None, "all"):
            raise CannotEstimate(f"{cause.name} has many values, so no rows are the {population}. Name a cutoff.")
        options = dose.Options(_is_straight(sample, method, is_randomised), is_randomised, learner, seed, with_checks)
        return remarks.on(dose.slope(sample, options, remarks))

    scope = Scope(sample, population or "all")
    if modifiers:
        if not is_randomised:
            overlap.refuse_a_rule(sample)
            scope = overlap.over_all_rows(scope, partial(robust.assignment_of, learner=learner, seed=seed), remarks)
        means, words = modified_means(scope.sample, scope.population, modifiers), "standardisation over one regression"
    else:
        scope, means, words = _compared(scope, is_randomised, method, learner, seed, remarks)
    effect = AdjustedEffect(
        means.difference,
        interval(means.difference, means.error(), means.freedom),
        _population_words(scope, len(cause.values), remarks),
        words,
        scope.sample.size,
        means.error(),
        (float(means.values[1]), float(means.values[0])),
    )
    if sample.is_yes_no:
        add_ratios(means, remarks)
    if with_checks:
        if scope.sample.design.terms:
            check, table = checks.balance(scope.sample, means)
            remarks.checks.append(check)
            remarks.tables.append(table)
        del means
        if not scope.sample.recorded.all():
            remarks.checks.append(checks.missing_outcomes(scope.sample, scope.population))
        effect = reporting.checked(effect, scope.sample, is_randomised, seed, remarks)
    return remarks.on(effect)


def dose_response(
    cause: Column,
    outcome: Column,
    covariates: Sequence[Column],
    *,
    between: tuple[float, float],
    units: Column | None = None,
    is_randomised: bool = False,
    method: str | None = None,
    learner: str | None = None,
    seed: int = 0,
    with_checks: bool = True,
) -> Effect:
    """The mean outcome at the second dose, less that at the first. Raises CannotEstimate outside the support."""
    sample, is_randomised, remarks = _opened(cause, outcome, covariates, units, is_randomised, method, learner)
    if not sample.is_dose:
        raise CannotEstimate(f"{cause.name} has only two values, so there is no curve. Compare those two.")
    options = dose.Options(_is_straight(sample, method, is_randomised), is_randomised, learner, seed, with_checks)
    return remarks.on(dose.contrast(sample, between, options, remarks))


def quick(
    cause: Column, outcome: Column, covariates: Sequence[Column], units: Column | None = None
) -> tuple[float, float]:
    """The least-squares coefficient and its standard error, with no diagnostics. Raises CannotEstimate."""
    fit = coefficient_fit(sample_of(cause, outcome, covariates, units, False, Remarks()))
    return float(fit.coefficients[-1]), float(fit.errors[-1])


def _opened(
    cause: Column,
    outcome: Column,
    covariates: Sequence[Column],
    units: Column | None,
    is_randomised: bool,
    method: str | None,
    learner: str | None,
) -> tuple[Sample, bool, Remarks]:
    if method is not None and method not in METHODS:
        raise ProblemError(unknown("method", method, METHODS))
    learner_named(learner)
    progress.report("Looking over the rows")
    remarks = Remarks()
    sample = sample_of(cause, outcome, covariates, units, is_randomised, remarks)
    return sample, reporting.is_still_randomised(sample, is_randomised, remarks), remarks


def _is_straight(sample: Sample, method: str | None, is_randomised: bool) -> bool:
    if method not in (None, "regression", "doubly_robust"):
        raise CannotEstimate(
            f"The method {method} compares two arms, and {sample.cause_name} has many values. "
            "Use regression or the default, or name a cutoff."
        )
    return method == "regression" or (is_randomised and method is None)


def _compared(
    scope: Scope, is_randomised: bool, method: str | None, learner: str | None, seed: int, remarks: Remarks
) -> tuple[Scope, Means, str]:
    """Choose the method, settle whom it can answer for, and run it."""
    sample = scope.sample
    if method == "regression" and scope.population != "all" and sample.design.terms:
        remarks.notes.append("One coefficient cannot tell the treated from the rest, so each arm has its own fit.")
        method = "standardisation"
    if not sample.design.terms or (is_randomised and method is None):
        return _without_confounding(scope, is_randomised, method, remarks)

    assign = partial(robust.assignment_of, learner=learner, seed=seed, is_randomised=is_randomised)
    strata = strata_of(sample) if method is None else None
    if not is_randomised:
        overlap.refuse_a_rule(sample)
    if strata is not None:
        scope, strata = overlap.within_exact_strata(scope, strata, remarks)
        return scope, exactly_standardised(scope.sample, scope.population, strata), "exact standardisation"
    require_rows(int(sample.recorded.sum()), sample.design.shape[1] + 1)
    if method is None:
        method = "regression" if _is_small(sample) and scope.population == "all" else "doubly_robust"
    if method == "regression":
        return _by_coefficient(scope if is_randomised else overlap.over_all_rows(scope, assign, remarks), remarks)
    if not is_randomised:
        scope = overlap.within_overlap(overlap.within_filled_levels(scope, remarks), assign, remarks)

    sample, population = scope.sample, scope.population
    if method in ("doubly_robust", "tmle"):
        assignment = scope.assignment or assign(sample)
        predicted = robust.predicted_outcomes(sample, assignment.folds, learner, seed)
        means = robust.doubly_robust(sample, population, assignment, predicted, is_targeted=method == "tmle")
        return replace(scope, assignment=None), means, _WORDS[method]
    scope = replace(scope, assignment=None)
    progress.report("Making the arms alike")
    if method == "standardisation":
        return scope, standardised(sample, population, is_logistic=sample.is_yes_no), _WORDS[method]
    return scope, _BY_WEIGHTS[method](sample, population), _WORDS[method]


def _is_small(sample: Sample) -> bool:
    if sample.is_treated_by_unit and sample.unit_count < 2 * _ROWS_TO_LEARN:
        return True
    return sample.smaller_arm < _ROWS_TO_LEARN and sample.size < 10 * _ROWS_TO_LEARN


def _without_confounding(
    scope: Scope, is_randomised: bool, method: str | None, remarks: Remarks
) -> tuple[Scope, Means, str]:
    sample, width = scope.sample, scope.sample.design.shape[1]
    if method == "regression":
        return _by_coefficient(scope, remarks)
    words = "a randomised comparison" if is_randomised else "a plain comparison of means"
    if width > 1 and sample.smaller_arm >= _ROWS_A_TERM * width:
        return scope, standardised(sample, scope.population, is_logistic=False), f"{words}, with Lin's adjustment"
    if width > 1 and np.count_nonzero(sample.recorded) >= _ROWS_A_TERM * width:
        return scope, coefficient_means(sample, coefficient_fit(sample)), f"{words}, adjusted by least squares"
    if width > 1:
        remarks.notes.append("There are too few rows to gain from the covariates, which a trial does not need.")
        scope = replace(scope, sample=replace(sample, covariates=(), design=design_of((), sample.size)))
    return scope, coefficient_means(scope.sample, coefficient_fit(scope.sample)), words


def _by_coefficient(scope: Scope, remarks: Remarks) -> tuple[Scope, Means, str]:
    reporting.add_fit(fit := coefficient_fit(scope.sample), remarks)
    if scope.sample.design.terms:
        remarks.notes.append("One coefficient is the average effect only if the effect is much the same for all rows.")
    return scope, coefficient_means(scope.sample, fit), _WORDS["regression"]


def _population_words(scope: Scope, given: int, remarks: Remarks) -> str:
    count = int(np.count_nonzero(members(scope.sample, scope.population)))
    rows = f"{remarks.amount('Rows in the population', count)} {scope.population} rows".replace(" all ", " ")
    if scope.is_narrowed:
        return f"the {rows} that have counterparts in the other arm"
    return (
        f"the {rows}" if scope.population != "all" else f"all {rows}" if count == given else f"the {rows} with no gaps"
    )
