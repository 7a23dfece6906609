"""Sets that separate two others: the nearest, the smallest, and every minimal one.

Van der Zander, Liskiewicz and Textor (2019), Separators and adjustment sets in causal graphs. A minimal separator lies
among the ancestors of the two sets, and there m-separation is plain separation in the moral graph.
"""

from collections import deque
from collections.abc import Iterator, Sequence

from causal_tools.graphs.mixed import MixedGraph, components, members, reach, step

_OUTSIDE = -1


def _moral(graph: MixedGraph, ends: int, required: int) -> list[int]:
    """Each node's neighbours in the moral graph of the ancestors, with the required nodes taken out."""
    neighbours = [0] * len(graph.names)
    for district in graph.districts(graph.ancestors(ends | required)):
        clique = (district | step(graph.parents, district)) & ~required
        for node in members(clique):
            neighbours[node] |= clique
    return neighbours


def _border(neighbours: Sequence[int], side: int, walls: int) -> int:
    """The walls that a walk from this side runs into."""
    return step(neighbours, reach(neighbours, side, ~walls)) & walls


def _nearest(neighbours: Sequence[int], a: int, b: int, allowed: int) -> int | None:
    walls = _border(neighbours, a, allowed | b)
    return None if walls & b else _border(neighbours, b, walls)


def nearest_separator(graph: MixedGraph, a: int, b: int, allowed: int, required: int = 0) -> int | None:
    """The minimal separator that lies closest to `a`, or None if the allowed nodes hold no separator."""
    found = _nearest(_moral(graph, a | b, required), a, b, allowed & ~(a | b))
    return None if found is None else found | required


def minimal_separators(graph: MixedGraph, a: int, b: int, allowed: int, required: int = 0) -> Iterator[int]:
    """Each one once, with polynomial delay (Takata, 2010)."""
    neighbours = _moral(graph, a | b, required)
    branches = [(a, 0)]  # What lies on a's side, and what must be in the separator.
    while branches:
        side, kept = branches.pop()
        found = _nearest(neighbours, side, b, allowed & ~(side | b))
        if found is None or kept & ~found:
            continue
        yield found | required
        side = reach(neighbours, side, ~found)
        for node in members(found & ~kept):
            branches.append((side | 1 << node, kept))
            kept |= 1 << node


def smallest_separator(graph: MixedGraph, a: int, b: int, allowed: int, required: int = 0) -> int | None:
    """Of those with fewest members, the closest to `a`."""
    neighbours, allowed = _moral(graph, a | b, required), allowed & graph.nodes & ~(a | b)
    first, last = _border(neighbours, a, allowed | b), _border(neighbours, b, allowed)
    if first & b:
        return None
    for passage in components(neighbours, graph.nodes & ~(allowed | a | b)):  # These cannot be cut.
        ends = step(neighbours, passage) & allowed
        for node in members(ends):
            neighbours[node] |= ends
    return _smallest_cut([own & allowed for own in neighbours], first, last) | required


def _smallest_cut(neighbours: Sequence[int], first: int, last: int) -> int:
    """Menger's theorem: add disjoint paths until none fits. Each node has an entrance and an exit."""
    before: dict[int, int] = {}  # For each node on a path, the one before it.
    while True:
        entered_from, left_from = dict.fromkeys(members(first), _OUTSIDE), dict[int, int]()
        entered, left, waiting = first, 0, deque(entered_from)
        while waiting and not left & last:
            entrance = waiting.popleft()
            node = before.get(entrance, entrance)  # An entrance in use can only push its path back.
            if node == _OUTSIDE or node in left_from:
                continue
            left_from[node], left = entrance, left | 1 << node
            for onward in members((neighbours[node] | 1 << node) & ~entered):
                entered_from[onward] = node
                waiting.append(onward)
            entered |= neighbours[node] | 1 << node
        if not left & last:
            return entered & ~left
        while node != _OUTSIDE:
            entrance = left_from[node]
            node = before[entrance] = entered_from[entrance]
            if node == entrance:
                del before[entrance]
