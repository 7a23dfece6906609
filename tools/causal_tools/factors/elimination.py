"""Variable elimination: sums of products of factors."""

from collections.abc import Collection, Iterable, Mapping, Sequence

from causal_tools.factors.algebra import BATCH, CANDIDATE, Factor, constant, contract, joint_scope
from causal_tools.factors.ordering import elimination_order


class Buckets:
    """Factors, each filed under the first of its variables to be eliminated."""

    def __init__(self, order: Sequence[int], factors: Iterable[Factor]) -> None:
        self._last = len(order)
        self._position = {variable: position for position, variable in enumerate(order)}
        self.at: list[list[Factor]] = [[] for _ in range(len(order) + 1)]
        for factor in factors:
            self.file(factor)

    def file(self, factor: Factor) -> None:
        position, last = self._position, self._last
        self.at[min([position.get(variable, last) for variable in factor.scope], default=last)].append(factor)

    @property
    def left_over(self) -> list[Factor]:
        return self.at[-1]


def scope_without(factors: Iterable[Factor], variable: int) -> tuple[int, ...]:
    others = {member for factor in factors for member in factor.scope}
    others.discard(variable)
    return tuple(sorted(others))


def marginal(factors: Sequence[Factor], keep: Collection[int] = ()) -> Factor:
    """The product of the factors, summed over every variable but the kept ones and the side-by-side axes."""
    hidden = {variable for factor in factors for variable in factor.scope}.difference(keep, (BATCH, CANDIDATE))
    order = elimination_order(factors, [hidden])
    buckets = Buckets(order, factors)
    for variable, bucket in zip(order, buckets.at, strict=False):
        buckets.file(contract(bucket, scope_without(bucket, variable)))
        bucket.clear()
    rest = buckets.left_over or [constant(1)]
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


def connected(factors: Sequence[Factor], variables: Iterable[int]) -> tuple[list[Factor], list[Factor]]:
    """Split the factors into those that chain to the variables through shared ones, and the rest."""
    touching: dict[int, list[int]] = {}
    for position, factor in enumerate(factors):
        for variable in factor.scope:
            touching.setdefault(variable, []).append(position)
    touching.pop(BATCH, None)
    linked: set[int] = set()
    frontier = list(variables)
    while frontier:
        for position in touching.pop(frontier.pop(), ()):
            if position not in linked:
                linked.add(position)
                frontier += factors[position].scope
    return [factors[at] for at in sorted(linked)], [factor for at, factor in enumerate(factors) if at not in linked]
