"""The most readable formula for an effect: adjustment, then the front door, then the general one on few variables."""

from dataclasses import dataclass
from typing import Literal

from causal_tools.graphs.adjustment import adjustment_within, front_door_set
from causal_tools.graphs.c_factors import Hedge, find_hedge, interventional
from causal_tools.graphs.estimand import Estimand, Sum, Term, parts_first, product
from causal_tools.graphs.mixed import MixedGraph, singles, union

Method = Literal["no path", "adjustment", "front door", "formula"]
_MOST_NODES_TO_PRUNE = 40  # A formula on more is for a program to read, however it is pruned.


@dataclass(frozen=True)
class Identified:
    kind: Method
    formula: Estimand
    through: int  # The variables that are adjusted for, passed through or otherwise used.
    adjusted: int | None  # A smallest adjustment set, if there is one.


def identified(graph: MixedGraph, x: int, y: int, given: int = 0) -> Identified | Hedge:
    """Every node of the graph counts as measured."""
    graph = graph.induced(graph.ancestors(x | y | given))
    if hedge := find_hedge(graph, y, x, given):
        return hedge
    adjusted = adjustment_within(graph, x, y, given)
    if not x & graph.ancestors(y | given):
        return Identified("no path", Term(y, given), 0, adjusted)
    if adjusted is not None:
        formula = averaged(Term(y, x | adjusted | given), Term(adjusted, given))
        return Identified("adjustment", formula, adjusted, adjusted)
    if not given and (mediators := front_door_set(graph, x, y)):
        formula = averaged(averaged(Term(y, x | mediators), Term(x)), Term(mediators, x))
        return Identified("front door", formula, mediators, None)
    general = interventional(_pruned(graph, x, y, given), y, x, given)
    assert not isinstance(general, Hedge)
    used = union(part.free for part in parts_first(general) if isinstance(part, Term))
    return Identified("formula", general, used & ~(x | y | given), None)


def averaged(formula: Estimand, weights: Term) -> Estimand:
    return Sum(weights.of, product([formula, weights])) if weights.of else formula


def _pruned(graph: MixedGraph, x: int, y: int, given: int) -> MixedGraph:
    """Treat as hidden each variable that the effect can be identified without (Tikka and Karvanen, 2018).

    The formula is then derived afresh, so no algebra can over-simplify it.
    """
    relevant = graph.ancestors(y | given) | x
    if relevant.bit_count() > _MOST_NODES_TO_PRUNE:
        return graph
    graph = graph.projected(relevant)
    for node in singles(relevant & ~(x | y | given)):
        if not find_hedge(smaller := graph.projected(~node), y, x, given):
            graph = smaller
    return graph
