"""A line on each side of a cutoff, and how far from it a line can be trusted. Distances are from the cutoff."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.polynomial import legendre

from causal_tools.estimation.designs.sample import Codes, Mask, p_value
from causal_tools.estimation.least_squares import Array, Fit, fit

FEWEST_VALUES, FEWEST_ROWS = 3, 5  # On each side, to fit a curve at all.
_CHOSEN_VALUES, _CHOSEN_ROWS = 5, 20  # On each side of a bandwidth that the data choose.
_PILOT, _RICHEST = 4, 6  # Degrees: of the curve that stands in for the truth, and of the one that tests it.
_MISFIT = 0.05


@dataclass(frozen=True)
class Window:
    distance: Array  # Negative below the cutoff.
    above: Mask
    covariates: Array
    clusters: Codes | None

    def take(self, rows: Mask) -> "Window":
        clusters = None if self.clusters is None else self.clusters[rows]
        return Window(self.distance[rows], self.above[rows], self.covariates[rows], clusters)

    def within(self, bandwidth: float) -> Mask:
        return np.abs(self.distance) <= bandwidth * (1 + 1e-6)

    def bare(self) -> "Window":
        return replace(self, covariates=self.covariates[:, :0])

    def is_enough(self) -> bool:
        labels = [self.distance] if self.clusters is None else [self.distance, self.clusters]
        sides = [values[rows] for values in labels for rows in (self.above, ~self.above)]
        has_spare_rows = len(self.distance) > 2 * FEWEST_VALUES + self.covariates.shape[1]
        return has_spare_rows and all(
            len(side) >= FEWEST_ROWS and len(np.unique(side)) >= FEWEST_VALUES for side in sides
        )

    def controls(self, degree: int) -> Array:
        """All but the jump itself."""
        scaled = self.distance / np.abs(self.distance).max()
        powers = [scaled**power * side for power in range(1, degree + 1) for side in (self.above, ~self.above)]
        return np.column_stack([np.ones(len(scaled)), *powers, self.covariates])

    def jump(self, values: Array, degree: int) -> Fit:
        """The jump is the last coefficient."""
        return fit(np.column_stack([self.controls(degree), self.above]), values, clusters=self.clusters)


def jump_test(window: Window, values: Array, bandwidth: float | None = None) -> float | None:
    """The p-value of no jump, allowing for curvature. None with too few rows."""
    if not window.is_enough():
        return None
    rows = window.within(min(bandwidth or np.inf, bandwidth_for(window, values)))
    if not (near := window.take(rows)).is_enough():
        return None
    found = near.jump(values[rows], 2)
    if abs(found.coefficients[-1]) <= 1e-7 * values.std() or not np.ptp(values):
        return 1.0
    return p_value(found.coefficients[-1], max(found.errors[-1], 1e-300), found.freedoms[-1])


def bandwidth_for(window: Window, values: Array) -> float:
    """All the data if straight lines fit it. Otherwise the width with the least squared error of the jump."""
    if window.covariates.shape[1]:
        slopes = window.jump(values, 2).coefficients[-1 - window.covariates.shape[1] : -1]
        values = values - window.covariates @ slopes
    sides = []
    for rows in (window.above, ~window.above):
        order = np.argsort(np.abs(window.distance[rows]))
        sides.append((np.abs(window.distance[rows])[order], values[rows][order]))
    widest = reach = max(float(distance[-1]) for distance, _ in sides)
    narrowest = max(_narrowest(distance) for distance, _ in sides)
    curves = [_curve(*side, reach) for side in sides]
    if _fits(curves, 1, 2) and _fits(curves, 1, _RICHEST):
        return widest
    while reach / 2 >= narrowest and not _fits(curves, _PILOT, _RICHEST):
        reach /= 2
        curves = [_curve(*side, reach) for side in sides]
    # A line fitted over (0, h) misses the edge by f''h²/12, with four times the variance of a mean.
    widths = np.geomspace(narrowest, reach, 60)
    bias = sum(curve.bend(widths) for curve in curves) * widths**2 / 12
    variance = sum(4 * curve.noise / np.searchsorted(curve.distance, widths * (1 + 1e-6)) for curve in curves)
    return float(widths[np.argmin(bias**2 + variance)])


def _narrowest(distance: Array) -> float:
    distinct = np.unique(distance)
    return float(max(distinct[:_CHOSEN_VALUES][-1], distance[:_CHOSEN_ROWS][-1]))


@dataclass(frozen=True)
class _Curve:
    distance: Array  # Rising.
    gains: Array  # The sum of squares that each degree explains.
    noise: float
    freedom: int
    pilot: legendre.Legendre

    def bend(self, widths: Array) -> Array:
        """The root mean square of the second derivative, from the cutoff out to each width."""
        points = np.minimum(widths, self.distance[-1])[:, None] * np.linspace(0, 1, 20)
        return np.asarray(np.sqrt((self.pilot.deriv(2)(points) ** 2).mean(axis=1)))


def _curve(distance: Array, values: Array, reach: float) -> _Curve:
    size = int(np.searchsorted(distance, reach * (1 + 1e-6)))
    distance, values = distance[:size], values[:size] - values[:size].mean()
    degree = min(_RICHEST, int(np.count_nonzero(np.diff(distance))), max(size // 3, 2))
    powers = legendre.legvander(2 * distance / distance[-1] - 1, degree)
    upper = np.asarray(np.linalg.qr(np.column_stack([powers, values]), mode="r"))
    parts, freedom, used = upper[:-1, -1], size - degree - 1, min(degree, _PILOT) + 1
    noise = max(upper[-1, -1] ** 2 / freedom, 1e-16 * values.var(), 1e-300)
    coefficients = np.linalg.lstsq(upper[:used, :used], parts[:used])[0]
    return _Curve(distance, parts**2, noise, freedom, legendre.Legendre(coefficients, domain=[0, distance[-1]]))


def _fits(curves: list[_Curve], degree: int, against: int) -> bool:
    """An F test of one degree against a higher, on both sides together."""
    from scipy.special import fdtrc

    extra = np.concatenate([curve.gains[degree + 1 : against + 1] / curve.noise for curve in curves])
    return not len(extra) or bool(fdtrc(len(extra), sum(curve.freedom for curve in curves), extra.mean()) >= _MISFIT)
