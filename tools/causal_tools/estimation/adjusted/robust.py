"""Cross-fitted doubly robust estimation, and its targeted form (TMLE)."""

from dataclasses import dataclass, replace

import numpy as np

from causal_tools.estimation.adjusted.design import Design
from causal_tools.estimation.adjusted.learners import cross_fit, make_folds
from causal_tools.estimation.adjusted.means import Arm, Means, Population, augmented, means_of, members
from causal_tools.estimation.adjusted.newton import expit, logit, minimise
from causal_tools.estimation.adjusted.sample import Sample
from causal_tools.estimation.least_squares import Array, Numbers

# Each fold trains the others' models, so their errors go together, which the rows' influences miss. In simulations of
# 50 to 150 independent units, that left the variance short by about this many parts in the number of units.
_SHARED_NOISE = 9


@dataclass(frozen=True)
class Assignment:
    """Who gets treated, and whose outcome gets recorded, as predicted from other folds."""

    folds: Numbers
    propensity: Array
    recording: Array | None  # Indexed [arm, row]. None if no outcome is missing.

    def chance(self, side: int) -> Array:
        """Of being in an arm with the outcome recorded."""
        chance = self.propensity if side else 1 - self.propensity
        return chance if self.recording is None else chance * self.recording[side]


def folds_of(sample: Sample, seed: int) -> Numbers:
    """To adjust for the unit itself, a model must see some of that unit's rows."""
    clusters = None if sample.adjusts_for_unit else sample.clusters
    return make_folds(sample.size, clusters, arms=None if sample.is_dose else sample.cause, seed=seed)


def predicted_by_fold(
    sample: Sample,
    target: Numbers,
    folds: Numbers,
    learner: str | None,
    seed: int,
    stage: str,
    *,
    arms: Numbers | None = None,
    is_yes_no: bool = False,
) -> Array:
    """Where whole units are treated, it is the number of units that limits what can be learnt of confounding."""
    clusters = sample.clusters if sample.is_treated_by_unit else None
    return cross_fit(
        sample.design,
        target,
        folds,
        arms=arms,
        clusters=clusters,
        is_yes_no=is_yes_no,
        learner=learner,
        seed=seed,
        stage=stage,
    )


def assignment_of(sample: Sample, learner: str | None, seed: int, *, is_randomised: bool = False) -> Assignment:
    folds = folds_of(sample, seed)

    def chances(target: Numbers, arms: Numbers | None, stage: str) -> Array:
        return predicted_by_fold(sample, target, folds, learner, seed, stage, arms=arms, is_yes_no=True)

    if is_randomised or not sample.design.terms:
        propensity = np.full(sample.size, sample.cause.mean())
    else:
        propensity = chances(sample.cause, None, "Modelling who was treated")[0]
    recording = None if sample.recorded.all() else chances(sample.recorded, sample.cause, "Modelling missing outcomes")
    return Assignment(folds, propensity, recording)


def predicted_outcomes(sample: Sample, folds: Numbers, learner: str | None, seed: int) -> Array:
    stage = "Modelling the outcome"
    return predicted_by_fold(
        sample, sample.outcome, folds, learner, seed, stage, arms=sample.cause, is_yes_no=sample.is_yes_no
    )


def inverse_weights(sample: Sample, assignment: Assignment, side: int, population: Population) -> Array:
    """Chances are floored as by Gruber and others (2022), so that no one row decides the answer."""
    source = sample.sources[side]
    floor = min(5 / np.sqrt(sample.size) / np.log(sample.size), source.mean() / 10)
    if population == ("untreated", "treated")[side]:
        return source / (1.0 if assignment.recording is None else np.maximum(assignment.recording[side], floor))
    weights = source / np.maximum(assignment.chance(side), floor)
    if population != "all":
        weights *= np.maximum(assignment.propensity if population == "treated" else 1 - assignment.propensity, 1e-12)
    return np.asarray(weights)


def doubly_robust(
    sample: Sample, population: Population, assignment: Assignment, predicted: Array, *, is_targeted: bool = False
) -> Means:
    target = members(sample, population)

    def arm(side: int) -> Arm:
        weights = inverse_weights(sample, assignment, side, population)
        guess = _targeted(sample, predicted[side], weights) if is_targeted else predicted[side]
        return augmented(sample, target, guess, weights)

    means = means_of(sample, map(arm, (0, 1)))
    return replace(means, covariance=means.covariance * (1 + _SHARED_NOISE / sample.unit_count))


def _targeted(sample: Sample, predicted: Array, weights: Array) -> Array:
    """Shift the predictions, within the outcome's range, until their weighted error is zero."""
    low, span = np.nanmin(sample.outcome), np.nanmax(sample.outcome) - np.nanmin(sample.outcome)
    offset = logit(np.clip((predicted - low) / span, 1e-4, 1 - 1e-4))

    def loss(shift: Array, rows: slice) -> tuple[float, Array, Array]:
        mean, seen = expit(offset[rows] + shift), np.nan_to_num((sample.outcome[rows] - low) / span)
        misfit = -weights[rows] @ (seen * np.log(mean) + (1 - seen) * np.log1p(-mean))
        return float(misfit), weights[rows] * (seen - mean), weights[rows] * mean * (1 - mean)

    return np.asarray(low + span * expit(offset + minimise(Design((), sample.size), loss).coefficients[0]))
