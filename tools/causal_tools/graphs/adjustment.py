"""Sets that remove confounding when adjusted for.

The criterion is complete: Shpitser, VanderWeele and Robins (2010), in the constructive form of van der Zander,
Liskiewicz and Textor (2019).
"""

from collections.abc import Iterator

from causal_tools.graphs.mixed import MixedGraph, step
from causal_tools.graphs.separation import connected, is_separated
from causal_tools.graphs.separators import minimal_separators, smallest_separator


def causal_nodes(graph: MixedGraph, x: int, y: int) -> int:
    """The nodes after the first on any chain of arrows from x to y that does not pass through x again."""
    return graph.descendants(x) & graph.ancestors(y, graph.nodes & ~x)


def forbidden(graph: MixedGraph, x: int, y: int, *, direct: bool = False) -> int:
    """`direct` asks, here and below, for the effect along the arrows from x straight to y, with the set held fixed."""
    if direct:
        return graph.descendants(y) | x
    return graph.descendants(causal_nodes(graph, x, y), graph.nodes & ~x) | x | y


def back_door_graph(graph: MixedGraph, x: int, y: int, *, direct: bool = False) -> MixedGraph:
    """Without the first arrow of each causal chain, so that any path left open is a source of bias."""
    return graph.without_arrows_out_of(x, into=y if direct else causal_nodes(graph, x, y))


def is_adjustment_set(graph: MixedGraph, x: int, y: int, z: int, *, direct: bool = False) -> bool:
    barred = forbidden(graph, x, y, direct=direct)
    return not z & barred and is_separated(back_door_graph(graph, x, y, direct=direct), x, y, z)


def smallest_adjustment_set(
    graph: MixedGraph, x: int, y: int, allowed: int, required: int = 0, *, direct: bool = False
) -> int | None:
    """Of the smallest sets, the one closest to the outcome, which gives the most precise estimate."""
    if required & (barred := forbidden(graph, x, y, direct=direct)):
        return None
    return smallest_separator(back_door_graph(graph, x, y, direct=direct), y, x, allowed & ~barred, required)


def minimal_adjustment_sets(
    graph: MixedGraph, x: int, y: int, allowed: int, required: int = 0, *, direct: bool = False
) -> Iterator[int]:
    """The first is the closest to the outcome."""
    if not required & (barred := forbidden(graph, x, y, direct=direct)):
        yield from minimal_separators(back_door_graph(graph, x, y, direct=direct), y, x, allowed & ~barred, required)


def optimal_set(graph: MixedGraph, x: int, y: int, allowed: int) -> int | None:
    """The O-set of Henckel, Perkovic and Maathuis (2022): the other causes of what lies on the causal chains.

    No valid set gives a more precise estimate. None if it is not valid, or if some of those causes are hidden.
    """
    chains = causal_nodes(graph, x, y)
    causes = step(graph.parents, chains) & ~forbidden(graph, x, y)
    is_usable = not (y & ~chains or causes & ~allowed or step(graph.siblings, chains))
    return causes if is_usable and is_adjustment_set(graph, x, y, causes) else None


def adjustment_within(graph: MixedGraph, x: int, y: int, given: int) -> int | None:
    """A small z, apart from what is given, for which P(y | do(x), given) is the sum of P(y | x, z, given) P(z | given).

    It is a smallest one unless x affects what is given.
    """
    affected = graph.descendants(x)
    if not given & affected:
        found = smallest_adjustment_set(graph, x, y, graph.nodes & ~affected if given else graph.nodes, given)
        return None if found is None else found & ~given
    # Rules 2 and 3 of do-calculus, for the two factors.
    found = smallest_separator(graph.without_arrows_out_of(x), y, x, graph.nodes & ~affected, given)
    if found is None or not is_separated(graph.without_arrows_into(x & ~graph.ancestors(given)), found, x, given):
        return None
    return found & ~given


def front_door_set(graph: MixedGraph, x: int, y: int) -> int | None:
    """Mediators that carry the whole effect, with no back door from x, and none to y that x does not close."""
    mediators = causal_nodes(graph, x, y) & ~y & ~connected(graph.without_arrows_out_of(x), x, 0)
    while spoilt := mediators & connected(graph.without_arrows_out_of(mediators), y, x):
        mediators &= ~spoilt
    bypassing = graph.descendants(x, graph.nodes & ~mediators)
    if not mediators or bypassing & y:
        return None
    first = step(graph.children, bypassing) & mediators
    return first if is_separated(graph.without_arrows_out_of(first), first, y, x) else mediators
