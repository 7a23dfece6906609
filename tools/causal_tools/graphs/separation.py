"""Which variables the arrows make independent (m-separation), and the paths that keep them from being so."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from causal_tools.graphs.mixed import MixedGraph, step, union

FORWARD, BACKWARD, SHARED = "->", "<-", "<->"


@dataclass(frozen=True)
class Path:
    nodes: tuple[int, ...]
    links: tuple[str, ...]  # Between each node and the next.

    @property
    def colliders(self) -> int:
        """The nodes at which two arrowheads meet."""
        meetings = zip(self.nodes[1:], self.links, self.links[1:], strict=False)
        return union(1 << node for node, before, after in meetings if before != BACKWARD and after != FORWARD)


def _waves(graph: MixedGraph, start: int, given: int, open_colliders: int) -> Iterator[tuple[int, int]]:
    """Bayes ball: the nodes newly reached at each step, by the tail of an arrow and by its head."""
    tails, heads, seen_tails, seen_heads = start, 0, start, start
    while tails or heads:
        yield tails, heads
        rising, falling = tails & ~given | heads & open_colliders, (tails | heads) & ~given
        tails = step(graph.parents, rising) & ~seen_tails
        heads = (step(graph.children, falling) | step(graph.siblings, rising)) & ~seen_heads
        seen_tails, seen_heads = seen_tails | tails, seen_heads | heads


def connected(graph: MixedGraph, start: int, given: int) -> int:
    """All that an open path joins to the start. That includes the given nodes at which such a path ends."""
    return union(tails | heads for tails, heads in _waves(graph, start & ~given, given, given))


def is_separated(graph: MixedGraph, a: int, b: int, given: int) -> bool:
    return not any((tails | heads) & b & ~given for tails, heads in _waves(graph, a & ~given, given, given))


def open_path(graph: MixedGraph, a: int, b: int, given: int) -> Path | None:
    """A shortest open path from one set to the other."""
    open_colliders, waves = graph.ancestors(given), []
    for tails, heads in _waves(graph, a & ~given, given, open_colliders):
        if ends := (tails | heads) & b & ~given:
            break
        waves.append((tails, heads))
    else:
        return None
    nodes, links = [ends.bit_length() - 1], []
    by_head = bool(heads >> nodes[0] & 1)
    for tails, heads in reversed(waves):
        rising, falling = tails & ~given | heads & open_colliders, (tails | heads) & ~given
        if by_head and (sources := graph.parents[nodes[-1]] & falling):
            link = FORWARD
        else:
            link, sources = (SHARED, graph.siblings[nodes[-1]]) if by_head else (BACKWARD, graph.children[nodes[-1]])
            sources &= rising
        nodes.append(sources.bit_length() - 1)
        links.append(link)
        by_head = not (tails & ~given) >> nodes[-1] & 1
    return Path(tuple(reversed(nodes)), tuple(reversed(links)))


def chain_of_arrows(graph: MixedGraph, a: int, b: int) -> Path | None:
    return open_path(replace(graph.without_arrows_into(a), siblings=(0,) * len(graph.names)), a, b, 0)


def chain_of_hidden_causes(graph: MixedGraph, a: int, b: int) -> Path | None:
    return open_path(replace(graph, parents=(0,) * len(graph.names)), a, b, graph.nodes & ~(a | b))
