"""Exact standardisation, for covariates that sort the rows into a few strata."""

from collections.abc import Iterable

import numpy as np

from causal_tools.data.columns import Column
from causal_tools.estimation.adjusted.design import Mask, glance
from causal_tools.estimation.adjusted.means import Arm, Means, Population, augmented, means_of, members
from causal_tools.estimation.adjusted.sample import FEWEST, Sample
from causal_tools.estimation.least_squares import Array, Numbers

_MOST_VALUES = 10  # A column of numbers with no more than these is discrete.
_MOST_STRATA = 500
_ALWAYS_FEW = 4
_ROWS_EACH = 25
_PLAINLY_EMPTY = 5  # A stratum lacks an arm by more than chance if it should have had so many rows of it.


def codes_of(sample: Sample, column: Column) -> Numbers | None:
    """A whole number for each row's value, or None if the column is not discrete."""
    is_numeric = column.kind in ("number", "date")
    if is_numeric and len(set(column.values[:: max(1, len(column.values) // 30)].tolist())) > 2 * _MOST_VALUES:
        return None
    values = sample.design.values(column)
    if not is_numeric:
        return np.asarray(np.nan_to_num(values, nan=len(column.levels)).astype(np.int32))
    if len(np.unique(glance(values))) > _MOST_VALUES or len(distinct := np.unique(values)) > _MOST_VALUES:
        return None
    return np.searchsorted(distinct, values)


def strata_of(sample: Sample) -> Numbers | None:
    """Each row's stratum, if the strata are few and each is either filled or plainly without an arm."""
    strata = np.zeros(sample.size, dtype=np.intp)
    for column in sample.covariates:
        if (codes := codes_of(sample, column)) is None:
            return None
        strata = strata * (codes.max() + 1) + codes
        strata = (np.cumsum(np.bincount(strata) > 0) - 1)[strata]
        if strata.max() >= min(_MOST_STRATA, max(_ALWAYS_FEW, sample.size / _ROWS_EACH)):
            return None
    counts = arm_counts(sample, strata)
    is_settled = (counts >= FEWEST).all(axis=0) | plainly_empty(sample, strata).any(axis=0)
    return strata if strata.max() < _ALWAYS_FEW or is_settled.all() else None


def arm_counts(sample: Sample, strata: Numbers) -> Numbers:
    return np.array([np.bincount(strata[source], minlength=strata.max() + 1) for source in sample.sources])


def plainly_empty(sample: Sample, strata: Numbers) -> Mask:
    """Indexed [arm, stratum]."""
    counts = arm_counts(sample, strata)
    expected = np.outer(counts.sum(axis=1) / sample.size, np.bincount(strata))
    return np.asarray((counts == 0) & (expected >= _PLAINLY_EMPTY))


def stratum_weights(strata: Numbers, target: Mask, source: Mask) -> Array:
    return np.asarray((np.bincount(strata, target) / np.maximum(np.bincount(strata, source), 1))[strata] * source)


def exact_predictions(sample: Sample, strata: Numbers) -> Iterable[Array]:
    for source, counts in zip(sample.sources, arm_counts(sample, strata), strict=True):
        yield (np.bincount(strata, np.where(source, sample.outcome, 0)) / np.maximum(counts, 1))[strata]


def exactly_standardised(sample: Sample, population: Population, strata: Numbers) -> Means:
    target = members(sample, population)

    def arm(source: Mask, predicted: Array) -> Arm:
        counts = np.bincount(strata, source)
        inflation = np.sqrt(counts / np.maximum(counts - 1, 1))[strata]
        result = augmented(sample, target, predicted, stratum_weights(strata, target, source), inflation)
        # A row alone in its stratum shows no spread, so it is given its arm's.
        alone = np.flatnonzero(source & (counts == 1)[strata])
        result.influence[alone] += result.weights[alone] * sample.outcome[source].std(ddof=1)
        return result

    return means_of(sample, map(arm, sample.sources, exact_predictions(sample, strata)))
