"""Test whether two columns of any kind are independent once others are held fixed.

Each is reduced to what the others do not predict, and the products of what is left are summed by unit: the
generalised covariance measure of Shah and Peters (2020). Squares give it power against curved dependence.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from causal_tools.data.columns import Column
from causal_tools.language.distributions import Array

_FEWEST_ROWS = 20
_FEWEST_UNITS = 8
_MOST_LEVELS = 20  # Of a column under test. The rarer ones are pooled.
_MOST_TERMS = 120
_ROWS_PER_TERM = 10


@dataclass(frozen=True)
class Dependence:
    p_value: float
    size: float  # The clearest partial correlation, without its sign.
    error: float  # The standard error of the plainest one.
    parts: int  # How many correlations were tried. The p-value allows for them.

    def detectable(self, level: float) -> float:
        """The partial correlation that would be found four times in five."""
        from scipy.special import ndtri

        return min(1.0, float(ndtri(0.8) - ndtri(level / self.parts / 2)) * self.error)


def dependence(one: Column, other: Column, given: Sequence[Column], units: Column | None = None) -> Dependence | None:
    """None if the rows are too few, or if what is held fixed leaves one of the two nothing to vary."""
    from scipy.special import stdtr

    whole = np.flatnonzero(np.isfinite([column.values for column in (one, other, *given)]).all(axis=0))
    labels = unit_labels(units, len(one.values))[whole]
    count = len(np.unique(labels))
    if len(whole) < _FEWEST_ROWS or count < _FEWEST_UNITS:
        return None
    held = _flexible([column.take(whole) for column in given], len(whole), count)
    if held is None:
        return None
    squares, axes = np.linalg.eigh(held.T @ held)
    axes = (axes / np.sqrt(np.maximum(squares, 1e-300)))[:, squares > 1e-11 * squares[-1]]

    def left_of(column: Column) -> list[tuple[bool, Array]]:
        features, is_curve = _features(column.take(whole))
        left = features - held @ (axes @ (axes.T @ (held.T @ features)))
        varies = left.var(axis=0) > 1e-4 * features.var(axis=0) + 1e-20
        return [
            (is_curve[at], left[:, at] / left[:, at].std())
            for at in np.flatnonzero(varies & varies[~np.array(is_curve)].any())
        ]

    others = left_of(other)
    products = [a * b for curved, a in left_of(one) for bent, b in others if not (curved and bent)]
    if not products:
        return None
    sizes = np.abs([product.mean() for product in products])
    # The spread is never taken as less than independent rows would give: two rare events may never be seen together.
    spreads = np.array([max(float((np.bincount(labels, p - p.mean()) ** 2).sum()), len(whole)) for p in products])
    errors = np.sqrt(spreads * count / max(count - axes.shape[1], count / 2)) / len(whole)
    clearest = int(np.argmax(sizes / errors))
    p_value = 2 * len(products) * float(stdtr(count - 1, -sizes[clearest] / errors[clearest]))
    return Dependence(min(p_value, 1.0), float(sizes[clearest]), float(errors[0]), len(products))


def unit_labels(units: Column | None, size: int) -> NDArray[np.intp]:
    """A row with no unit is its own."""
    if units is None:
        return np.arange(size)
    return np.unique(units.values, return_inverse=True, equal_nan=False)[1]


def _is_words(column: Column) -> bool:
    return column.kind in ("category", "text")


def _standard(values: NDArray[np.floating]) -> Array:
    centred = values.astype(np.float64) - values.mean(dtype=np.float64)
    return np.asarray(centred / (centred.std() or 1))


def _indicators(codes: NDArray[np.number], most: int | None = None) -> Array:
    levels, counts = np.unique(codes, return_counts=True)
    return np.asarray(codes[:, None] == levels[np.argsort(-counts, kind="stable")[:most]], dtype=np.float64)


def _features(column: Column) -> tuple[Array, list[bool]]:
    """With whether each is a curve."""
    if _is_words(column):
        indicators = _indicators(column.values, _MOST_LEVELS)
        return indicators, [False] * indicators.shape[1]
    values = _standard(column.values)
    if column.kind == "binary":
        return values[:, None], [False]
    low, high = np.quantile(values, [0.005, 0.995])  # One wild value must not hide all else.
    values = _standard(np.clip(values, low, high)) if low < high else values
    return np.column_stack([values, np.minimum(values**2, 9)]), [False, True]


def _flexible(given: Sequence[Column], size: int, units: int) -> Array | None:
    """Terms for what is held fixed: as many bends and products as the rows can bear."""
    room = min(_MOST_TERMS, max(units, size // 5) // _ROWS_PER_TERM)
    if not given:
        return np.ones((size, 1))
    if all(column.kind == "binary" or _is_words(column) for column in given):
        cells = np.unique([column.values for column in given], axis=1, return_inverse=True)[1].ravel()
        if cells.max() < room:
            return _indicators(cells)
    if sum(len(np.unique(column.values)) if _is_words(column) else 1 for column in given) > min(
        size / 3, 3 * _MOST_TERMS
    ):
        return None
    plain = [_indicators(c.values)[:, 1:] if _is_words(c) else _standard(c.values)[:, None] for c in given]
    numbers = [block[:, 0] for block, column in zip(plain, given, strict=True) if column.kind in ("number", "date")]
    terms = [np.ones((size, 1)), *plain, *(values[:, None] ** 2 for values in numbers)]
    room -= sum(block.shape[1] for block in terms)
    knots = int(np.clip(room // (2 * len(numbers) or 1), 0, 12))
    for values in numbers if knots else ():
        shares = [*np.arange(1, knots + 1) / (knots + 1), *[0.005, 0.995] * (knots > 5)]
        terms.append(np.maximum(values[:, None] - np.unique(np.quantile(values, shares)), 0))
    if sum(a.shape[1] * b.shape[1] for a, b in combinations(plain, 2)) <= max(room - knots * len(numbers), 3):
        terms += [(a[:, :, None] * b[:, None, :]).reshape(size, -1) for a, b in combinations(plain, 2)]
    matrix = np.column_stack(terms)
    return np.asarray(matrix / np.maximum(np.linalg.norm(matrix, axis=0), 1e-300))
