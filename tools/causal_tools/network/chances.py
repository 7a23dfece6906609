"""A chance variable's rows as one checked table."""

from math import prod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from causal_tools.errors import Contradiction, ProblemError, unknown
from causal_tools.factors.algebra import (
    BATCH,
    SAMPLE,
    Factor,
    Scope,
    constant,
    require_room,
    restrict,
    sizes_of,
    with_axis,
)
from causal_tools.language.distributions import Array
from causal_tools.language.evaluation import plus
from causal_tools.network.guards import applying_rows, select, stacked
from causal_tools.network.spec import REST, Chance
from causal_tools.network.tables import Tables
from causal_tools.wording import listed, percent

_NOISE = 1e-9
_NEAR = 0.01  # Draws stop short of the very ends of their ranges.
_ZERO = constant(0)


def chance_table(tables: Tables, variable: Chance, arises: Factor | None) -> Factor:
    rows = applying_rows(tables, variable.name, [row.when for row in variable.rows], arises)
    scope, chances = _written_chances(tables, variable)
    total = chances.sum(axis=1)
    is_proper = (chances >= -_NOISE).all(axis=1) & (np.abs(total - 1) <= _NOISE)
    if not is_proper.all():
        is_rounded = (chances >= -_NOISE).all(axis=1) & (np.abs(total - 1) < _rounding_slack(chances))
        tables.forbid(
            select(rows, scope, ~is_rounded),
            lambda cell: _improper_row(tables, variable, int(restrict(rows, cell).table), scope, chances, cell),
        )
        if select(rows, scope, is_rounded & ~is_proper).table.any():
            tables.notes.append(
                f"Some chances of {variable.words} add up to 100% only after rounding, and were rescaled."
            )
        # What is left improper is never used, or belongs to a batch member that is marked invalid.
        chances = np.where(is_rounded[:, np.newaxis], chances, 1)
    chances = np.maximum(chances, 0)
    chances /= chances.sum(axis=1, keepdims=True)
    sizes = sizes_of([rows, Factor(scope, chances[0, 0, ...])])
    require_room(prod(sizes.values()) * chances.shape[1], len(sizes) + 1)
    columns = [select(rows, scope, chances[:, state]) for state in range(chances.shape[1])]
    table = np.stack([column.table for column in columns])
    return with_axis(columns[0].scope, tables.structure.ids[variable.name], table)


def _formulas_by_state(tables: Tables, variable: Chance) -> list[list[str | None]]:
    states = tables.structure.states[variable.name]
    grid: list[list[str | None]] = []
    for at, row in enumerate(variable.rows):
        written = {entry.state: entry.p for entry in row.chances}
        place = f"{variable.name}, row {at + 1}"
        for state in written.keys() - {state.name for state in variable.states}:
            raise ProblemError(f"{place}: {unknown('state', state, (state.name for state in variable.states))}")
        if len(written) < len(row.chances):
            raise ProblemError(f"{place}: a state is listed twice. Give each one chance.")
        if list(written.values()).count(REST) > 1:
            raise ProblemError(f"{place}: more than one state has 'rest'. Give all but one a chance of their own.")
        grid.append([written.get(state) for state in states])
    if variable.only_if:
        grid.append([*[None] * len(variable.states), REST])
    return grid


def _written_chances(tables: Tables, variable: Chance) -> tuple[Scope, Array]:
    """An array indexed by row, state and then the variables that the formulas name."""
    grid = _formulas_by_state(tables, variable)
    formulas = [formula for row in grid for formula in row]
    scope, stack = stacked(
        [_ZERO if text in (None, REST) else tables.evaluate(text or "", variable.name) for text in formulas]
    )
    chances = stack.reshape(len(grid), len(grid[0]), *stack.shape[1:])
    for at, row in enumerate(grid):
        if REST in row:
            chances[at, row.index(REST)] = plus(np.ones(()), -chances[at].sum(axis=0))
        elif scope:
            _rebalance(tables, variable, row, Factor(scope, chances[at]))
    return scope, chances


