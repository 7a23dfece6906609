"""Estimators that make the arms alike: by weights, by matching, or by strata of the propensity."""

from collections.abc import Callable

import numpy as np

from causal_tools.estimation.adjusted.design import Mask
from causal_tools.estimation.adjusted.means import Arm, Means, Population, augmented, means_of, members
from causal_tools.estimation.adjusted.newton import Loss, Solution, bounded_exp, expit, logistic, minimise
from causal_tools.estimation.adjusted.regression import require_rows, straight_fit
from causal_tools.estimation.adjusted.sample import Sample
from causal_tools.estimation.adjusted.strata import arm_counts, stratum_weights
from causal_tools.estimation.least_squares import Array, Numbers, chunks
from causal_tools.estimation.results import CannotEstimate

_SLIGHT_PENALTY = 1e-6  # Keeps a fit finite where a rare level holds only one arm.


def weighted(sample: Sample, population: Population) -> Means:
    loss = logistic(sample.cause)
    return _inversely_weighted(sample, population, loss, minimise(sample.design, loss, penalty=_SLIGHT_PENALTY))


def balancing_score(sample: Sample, population: Population) -> Means:
    """The just-identified score of Imai and Ratkovic (2014), whose weights give the arms equal covariate totals."""

    def loss(index: Array, rows: slice) -> tuple[float, Array, Array]:
        sign = np.where(sample.cause[rows], 1.0, -1.0)
        odds = bounded_exp(-sign * index)  # Of being in the other arm.
        own = np.ones(len(index)) if population == "all" else 1.0 * (sample.cause[rows] == (population == "treated"))
        other = own if population == "all" else 1 - own
        return float((other * odds - own * sign * index).sum()), sign * (own + other * odds), other * odds

    return _inversely_weighted(sample, population, loss, _balanced(sample, loss))


def entropy_balanced(sample: Sample, population: Population) -> Means:
    """Hainmueller (2012): the most even weights that give each arm the population's covariate means."""
    target = members(sample, population)

    def arm(source: Mask) -> Arm:
        def loss(index: Array, rows: slice) -> tuple[float, Array, Array]:
            weights = bounded_exp(index) * source[rows]
            return float(weights.sum() - index @ target[rows]), target[rows] - weights, weights

        weights = bounded_exp(sample.design.times(_balanced(sample, loss).coefficients)) * source
        predicted, inflation, _ = straight_fit(sample, source, weights)
        return augmented(sample, target, predicted, weights, inflation**2)

    return means_of(sample, map(arm, sample.sources))


def matched(sample: Sample, population: Population) -> Means:
    """Each row takes its nearest in the other arm by propensity, with replacement. Rows that tie share the match."""
    index, target = _propensity_index(sample), members(sample, population)

    def weights(source: Mask) -> Array:
        distinct, which, ties = np.unique(index[source], return_inverse=True, return_counts=True)
        nearest = np.searchsorted((distinct[1:] + distinct[:-1]) / 2, np.sort(index[target & ~source]))
        uses = (target & source).astype(np.float64)
        uses[source] += (np.bincount(nearest, minlength=len(distinct)) / ties)[which]
        return uses

    return _corrected(sample, target, weights)


def stratified(sample: Sample, population: Population) -> Means:
    """Strata of the propensity, more of them in a longer table, and fewer until each holds both arms."""
    index, target = _propensity_index(sample), members(sample, population)
    for count in range(int(np.clip(sample.size ** (1 / 3), 5, 50)), 0, -1):
        strata = np.searchsorted(np.quantile(index[target], np.linspace(0, 1, count + 1)[1:-1]), index)
        if (arm_counts(sample, strata)[:, np.bincount(strata) > 0] >= 2).all():
            break
    return _corrected(sample, target, lambda source: stratum_weights(strata, target, source))


def _propensity_index(sample: Sample) -> Array:
    fit = minimise(sample.design, logistic(sample.cause), penalty=_SLIGHT_PENALTY)
    return sample.design.times(fit.coefficients).round(10)  # So that equal rows tie.


def _corrected(sample: Sample, target: Mask, weights: Callable[[Mask], Array]) -> Means:
    """A regression removes the differences that remain: Abadie and Imbens (2011)."""

    def arm(source: Mask) -> Arm:
        predicted, inflation, _ = straight_fit(sample, source)
        return augmented(sample, target, predicted, weights(source), inflation)

    return means_of(sample, map(arm, sample.sources))


def _balanced(sample: Sample, loss: Loss) -> Solution:
    solution = minimise(sample.design, loss)
    index = sample.design.times(solution.coefficients)
    gaps = sample.design.total(np.concatenate([loss(index[rows], rows)[1] for rows in chunks(sample.size)]))
    if not solution.has_settled or np.abs(gaps).max() > 1e-5 * sample.size:
        raise CannotEstimate(
            "No weights can make the two arms alike in every covariate. Use fewer covariates, or the default method."
        )
    return solution


def _inversely_weighted(sample: Sample, population: Population, loss: Loss, solution: Solution) -> Means:
    """Normalised weights. The error allows for their being fitted, which narrows it."""
    design = sample.design
    require_rows(sample.size, 2 * design.shape[1])
    index = design.times(solution.coefficients)
    pulls = np.concatenate([loss(index[rows], rows)[1] for rows in chunks(sample.size)])
    chance = expit(index)
    del index

    def through(fit: Solution, residuals: Numbers, slopes: Array) -> Array:
        return np.asarray(residuals * design.times(fit.inverse @ design.total(slopes)))

    def arm(side: int) -> Arm:
        source, inside = sample.sources[side], sample.cause == side
        weights = source / (chance if side else 1 - chance)
        if population != "all":
            weights *= chance if population == "treated" else 1 - chance
        recording = None
        if (inside & ~source).any():
            recording = minimise(design, logistic(source, inside), penalty=_SLIGHT_PENALTY)
            seen = expit(design.times(recording.coefficients))
            weights /= seen
        weights /= weights.sum()
        mean = float(weights[source] @ sample.outcome[source])
        direct = weights * np.where(source, sample.outcome - mean, 0)
        # How the log of a weight moves with the index.
        slopes = chance - side if population == "all" else (population == "treated") - side
        influence = direct + through(solution, pulls, direct * slopes)
        if recording is not None:
            influence += through(recording, (source - seen) * inside, direct * (seen - 1))
        return Arm(mean, influence / np.maximum(1 - weights * design.shape[1] / 2, 0.5), weights)

    return means_of(sample, map(arm, (0, 1)))
