"""The least that must be measured, or set in an experiment, for an effect to be identified."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass

from causal_tools.graphs.c_factors import find_hedge, hedge_over, hedges
from causal_tools.graphs.mixed import MixedGraph, singles, union

_WORK = 60_000  # Trials of identification, times the nodes in each.

# For a trial set: None if it is enough, or else some nodes of which any larger set that is enough must hold one.
Lack = Callable[[int], int | None]


@dataclass(frozen=True)
class Remedy:
    nodes: int
    is_smallest: bool


def _cheapest(lack: Lack, start: int, trials: int) -> Remedy | None:
    """Breadth first, low indices first. If the trials run out: enough of everything, less what can be spared."""
    waiting, seen = deque([start]), {start}
    for _ in range(trials):
        if not waiting:
            return None
        if (options := lack(chosen := waiting.popleft())) is None:
            return Remedy(chosen, is_smallest=True)
        larger = [chosen | node for node in singles(options) if chosen | node not in seen]
        seen.update(larger)
        waiting += larger
    chosen = start
    while (options := lack(chosen)) is not None:
        if not options:
            return None
        chosen |= options
    spare = deque([[*singles(chosen & ~start)]])
    for _ in range(2 * trials):
        if not spare:
            break
        if lack(fewer := chosen & ~union(nodes := spare.pop())) is None:
            chosen = fewer
        elif len(nodes) > 1:
            spare.extendleft([nodes[len(nodes) // 2 :], nodes[: len(nodes) // 2]])
    return Remedy(chosen, is_smallest=False)


def _trials(graph: MixedGraph) -> int:
    return max(20, _WORK // len(graph.names))


def cheapest_measurement(graph: MixedGraph, x: int, y: int, given: int, measured: int) -> Remedy | None:
    """Hidden nodes to measure, with any that the question names. Only hidden causes that are nodes can be chosen."""

    def lack(chosen: int) -> int | None:
        hidden = graph.nodes & ~(measured | chosen)
        hedge = find_hedge(graph.projected(~hidden), y, x, given)
        return None if hedge is None else graph.ancestors(hedge.outer, hidden) & hidden

    return _cheapest(lack, (x | y | given) & ~measured, _trials(graph))


def smallest_experiment(graph: MixedGraph, x: int, y: int, given: int, allowed: int) -> Remedy | None:
    """Nodes to set at random in one experiment which, together with observation, identifies the effect.

    Each c-factor must come whole from one of the two (Lee, Correa and Bareinboim, 2019).
    """
    missing = [hedge.inner for hedge in hedges(graph, y, x, given)]
    allowed &= ~(union(missing) | y)

    def lack(chosen: int) -> int | None:
        experiment = graph.induced(~chosen)
        hedge = next(filter(None, (hedge_over(experiment, district) for district in missing)), None)
        return None if hedge is None else hedge.outer & allowed

    return None if lack(allowed) is not None else _cheapest(lack, 0, _trials(graph))
