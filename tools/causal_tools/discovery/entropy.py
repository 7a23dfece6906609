"""Transfer entropy (Schreiber, 2000): what one series' past tells of another's next step, beyond that one's own past.

Numbers are cut into thirds. Surrogates shift the predictor in time, which keeps its own rhythm and breaks the link.
"""

from collections.abc import Sequence

import numpy as np

from causal_tools.data.columns import Column
from causal_tools.discovery.granger import Prediction
from causal_tools.discovery.series import Index, Series, lagged
from causal_tools.estimation.results import CannotEstimate
from causal_tools.language.distributions import Array

SURROGATES = 199
_BINS = 3
_OWN_LAGS = 4
_FEWEST_ROWS = 50
_ROWS_PER_CELL = 2


def transfer_entropy(series: Series, seed: int) -> Prediction:
    """The value is in bits, less what the surrogates get by chance."""
    lags, roots = series.lags or 1, [series.unit_roots(column) for column in series.columns]
    steady = [_steady(series, column, order) for column, order in zip(series.columns, roots, strict=True)]
    is_a_number = series.columns[1].kind == "number"
    reach = max(lags, _OWN_LAGS * is_a_number)
    rows = np.flatnonzero(series.depth >= reach + max(roots))
    if len(rows) < _FEWEST_ROWS:
        raise CannotEstimate(f"It needs {_FEWEST_ROWS} periods that have a past. With fewer, try granger().")
    following = steady[1][rows]
    if is_a_number:  # Thirds hide much of its own past, and a predictor that merely echoes that would get the credit.
        numbers = [
            values for values, column in zip(steady[1:], series.columns[1:], strict=True) if column.kind != "category"
        ]
        own = np.column_stack([np.ones(len(rows)), lagged(np.column_stack(numbers), rows, range(1, reach + 1))])
        following = following - own @ np.linalg.lstsq(own, following)[0]
        if following.std() <= 1e-9 * series.columns[1].values.std():
            raise CannotEstimate(
                f"The column {series.columns[1].name} follows exactly from its past, so there is nothing to test."
            )
    pasts = [
        [_coded(values[rows - lag], column) for lag in range(1, lags + 1)]
        for values, column in zip(steady, series.columns, strict=True)
    ]
    future, source = _coded(following, series.columns[1]), _joint(pasts[0])
    known = _joint([past for own_past in pasts[1:] for past in own_past])
    if (future.max() + 1) * (source.max() + 1) * (known.max() + 1) * _ROWS_PER_CELL > max(
        len(rows), 27 * _ROWS_PER_CELL
    ):
        raise CannotEstimate(
            "There are too few periods for so many combinations. Use fewer lags or columns, or try granger()."
        )
    both = _joint([future, known])

    def information(past: Index) -> float:
        return _uncertainty(known, past) - _uncertainty(both, past) + _uncertainty(both) - _uncertainty(known)

    units = np.unique(series.units[rows], return_inverse=True)[1]
    sizes, firsts = np.bincount(units)[units], np.searchsorted(units, units)
    shifts = 1 + np.random.default_rng(seed).permutation(sizes.max() - 1)[:SURROGATES]
    if len(shifts) < 20:
        raise CannotEstimate("No unit has periods enough to shift in time. Try granger().")
    chance = np.array(
        [information(source[firsts + (np.arange(len(rows)) - firsts + shift) % sizes]) for shift in shifts]
    )
    found = information(source)
    p_value = (1 + int((chance >= found - 1e-12).sum())) / (1 + len(shifts))
    notes = [
        f"{c.name} may wander without returning, so its changes were used."
        for c, order in zip(series.columns, roots, strict=True)
        if order
    ]
    notes += ["Numbers were cut into thirds, which understates the information."] * any(
        c.kind == "number" for c in series.columns[:2]
    )
    method = f"transfer entropy, against {len(shifts)} copies shifted in time"
    return Prediction(max(found - float(chance.mean()), 0), p_value, lags, len(rows), method, tuple(notes))


def _steady(series: Series, column: Column, roots: int) -> Array:
    values = np.asarray(column.values, dtype=np.float64)
    if column.kind != "number":
        return values
    values = np.concatenate([np.zeros(roots), np.diff(values, roots)])
    rows = np.flatnonzero(series.depth >= roots)
    has_a_trend = not roots and series.has_a_trend(values)
    values[rows] = series.within_units(values[rows, None], rows, has_a_trend=has_a_trend)[:, 0]
    return values


def _coded(values: Array, column: Column) -> Index:
    if column.kind in ("number", "date"):
        cuts = np.quantile(values, np.arange(1, _BINS) / _BINS, method="lower")
        return _joint([np.searchsorted(cuts, values) + (values == values.max()) * (cuts[-1] == values.max())])
    return _joint([values.astype(np.intp)])


def _joint(codes: Sequence[Index]) -> Index:
    joint = np.zeros(len(codes[0]), dtype=np.intp)
    for code in codes:
        joint = np.unique(joint * (code.max() + 1) + code, return_inverse=True)[1]
    return joint


def _uncertainty(one: Index, other: Index | None = None) -> float:
    counts = np.bincount(one if other is None else one * (other.max() + 1) + other)
    shares = counts[counts > 0] / len(one)
    return float(-shares @ np.log2(shares))
