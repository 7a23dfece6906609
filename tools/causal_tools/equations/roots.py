"""All the solutions of an equation in one number, for many cells at once. Points lie along a new first axis."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from causal_tools.language.distributions import Array

_SIZES = np.geomspace(1e-9, 1e15, 1200)
ANY_NUMBER = np.concatenate([-_SIZES[::-1], [0], _SIZES])
ANY_NOISE = np.linspace(-8, 8, 49)
_MOST_POINTS = 12
_HALVINGS = 52


@dataclass(frozen=True)
class Roots:
    points: Array  # NaN where a cell has fewer than others. None lies in a stretch that solves the equation.
    has_a_stretch: bool  # In some cell, a whole interval solves it.
    on_the_grid: Array


def roots(gap: Callable[[Array], Array], grid: Array, axes: int) -> Roots | None:
    """None if there are too many to list. The function must give exactly 0 where only rounding keeps it from that."""
    points = grid.reshape(-1, *[1] * axes)
    on_the_grid = gap(points)
    points, values = np.broadcast_arrays(points, on_the_grid)
    # Two solutions may hide between neighbouring points, beside a turn of the function or an edge of its domain.
    slopes, is_defined = np.sign(np.diff(values, axis=0)), ~np.isnan(values)
    turns = _marked(slopes[:-1] * slopes[1:] < 0, points[:-2], points[2:])
    edges = _marked(is_defined[:-1] != is_defined[1:], points[:-1], points[1:])
    if turns is None or edges is None:
        return None
    step = 1e-4 * (turns[1] - turns[0])
    more = np.concatenate(
        [
            _narrowed(lambda at: gap(at + step) > gap(at - step), *turns)[0],
            *_narrowed(lambda at: np.isnan(gap(at)), *edges),
        ]
    )
    if len(more):
        points = np.sort(np.concatenate([points, more]), axis=0)
        points[1:][points[1:] == points[:-1]] = np.nan
        points = np.sort(points, axis=0)
        values = gap(points)
    is_zero = (values == 0) & ~np.isnan(points)
    padded = np.pad(is_zero, [(1, 1)] + [(0, 0)] * axes)
    is_alone = is_zero & ~padded[:-2] & ~padded[2:]
    hits = _marked(is_alone, points, points)
    crossings = _marked(np.sign(values[:-1]) * np.sign(values[1:]) < 0, points[:-1], points[1:])
    if hits is None or crossings is None:
        return None
    found, beside = _narrowed(lambda at: gap(at) > 0, *crossings)
    if len(found):  # A jump or a pole changes the sign too.
        rise = sum(np.nan_to_num(np.abs(gap(end)), posinf=0) for end in crossings)
        found = np.where(np.abs(gap(beside)) < np.abs(gap(found)), beside, found)
        found[~(np.abs(gap(found)) < 1e-7 * rise)] = np.nan
    found = np.sort(np.concatenate([hits[0], found]), axis=0)
    found = found[: max(1, (~np.isnan(found)).sum(axis=0).max())] if len(found) else np.full_like(points[:1], np.nan)
    return Roots(found, bool((is_zero & ~is_alone).any()), on_the_grid)


def _marked(marks: Any, lows: Array, highs: Array) -> tuple[Array, Array] | None:
    """The ends of the marked intervals of each cell."""
    most = marks.sum(axis=0).max()
    if most > _MOST_POINTS:
        return None
    order = np.argsort(~marks, axis=0, kind="stable")[:most]
    low, high = (np.take_along_axis(np.where(marks, ends, np.nan), order, axis=0) for ends in (lows, highs))
    return low, high


def _narrowed(test: Callable[[Array], Any], low: Array, high: Array) -> tuple[Array, Array]:
    """Halve each interval down to where the test changes its answer."""
    if len(low):
        at_low = test(low)
        for _ in range(_HALVINGS):
            middle = (low + high) / 2
            is_alike = test(middle) == at_low
            low, high = np.where(is_alike, middle, low), np.where(is_alike, high, middle)
    return low, high
