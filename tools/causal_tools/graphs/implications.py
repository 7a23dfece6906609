"""The conditional independences that a graph implies, by which data can refute it."""

from collections.abc import Iterator
from dataclasses import dataclass

from causal_tools.graphs.mixed import MixedGraph, members
from causal_tools.graphs.separators import smallest_separator


@dataclass(frozen=True)
class Independence:
    one: str
    other: str
    given: tuple[str, ...]


def implications(graph: MixedGraph, measured: int) -> Iterator[Independence]:
    """One for each pair of measured variables that any measured set separates, with a smallest such set."""
    graph = graph.projected(measured)
    for later in members(graph.nodes):
        for earlier in members(graph.nodes & ((1 << later) - 1) & ~(graph.parents[later] | graph.siblings[later])):
            if (given := smallest_separator(graph, 1 << later, 1 << earlier, graph.nodes)) is not None:
                yield Independence(graph.names[earlier], graph.names[later], graph.named(given))
