"""Choose the order of elimination, and refuse work that would not fit before any of it is done."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from heapq import heapify, heappop, heappush
from math import prod
from typing import NamedTuple

from causal_tools.errors import TooLarge
from causal_tools.factors.algebra import MAX_CELLS, Factor, require_room, sizes_of
from causal_tools.factors.work import spend

MAX_WORK = 2_000_000_000  # Cells touched in one elimination: several seconds.
_WORTH_A_SECOND_TRY = 1_000_000


class _Order(NamedTuple):
    work: int
    widest: int
    axes: int
    variables: list[int]
    neighbours: list[set[int]]  # Of each variable, when its turn comes.


def elimination_order(factors: Sequence[Factor], blocks: Sequence[Collection[int]], sizes: dict[int, int]) -> list[int]:
    """Order the variables within each block, keeping the blocks in the order given."""
    order = _greedy(factors, sizes, blocks, by_fill=False)
    if order.work > _WORTH_A_SECOND_TRY:
        other = _greedy(factors, sizes, blocks, by_fill=True)
        order = min(order, other, key=lambda tried: (tried.widest > MAX_CELLS, tried.work))
    require_room(order.widest, order.axes)
    if order.work > MAX_WORK:
        raise TooLarge(f"the model needs over {MAX_WORK:,} steps to solve exactly. Use fewer states or parents.")
    spend(order.work)
    return order.variables


def ranks_of(factors: Sequence[Factor]) -> dict[int, int]:
    """Each variable's place in an order for a whole network, as far as its tables would fit. Queries can share it."""
    sizes = sizes_of(factors)
    order = _greedy(factors, sizes, [sizes], by_fill=False)
    position = {variable: at for at, variable in enumerate(order.variables)}
    senders: dict[int | None, list[int]] = defaultdict(list)
    for variable, neighbours in zip(order.variables, order.neighbours, strict=True):
        senders[min(neighbours & position.keys(), key=position.__getitem__, default=None)].append(variable)
    # The same sums, depth first, so that a variable tends to follow the one whose result it takes.
    ranks: dict[int, int] = {}
    stack = senders[None]
    while stack:
        variable = stack.pop()
        ranks[variable] = -len(ranks)
        stack += senders[variable]
    return ranks


def _greedy(
    factors: Sequence[Factor], sizes: dict[int, int], blocks: Sequence[Collection[int]], *, by_fill: bool
) -> _Order:
    """Take next the variable with the smallest table, or the one that links the fewest unlinked neighbours."""
    family: dict[int, set[int]] = {variable: set() for variable in sizes}  # A variable and its neighbours.
    for scope, _ in factors:
        for variable in scope:
            family[variable].update(scope)
    size = sizes.__getitem__

    def cost(variable: int) -> int:
        members = family[variable]
        if len(members) > 64:  # Far past any limit. Weighing a hub exactly at each step would take quadratic time.
            return 1 << 200
        weight = prod(map(size, members))
        return (sum(len(members - family[other]) for other in members) << 64) + weight if by_fill else weight

    order: list[int] = []
    neighbours: list[set[int]] = []
    work = widest = axes = 0
    for block in blocks:
        costs = {variable: cost(variable) for variable in block if variable in sizes}
        queue = [(price, variable) for variable, price in costs.items()]
        heapify(queue)
        while queue:
            price, variable = heappop(queue)
            if costs.get(variable) != price:
                continue
            del costs[variable]
            members = family.pop(variable)
            cells = prod(map(size, members)) if by_fill or len(members) > 64 else price
            work += cells
            if cells > widest:
                widest, axes = cells, len(members)
                if widest > MAX_CELLS:
                    return _Order(work, widest, axes, order, neighbours)
            members.remove(variable)
            order.append(variable)
            neighbours.append(members)
            for other in members:
                family[other] |= members
                family[other].remove(variable)
            for other in members:
                if other in costs and (price := cost(other)) != costs[other]:
                    costs[other] = price
                    heappush(queue, (price, other))
    return _Order(work, widest, axes, order, neighbours)
