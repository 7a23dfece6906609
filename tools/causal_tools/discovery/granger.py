"""Granger's test of whether one series helps to predict another.

A series that wanders gets further lags that are not tested, which keeps the test valid: Toda and Yamamoto (1995).
"""

from dataclasses import dataclass

import numpy as np

from causal_tools.data.columns import design_matrix
from causal_tools.discovery.series import Series, lagged
from causal_tools.estimation.least_squares import fit
from causal_tools.estimation.results import CannotEstimate
from causal_tools.language.distributions import Array

_MOST_CHOSEN = 8
_LEAST_FREEDOM = 10


@dataclass(frozen=True)
class Prediction:
    value: float
    p_value: float
    lags: int
    rows: int
    method: str
    notes: tuple[str, ...]
    statistic: float | None = None


def granger(series: Series) -> Prediction:
    """The value is the share of the squared forecast error that the predictor's past removes."""
    from scipy.special import fdtrc

    roots = max(map(series.unit_roots, series.columns))
    has_a_trend = bool(roots) or any(
        series.has_a_trend(c.numbers()) for c in series.columns if c.kind in ("number", "binary")
    )
    source, target = (column.numbers()[:, None] for column in series.columns[:2])
    known = (
        np.column_stack([target, design_matrix(series.columns[2:])[0].reshape(len(target), -1)])
        if series.columns[2:]
        else target
    )
    lags = series.lags or _chosen_lags(series, source, known, has_a_trend)
    rows = np.flatnonzero(series.depth >= lags + roots)
    held = np.column_stack(
        [lagged(known, rows, range(1, lags + roots + 1)), lagged(source, rows, range(lags + 1, lags + roots + 1))]
    )
    absorbed = len(np.unique(series.units[rows])) * (1 + has_a_trend)
    if len(rows) - absorbed - held.shape[1] - lags < _LEAST_FREEDOM:
        raise CannotEstimate("There are too few periods for so many lags. Use fewer lags or columns.")
    whole = np.column_stack([target[rows], held, lagged(source, rows, range(1, lags + 1))])
    whole = series.within_units(whole, rows, has_a_trend=has_a_trend)
    # Units may share a period's shocks.
    full = fit(whole[:, 1:], whole[:, 0], clusters=series.periods[rows] if series.units.max() else None)
    without, left = _squared_error(whole[:, 1:-lags], whole[:, 0]), float(full.residuals @ full.residuals)
    tested = np.flatnonzero(full.kept[-lags:]) + held.shape[1]
    if not len(tested) or without <= 1e-18 * len(rows) * target.var():
        raise CannotEstimate(
            "One of the two follows exactly from time or from the other columns, so there is nothing to test."
        )
    freedom = len(rows) - absorbed - int(full.kept.sum())
    statistic = max(without - left, 0) / len(tested) / max(left / freedom, 1e-18 * without)
    slopes = full.coefficients[tested]
    robust = (
        slopes @ np.linalg.pinv(full.covariance[np.ix_(tested, tested)]) @ slopes / len(tested)
        if left > 1e-12 * without
        else statistic
    )
    # The plain test errs where the spread changes, and the robust one where rows are few, so both must agree.
    few = min(freedom, float(full.freedoms[tested].min()))
    spare = max(few - len(tested) + 1, 1)  # Hotelling's allowance for an estimated covariance.
    p_value = max(fdtrc(len(tested), freedom, statistic), fdtrc(len(tested), spare, max(robust, 0) * spare / few))
    notes = [
        "A series may wander without returning, so the test is Toda and Yamamoto's, which allows for that."
    ] * bool(roots)
    notes += ["A straight trend in time was allowed for."] * has_a_trend
    return Prediction(
        max(1 - left / without, 0), float(p_value), lags, len(rows), "Granger's F test", tuple(notes), statistic
    )


def _squared_error(matrix: Array, outcome: Array) -> float:
    matrix = matrix / np.maximum(np.linalg.norm(matrix, axis=0), 1e-300)
    left = outcome - matrix @ np.linalg.lstsq(matrix, outcome)[0]
    return float(left @ left)


def _chosen_lags(series: Series, source: Array, known: Array, has_a_trend: bool) -> int:
    """Enough for the series' own past, by AIC. The predictor must earn more by BIC, lest that bias the test."""
    most = int(np.clip(min(series.depth.max() // 4, len(source) // (12 * (known.shape[1] + 1))), 1, _MOST_CHOSEN))
    rows = np.flatnonzero(series.depth >= most)
    periods = len(np.unique(series.periods[rows]))  # Units that move together are no more evidence than one.

    def best(values: Array, penalty: float) -> int:
        whole = np.column_stack([known[rows, 0], lagged(values, rows, range(1, most + 1))])
        whole, width = series.within_units(whole, rows, has_a_trend=has_a_trend), values.shape[1]
        errors = [_squared_error(whole[:, 1 : 1 + lags * width], whole[:, 0]) for lags in range(1, most + 1)]
        return 1 + int(np.argmin(periods * np.log(np.maximum(errors, 1e-300)) + penalty * width * np.arange(most)))

    return max(best(known, 2), best(np.column_stack([known, source]), float(np.log(periods))))
