"""Evaluate a bound formula on arrays. What is undefined becomes NaN and stays NaN, so that callers can name it."""

from collections.abc import Callable
from functools import reduce
from typing import Any

import numpy as np

from causal_tools.language.binding import Bound, Call, InState
from causal_tools.language.distributions import FAMILIES, Array

_NOISE = 1e-12  # So that 0.1 + 0.2 <= 0.3, as the author of the formula expects.
_RESIDUE = 2e-15  # What is left of a sum whose terms cancel, as a share of those terms.


def plus(left: Array, right: Array) -> Array:
    """So that 0.3 - 0.1 - 0.2 is zero, and no loss."""
    total = left + right
    return np.where(np.abs(total) < _RESIDUE * np.abs(left), 0, total)


def _snapped(value: Array, step: float = 1) -> Array:
    """The nearest multiple of the step, if only floating-point error keeps the value from it."""
    nearest = np.round(value / step) * step
    return np.where(np.abs(value - nearest) <= _NOISE * np.abs(value), nearest, value)


def _comparison(holds: Callable[[Array], Any]) -> Callable[[Array, Array], Array]:
    def compare(left: Array, right: Array) -> Array:
        gap = left - right
        gap = np.where(np.abs(gap) <= _NOISE * np.minimum(np.abs(left), np.abs(right)), 0, gap)
        return np.where(np.isnan(gap), np.nan, holds(gap))

    return compare


def _truth(value: Array) -> Array:
    return np.asarray(np.abs(np.sign(value)))


def _both(left: Array, right: Array) -> Array:
    return np.where((left == 0) | (right == 0), 0, _truth(left) * _truth(right))


def _either(left: Array, right: Array) -> Array:
    return 1 - _both(1 - _truth(left), 1 - _truth(right))


OPERATIONS: dict[str, Callable[..., Any]] = {
    "+": plus,
    "-": lambda left, right: plus(left, -right),
    "*": np.multiply,
    "/": np.divide,
    "^": np.power,
    "negative": np.negative,
    "==": _comparison(lambda gap: gap == 0),
    "!=": _comparison(lambda gap: gap != 0),
    "<": _comparison(lambda gap: gap < 0),
    "<=": _comparison(lambda gap: gap <= 0),
    ">": _comparison(lambda gap: gap > 0),
    ">=": _comparison(lambda gap: gap >= 0),
    "not": lambda value: 1 - _truth(value),
    "and": lambda *values: reduce(_both, values),
    "or": lambda *values: reduce(_either, values),
    "if": lambda test, then, otherwise: np.where(np.isnan(test), np.nan, np.where(test != 0, then, otherwise)),
    "min": lambda *values: reduce(np.minimum, values),
    "max": lambda *values: reduce(np.maximum, values),
    "abs": np.abs,
    "sqrt": np.sqrt,
    "exp": np.exp,
    "ln": np.log,
    "log": np.log,
    "log2": np.log2,
    "log10": np.log10,
    "logistic": lambda value: 1 / (1 + np.exp(-value)),
    "floor": lambda value: np.floor(_snapped(value)),
    "ceil": lambda value: np.ceil(_snapped(value)),
    "round": lambda value: np.sign(value) * np.floor(_snapped(np.abs(value), 0.5) + 0.5),
}


def evaluate(
    formula: Bound, look_up: Callable[[str | InState], Array], uniforms: Callable[[], Array] | None = None
) -> Array:
    """`look_up` supplies arrays that broadcast together; `uniforms` gives fresh random numbers for each draw."""

    def value(part: Bound) -> Any:
        if isinstance(part, float):
            return np.float64(part)
        if not isinstance(part, Call):
            return look_up(part)
        operands = [value(operand) for operand in part.operands]
        if uniforms and (family := FAMILIES.get(part.operator)):
            return np.where(family.is_proper(*operands), family.quantile(uniforms(), *operands), np.nan)
        return OPERATIONS[part.operator](*operands)

    with np.errstate(all="ignore"):
        return np.asarray(value(formula), dtype=float)
