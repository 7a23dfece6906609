"""Tables over numbered variables, and their sums and products.

Scopes are always sorted, so lining two tables up is a reshape and never a transpose. The batch axis is one more
variable that is never summed out; its number is the highest, which keeps it last in memory, where it vectorises.
"""

from collections.abc import Iterable, Mapping, Sequence
from math import prod
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from causal_tools.errors import TooLarge
from causal_tools.factors.work import spend

Scope = tuple[int, ...]

THRESHOLD = 1_000_000  # The value at risk, which optimising a tail average treats as a decision.
SAMPLE = 1_000_001  # Which Monte Carlo draw is true: a chance variable that no decision sees.
CANDIDATE = 1_000_002  # Policies that are tried side by side.
BATCH = 1_000_003  # Sets of inputs that are solved side by side.

MAX_CELLS = 30_000_000
_MAX_AXES = 50  # einsum has 52 labels.
_MAX_OPERANDS = 30
_WORTH_A_MATMUL = 20_000
_EVERY_STATE = slice(None)


class Factor(NamedTuple):
    scope: Scope
    table: NDArray[Any]


def constant(value: float) -> Factor:
    return Factor((), np.array(value, dtype=float))


def indicator(variable: int, size: int, state: int) -> Factor:
    table = np.zeros(size)
    table[state] = 1
    return Factor((variable,), table)


def sizes_of(factors: Iterable[Factor]) -> dict[int, int]:
    variables: list[int] = []
    sizes: list[int] = []
    for scope, table in factors:
        variables += scope
        sizes += table.shape
    return dict(zip(variables, sizes, strict=True))


def require_room(cells: float, axes: int = 0) -> None:
    """For a table that is about to be filled."""
    if cells > MAX_CELLS or axes > _MAX_AXES:
        raise TooLarge(
            f"the model needs a table of {min(cells, 1e300):.2g} cells over {axes} variables; the limits are "
            f"{MAX_CELLS:,} and {_MAX_AXES}. Use fewer states, fewer parents, or decisions that see less."
        )
    spend(cells)


def joint_scope(factors: Iterable[Factor]) -> Scope:
    """The scope that holds them all, if a table over it would fit."""
    sizes = sizes_of(factors)
    require_room(prod(sizes.values()), len(sizes))
    return tuple(sorted(sizes))


def aligned(factor: Factor, scope: Scope) -> NDArray[Any]:
    """The table with an axis of length one for each variable that it lacks, ready to broadcast."""
    if factor.scope == scope:
        return factor.table
    sizes = dict(zip(factor.scope, factor.table.shape, strict=True))
    return factor.table.reshape([sizes.get(variable, 1) for variable in scope])


def combine(operation: Any, *factors: Factor) -> Factor:
    """Apply an elementwise function to tables over different variables."""
    scope = joint_scope(factors)
    return Factor(scope, np.asarray(operation(*[aligned(factor, scope) for factor in factors])))


def add(factors: Sequence[Factor]) -> Factor:
    return factors[0] if len(factors) == 1 else combine(lambda *tables: sum(tables[1:], tables[0]), *factors)


def with_axis(scope: Scope, variable: int, table: NDArray[Any]) -> Factor:
    """A factor from a table whose first axis is `variable` and whose others are `scope`."""
    full = tuple(sorted((*scope, variable)))
    return Factor(full, np.ascontiguousarray(np.moveaxis(table, 0, full.index(variable))))


def restrict(factor: Factor, states: Mapping[int, int]) -> Factor:
    """Keep only the slice in which the variables have these states."""
    scope, table = factor
    if states.keys().isdisjoint(scope):
        return factor
    where: list[int | slice] = []
    rest = []
    for variable in scope:
        if variable in states:
            where.append(states[variable])
        else:
            where.append(_EVERY_STATE)
            rest.append(variable)
    return Factor(tuple(rest), np.asarray(table[tuple(where)]))


def marginalised(factor: Factor, variables: Iterable[int]) -> Factor:
    """Sum out those of the variables that it has."""
    gone = set(variables)
    axes = tuple(axis for axis, variable in enumerate(factor.scope) if variable in gone)
    return Factor(tuple(v for v in factor.scope if v not in gone), np.asarray(factor.table.sum(axis=axes)))


def contract(factors: Sequence[Factor], keep: Scope) -> Factor:
    """Multiply the factors and sum out every variable that is not kept."""
    while len(factors) > _MAX_OPERANDS:
        head = factors[:_MAX_OPERANDS]
        factors = [contract(head, joint_scope(head)), *factors[_MAX_OPERANDS:]]
    labels: dict[int, int] = {}
    operands: list[Any] = []
    is_large = False
    for scope, table in factors:  # Plain loops: most tables are so small that this bookkeeping outweighs their sums.
        axes = []
        for variable in scope:
            if variable not in labels:
                labels[variable] = len(labels)
            axes.append(labels[variable])
        operands += table, axes
        is_large |= table.size > _WORTH_A_MATMUL
    by_pairs = is_large and len(factors) > 1 and BATCH not in labels
    return Factor(keep, np.asarray(np.einsum(*operands, list(map(labels.get, keep)), optimize=by_pairs)))


def by_batch(factor: Factor) -> NDArray[Any]:
    """The table as a matrix with a row for each cell and a column for each member of the batch."""
    return factor.table.reshape(-1, factor.table.shape[-1] if BATCH in factor.scope else 1)


def per_batch(values: NDArray[Any]) -> Factor:
    return Factor((BATCH,), values) if values.size > 1 else Factor((), values.reshape(()))
