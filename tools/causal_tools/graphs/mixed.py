"""A causal graph with arrows and hidden common causes. A set of nodes is a bit mask, so set operations are cheap."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from heapq import heappop, heappush

from causal_tools.errors import Contradiction


def members(mask: int) -> Iterator[int]:
    """The indices in a set, rising."""
    while mask:
        lowest = mask & -mask
        yield lowest.bit_length() - 1
        mask ^= lowest


def singles(mask: int) -> Iterator[int]:
    """Each member of a set, as a set of its own."""
    while mask:
        lowest = mask & -mask
        yield lowest
        mask ^= lowest


def union(masks: Iterable[int]) -> int:
    found = 0
    for mask in masks:
        found |= mask
    return found


def step(neighbours: Sequence[int], mask: int) -> int:
    """All that is one step from the set."""
    found = 0
    while mask:
        last = mask.bit_length() - 1
        found |= neighbours[last]
        mask ^= 1 << last
    return found


def reach(neighbours: Sequence[int], start: int, within: int) -> int:
    """The start, and all that can be reached from it by steps that land within a set."""
    found = frontier = start
    while frontier:
        frontier = step(neighbours, frontier) & within & ~found
        found |= frontier
    return found


def components(neighbours: Sequence[int], within: int) -> list[int]:
    found = []
    while within:
        found.append(reach(neighbours, within & -within, within))
        within &= ~found[-1]
    return found


@dataclass(frozen=True)
class MixedGraph:
    """Indices are in topological order. A node keeps its index when others are removed."""

    names: tuple[str, ...]
    parents: tuple[int, ...]
    siblings: tuple[int, ...]  # For each node, those that it shares a hidden cause with.
    nodes: int

    @cached_property
    def indices(self) -> dict[str, int]:
        return {name: index for index, name in enumerate(self.names)}

    @cached_property
    def children(self) -> tuple[int, ...]:
        children = [0] * len(self.names)
        for child in members(self.nodes):
            for parent in members(self.parents[child]):
                children[parent] |= 1 << child
        return tuple(children)

    def mask(self, names: Iterable[str]) -> int:
        return union(1 << self.indices[name] for name in names)

    def named(self, mask: int) -> tuple[str, ...]:
        return tuple(self.names[index] for index in members(mask))

    def ancestors(self, mask: int, within: int | None = None) -> int:
        """Includes the set itself. `within` limits the nodes that a chain of arrows may use."""
        return reach(self.parents, mask, self.nodes if within is None else within)

    def descendants(self, mask: int, within: int | None = None) -> int:
        return reach(self.children, mask, self.nodes if within is None else within)

    def district(self, mask: int, within: int | None = None) -> int:
        """All that a chain of hidden causes joins to the set."""
        return reach(self.siblings, mask, self.nodes if within is None else within)

    def districts(self, within: int | None = None) -> list[int]:
        return components(self.siblings, self.nodes if within is None else within & self.nodes)

    def pillow(self, node: int, within: int | None = None) -> int:
        """The earlier nodes given which this one is independent of all other earlier ones.

        `within` is a set that holds all its own ancestors, or the node's district in such a set.
        """
        district = self.district(1 << node, (self.nodes if within is None else within) & ((1 << node) - 1))
        return (district | step(self.parents, district)) & ~(1 << node)

    def induced(self, mask: int) -> "MixedGraph":
        mask &= self.nodes
        return MixedGraph(self.names, _among(self.parents, mask, mask), _among(self.siblings, mask, mask), mask)

    def without_arrows_into(self, mask: int) -> "MixedGraph":
        """The graph when the set is fixed from outside, which also cuts it off from hidden causes."""
        return replace(self, parents=_among(self.parents, ~mask, -1), siblings=_among(self.siblings, ~mask, ~mask))

    def without_arrows_out_of(self, mask: int, into: int = -1) -> "MixedGraph":
        return replace(
            self, parents=tuple(own & ~mask if into >> at & 1 else own for at, own in enumerate(self.parents))
        )

    def projected(self, keep: int) -> "MixedGraph":
        """What remains when the other nodes go unmeasured: the latent projection of Verma and Pearl."""
        keep &= self.nodes
        if not (hidden := self.nodes & ~keep):
            return self
        parents, siblings = [0] * len(self.names), [0] * len(self.names)
        sources = [0] * len(self.names)  # Each node, with the hidden ones that reach it through hidden ones alone.
        reached = [0] * len(self.names)  # The kept nodes of which each node is such a source.
        for node in members(self.nodes):
            parents[node] = self.parents[node] & keep | step(parents, self.parents[node] & hidden)
            sources[node] = 1 << node | step(sources, self.parents[node] & hidden)
        for node in reversed(list(members(self.nodes))):
            reached[node] = 1 << node if keep >> node & 1 else step(reached, self.children[node])
        for node in members(keep):
            siblings[node] = step(reached, sources[node] | step(self.siblings, sources[node])) & ~(1 << node)
        return MixedGraph(self.names, _among(parents, keep, keep), tuple(siblings), keep)


def _among(neighbours: Sequence[int], owners: int, kept: int) -> tuple[int, ...]:
    return tuple([own and (own & kept if owners >> at & 1 else 0) for at, own in enumerate(neighbours)])


def graph_from(
    names: Iterable[str], arrows: Iterable[tuple[str, str]], hidden_causes: Iterable[tuple[str, str]] = ()
) -> MixedGraph:
    """The names keep their order, as far as the arrows allow."""
    listed, arrows = list(names), list(dict.fromkeys(arrows))
    place = {name: at for at, name in enumerate(listed)}
    waits_for, effects = [0] * len(listed), [list[int]() for _ in listed]
    for source, target in arrows:
        waits_for[place[target]] += 1
        effects[place[source]].append(place[target])
    ready, index = [at for at, count in enumerate(waits_for) if not count], dict[str, int]()
    while ready:
        at = heappop(ready)
        index[listed[at]] = len(index)
        for effect in effects[at]:
            waits_for[effect] -= 1
            if not waits_for[effect]:
                heappush(ready, effect)
    if len(index) < len(listed):
        raise Contradiction("the causes run in a loop. Remove one arrow.")
    parents, siblings = [0] * len(listed), [0] * len(listed)
    for source, target in arrows:
        parents[index[target]] |= 1 << index[source]
    for one, other in hidden_causes:
        siblings[index[one]] |= 1 << index[other]
        siblings[index[other]] |= 1 << index[one]
    return MixedGraph(tuple(index), tuple(parents), tuple(siblings), (1 << len(listed)) - 1)
