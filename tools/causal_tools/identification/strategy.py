"""The most readable way to compute an effect from what is measured."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Literal

from causal_tools.graphs.adjustment import smallest_adjustment_set
from causal_tools.graphs.c_factors import find_hedge
from causal_tools.identification.diagram import graph_of, measured
from causal_tools.network.tabulation import structure
from causal_tools.problem import Problem
from causal_tools.wording import listed


@dataclass(frozen=True)
class Strategy:
    kind: Literal["no path", "adjustment", "front door", "formula"]
    variables: tuple[str, ...]  # Those adjusted for, or passed through.
    words: str  # A clause, such as "adjusting for age and sex".
    text: str
    latex: str


def strategy(
    problem: Problem,
    causes: Sequence[str],
    outcomes: Sequence[str],
    given: Sequence[str] = (),
    among: Collection[str] | None = None,
) -> Strategy | None:
    """None if the effect is not identifiable. `among` names the only variables to use, and takes them as measured."""
    graph = graph_of(problem)
    x, y, z = graph.mask(causes), graph.mask(outcomes), graph.mask(given)
    graph = graph.projected((measured(problem) if among is None else graph.mask(among)) | x | y | z)
    if (adjusted := smallest_adjustment_set(graph, x, y, graph.nodes, z)) is not None:
        names = graph.named(adjusted & ~z)
        words = listed(structure(problem).variables[name].words for name in names)
        return Strategy("adjustment", names, f"adjusting for {words or 'nothing'}", "", "")
    return None if find_hedge(graph, y, x, z) else Strategy("formula", (), "using the do-calculus", "", "")
