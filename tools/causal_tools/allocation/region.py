"""The splits that are affordable, allowed and within the data, and the best of them on a surface.

Within the data means inside the convex hull of the rows, and not in a hole of it.
"""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import permutations

import numpy as np

from causal_tools.allocation.surfaces import Surface
from causal_tools.estimation.least_squares import Array, Numbers

_MIXES, _ROUNDS, _MOST_DIRECTIONS = 1500, 4, 40


@dataclass(frozen=True)
class Support:
    corners: Array  # Its hull is the rows'.
    scale: Array
    is_near: Callable[[Array], Numbers]


@dataclass(frozen=True)
class Terms:
    prices: Array
    budget: float
    lows: Array
    highs: Array


@dataclass(frozen=True)
class Region:
    support: Support
    terms: Terms
    corners: Array
    pool: Array  # Points all over it.


def support_of(points: Array) -> Support:
    from scipy.spatial import ConvexHull, KDTree, QhullError

    is_varied = np.ptp(points, axis=0) > 0
    scale, points = np.where(is_varied, points.std(axis=0), 1), np.unique(points, axis=0)
    tree, scaled = KDTree(points / scale), (points / scale)[:, is_varied]
    reach = max(
        2 * np.quantile(np.asarray(tree.query(points[:2000] / scale, k=2)[0])[:, 1], 0.95),
        0.5 * np.sqrt(is_varied.sum()),
    )
    directions = np.random.default_rng(0).normal(size=(scaled.shape[1], 500))
    outer = (
        np.unique((scaled @ directions).argmax(axis=0)) if len(points) > 500 or is_varied.sum() == 1 else slice(None)
    )
    try:
        outer = ConvexHull(scaled).vertices if 2 <= scaled.shape[1] <= 4 else outer
    except QhullError:  # The rows lie flat.
        outer = np.unique((scaled @ directions).argmax(axis=0))
    return Support(points[outer], scale, lambda at: np.asarray(tree.query(at / scale)[0] <= reach))


def anywhere(support: Support, terms: Terms) -> Support:
    """All that the budget could buy, whether or not the table has seen it. A channel that is held fixed stays so."""
    is_varied = np.ptp(support.corners, axis=0) > 0
    least = np.where(is_varied, 0, support.corners[0])
    corners = np.vstack([least, (least + np.diag(terms.budget / terms.prices))[is_varied]])
    return Support(corners, support.scale, lambda at: np.ones(len(at), bool))


def _furthest(support: Support, terms: Terms, direction: Array) -> Array | None:
    from scipy.optimize import linprog

    corners, scale = support.corners, support.scale
    rows = np.vstack([corners @ terms.prices / terms.budget, (corners / scale).T, -(corners / scale).T])
    limits = np.r_[1, terms.highs / scale, -terms.lows / scale]
    gains, binding = corners @ direction, np.isfinite(limits)
    found = linprog(-gains / (np.ptp(gains) or 1), rows[binding], limits[binding], np.ones((1, len(corners))), [1])
    return np.clip(found.x @ corners, terms.lows, terms.highs) if found.success else None


def region_of(support: Support, terms: Terms) -> Region | None:
    """None if no point is left."""
    rng, is_varied = np.random.default_rng(0), np.ptp(support.corners, axis=0) > 0
    if (cheapest := _furthest(support, terms, -terms.prices)) is None:
        return None
    spends = np.diag(terms.prices)[is_varied]
    tilts = [sign * spend for spend in spends for sign in (1, -1)] + [a - b for a, b in permutations(spends, 2)]
    directions = [*tilts[:_MOST_DIRECTIONS], *(terms.prices + 0.05 * tilt for tilt in tilts[: 2 * len(spends)])]
    found = [corner for direction in directions if (corner := _furthest(support, terms, direction)) is not None]
    corners = np.array([cheapest, *found])
    corners = corners[np.sort(np.unique(np.round(corners / support.scale, 7), axis=0, return_index=True)[1])]
    costs = corners @ terms.prices
    dearest = corners[costs >= costs.max() * (1 - 1e-7)]
    mixes = [rng.dirichlet(np.full(len(ends), 2 / len(ends)), _MIXES // 2) @ ends for ends in (corners, dearest)]
    pool = np.vstack([corners, *mixes])
    pool = pool[support.is_near(pool)]
    return Region(support, terms, corners, pool) if len(pool) else None


def best_in(region: Region, surface: Surface) -> Array:
    """The best of the pool, polished. Each round adds the corner that the slope points to, and mixes anew."""
    scale, heights = region.support.scale, surface(region.pool)
    best, corners, spread = region.pool[heights.argmax()], region.corners, float(np.ptp(heights)) or 1.0
    steps = np.diag(scale * 1e-4)

    def height_and_slope(point: Array) -> tuple[float, Array]:
        values = (surface(np.vstack([point, point + steps, point - steps])) - heights.max()) / spread
        return float(values[0]), np.subtract(*values[1:].reshape(2, -1)) / (2e-4 * scale)

    for _ in range(_ROUNDS):
        height, slope = height_and_slope(best)
        if not slope.any() or (corner := _furthest(region.support, region.terms, slope)) is None:
            break
        corners = np.vstack([corners, corner])
        polished = _mixed(np.vstack([best, corners]), height_and_slope)
        if height_and_slope(polished)[0] < height + 1e-12 or not region.support.is_near(polished[None])[0]:
            break
        best = polished
    return np.asarray(best)


def _mixed(corners: Array, height_and_slope: Callable[[Array], tuple[float, Array]]) -> Array:
    from scipy.optimize import LinearConstraint, minimize

    def loss(shares: Array) -> tuple[float, Array]:
        height, slope = height_and_slope(shares @ corners)
        return -height, -(corners - corners[0]) @ slope

    count = len(corners)
    whole = LinearConstraint(np.ones(count), 1, 1)
    found = minimize(
        loss,
        np.eye(count)[0],
        jac=True,
        method="SLSQP",
        bounds=[(0, 1)] * count,
        constraints=whole,
        options={"ftol": 1e-12, "maxiter": 25},
    )
    shares = np.where(found.x > 1e-9, found.x, 0)
    return np.asarray(shares @ corners / shares.sum())