def _rebalance(tables: Tables, variable: Chance, row: list[str | None], written: Factor) -> None:
    """When named chances are varied and the row has no `rest`, let named chances give way, in place.

    The table has the row's states along its first axis, and then the scope.
    """
    scope, chances = written
    bound = [tables.structure.bound(text, variable.name) if text else None for text in row]
    inputs = {
        at: name for at, name in enumerate(bound) if isinstance(name, str) and name not in tables.structure.variables
    }
    moved, movable, missing = np.zeros((3, *chances.shape), bool)
    for at, name in inputs.items():
        movable[at] = True
        moved[at] = name in tables.varied and chances[at] != tables.varied[name]
        missing[at] = tables.varied.get(name, 0) is None
    total = chances.sum(axis=0)
    if not moved.any() or (np.abs(total - 1) <= _NOISE).all():
        return
    if missing.any():  # A stated chance never gives way to one that nobody gave.
        giving = missing
        chances += missing & ((chances * missing).sum(axis=0) == 0)
        total = chances.sum(axis=0)
    elif SAMPLE in scope and BATCH not in scope and not total.min() - _NEAR < 1 < total.max() + _NEAR:
        return  # Nowhere in the stated ranges does the row add up, so it is a fault to report.
    else:  # One chance that moves pushes the others. Several that move share what the others leave.
        giving = np.where(moved.sum(axis=0) == 1, movable & ~moved, moved)
    given = (chances * giving).sum(axis=0)
    with np.errstate(all="ignore"):
        scale = np.where(given > 0, (1 - total + given) / given, 1)
    chances *= np.where(giving, scale, 1)
    if SAMPLE in scope:
        tables.notes.append(f"In each draw, the chances of {variable.words} were rescaled to add up to 100%.")


def _rounding_slack(chances: Array) -> NDArray[Any]:
    """How far from one a row's sum can be from rounding alone, given the digits that were written."""
    terms = (chances != 0).sum(axis=1)
    slack = np.full(terms.shape, 2e-4)
    for digits in (3, 2):
        has_no_more_digits = (np.abs(chances - chances.round(digits)) < _NOISE).all(axis=1)
        slack = np.where(has_no_more_digits, np.minimum(terms, 5) * 0.5 * 10.0**-digits - _NOISE, slack)
    return np.maximum(slack, 2 * _NOISE)


def _improper_row(
    tables: Tables, variable: Chance, at: int, scope: Scope, chances: Array, cell: dict[int, int]
) -> ProblemError:
    row = variable.rows[at]
    states = tables.structure.states[variable.name]
    values = dict(zip(states, chances[at][(slice(None), *(cell[member] for member in scope))].tolist(), strict=True))
    stated = {entry.state: values[entry.state] for entry in row.chances if entry.p != REST}
    place = f"the chances of {variable.name}{tables.where(cell)}" + (
        f" (row {at + 1})" if len(variable.rows) > 1 else ""
    )
    if not np.isfinite(list(stated.values())).all():
        return ProblemError(f"{place} are not all numbers. Look for a division by zero or the root of a negative.")
    written = listed(f"{state} {percent(chance)}" for state, chance in stated.items())
    if SAMPLE in cell:
        return Contradiction(
            f"{place} are {written}, which cannot be. Narrow the ranges, or use beta(a, b), so that in every case each "
            "chance lies between 0 and 1 and together they add up to 100%."
        )
    if not all(0 <= chance <= 1 + _NOISE for chance in stated.values()):
        return Contradiction(f"{place} are {written}. Each must lie between 0 and 1, which is 100%.")
    return Contradiction(
        f"{place} add up to {percent(sum(stated.values()))}: {written}. They must add up to 100%; "
        "correct one, or add the outcome that is missing.",
        {**stated, "their sum": sum(stated.values())},
    )
