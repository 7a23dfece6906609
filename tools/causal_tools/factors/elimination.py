"""Variable elimination: sums of products of factors."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from math import prod

from causal_tools.factors.algebra import BATCH, CANDIDATE, Factor, constant, contract, joint_scope, sizes_of
from causal_tools.factors.ordering import elimination_order

_NOT_WORTH_ORDERING = 8000  # Multiplications that one einsum does sooner than an order could be chosen.


class Buckets:
    """Factors, each filed under the first of its variables to be eliminated."""

    def __init__(self, order: Sequence[int], factors: Iterable[Factor]) -> None:
        self._last = len(order)
        self._position = {variable: position for position, variable in enumerate(order)}
        self.at: list[list[Factor]] = [[] for _ in range(len(order) + 1)]
        for factor in factors:
            self.file(factor)

    def file(self, factor: Factor) -> None:
        position, first = self._position, self._last
        for variable in factor.scope:
            if position.get(variable, first) < first:
                first = position[variable]
        self.at[first].append(factor)

    @property
    def left_over(self) -> list[Factor]:
        return self.at[-1]


def scope_without(factors: Iterable[Factor], variable: int) -> tuple[int, ...]:
    others: set[int] = set()
    for factor in factors:
        others.update(factor.scope)
    others.discard(variable)
    return tuple(sorted(others))


def marginal(factors: Sequence[Factor], keep: Collection[int] = ()) -> Factor:
    """The product of the factors, summed over every variable but the kept ones and the side-by-side axes."""
    sizes = sizes_of(factors)
    hidden = sizes.keys() - {*keep, BATCH, CANDIDATE}
    if len(sizes) + len(factors) < 30 and prod(sizes.values()) * len(factors) <= _NOT_WORTH_ORDERING:
        return contract(factors or [constant(1)], tuple(sorted(sizes.keys() - hidden)))
    order = elimination_order(factors, [hidden], sizes)
    buckets = Buckets(order, factors)
    for variable, bucket in zip(order, buckets.at, strict=False):
        buckets.file(contract(bucket, scope_without(bucket, variable)))
        bucket.clear()
    rest = buckets.left_over
    return rest[0] if len(rest) == 1 else contract(rest, joint_scope(rest))


def ancestors(parents: Mapping[int, Factor], variables: Iterable[int]) -> set[int]:
    """The variables, and all that their tables rest on. The rest sum to one and can be left out."""
    found = set(variables)
    frontier = list(found)
    while frontier:
        if (factor := parents.get(frontier.pop())) is not None:
            for parent in factor.scope:
                if parent not in found:
                    found.add(parent)
                    frontier.append(parent)
    return found
