"""Pearl's front door, by regression: what the cause does to the mediators, times what they do to the outcome.

The mediators' effects may depend on the cause. The formula averages them over the cause as it is found, and with the
cause centred that average is their own coefficient. Curves enter as further mediators: their squares and products.
"""

from collections.abc import Sequence
from itertools import combinations_with_replacement

import numpy as np

from causal_tools.data.columns import Column
from causal_tools.errors import ProblemError
from causal_tools.estimation.designs.sample import (
    UNSEEN,
    Codes,
    clusters_of,
    complete,
    doses,
    leverages,
    p_value,
    terms,
    varying,
)
from causal_tools.estimation.least_squares import Array, Fit, fit, interval
from causal_tools.estimation.remarks import Remarks
from causal_tools.estimation.results import CannotEstimate, Effect
from causal_tools.wording import listed

_DRAWS = 20_000
_ROWS_PER_TERM = 10
_MOST_CURVED = 4  # Mediator terms; beyond this their products are too many.
_CURVE_LEVEL = 0.05
_LITTLE_ROOM = 0.1  # The share of a mediator's variance that the cause and covariates leave.


def front_door(
    cause: Column,
    outcome: Column,
    mediators: Sequence[Column],
    covariates: Sequence[Column] = (),
    *,
    units: Column | None = None,
    seed: int = 0,
) -> Effect:
    if not mediators:
        raise ProblemError("got no mediator. Name the columns through which the whole effect passes.")
    remarks, names = Remarks(), listed(column.name for column in mediators)
    keep = complete([cause, outcome, *mediators, *covariates, units], cause, remarks)
    dose, result = varying(doses(cause)[keep], cause.name), outcome.numbers()[keep]
    dose, clusters = dose - dose.mean(), clusters_of(units, keep)
    for column in mediators:
        varying(np.asarray(column.values[keep], dtype=np.float64), column.name)
    paths = _standardised(terms(mediators, keep))
    base = np.column_stack([np.ones(len(dose)), terms(covariates, keep), dose])
    # The cause stands in for what is hidden, which need not follow it in a straight line.
    controls = base if cause.kind == "binary" else np.column_stack([base, dose**2, dose**3])
    if len(dose) < controls.shape[1] + 2 * paths.shape[1] + _ROWS_PER_TERM:
        raise CannotEstimate("There are too few rows to fit both steps of the front door.")
    own = fit(base[:, :-1], dose).residuals
    if own.var() < 1e-10 * dose.var():
        raise CannotEstimate(f"The covariates determine {cause.name}, so no comparison is left. Use fewer.")
    _check_room(paths, controls, cause.name, names, remarks)
    paths = _with_curves(paths, dose, result, controls, clusters, remarks)
    second, count = _outcome_fit(paths, dose, result, controls, clusters), paths.shape[1]
    plain, crossed = slice(-2 * count, -count), slice(-count, None)
    if (second.kept[plain] & ~second.kept[crossed]).any():
        remarks.warnings.append(f"{names} does not vary at every {cause.name}, so its effect is assumed to carry over.")

    firsts = [fit(base, path) for path in paths.T]
    moves = np.array([first.coefficients[-1] for first in firsts])
    # The last score is that of the cause's mean, at which the mediators' effects are taken.
    scores = np.column_stack([*(own * first.residuals / (own @ own) for first in firsts), dose / len(dose)])
    if clusters is not None:
        scores = np.column_stack([np.bincount(clusters, column) for column in scores.T])
    leverage = leverages(own, clusters)
    if leverage.max() > UNSEEN or not np.isfinite(second.covariance).all():
        raise CannotEstimate("There are too few units on one side to tell an effect from noise.")
    spread = (scores.T / (1 - leverage)) @ scores * (len(dose) - 2) / (len(dose) - base.shape[1])

    # A product is skewed where either factor is unsure, so the interval is drawn and not a multiple of the error.
    rng = np.random.default_rng(seed)
    first_draws = _draws(np.append(moves, 0), spread, rng)
    second_draws = _draws(second.coefficients[-2 * count :], second.covariance[-2 * count :, -2 * count :], rng)
    slopes = second_draws[:, :count] + first_draws[:, -1:] * second_draws[:, count:]
    draws, value = (first_draws[:, :-1] * slopes).sum(axis=1), float(moves @ second.coefficients[plain])
    freedom = min(float(np.median(second.freedoms[plain])), 4 / float(leverage @ leverage))
    widening = interval(0, 1, freedom)[1] / interval(0, 1)[1]
    low, high = value + widening * (np.quantile(draws, [0.025, 0.975]) - value)
    assumption = (
        f"{cause.name} reaches {outcome.name} only through {names}, and nothing unmeasured drives {names} together "
        "with either of them."
    )
    population, span = f"all {remarks.amount('Rows used', len(dose))} rows", (float(low), float(high))
    method = "front-door regression"
    return remarks.on(Effect(value, span, population, method, len(dose), float(draws.std()), None, assumption))


def _standardised(matrix: Array) -> Array:
    return np.asarray((matrix - matrix.mean(axis=0)) / matrix.std(axis=0))


def _draws(mean: Array, covariance: Array, rng: np.random.Generator) -> Array:
    return rng.multivariate_normal(mean, covariance, _DRAWS, check_valid="ignore", method="eigh")


def _outcome_fit(paths: Array, dose: Array, outcome: Array, controls: Array, clusters: Codes | None) -> Fit:
    return fit(np.column_stack([controls, paths, paths * dose[:, None]]), outcome, clusters=clusters)


def _check_room(paths: Array, controls: Array, cause: str, names: str, remarks: Remarks) -> None:
    room = min(float(fit(controls, path).residuals.var()) for path in paths.T)
    if room < 1e-8:
        raise CannotEstimate(
            f"{cause}, with any covariates, determines {names}. The front door needs mediators that also vary alone."
        )
    words = f"The share of the variation in {names} that is its own is {remarks.amount('Own variation', room)}"
    passed = room >= _LITTLE_ROOM
    remarks.record("Overlap", passed, words + ("." if passed else ", so the answer leans on the shape of the fit."))


def _with_curves(
    paths: Array, dose: Array, outcome: Array, controls: Array, clusters: Codes | None, remarks: Remarks
) -> Array:
    """Adds squares and products, and then cubes, up to the last of them that clearly matters."""
    if paths.shape[1] > _MOST_CURVED:
        remarks.record("Straight lines", None, "There are too many mediators to look for curves in their effects.")
        return paths
    chosen = richer = paths
    products = [one * other for one, other in combinations_with_replacement(paths.T, 2)]
    for extra in (np.column_stack(products), paths**3):
        richer = np.column_stack([richer, extra])
        if len(dose) < _ROWS_PER_TERM * (controls.shape[1] + 2 * richer.shape[1]):
            break
        trial, last = _outcome_fit(richer, dose, outcome, controls, clusters), np.arange(-extra.shape[1], 0)
        added = [at for at in (*last, *(last - richer.shape[1])) if trial.kept[at]]
        chances = (p_value(trial.coefficients[at], trial.errors[at], trial.freedoms[at]) for at in added)
        if any(chance * len(added) < _CURVE_LEVEL for chance in chances):
            chosen = richer
    if chosen is not paths:
        remarks.notes.append("The outcome does not follow the mediators in a straight line, so a curve was fitted.")
    return chosen
