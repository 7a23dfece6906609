"""Variables that move the cause, and reach the outcome in no other way."""

from collections.abc import Iterator

from causal_tools.graphs.mixed import MixedGraph, singles
from causal_tools.graphs.separation import connected, is_separated
from causal_tools.graphs.separators import nearest_separator


def is_instrument(graph: MixedGraph, z: int, x: int, y: int, given: int = 0) -> bool:
    """For the total effect, so neither the instrument nor what is given may be affected by x or y."""
    return (
        not (z | given) & graph.descendants(x | y)
        and not is_separated(graph, z, x, given)
        and is_separated(graph.without_arrows_out_of(x), z, y, given)
    )


def instruments(graph: MixedGraph, x: int, y: int, allowed: int) -> Iterator[tuple[int, int]]:
    """Each instrument, with what must be held fixed for it. Those that need nothing come first.

    Van der Zander, Textor and Liskiewicz (2015). It finds each one whose conditions are causes of it or of y. If any
    conditional instrument exists then one of these does, and to find the others is NP-hard.
    """
    allowed &= graph.nodes & ~graph.descendants(x | y)
    cut = graph.without_arrows_out_of(x)
    impure = connected(cut, y, 0)
    for z in singles(allowed & connected(cut, x, 0) & ~impure):
        yield z, 0
    for z in singles(allowed & impure):
        given = nearest_separator(cut, y, z, allowed)
        if given is not None and not is_separated(cut, z, x, given):
            yield z, given
