"""The least and greatest that a ratio of linear forms can be, over distributions that meet linear constraints."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from causal_tools.errors import TooLarge
from causal_tools.factors.work import spend
from causal_tools.language.distributions import Array

_WORK = 2_000_000  # In cells, what a small linear program costs.
_SECONDS = 10
_MOST_DENSE_COLUMNS = 512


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


def _rows(bottom: Array, constraints: Sequence[Constraint]) -> tuple[Any, Any]:
    """The equalities, of which only the first is not to zero, and the rows that are at most zero."""
    from scipy import sparse

    is_small = len(bottom) <= _MOST_DENSE_COLUMNS  # Where sparse matrices cost more than the solver does.

    def dense(matrix: Any) -> Any:
        return matrix if isinstance(matrix, np.ndarray) else matrix.toarray()

    convert: Any = dense if is_small else sparse.csr_array
    equal, at_most = [convert(bottom[np.newaxis])], [convert(np.zeros((1, len(bottom))))]
    for constraint in constraints:
        tops, bottoms = convert(constraint.top), convert(constraint.bottom)
        # Rates in rare groups have tiny weights, which the solver's tolerance would swallow.
        size = 1 / np.maximum(dense(abs(bottoms).max(axis=1)).reshape(-1, 1), 1e-300)
        over, under = ((tops - bottoms * end[:, np.newaxis]) * size for end in (constraint.high, constraint.low))
        if (constraint.low == constraint.high).all():
            equal.append(over)
        else:
            at_most += [over, -under]
    stack: Any = np.vstack if is_small else sparse.vstack
    return stack(equal), stack(at_most)


def extremes(top: Array, bottom: Array, constraints: Sequence[Constraint]) -> tuple[float, float] | None:
    """None if no distribution meets the constraints and gives the bottom any weight (Charnes and Cooper)."""
    from scipy.optimize import linprog

    weight = max(bottom.max(), 1e-300)
    scale = np.abs(top).max() / weight or 1
    equalities, inequalities = _rows(bottom / weight, constraints)
    ends = []
    for sign in (1, -1):
        spend(_WORK + 1000 * int((equalities != 0).sum() + (inequalities != 0).sum()))
        result = linprog(
            sign * top / (scale * weight),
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
