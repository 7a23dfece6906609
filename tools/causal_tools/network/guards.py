"""Guarded rows: which of a variable's rows applies in each case, and what it then gives."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from causal_tools.errors import ProblemError
from causal_tools.factors.algebra import Factor, Scope, aligned, combine, joint_scope, require_room, sizes_of
from causal_tools.factors.elimination import ancestors, marginal
from causal_tools.language.binding import as_assignment, names_in
from causal_tools.network.tables import Tables

_NO_ROW = -1


def truth(tables: Tables, condition: str, place: str) -> Factor:
    scope, value = tables.evaluate(condition, place)
    tables.forbid(
        Factor(scope, (value != 0) & (value != 1)),
        lambda cell: ProblemError(
            f"{place}: the condition {condition!r:.200} is neither true nor false{tables.where(cell)}. "
            "Write a comparison, such as x == a or y > 0."
        ),
    )
    return Factor(scope, value == 1)


def applying_rows(tables: Tables, name: str, guards: Sequence[str | None], arises: Factor | None = None) -> Factor:
    """For each case, the position of the first row whose guard holds; past the last row where nothing arises."""
    structure = tables.structure
    # Files have thousands of rows that each fix their parents' states. Those are set by index, not by mask.
    fixed = [as_assignment(structure.bound(guard, name)) if guard else {} for guard in guards]
    masks = {at: truth(tables, guard, name) for at, guard in enumerate(guards) if guard and fixed[at] is None}
    spans = [*masks.values(), *map(tables.state_numbers, {parent for states in fixed for parent in states or ()})]
    scope = joint_scope(spans)
    rows = np.full([size for _, size in sorted(sizes_of(spans).items())], _NO_ROW)
    axes = [structure.names[variable] for variable in scope if variable < len(structure.names)]
    for at in reversed(range(len(guards))):
        if (states := fixed[at]) is None:
            rows = np.where(aligned(masks[at], scope), at, rows)
        else:
            rows[tuple([states.get(parent, slice(None)) for parent in axes])] = at
    _require_no_dead_row(tables, name, guards, set(np.unique(rows).tolist()))
    applying = Factor(scope, rows)
    if arises is not None:
        applying = combine(lambda row, does: np.where(does, row, len(guards)), applying, arises)
    if (applying.table == _NO_ROW).any():
        tables.forbid(
            _among_possible(tables, Factor(applying.scope, applying.table == _NO_ROW)),
            lambda cell: ProblemError(f"{name}: no row applies{tables.where(cell)}. Add a row for that case."),
        )
    return Factor(applying.scope, np.asarray(np.maximum(applying.table, 0)))


def _require_no_dead_row(tables: Tables, name: str, guards: Sequence[str | None], applied: set[int]) -> None:
    """A row that earlier rows hide is a number that the author believes is in use."""
    if len(applied - {_NO_ROW}) == len(guards):
        return
    named = {word for guard in guards if guard for word in names_in(tables.structure.bound(guard, name))}
    if not named <= tables.structure.states.keys():  # With other inputs, the row might apply.
        return
    for at, guard in enumerate(guards):
        is_closing_otherwise = guard is None and at == len(guards) - 1 and None not in guards[:at]
        if at not in applied and not is_closing_otherwise:
            raise ProblemError(
                f"{name}: row {at + 1} ({guard or 'otherwise':.200}) never applies, because it is impossible or "
                "earlier rows cover it. Mend its condition, move it up or remove it."
            )


def _among_possible(tables: Tables, cases: Factor) -> Factor:
    """Leave out the cases that `only_if` conditions rule out."""
    limits = [
        tables.allowed[variable] for variable in ancestors(tables.allowed, cases.scope) if variable in tables.allowed
    ]
    ways = marginal([Factor(cases.scope, cases.table.astype(float)), *limits], cases.scope)
    return Factor(ways.scope, ways.table > 0)


def stacked(factors: Sequence[Factor]) -> tuple[Scope, NDArray[np.float64]]:
    """The factors as one array over their joint scope, along a new first axis."""
    scope, sizes = joint_scope(factors), sizes_of(factors)
    shape = (len(factors), *(sizes[variable] for variable in scope))
    require_room(np.prod(shape, dtype=float), len(shape))
    stack = np.empty(shape)
    for at, factor in enumerate(factors):
        stack[at] = aligned(factor, scope)
    return scope, stack


def select(rows: Factor, scope: Scope, stack: NDArray[Any]) -> Factor:
    """In each case, what its row gives. `stack` has the rows along its first axis, and then `scope`."""
    full = joint_scope([rows, Factor(scope, stack[0, ...])])
    choices = stack.reshape(len(stack), *aligned(Factor(scope, stack[0, ...]), full).shape)
    return Factor(full, np.take_along_axis(choices, aligned(rows, full)[np.newaxis], axis=0)[0, ...])
