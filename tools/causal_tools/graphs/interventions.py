"""The sets of variables that could be the best ones to set (Lee and Bareinboim, 2018)."""

from collections.abc import Iterator

from causal_tools.graphs.mixed import MixedGraph, singles, step


def _territory(graph: MixedGraph, y: int, within: int) -> int:
    """What is better left alone: it passes on news of hidden causes that also reach the outcome."""
    ancestors, territory = graph.ancestors(y, within), y
    while (wider := graph.descendants(graph.district(territory, ancestors), ancestors)) != territory:
        territory = wider
    return territory


def possibly_optimal_sets(graph: MixedGraph, y: int) -> Iterator[int]:
    """Each once. For each of them, some model with this graph makes it better than every other."""
    branches = [(graph.nodes, graph.nodes, 0)]  # What is not set, what may yet be, and what must not be.
    while branches:
        within, open_nodes, spared = branches.pop()
        territory = _territory(graph, y, within)
        border = step(graph.parents, territory) & ~territory
        if border & spared:
            continue
        yield border
        for node in reversed([*singles(open_nodes & territory & ~y)]):
            branches.append((territory & ~node, open_nodes & (node - 1), spared))
            spared |= node
