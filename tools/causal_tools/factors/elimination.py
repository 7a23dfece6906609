"""Variable elimination: sums of products of factors."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from math import inf, prod

from causal_tools.factors.algebra import BATCH, CANDIDATE, Factor, constant, contract, joint_scope, sizes_of
from causal_tools.factors.ordering import elimination_order

_NOT_WORTH_ORDERING = 4000  # Multiplications that one einsum does sooner than an order could be chosen.
_TINY = 256  # Cells up to which successive buckets cost less in one einsum than apart.
_CHEAP = 4096  # Cells in a bucket that is summed sooner than a better place in the order could be found for it.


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

    def pass_over(self, variables: Iterable[int], factors: Iterable[Factor]) -> None:
        """Leave the variables in. Their factors move on to their next variables."""
        for variable in variables:
            del self._position[variable]
        for factor in factors:
            self.file(factor)

    @property
    def left_over(self) -> list[Factor]:
        return self.at[-1]


def scope_without(factors: Iterable[Factor], variable: int) -> tuple[int, ...]:
    others: set[int] = set()
    for factor in factors:
        others.update(factor.scope)
    others.discard(variable)
    return tuple(sorted(others))


def marginal(factors: Sequence[Factor], keep: Collection[int] = (), ranks: Mapping[int, int] | None = None) -> Factor:
    """The product of the factors, summed over every variable but the kept ones and the side-by-side axes.

    `ranks` suggests an order, which is followed wherever it is cheap. Only what remains is given an order of its own.
    """
    sizes = sizes_of(factors)
    hidden = sizes.keys() - {*keep, BATCH, CANDIDATE}
    if len(sizes) + len(factors) < 30 and prod(sizes.values()) * len(factors) <= _NOT_WORTH_ORDERING:
        return contract(factors or [constant(1)], tuple(sorted(sizes.keys() - hidden)))
    if ranks:
        rest = _summed(factors, sorted(hidden & ranks.keys(), key=ranks.__getitem__), sizes, _CHEAP)
        return rest[0] if len(rest) == 1 and hidden.isdisjoint(rest[0].scope) else marginal(rest, keep)
    rest = _summed(factors, elimination_order(factors, [hidden], sizes), sizes, inf)
    return rest[0] if len(rest) == 1 else contract(rest, joint_scope(rest))


def _summed(factors: Sequence[Factor], order: list[int], sizes: Mapping[int, int], most_cells: float) -> list[Factor]:
    """What is left once the variables are summed out in order, but for those that would take too many cells."""
    buckets, size, end = Buckets(order, factors), sizes.__getitem__, 0
    while end < len(order):
        group: list[Factor] = []
        members: set[int] = set()
        start = end
        # A bucket's result would go straight into the next if it has that one's variable. Small ones are done as one.
        while end < len(order) and (end == start or order[end] in members):
            wider = members.copy()
            for factor in buckets.at[end]:
                wider.update(factor.scope)
            needed = max(prod(map(size, wider)), 1 << len(wider))  # Axes of length one are limited too.
            if end > start and needed > _TINY:
                break
            group += buckets.at[end]
            buckets.at[end].clear()
            members, cells, end = wider, needed, end + 1
        if cells <= most_cells:
            buckets.file(contract(group, tuple(sorted(members.difference(order[start:end])))))
        else:
            buckets.pass_over(order[start:end], group)
    return buckets.left_over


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
