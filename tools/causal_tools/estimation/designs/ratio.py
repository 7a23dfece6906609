"""The ratio of what instruments do to the outcome and to the cause, with the set of Anderson and Rubin (1949).

An effect b is in the set if the instruments have no visible bearing on `outcome - b * cause`. That test is valid
however weak they are.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from causal_tools.estimation.designs.sample import UNSEEN, Codes, leverages
from causal_tools.estimation.least_squares import Array, Numbers, fit
from causal_tools.estimation.results import CannotEstimate
from causal_tools.wording import listed, number

Span = tuple[float, float]

_ANGLES = np.linspace(-np.pi / 2, np.pi / 2, 801)  # Their tangents reach over the whole line.


@dataclass(frozen=True)
class Ratio:
    value: float  # By two-stage least squares.
    error: float
    plain_error: float  # If every row were independent and equally noisy.
    freedom: float
    on_cause: Array  # The instruments' coefficients.
    on_rest: Array  # The same for `outcome - value * cause`.
    covariances: tuple[Array, Array, Array]  # Of on_rest; between the two, plus its transpose; of on_cause.

    @property
    def count(self) -> int:
        return len(self.on_cause)

    @property
    def strength(self) -> float:
        """The first stage's robust F."""
        return float(self.on_cause @ np.linalg.solve(self.covariances[2], self.on_cause)) / self.count

    @cached_property
    def critical(self) -> float:
        from scipy.special import fdtri

        return float(fdtri(self.count, self._freedom, 0.95)) / self._shrinkage

    @property
    def _freedom(self) -> float:
        return max(self.freedom - self.count + 1, 1.0)

    @property
    def _shrinkage(self) -> float:
        """Hotelling's, as the covariance is itself estimated."""
        return self._freedom / (self._freedom + self.count - 1)

    def _statistic(self, angles: Array) -> Array:
        shift = self.error * np.tan(angles)[:, None, None]
        rest, between, cause = self.covariances
        left = self.on_rest[:, None] - shift * self.on_cause[:, None]
        solved = np.linalg.solve(rest - shift * between + shift**2 * cause, left)
        return np.asarray((left * solved).sum(axis=(1, 2)) / self.count)

    def accepted(self) -> list[Span]:
        """The 95% set, which may be empty or reach infinity."""
        from scipy.optimize import brentq

        def excess(angle: float) -> float:
            return float(self._statistic(np.array([angle]))[0]) - self.critical

        inside = self._statistic(_ANGLES) <= self.critical
        crossings = (brentq(excess, *_ANGLES[at : at + 2]) for at in np.flatnonzero(np.diff(inside)))
        ends = [float(self.value + self.error * np.tan(angle)) for angle in crossings]
        ends = [-np.inf] * int(inside[0]) + ends + [np.inf] * int(inside[-1])
        return list(zip(ends[::2], ends[1::2], strict=True))

    def agreement(self) -> float:
        """The p-value that one effect suits all the instruments: Hansen's J, continuously updated."""
        from scipy.special import fdtrc

        least = self._statistic(_ANGLES).min() * self.count * self._shrinkage
        return float(fdtrc(self.count - 1, self._freedom, least / (self.count - 1)))


def ratio(cause: Array, outcome: Array, instruments: Numbers, controls: Array, clusters: Codes | None) -> Ratio | None:
    """`controls` begins with ones. None if the instruments add nothing to them, or do nothing to the cause."""
    matrix = np.column_stack([controls, instruments])
    first = fit(matrix, cause, clusters=clusters)
    used = np.flatnonzero(first.kept[controls.shape[1] :]) + controls.shape[1]
    if not len(used):
        return None
    if not np.isfinite(first.covariance).all() or first.freedom < len(used):
        raise CannotEstimate("There are too few rows or units to tell an effect from noise.")
    staged = np.column_stack([controls, cause - first.residuals])
    moved = fit(controls, staged[:, -1]).residuals
    if moved @ moved <= 1e-14 * len(cause) * cause.var():
        return None
    if leverages(moved, clusters).max() > UNSEEN:
        raise CannotEstimate("The comparison rests on a single row or unit, so an effect cannot be told from noise.")
    value = float(moved @ outcome / (moved @ moved))
    rest = outcome - value * cause
    second, reduced = fit(staged, rest, clusters=clusters), fit(matrix, rest, clusters=clusters)
    # Covariances are quadratic in the outcome, so that of a sum gives the one between its parts.
    scale = float(rest.std() / cause.std()) or 1.0
    both = fit(matrix, rest + scale * cause, clusters=clusters)
    of_rest, of_cause, of_both = (part.covariance[np.ix_(used, used)] for part in (reduced, first, both))
    between = (of_both - of_rest - scale**2 * of_cause) / scale
    # A cause or an outcome with no noise would leave nothing to divide by.
    floor = np.diag(1e-12 * cause.var() / matrix[:, used].var(axis=0) / len(cause))
    plain = np.sqrt(second.residuals @ second.residuals / (len(cause) - second.kept.sum()) / (moved @ moved))
    return Ratio(
        value,
        max(float(np.nan_to_num(second.errors[-1])), 1e-12 * scale),
        float(plain),
        float(first.freedoms[used].min() if len(used) == 1 else first.freedoms[used].mean()),
        first.coefficients[used],
        reduced.coefficients[used],
        (of_rest + scale**2 * floor, between, of_cause + floor),
    )


def hull(spans: list[Span], value: float) -> Span | None:
    """The least interval that holds the spans and the estimate. None if it is unbounded."""
    ends = [value, *(end for span in spans for end in span)]
    return (min(ends), max(ends)) if np.isfinite(ends).all() else None


def set_words(spans: list[Span]) -> str:
    def words(low: float, high: float) -> str:
        if np.isinf(low):
            return "every number" if np.isinf(high) else f"everything up to {number(high, 3)}"
        return f"everything from {number(low, 3)} " + ("up" if np.isinf(high) else f"to {number(high, 3)}")

    return listed(words(*span) for span in spans) or "empty"
