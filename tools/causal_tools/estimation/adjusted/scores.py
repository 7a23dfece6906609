"""Each row's doubly robust score, whose mean over any group chosen by covariates is that group's effect."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from causal_tools.data.columns import Column
from causal_tools.estimation.adjusted import overlap, reporting
from causal_tools.estimation.adjusted.design import Mask
from causal_tools.estimation.adjusted.robust import assignment_of, inverse_weights, predicted_outcomes
from causal_tools.estimation.adjusted.sample import sample_of
from causal_tools.estimation.least_squares import Array, Numbers
from causal_tools.estimation.remarks import Remarks
from causal_tools.estimation.results import CannotEstimate, Check
from causal_tools.spec.findings import Figure


@dataclass(frozen=True)
class Scores:
    """One entry for each row given: NaN, or a fold of -1, where the row is not usable."""

    propensity: Array
    treated: Array  # The outcome predicted with the treatment.
    untreated: Array
    score: Array
    treated_score: Array  # Its mean is the outcome with the treatment.
    fold: Numbers
    usable: Mask  # False for a row with a gap in its cause or covariates, or with no counterparts in the other arm.
    warnings: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    checks: tuple[Check, ...] = ()
    figures: tuple[Figure, ...] = ()


def scores(
    cause: Column,
    outcome: Column,
    covariates: Sequence[Column],
    *,
    units: Column | None = None,
    is_randomised: bool = False,
    learner: str | None = None,
    seed: int = 0,
) -> Scores:
    remarks = Remarks()
    sample = sample_of(cause, outcome, covariates, units, is_randomised, remarks)
    if sample.is_dose:
        raise CannotEstimate(f"{cause.name} has many values, and this needs two. Name the two to compare, or a cutoff.")
    if reporting.is_still_randomised(sample, is_randomised, remarks):
        assignment = assignment_of(sample, learner, seed, is_randomised=True)
    else:
        overlap.refuse_a_rule(sample)
        scope = overlap.within_filled_levels(overlap.Scope(sample, "all"), remarks)
        scope = overlap.within_overlap(scope, lambda part: assignment_of(part, learner, seed), remarks, may_turn=False)
        assert scope.assignment is not None
        sample, assignment = scope.sample, scope.assignment
    predicted = predicted_outcomes(sample, assignment.folds, learner, seed)

    def corrected(side: int) -> Array:
        weights = inverse_weights(sample, assignment, side, "all")
        return np.asarray(predicted[side] + weights / weights.mean() * np.nan_to_num(sample.outcome - predicted[side]))

    def spread(values: Numbers, filler: float) -> Numbers:
        if sample.design.index is None:
            return values
        whole = np.full(len(cause.values), filler, dtype=values.dtype)
        whole[sample.design.index] = values
        return whole

    fold, treated_score = spread(assignment.folds, -1), corrected(1)
    return Scores(
        propensity=spread(assignment.propensity, np.nan),
        treated=spread(predicted[1], np.nan),
        untreated=spread(predicted[0], np.nan),
        score=spread(treated_score - corrected(0), np.nan),
        treated_score=spread(treated_score, np.nan),
        fold=fold,
        usable=fold >= 0,
        warnings=tuple(remarks.warnings),
        notes=tuple(remarks.notes),
        checks=tuple(remarks.checks),
        figures=tuple(remarks.figures),
    )
