"""Arrange a directed graph in layers with few crossings, after Sugiyama, Tagawa and Toda (1981).

Nodes are numbered from 0. An arrow that skips a layer gets a slot of its own there, so it never runs through a node.
"""

from bisect import bisect_right, insort
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from statistics import fmean

Edge = tuple[int, int]
Neighbours = Mapping[int, Sequence[int]]

_MOST_SLOTS = 6000  # Beyond this no one could follow the arrows, and arranging them takes seconds.
_NODE_GAP, _LANE_GAP = 18, 10


@dataclass(frozen=True)
class Layers:
    slots: tuple[tuple[int, ...], ...]  # Each layer in order. Numbers past the last node's are arrows passing through.
    routes: tuple[tuple[int, ...], ...]  # For each edge, its slots from the earlier layer to the later.


def layered(size: int, edges: Sequence[Edge]) -> Layers | None:
    """None if the graph is too tangled to draw. No edge may join a node to itself."""
    rank = _ranks(size, edges)
    if size + sum(abs(rank[a] - rank[b]) - 1 for a, b in edges) > _MOST_SLOTS:
        return None
    routes = []
    for edge in edges:
        first, last = sorted(edge, key=rank.__getitem__)
        between = range(rank[first] + 1, rank[last])
        routes.append((first, *range(len(rank), len(rank) + len(between)), last))
        rank += between
    before, after = _neighbours([step for route in routes for step in pairwise(route)])
    # Sweeps find a local optimum, so a small graph is tried from several starts.
    starts = range(0, size, max(1, size // max(1, min(12, 1500 // max(1, len(rank))))))
    orders = [_untangled(_walked(rank, start, before, after), before, after) for start in starts]
    best = min(orders, key=lambda order: _crossings(order, after), default=[])
    return Layers(tuple(map(tuple, best)), tuple(routes))


def positions(layers: Layers, breadths: Sequence[float]) -> dict[int, float]:
    """Each slot's middle across its layer, from 0: near its neighbours, with long arrows kept the straightest."""
    before, after = _neighbours([step for route in layers.routes for step in pairwise(route)])
    room = defaultdict(lambda: float(_LANE_GAP), {node: size + _NODE_GAP for node, size in enumerate(breadths)})
    place: dict[int, float] = defaultdict(float)
    for layer in [*layers.slots, *layers.slots[::-1]] * 20:
        wishes, weights = [], []
        for slot in layer:
            near = [*before[slot], *after[slot]] or [slot]
            pulls = [4.0 if min(slot, other) >= len(breadths) else 1.0 for other in near]
            wishes.append(fmean([place[other] for other in near], pulls))
            weights.append(sum(pulls))
        offsets = list(accumulate(((room[a] + room[b]) / 2 for a, b in pairwise(layer)), initial=0.0))
        fitted = _rising([wish - offset for wish, offset in zip(wishes, offsets, strict=True)], weights)
        place.update((slot, at + offset) for slot, at, offset in zip(layer, fitted, offsets, strict=True))
    least = min((at - room[slot] / 2 for slot, at in place.items()), default=0)
    return {slot: at - least for slot, at in place.items()}


def _crossings(order: Sequence[Sequence[int]], after: Neighbours) -> int:
    total = 0
    for layer, following in pairwise(order):
        index = {slot: at for at, slot in enumerate(following)}
        seen: list[int] = []
        for end in (end for slot in layer for end in sorted(index[other] for other in after[slot])):
            total += len(seen) - bisect_right(seen, end)
            insort(seen, end)
    return total


def _neighbours(edges: Sequence[Edge]) -> tuple[Neighbours, Neighbours]:
    before, after = defaultdict(list), defaultdict(list)
    for source, target in edges:
        before[target].append(source)
        after[source].append(target)
    return before, after


def _ranks(size: int, edges: Sequence[Edge]) -> list[int]:
    before, after = _neighbours(edges)
    waiting = {node: len(before[node]) for node in range(size)}
    turn: dict[int, int] = {}
    while waiting:  # Parents first. In a loop, the node that waits for the fewest goes first.
        node = min(waiting, key=waiting.__getitem__)
        del waiting[node]
        turn[node] = len(turn)
        for child in after[node]:
            if child in waiting:
                waiting[child] -= 1
    before, after = _neighbours([(a, b) if turn[a] < turn[b] else (b, a) for a, b in edges])
    rank = [0] * size
    for node in turn:
        rank[node] = max((rank[parent] + 1 for parent in before[node]), default=0)
    for node in reversed(turn):  # Move a node up to its children where that shortens more arrows than it lengthens.
        if len(after[node]) > len(before[node]):
            rank[node] = min(rank[child] for child in after[node]) - 1
    used = {layer: at for at, layer in enumerate(sorted(set(rank)))}
    return [used[layer] for layer in rank]


def _walked(rank: Sequence[int], start: int, before: Neighbours, after: Neighbours) -> list[list[int]]:
    """Depth first, which starts related slots off side by side."""
    order: list[list[int]] = [[] for _ in range(max(rank) + 1)]
    stack, seen = [*reversed(range(len(rank))), start], set()
    while stack:
        if (slot := stack.pop()) not in seen:
            seen.add(slot)
            order[rank[slot]].append(slot)
            stack += [*before[slot], *after[slot]]
    return order


def _untangled(order: list[list[int]], before: Neighbours, after: Neighbours) -> list[list[int]]:
    """Sort each layer by the mean place of its neighbours, back and forth, and keep the best order seen."""
    index = {slot: at for layer in order for at, slot in enumerate(layer)}
    tried = [[list(layer) for layer in order]]
    for layers, side in [(order, before), (order[::-1], after)] * 4:
        for layer in layers:
            pull = {slot: fmean([index[other] for other in side[slot]]) for slot in layer if side[slot]}
            moved = iter(sorted(pull, key=pull.__getitem__))
            layer[:] = [next(moved) if slot in pull else slot for slot in layer]
            index.update((slot, at) for at, slot in enumerate(layer))
        for layer in layers:
            _swap_neighbours(layer, index, (before, after))
        tried.append([list(layer) for layer in order])
    return min(tried, key=lambda order: _crossings(order, after))


def _swap_neighbours(layer: list[int], index: dict[int, int], sides: Sequence[Neighbours]) -> None:
    for at in [*range(len(layer) - 1), *reversed(range(len(layer) - 1))]:
        upper, lower = layer[at : at + 2]
        gaps = [index[a] - index[b] for side in sides for a in side[upper] for b in side[lower]]
        if sum(gap > 0 for gap in gaps) > sum(gap < 0 for gap in gaps):
            layer[at : at + 2] = lower, upper
            index[lower], index[upper] = at, at + 1


def _rising(values: Sequence[float], weights: Sequence[float]) -> list[float]:
    """The nearest sequence that never falls, by pooling adjacent violators."""
    pools: list[tuple[float, float, int]] = []
    for value, weight in zip(values, weights, strict=True):
        length = 1
        while pools and pools[-1][0] > value:
            other, heft, more = pools.pop()
            value, weight, length = (value * weight + other * heft) / (weight + heft), weight + heft, length + more
        pools.append((value, weight, length))
    return [value for value, _, length in pools for _ in range(length)]
