"""Sets that remove confounding when adjusted for.

The criterion is complete: Shpitser, VanderWeele and Robins (2010), in the constructive form of van der Zander,
Liskiewicz and Textor (2019).
"""

from collections.abc import Iterator

from causal_tools.graphs.mixed import MixedGraph, step
from causal_tools.graphs.separation import is_separated
from causal_tools.graphs.separators import minimal_separators, smallest_separator


def causal_nodes(graph: MixedGraph, x: int, y: int) -> int:
    """The nodes after the first on any chain of arrows from x to y that does not pass through x again."""
    return graph.descendants(x) & graph.ancestors(y, graph.nodes & ~x)


def forbidden(graph: MixedGraph, x: int, y: int) -> int:
    return graph.descendants(causal_nodes(graph, x, y), graph.nodes & ~x) | x | y


def back_door_graph(graph: MixedGraph, x: int, y: int) -> MixedGraph:
    """Without the first arrow of each causal chain, so that any path left open is a source of bias."""
    return graph.without_arrows_out_of(x, into=causal_nodes(graph, x, y))


def is_adjustment_set(graph: MixedGraph, x: int, y: int, z: int) -> bool:
    return not z & forbidden(graph, x, y) and is_separated(back_door_graph(graph, x, y), x, y, z)


def smallest_adjustment_set(graph: MixedGraph, x: int, y: int, allowed: int, required: int = 0) -> int | None:
    """Of the smallest sets, the one closest to the outcome, which gives the most precise estimate."""
    if required & (barred := forbidden(graph, x, y)):
        return None
    return smallest_separator(back_door_graph(graph, x, y), y, x, allowed & ~barred, required)


def minimal_adjustment_sets(graph: MixedGraph, x: int, y: int, allowed: int, required: int = 0) -> Iterator[int]:
    if not required & (barred := forbidden(graph, x, y)):
        yield from minimal_separators(back_door_graph(graph, x, y), y, x, allowed & ~barred, required)


def optimal_set(graph: MixedGraph, x: int, y: int) -> int:
    """The O-set of Henckel, Perkovic and Maathuis (2022): the other causes of what lies on the causal chains."""
    return step(graph.parents, causal_nodes(graph, x, y)) & ~forbidden(graph, x, y)
