"""Graphs in which some links have no direction, and what is known of the directions beforehand.

Nodes are positions, and sets of them are bit masks. The rules of orientation are those of Meek (1995).
"""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

from causal_tools.graphs.mixed import members, reach

Masks = tuple[int, ...]
Pair = tuple[int, int]


@dataclass(frozen=True)
class Knowledge:
    """For each node: the parents that it must have, those that it may have, and the nodes that it cannot affect."""

    required: Masks
    allowed: Masks
    earlier: Masks

    def upstream(self, parents: Sequence[int], node: int) -> int:
        """The node, and all that must come before it, by the arrows or by the tiers."""
        return reach([own | before for own, before in zip(parents, self.earlier, strict=True)], 1 << node, -1)

    def permits(self, parents: Sequence[int], source: int, target: int) -> bool:
        return bool(self.allowed[target] >> source & 1) and not self.upstream(parents, source) >> target & 1


@dataclass(frozen=True)
class Pattern:
    parents: Masks
    open: Masks  # For each node, those that it is linked to in no known direction.

    @cached_property
    def children(self) -> Masks:
        nodes = range(len(self.parents))
        children = [0 for _ in nodes]
        for source, target in pairs_in(self.parents):
            children[source] |= 1 << target
        return tuple(children)

    @cached_property
    def adjacent(self) -> Masks:
        return tuple(a | b | c for a, b, c in zip(self.parents, self.children, self.open, strict=True))

    @cached_property
    def onward(self) -> Masks:
        """Where one step may lead, if the open links turn out to point that way."""
        return tuple(a | b for a, b in zip(self.children, self.open, strict=True))

    def has_arrow(self, source: int, target: int) -> bool:
        return bool(self.parents[target] >> source & 1)

    def is_clique(self, mask: int) -> bool:
        return all(not mask & ~self.adjacent[node] & ~(1 << node) for node in members(mask))

    def cliques(self, base: int, more: int) -> Iterator[int]:
        """Each clique that holds all of `base` and some of `more`."""
        if self.is_clique(base):
            yield base
            for node in members(more):
                yield from self.cliques(base | 1 << node, more >> node + 1 << node + 1)

    def without(self, one: int, other: int) -> "Pattern":
        def cut(masks: Masks) -> Masks:
            kept = list(masks)
            kept[one] &= ~(1 << other)
            kept[other] &= ~(1 << one)
            return tuple(kept)

        return Pattern(cut(self.parents), cut(self.open))

    def with_arrows(self, arrows: Iterable[Pair]) -> "Pattern":
        parents, links = list(self.parents), list(self.open)
        for source, target in arrows:
            parents[target] |= 1 << source
            links[target] &= ~(1 << source)
            links[source] &= ~(1 << target)
        return Pattern(tuple(parents), tuple(links))


def pairs_in(masks: Sequence[int]) -> Iterator[Pair]:
    return ((member, owner) for owner, mask in enumerate(masks) for member in members(mask))


def as_told(adjacent: Masks, knowledge: Knowledge) -> Pattern:
    """Links with only the directions that the knowledge gives."""
    pattern = Pattern((0,) * len(adjacent), adjacent).with_arrows(pairs_in(knowledge.required))
    return _forced(pattern, knowledge)


def _forced(pattern: Pattern, knowledge: Knowledge) -> Pattern:
    """A link that cannot point one way points the other, and goes if it can do neither."""
    while True:
        upstream = [knowledge.upstream(pattern.parents, node) for node in range(len(pattern.open))]
        barred = (
            (a, b) for a, b in pairs_in(pattern.open) if not knowledge.allowed[a] >> b & 1 or upstream[b] >> a & 1
        )
        before = pattern
        for a, b in barred:
            if pattern.open[a] >> b & 1:
                pattern = (
                    pattern.with_arrows([(a, b)]) if knowledge.permits(pattern.parents, a, b) else pattern.without(a, b)
                )
        if pattern is before:
            return pattern


def with_unopposed(pattern: Pattern, arrows: Collection[Pair], knowledge: Knowledge) -> Pattern:
    """Evidence for both directions is evidence for neither."""
    for a, b in sorted(arrows):
        if (b, a) not in arrows and pattern.open[a] >> b & 1 and knowledge.permits(pattern.parents, a, b):
            pattern = pattern.with_arrows([(a, b)])
    return pattern


def closed(pattern: Pattern, knowledge: Knowledge, unsure: Collection[tuple[int, int, int]] = ()) -> Pattern:
    """With every direction that follows. `unsure` holds the triples that may or may not be colliders."""
    while True:
        pattern = _forced(pattern, knowledge)
        implied = {(a, b) for a, b in pairs_in(pattern.open) if _is_implied(pattern, a, b, unsure)}
        if (further := with_unopposed(pattern, implied, knowledge)) == pattern:
            return pattern
        pattern = further


def _is_implied(pattern: Pattern, a: int, b: int, unsure: Collection[tuple[int, int, int]]) -> bool:
    """Rules 1, 3 and 4. Rule 2 forbids a loop, as `_forced` does."""
    parents, adjacent = pattern.parents, pattern.adjacent
    if any((c, a, b) not in unsure for c in members(parents[a] & ~adjacent[b])):
        return True
    beside = combinations(members(pattern.open[a] & parents[b]), 2)
    if any(not adjacent[c] >> d & 1 and (c, a, d) not in unsure for c, d in beside):
        return True
    starts = (
        c for d in members(parents[b] & adjacent[a]) for c in members(parents[d] & pattern.open[a] & ~adjacent[b])
    )
    return any((c, a, b) not in unsure for c in starts)


def class_of(parents: Masks, knowledge: Knowledge) -> Pattern:
    """The arrows shared by every graph that has this one's independences and obeys the knowledge."""
    adjacent = Pattern(parents, (0,) * len(parents)).adjacent
    colliding = [(a, b) for a, b in pairs_in(parents) if parents[b] & ~adjacent[a] & ~(1 << a)]
    return closed(as_told(adjacent, knowledge).with_arrows(colliding), knowledge)


def one_graph_of(pattern: Pattern, knowledge: Knowledge) -> Masks | None:
    """Directions for the open links that add no collider and obey the knowledge: Dor and Tarsi (1992)."""
    parents, left = list(pattern.parents), (1 << len(pattern.parents)) - 1

    def can_be_last(node: int) -> bool:
        links, around = pattern.open[node] & left, pattern.adjacent[node] & left
        if pattern.children[node] & left or (links | parents[node]) & ~knowledge.allowed[node]:
            return False
        is_awaited = any(knowledge.earlier[other] >> node & 1 for other in members(left))
        return not is_awaited and all(not around & ~pattern.adjacent[n] & ~(1 << n) for n in members(links))

    while left:
        if (last := next(filter(can_be_last, members(left)), None)) is None:
            return None
        parents[last] |= pattern.open[last] & left
        left &= ~(1 << last)
    return tuple(parents)
