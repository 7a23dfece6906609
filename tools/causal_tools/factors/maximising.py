"""The likeliest joint states of some variables. Every table here holds logarithms, so no product underflows."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from heapq import heappop, heappush
from itertools import count
from math import inf

import numpy as np
from numpy.typing import NDArray

from causal_tools.errors import TooLarge
from causal_tools.factors.algebra import BATCH, Factor, add, by_batch, constant, restrict, sizes_of
from causal_tools.factors.elimination import Buckets, scope_without
from causal_tools.factors.ordering import elimination_order
from causal_tools.factors.work import metered, spend
from causal_tools.language.distributions import Array

MAX_STEPS = 100_000_000  # Lower than for a sum, since every table is kept for the way back.


@dataclass(frozen=True)
class Maximum:
    factors: Sequence[Factor]  # Over the maximised variables alone.
    buckets: Mapping[int, Sequence[Factor]]  # Last eliminated first. Each names only its own and earlier variables.
    top: Array  # The largest product, for each member of the batch.
    total: Array  # The sum of all products.

    def at(self, states: Mapping[int, int]) -> Array:
        return _number([restrict(factor, states) for factor in self.factors])


def logarithms(factors: Sequence[Factor]) -> list[Factor]:
    with np.errstate(divide="ignore", invalid="ignore"):
        return [Factor(scope, np.asarray(np.log(table, dtype=float))) for scope, table in factors]


def log_marginal(factors: Sequence[Factor], keep: Collection[int]) -> Factor:
    order = _order(factors, keep)
    return add([constant(0), *_eliminated(factors, order[: len(order) - len(keep)], np.logaddexp.reduce).left_over])


def maximised(factors: Sequence[Factor], over: Collection[int]) -> Maximum:
    """Sum out the other variables, and then maximise over these. The two do not commute."""
    order = _order(factors, over)
    others, order = order[: len(order) - len(over)], order[len(order) - len(over) :]
    factors = _eliminated(factors, others, np.logaddexp.reduce).left_over
    total = _number(_eliminated(factors, order, np.logaddexp.reduce).left_over)
    buckets = _eliminated(factors, order, np.maximum.reduce)
    way_back = dict(reversed(list(zip(order, buckets.at, strict=False))))
    return Maximum(factors, way_back, _number(buckets.left_over), total)


def best_states(maximum: Maximum) -> dict[int, NDArray[np.intp]]:
    """Each variable's state in a likeliest assignment, for each member of the batch."""
    chosen = {BATCH: np.arange(len(maximum.top))}
    for variable, bucket in maximum.buckets.items():
        chosen[variable] = np.arange(sizes_of(bucket)[variable])[:, np.newaxis]
        merits = sum((table[tuple(chosen[at] for at in scope)] for scope, table in bucket), np.zeros(len(maximum.top)))
        chosen[variable] = merits.argmax(axis=0)
    del chosen[BATCH]
    return chosen


def ranked(maximum: Maximum) -> Iterator[dict[int, int]]:
    """Every possible assignment, likeliest first. Not for a batch.

    A bucket says exactly what each state loses against the best, so the next assignment is always one that leaves
    an earlier one at a single variable, and takes the best states from there on.
    """
    variables, turn = list(maximum.buckets), count()
    queue: list[tuple[float, int, list[int], int, list[int]]] = [(0.0, next(turn), [], 0, [])]
    while queue:
        loss, _, earlier, shared, departure = heappop(queue)
        path = [*earlier[:shared], *departure]
        states = dict(zip(variables, path, strict=False))
        for variable in variables[len(path) :]:
            merits = sum((restrict(factor, states).table for factor in maximum.buckets[variable]), np.zeros(1))
            best = states[variable] = int(merits.argmax())
            for state, lost in enumerate((merits[best] - merits).tolist()):
                if state != best and lost < inf:
                    heappush(queue, (loss + lost, next(turn), path, len(path), [state]))
            path.append(best)
        yield states


def _order(factors: Sequence[Factor], last: Collection[int]) -> list[int]:
    sizes = sizes_of(factors)
    with metered(inf) as meter:
        order = elimination_order(factors, [sizes.keys() - {*last, BATCH}, last], sizes)
    if meter.spent > MAX_STEPS:
        raise TooLarge(f"the explanation needs over {MAX_STEPS:,} steps to find exactly. Ask about fewer variables.")
    spend(meter.spent)
    return order


def _eliminated(factors: Sequence[Factor], order: Sequence[int], reduce: Callable[..., Array]) -> Buckets:
    buckets = Buckets(order, factors)
    for variable, bucket in zip(order, buckets.at, strict=False):
        scope, table = add(bucket)
        buckets.file(Factor(scope_without(bucket, variable), np.asarray(reduce(table, axis=scope.index(variable)))))
    return buckets


def _number(factors: Sequence[Factor]) -> Array:
    return np.asarray(by_batch(add([constant(0), *factors]))[0])
