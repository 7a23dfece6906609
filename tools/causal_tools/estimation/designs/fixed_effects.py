"""Unit and period effects without dummies, and the noise in a weighted sum of a panel's outcomes."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from causal_tools.estimation.designs.sample import UNSEEN, Codes, Mask, codes, p_value
from causal_tools.estimation.least_squares import Array, independent, interval
from causal_tools.estimation.results import CannotEstimate


@dataclass(frozen=True)
class Estimate:
    value: float
    error: float | None  # None if too few units show their noise.
    freedom: float
    is_borrowed: bool = False  # Some unit's noise cannot be seen, and is taken to be like the others'.

    @property
    def span(self) -> tuple[float, float] | None:
        return None if self.error is None else interval(self.value, self.error, self.freedom)

    @property
    def chance(self) -> float:
        return p_value(self.value, self.error or 0.0, self.freedom)


@dataclass(frozen=True)
class Grid:
    """Each row's unit and period. The effects are fitted to the `fitted` rows, and reach every row."""

    unit: Codes
    period: Codes
    fitted: Mask

    @cached_property
    def cell(self) -> Codes:
        return codes(self.unit * (self.period.max() + 1) + self.period)

    @cached_property
    def _counts(self) -> Any:
        from scipy.sparse import csr_array

        shape = self.unit.max() + 1, self.period.max() + 1
        return csr_array((np.ones(self.fitted.sum()), (self.unit[self.fitted], self.period[self.fitted])), shape)

    @cached_property
    def _islands(self) -> tuple[Codes, Codes]:
        """Of units and of periods. Effects compare only within an island that fitted rows join."""
        from scipy.sparse import bmat
        from scipy.sparse.csgraph import connected_components

        labels = connected_components(bmat([[None, self._counts], [self._counts.T, None]]), directed=False)[1]
        islands = labels.astype(np.intp)
        return islands[: self._counts.shape[0]], islands[self._counts.shape[0] :]

    def reached(self) -> Mask:
        return np.asarray(self._islands[0][self.unit] == self._islands[1][self.period])

    def solve(self, values: Array) -> Array:
        """Each row's two effects, such that their totals over fitted rows match those of `values` over all rows."""
        from scipy.sparse import diags_array
        from scipy.sparse.linalg import aslinearoperator, cg

        counts, turned = self._counts, self._counts.T
        in_unit, in_period = np.maximum(counts.sum(axis=1), 1), np.maximum(counts.sum(axis=0), 1)
        by_unit, by_period = np.bincount(self.unit, values), np.bincount(self.period, values)
        # Units are eliminated, and the first period of each island is held at 0.
        free = np.ones(len(in_period))
        free[np.unique(self._islands[1], return_index=True)[1]] = 0
        # The product is never formed, as it would be dense in the periods.
        through = aslinearoperator(turned) @ aslinearoperator(diags_array(1 / in_unit) @ counts)
        system = aslinearoperator(diags_array(free)) @ (aslinearoperator(diags_array(in_period * 1.0)) - through)
        scaling = diags_array(1 / in_period)
        target = free * (by_period - turned @ (by_unit / in_unit))
        periods, failed = cg(system, target, rtol=1e-12, M=scaling, maxiter=20 * len(free) + 100)
        if failed:
            raise CannotEstimate("The units share too few periods to tell their effects from those of time.")
        return np.asarray(((by_unit - counts @ periods) / in_unit)[self.unit] + periods[self.period])

    def less_effects(self, values: Array) -> Array:
        centred = values - values[self.fitted].mean()
        return np.asarray(centred - self.solve(centred * self.fitted))

    def within(self, matrix: Array) -> tuple[Array, Mask]:
        """The columns less their effects, and which of them add something to the effects and to earlier columns."""
        left = np.empty(matrix.shape, order="F")
        for at, column in enumerate(matrix.T):
            left[:, at] = self.less_effects(column)
            if not np.ptp(column[self.fitted]) or left[self.fitted, at].var() <= 1e-12 * column.var():
                left[:, at] = 0
        kept = independent(left[self.fitted].T @ left[self.fitted])
        return left[:, kept], kept


def solved(matrix: Array, target: Array) -> Array:
    """The inverse of the columns' cross-products times the target, whatever the columns' scales."""
    gram = matrix.T @ matrix
    scale = np.sqrt(np.diag(gram))
    return np.asarray(np.linalg.solve(gram / np.outer(scale, scale), target / scale) / scale)


def slopes(grid: Grid, outcome: Array, matrix: Array, count: int) -> list[Estimate | None]:
    """The first `count` coefficients beside the fixed effects. None for one that the effects leave no room for."""
    left, kept = grid.within(matrix)
    rest = grid.less_effects(outcome)
    residuals = rest - left @ solved(left, left.T @ rest)
    found: list[Estimate | None] = [None] * count
    for at, column in enumerate(np.flatnonzero(kept[:count])):
        weights = left @ solved(left, np.eye(left.shape[1])[at])
        leverage = (np.bincount(grid.unit, weights**2) / (weights @ weights))[grid.unit]
        if grid.period.any():
            leverage += share_of(grid.cell, grid.period)
        found[column] = judged(float(weights @ rest), grid, weights, residuals, leverage)
    return found


def share_of(part: Codes, whole: Codes) -> Array:
    """For each row, how much of its whole is in its part."""
    return np.bincount(part)[part] / np.bincount(whole)[whole]


def judged(value: float, grid: Grid, weights: Array, residuals: Array, leverage: Array) -> Estimate:
    """The error of `weights @ outcome`, clustered by unit. `leverage` is the unit's part in its own fitted value.

    Residuals are inflated and degrees of freedom counted after Bell and McCaffrey (2002); for two groups of units
    this is Welch's error. A unit that is fitted exactly borrows the others' noise, after Conley and Taber (2011).
    """
    owner = np.zeros(grid.cell.max() + 1, dtype=np.intp)
    owner[grid.cell] = grid.unit
    own = np.bincount(grid.unit, weights**2)
    stakes = np.bincount(owner, np.bincount(grid.cell, weights) ** 2)
    if stakes.sum() < own.sum():  # The weights differ within cells, and cancel there.
        stakes = own
    exact = np.bincount(grid.unit, weights**2 * (leverage > UNSEEN)) > 0.2 * own
    seen = ~exact & (stakes > 1e-12 * stakes.max())
    if seen.sum() < 2:
        return Estimate(value, None, 0)
    room = 1 - np.minimum(leverage, UNSEEN)
    scores = np.bincount(grid.unit, weights * residuals / np.sqrt(room))[seen]
    inflation = np.bincount(grid.unit, weights**2 / room)[seen] / own[seen]
    shown = stakes[seen].sum()
    freedom = min(shown**2 / (stakes[seen] ** 2 @ inflation), seen.sum() - 1)
    error = float(np.sqrt(scores @ scores * stakes.sum() / shown))
    return Estimate(value, error, float(freedom), bool(shown < 0.8 * stakes.sum()))
