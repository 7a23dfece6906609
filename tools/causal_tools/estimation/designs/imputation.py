"""A treatment that starts and stays on: Borusyak, Jaravel and Spiess (2024).

Unit and period effects are fitted to untreated rows alone, and say what each treated row would have been. Rows that
are already treated never serve as controls, so effects may differ between units and grow with time.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from causal_tools.estimation.designs.fixed_effects import Estimate, Grid, judged, share_of, slopes, solved
from causal_tools.estimation.designs.sample import UNSEEN, Codes, Mask, codes
from causal_tools.estimation.least_squares import Array
from causal_tools.estimation.remarks import Remarks, ends

_LEADS, _LAGS = 5, 10  # Periods shown before and after the start.
_TREND_ALARM = 0.05  # Looser than for other checks: this one has little power, and the design rests on it.


@dataclass(frozen=True)
class Imputed:
    grid: Grid  # Fitted to the untreated rows.
    since: Array  # Periods since the unit's treatment began. Minus infinity if it never does.
    covariates: Array  # Less their fixed effects.
    gaps: Array  # The outcome less its untreated prediction.

    @cached_property
    def _noise(self) -> tuple[Array, Array]:
        """Residuals and leverage. A treated row is compared with the most alike ones that other units have."""
        grid, untreated = self.grid, self.grid.fitted
        residuals, leverage = self.gaps.copy(), np.ones(len(self.gaps))
        # A unit's effect ties its periods together, so the period with the fewest controls sets its leverage.
        most = np.zeros(grid.unit.max() + 1)
        np.maximum.at(most, grid.unit[untreated], share_of(grid.cell[untreated], grid.period[untreated]))
        leverage[untreated] = most[grid.unit[untreated]]
        rows = np.flatnonzero(~untreated)
        since, gaps = self.since[rows].astype(np.intp), self.gaps[rows]
        by_cohort = codes(since * (grid.period.max() + 1) + grid.period[rows])
        for group, part in ((by_cohort, grid.cell[rows]), (since, grid.cell[rows]), (0 * since, grid.unit[rows])):
            share, means = share_of(part, group), np.bincount(group, gaps)[group] / np.bincount(group)[group]
            alone = leverage[rows] > UNSEEN
            residuals[rows[alone]], leverage[rows[alone]] = (gaps - means)[alone], share[alone]
        return residuals, leverage

    def mean(self, rows: Mask) -> Estimate:
        """The mean effect over some treated rows."""
        target, fitted = rows / rows.sum(), self.grid.fitted
        through = self.covariates @ solved(self.covariates[fitted], self.covariates.T @ target)
        value, bare = float(target @ self.gaps), target - fitted * self.grid.solve(target)
        found = judged(value, self.grid, bare - fitted * through, *self._noise)
        if not found.is_borrowed or not through.any():
            return found
        # What a lone unit borrows is the others' noise in the same comparison, which the slopes' noise would dilute.
        errors = [judged(value, self.grid, part, *self._noise).error or 0.0 for part in (bare, fitted * through)]
        return replace(found, error=max(found.error or 0.0, float(np.linalg.norm(errors))))


def imputed(grid: Grid, since: Array, outcome: Array, covariates: Array) -> Imputed:
    left, rest = grid.within(covariates)[0], grid.less_effects(outcome)
    known = left[grid.fitted]
    return Imputed(grid, since, left, rest - left @ solved(known, known.T @ rest[grid.fitted]))


def periods_since(unit: Codes, period: Codes, treated: Mask) -> Array:
    start = np.full(unit.max() + 1, np.inf)
    np.minimum.at(start, unit[treated], period[treated].astype(float))
    return np.asarray(period - start[unit], dtype=np.float64)


def event_study(model: Imputed, outcome: Array, remarks: Remarks) -> None:
    """Effects by period since the start, and a test that there were none before it."""
    rows = model.grid.fitted
    before, covariates = model.since[rows], model.covariates[rows]
    grid = Grid(codes(model.grid.unit[rows]), codes(model.grid.period[rows]), rows[rows])
    is_early = np.isfinite(before)
    leads = list(range(-min(_LEADS, int(-before[is_early].min()) - 1), 0))
    found: dict[str, Estimate | None] = {}
    if leads:
        matrix = np.column_stack([*(before == lead for lead in leads), covariates])
        found = dict(zip(map(str, leads), slopes(grid, outcome[rows], matrix, len(leads)), strict=True))
        drift = slopes(grid, outcome[rows], np.column_stack([np.where(is_early, before, 0), covariates]), 1)
        tests = [test for test in (*found.values(), *drift) if test and test.error is not None]
    if leads and tests:
        # A gap that is only rounding error is no trend, however steady.
        chances = [test.chance if abs(test.value) > 1e-7 * outcome.std() else 1.0 for test in tests]
        chance = min(1.0, min(chances) * len(tests))
        shown, passed = f"p = {remarks.amount('Earlier trends p-value', chance)}", chance >= _TREND_ALARM
        fault = f"The treated were already moving apart from the rest before treatment ({shown}), which biases this."
        remarks.record(
            "Earlier trends", passed, f"No parting of trends before treatment ({shown})." if passed else fault
        )
    else:
        remarks.record("Earlier trends", None, "There are too few earlier periods or units to compare trends.")
    lags = np.minimum(model.since, _LAGS)
    for lag in np.unique(lags[~rows]):
        found[f"{lag:.0f}{' or more' * int(lag == _LAGS)}"] = model.mean(lags == lag)
    if len(found) > 1:
        table = [(label, one.value, *ends(one.span)) for label, one in found.items() if one]
        remarks.table("The effect by period", ("Periods since treatment began", "Effect", "Low", "High"), table)
