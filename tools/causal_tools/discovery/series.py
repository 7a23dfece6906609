"""Columns as series in time: in order, evenly spaced, and with no lag across a gap or into another unit."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from causal_tools.data.columns import Column
from causal_tools.data.rows import rows_of
from causal_tools.discovery.dependence import unit_labels
from causal_tools.errors import ProblemError, TooLarge
from causal_tools.estimation.results import CannotEstimate
from causal_tools.estimation.terms import name_of
from causal_tools.language.arrows import ArrowQuestion
from causal_tools.language.distributions import Array
from causal_tools.problem import Problem

Index = NDArray[np.intp]
MOST_LAGS = 24
MOST_ROWS = 500_000
_FEWEST_PERIODS = 20
_MOST_TESTED = 2_000


@dataclass(frozen=True, eq=False)
class Series:
    columns: tuple[Column, ...]  # The predictor, what it may predict, and any others. Complete rows only.
    periods: Index
    units: Index
    depth: Index  # How many periods come before each row with no break.
    lags: int | None  # If the query names it.
    notes: tuple[str, ...]

    @property
    def longest_run(self) -> slice:
        end = int(np.argmax(self.depth))
        return slice(end - int(self.depth[end]), end + 1)

    def within_units(self, matrix: Array, rows: Index, *, has_a_trend: bool) -> Array:
        """Less each unit's own mean, and its own straight line in time."""
        units = self.units[rows]

        def sums(values: Array) -> Array:
            return np.array([np.bincount(units, column) for column in values.T], dtype=np.float64).T[units]

        sizes, time = np.bincount(units)[units, None], self.periods[rows, None].astype(np.float64)
        matrix, time = matrix - sums(matrix) / sizes, time - sums(time) / sizes
        return matrix - time * sums(time * matrix) / np.maximum(sums(time**2), 1e-300) if has_a_trend else matrix

    def has_a_trend(self, values: Array) -> bool:
        rows = np.arange(len(values))
        level, line = (self.within_units(values[:, None], rows, has_a_trend=trend).var() for trend in (False, True))
        return bool(level - line > level * min(0.05, 8 * (self.units.max() + 1) / len(values)))

    def unit_roots(self, column: Column) -> int:
        """How often it must be differenced to stop wandering. In doubt it wanders, which costs only a little power."""
        if column.kind != "number":
            return 0
        values = column.numbers()[self.longest_run][:_MOST_TESTED]
        return 0 if _dickey_fuller(values, "ct") < 0.01 else 1 if _dickey_fuller(np.diff(values), "c") < 0.1 else 2


def _dickey_fuller(values: Array, terms: str) -> float:
    from statsmodels.tsa.stattools import adfuller

    if np.ptp(values) == 0:
        return 0.0
    with warnings.catch_warnings(), np.errstate(all="ignore"):
        warnings.simplefilter("ignore")
        return float(adfuller(values, maxlag=min(8, len(values) // 10), regression=terms, autolag="BIC")[1])


def series_of(problem: Problem, question: ArrowQuestion) -> Series:
    if len(question.causes) != 1 or len(question.outcomes) != 1:
        raise ProblemError("name one column on each side of the arrow. Others to allow for go in adjust=[...].")
    if (when := question.option("time")) is None:
        raise ProblemError("the order of the rows is never used. Name the column that says when, as in time=week.")
    names = [
        name_of(problem, term)
        for term in (*question.causes, *question.outcomes, *(question.listed("adjust") or ()), when)
    ]
    if len(set(names)) < len(names):
        raise ProblemError(f"{max(names, key=names.count)} is named twice. Give each column one part.")
    rows = rows_of(problem, names, question.given, count="none", unit=question.option("unit"))
    if rows.size > MOST_ROWS:
        raise TooLarge(f"got {rows.size:,} rows; the limit is {MOST_ROWS:,}. Pick a span of time after a |.")
    time = rows[names[-1]]
    if time.kind in ("category", "text"):
        raise ProblemError(f"{time.name} holds words, whose order is not known. Give a column of dates or of numbers.")
    periods = _periods(time)
    is_a_panel = rows.units is not None and (question.option("unit") or len(np.unique(periods)) < rows.size)
    units = unit_labels(rows.units, rows.size) if is_a_panel else np.zeros(rows.size, dtype=np.intp)
    order = np.lexsort((periods, units))
    if ((np.diff(units[order]) == 0) & (np.diff(periods[order]) == 0)).any():
        raise ProblemError(
            f"several rows have the same {time.name}. Name what tells them apart with unit=, or pick one "
            "series after a |."
        )
    order = order[np.isfinite([rows[name].values[order] for name in names]).all(axis=0)]
    periods, units, places = periods[order], np.unique(units[order], return_inverse=True)[1], np.arange(len(order))
    starts = (np.diff(units, prepend=-1) != 0) | (np.diff(periods, prepend=np.nan) != 1)
    depth = places - np.maximum.accumulate(places * starts)
    if depth.max(initial=0) + 1 < _FEWEST_PERIODS:
        raise CannotEstimate(f"It needs {_FEWEST_PERIODS} evenly spaced periods in a row, with no gap or empty cell.")
    columns = tuple(rows[name].take(order) for name in names[:-1])
    for column in filter(lambda column: np.ptp(column.values) == 0, columns[:2]):
        raise CannotEstimate(f"The column {column.name} never changes.")
    gaps = int(starts.sum() - units.max() - 1)
    notes = [
        f"The series has {gaps:,} gap{'s' * (gaps > 1)}. Nothing was filled in, and no lag reaches across one."
    ] * bool(gaps)
    notes += [f"The {units.max() + 1:,} units are pooled, each about its own level."] * bool(units.max())
    return Series(
        columns,
        periods.astype(np.intp),
        units,
        depth,
        _lags(question),
        (*(rows.notes if is_a_panel or rows.units is None else ()), *notes),
    )


def _lags(question: ArrowQuestion) -> int | None:
    if (text := question.option("lags")) is None:
        return None
    if not (text.isdecimal() and len(text) < 4 and 1 <= int(text) <= MOST_LAGS):
        raise ProblemError(f"got lags={text:.80}. Give a whole number from 1 to {MOST_LAGS}.")
    return int(text)


def _periods(time: Column) -> Array:
    """Each row's count of steps from the start. Months differ in length, and working days skip the weekend."""
    values = time.numbers()
    times = np.unique(values[~np.isnan(values)])
    if len(times) < _FEWEST_PERIODS:
        raise CannotEstimate(f"It needs {_FEWEST_PERIODS} periods, and {time.name} has {len(times)}.")
    steps = np.diff(times)
    if time.kind == "date" and not (times % 1).any() and np.median(steps) == 1:
        days = times.astype(np.int64).astype("datetime64[D]")
        if np.is_busday(days).all():
            steps = np.busday_count(days[:-1], days[1:]).astype(np.float64)
    steps = steps / np.quantile(steps, 0.5, method="lower")
    if (steps < 0.85).any() or (np.abs(steps - steps.round()) > 0.15).mean() > 0.1:
        raise CannotEstimate(
            f"The values of {time.name} are not evenly spaced. Sum the rows by day, week or month first."
        )
    counts = np.concatenate([[0], np.cumsum(steps.round()), [np.nan]])
    return np.asarray(counts[np.searchsorted(times, values)])


def lagged(values: Array, rows: Index, lags: Sequence[int]) -> Array:
    """The columns at each lag in turn."""
    return np.column_stack([np.empty((len(rows), 0)), *(values[rows - lag] for lag in lags)])
