"""The least and greatest that a ratio of linear forms can be, over distributions that meet linear constraints."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from causal_tools.errors import TooLarge
from causal_tools.factors.work import spend
from causal_tools.language.distributions import Array

_WORK = 2_000_000  # In cells, what a small linear program costs.
_SECONDS = 20


@dataclass(frozen=True)
class Constraint:
    """low ≤ top · q ÷ bottom · q ≤ high, for each row. The matrices may be sparse."""

    top: Any
    bottom: Any
    low: Array
    high: Array
    noise: float = 0  # How far rounding or the luck of a sample could have moved the values.
    assumption: str | None = None  # Set if it is no observation.

    def widened(self) -> "Constraint":
        return replace(self, low=self.low - self.noise, high=self.high + self.noise)


def extremes(top: Array, bottom: Array, constraints: Sequence[Constraint]) -> tuple[float, float] | None:
    """None if no distribution meets the constraints and gives the bottom any weight (Charnes and Cooper)."""
    from scipy import sparse
    from scipy.optimize import linprog

    scale = np.abs(top).max() / max(bottom.max(), 1e-300) or 1
    equal, at_most = (
        [sparse.csr_array(bottom[np.newaxis] / max(bottom.max(), 1e-300))],
        [sparse.csr_array((1, len(top)))],
    )
    for constraint in constraints:
        tops, bottoms = sparse.csr_array(constraint.top), sparse.csr_array(constraint.bottom)
        over, under = (tops - sparse.diags_array(end) @ bottoms for end in (constraint.high, constraint.low))
        # Rates in rare groups have tiny weights, which the solver's tolerance would swallow.
        size = sparse.diags_array(1 / np.maximum(abs(bottoms).max(axis=1).toarray().ravel(), 1e-300))
        if (constraint.low == constraint.high).all():
            equal.append(size @ over)
        else:
            at_most += [size @ over, -(size @ under)]
    equalities: Any = sparse.vstack(equal)
    inequalities: Any = sparse.vstack(at_most)
    ends = []
    for sign in (1, -1):
        spend(_WORK + 1000 * (equalities.nnz + inequalities.nnz))
        result = linprog(
            sign * top / (scale * max(bottom.max(), 1e-300)),
            A_ub=inequalities,
            b_ub=np.zeros(inequalities.shape[0]),
            A_eq=equalities,
            b_eq=np.eye(1, equalities.shape[0])[0],
            options={"time_limit": _SECONDS, "primal_feasibility_tolerance": 1e-9, "dual_feasibility_tolerance": 1e-9},
        )
        if result.status == 2:
            return None
        if result.status or result.fun is None:
            raise TooLarge("the linear program for the bounds could not be solved. Use fewer states or variables.")
        ends.append(float(f"{round(sign * result.fun, 13) * scale:.11g}") + 0.0)
    return min(ends), max(ends)


def is_feasible(constraints: Sequence[Constraint], size: int) -> bool:
    return extremes(np.ones(size), np.ones(size), constraints) is not None
