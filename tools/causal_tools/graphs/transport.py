"""Carry an effect from a population with experiments to one that is only observed (Bareinboim and Pearl, 2012)."""

from dataclasses import dataclass
from typing import Literal

from causal_tools.graphs.c_factors import Hedge, interventional
from causal_tools.graphs.estimand import Estimand, Term, product
from causal_tools.graphs.formulas import averaged, identified
from causal_tools.graphs.mixed import MixedGraph, members
from causal_tools.graphs.separation import is_separated
from causal_tools.graphs.separators import smallest_separator

_SELECTION = 1  # In a selection diagram, the first node stands for the population, and the others move up by one.


@dataclass(frozen=True)
class Transported:
    kind: Literal["unchanged", "reweighted", "observed", "formula"]
    formula: Estimand  # A term with something `fixed` is from the source, and any other is from the target.
    weighted_by: int = 0


def transported(graph: MixedGraph, x: int, y: int, differs: int, measured: int, given: int = 0) -> Transported | Hedge:
    """Complete. `differs` holds the variables, hidden ones too, that may come about differently in the target."""
    diagram = _selection_diagram(graph, differs).projected(measured << 1 | _SELECTION)
    graph, differs = graph.projected(measured), diagram.children[0] >> 1
    if reweighted := _reweighted(graph, diagram, x, y, given):
        return reweighted
    if not isinstance(observed := identified(graph, x, y, given), Hedge):
        return Transported("observed", observed.formula)

    def from_the_source(district: int, treatments: int) -> Estimand | None:
        if district & differs:
            return None
        return product(
            Term(1 << node, graph.pillow(node, district) & ~treatments, treatments) for node in members(district)
        )

    formula = interventional(graph, y, x, given, from_the_source)
    return formula if isinstance(formula, Hedge) else Transported("formula", formula)


def _selection_diagram(graph: MixedGraph, differs: int) -> MixedGraph:
    parents = (own << 1 | differs >> node & 1 for node, own in enumerate(graph.parents))
    siblings = (own << 1 for own in graph.siblings)
    return MixedGraph(("", *graph.names), (0, *parents), (0, *siblings), graph.nodes << 1 | _SELECTION)


def _reweighted(graph: MixedGraph, diagram: MixedGraph, x: int, y: int, given: int) -> Transported | None:
    """By an S-admissible set: one within whose strata the experiment has the same result in both populations."""
    experiment, affected = diagram.induced(~(x << 1)), graph.descendants(x)

    def admissible(allowed: int) -> int | None:
        found = smallest_separator(experiment, _SELECTION, y << 1, allowed << 1, given << 1)
        return None if found is None else found >> 1 & ~given

    if (strata := admissible(graph.nodes & ~affected)) == 0:
        return Transported("unchanged", Term(y, given, x))
    if strata is not None and not given & affected:
        weights = Term(strata, given)
    elif (strata := admissible(graph.nodes & ~x)) and is_separated(graph.without_arrows_out_of(x), strata, x, given):
        weights = Term(strata, x | given)
    else:
        return None
    return Transported("reweighted", averaged(Term(y, strata | given, x), weights), strata)
