"""The outcome's mean in each arm, and its sampling error from each row's influence on it."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

import numpy as np

from causal_tools.estimation.adjusted.design import Mask
from causal_tools.estimation.adjusted.sample import Sample
from causal_tools.estimation.least_squares import Array, Numbers

Population = Literal["all", "treated", "untreated"]

_RARE = 5  # With fewer events than this, an arm's own spread says too little.


@dataclass(frozen=True)
class Arm:
    mean: float
    influence: Array  # Sums, over the rows, to the mean's error.
    weights: Array  # Of the rows whose outcomes stand for this arm. They sum to 1.


@dataclass(frozen=True)
class Means:
    values: Array  # Untreated, then treated.
    covariance: Array
    freedom: float
    weights: tuple[Array, ...] | None = None

    @property
    def difference(self) -> float:
        return float(self.values[1] - self.values[0])

    def error(self, slopes: Iterable[float] = (-1, 1)) -> float:
        """Of a function of the two means that has these slopes."""
        gradient = np.array(list(slopes))
        return float(np.sqrt(max(gradient @ self.covariance @ gradient, 0)))


def members(sample: Sample, population: Population) -> Mask:
    return np.ones(sample.size, dtype=bool) if population == "all" else sample.cause == (population == "treated")


def augmented(sample: Sample, target: Mask, predicted: Array, weights: Array, inflation: Array | float = 1) -> Arm:
    """The mean prediction for the target rows, corrected by the weighted mean of the model's errors.

    `inflation` undoes the shrinking of errors on the rows that a model was fitted to.
    """
    weights = weights / weights.sum()
    influence = np.where(sample.recorded, sample.outcome - predicted, 0)
    level, correction = float(predicted.mean(where=target)), float(weights @ influence)
    influence -= correction
    influence *= weights
    influence *= inflation
    influence += (predicted - level) * target / np.count_nonzero(target)
    return Arm(level + correction, influence, weights)


def means_of(sample: Sample, arms: Iterable[Arm]) -> Means:
    untreated, treated = arms
    first, second = (by_unit(arm.influence, sample.clusters) for arm in (untreated, treated))
    covariance = np.array([[first @ first, first @ second], [first @ second, second @ second]])
    if sample.clusters is not None:
        covariance *= len(first) / (len(first) - 1)
    values = np.array([untreated.mean, treated.mean])
    covariance = allowing_for_rarity(sample, covariance)
    return Means(values, covariance, freedom_of(second - first), (untreated.weights, treated.weights))


def allowing_for_rarity(sample: Sample, covariance: Array) -> Array:
    """An arm with hardly any events gets at least the variance of Agresti and Caffo (2000)."""
    floor = np.zeros(2)
    for side, rows in enumerate(sample.sources if sample.is_yes_no else ()):
        size, events = np.count_nonzero(rows), sample.outcome.sum(where=rows)
        if min(events, size - events) < _RARE:
            floor[side] = (events + 1) * (size - events + 1) / (size + 2) ** 3
    return np.asarray(covariance + np.diag(np.maximum(floor - np.diag(covariance), 0)))


def by_unit(influence: Array, clusters: Numbers | None) -> Array:
    return influence if clusters is None else np.asarray(np.bincount(clusters, influence), dtype=np.float64)


def freedom_of(influence: Array) -> float:
    """Satterthwaite's degrees of freedom, which are few where a few rows or units carry the variance."""
    squares = influence**2
    total, count = squares.sum(), len(squares)
    unsteadiness = squares @ squares - total**2 / count
    return float(min(count - 1, 2 * total**2 / unsteadiness) if unsteadiness > 0 else count - 1)
