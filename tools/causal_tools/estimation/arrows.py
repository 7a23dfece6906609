"""The model's graph as a table sees it: over the columns, with the cause and the outcome marked."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from causal_tools.data.opening import table_of
from causal_tools.errors import ProblemError, unknown
from causal_tools.estimation.terms import in_the_table, variables_behind
from causal_tools.graphs.adjustment import (
    causal_nodes,
    front_door_set,
)
from causal_tools.graphs.c_factors import find_hedge
from causal_tools.graphs.mixed import MixedGraph, graph_from, members, step, union
from causal_tools.identification.diagram import graph_of
from causal_tools.identification.reasons import why_not
from causal_tools.language.arrows import ArrowQuestion, Link
from causal_tools.network.facts import COMPLETE, assumptions_of
from causal_tools.network.tabulation import structure
from causal_tools.problem import Problem
from causal_tools.wording import capitalised, listed


@dataclass(frozen=True)
class Arrows:
    """The graph over what is measured, with the cause and the outcome in it."""

    graph: MixedGraph
    x: int
    y: int
    given: int


def arrows_for(problem: Problem, question: ArrowQuestion, ends: tuple[str, str], *, is_needed: bool) -> Arrows | None:
    model, (cause, outcome) = structure(problem), ends
    if not (model.links or any(model.parents[name] for name in model.states)):
        return None
    whole = graph_of(problem)
    x, y = (whole.mask(variables_behind(problem, name)) for name in (cause, outcome))
    if not (x and y):
        if is_needed:
            raise ProblemError(f"in the model, {unknown('variable', outcome if x else cause, model.variables)}")
        return None
    y &= ~x  # An outcome may hold the treatment's own cost.
    baselines = y & whole.ancestors(x)  # Or a baseline, as in after - before.
    y &= ~baselines
    if not y:
        raise ProblemError(f"by the model's arrows, {outcome} causes {cause}, and not the other way round.")
    given = whole.mask(name for term in question.given for name in variables_behind(problem, term)) & ~x
    graph = whole.projected(
        whole.mask(in_the_table(problem)) & ~_ingredients(problem, whole, x | y) | x | y | baselines
    )
    masks = x, y, given & graph.nodes
    # Whether the cause has an arrow to the outcome is what is being asked.
    if sources := baselines | (0 if graph.descendants(x) & y else x):
        graph = with_links(graph, (Link(one, other) for one in graph.named(sources) for other in graph.named(y)))
    x, y, given = (graph.mask(whole.named(mask)) for mask in masks)
    if any(said.kind == COMPLETE and said.claim.is_a_guess for said in assumptions_of(problem)):
        # To list some confounders is not to say that they are unrelated to each other.
        earlier = step(graph.parents, y) & ~graph.descendants(x)
        parents = (own | earlier & ((1 << at) - 1) * (earlier >> at & 1) for at, own in enumerate(graph.parents))
        graph = replace(graph, parents=tuple(parents))
    return Arrows(graph, x, y, given)


def _ingredients(problem: Problem, whole: MixedGraph, ends: int) -> int:
    """Columns that are only the stuff of a computed cause or outcome. To adjust for one would erase the effect."""
    linked = {end for link in structure(problem).links for end in (link.source, link.target)}
    parts = members(step(whole.parents, ends) & ~ends)
    computed = whole.mask(
        name
        for name in whole.named(ends)
        if structure(problem).has_a_mechanism(name) and name not in structure(problem).states
    )
    return union(
        1 << at
        for at in parts
        if whole.names[at] not in linked and whole.children[at] & computed and whole.children[at].bit_count() == 1
    )


def with_links(graph: MixedGraph, links: Iterable[Link]) -> MixedGraph:
    def pairs(neighbours: Sequence[int], *, are_hidden: bool) -> list[tuple[str, str]]:
        own = [(other, graph.names[at]) for at in members(graph.nodes) for other in graph.named(neighbours[at])]
        return own + [(link.source, link.target) for link in links if link.is_hidden_cause == are_hidden]

    links = list(links)
    return graph_from(
        graph.named(graph.nodes), pairs(graph.parents, are_hidden=False), pairs(graph.siblings, are_hidden=True)
    )


def guessed_in(problem: Problem, arrows: Arrows) -> tuple[str, ...]:
    links = [link for link, claim in structure(problem).links.items() if claim.is_a_guess]
    ends = {end for link in links for end in (link.source, link.target)}
    graph = arrows.graph
    baselines = step(graph.parents, graph.ancestors(arrows.y))  # A part of the outcome that may have come first.
    return tuple(name for name in graph.named(graph.nodes & ~arrows.x & (~arrows.y | baselines)) if name in ends)


def controls_in(arrows: Arrows | None, tools: Sequence[str]) -> tuple[str, ...]:
    """The outcome's other causes, as far as the treatment cannot have changed them."""
    if arrows is None:
        return ()
    graph = arrows.graph
    causes = step(graph.parents, causal_nodes(graph, arrows.x, arrows.y)) & ~graph.descendants(arrows.x)
    return tuple(name for name in graph.named(causes) if name not in tools)


def front_door_in(arrows: Arrows, held: int) -> int | None:
    return front_door_set(arrows.graph.induced(arrows.graph.nodes & ~held), arrows.x, arrows.y)


def why_unidentified(problem: Problem, arrows: Arrows) -> tuple[str, ...]:
    graph, model = arrows.graph, structure(problem)
    if not find_hedge(graph, arrows.y, arrows.x, arrows.given):
        return ()
    absent = [
        n
        for n in model.variables
        if n not in in_the_table(problem) and not getattr(model.variables[n], "hidden", False)
    ]
    if absent:
        return (
            (
                f"The table has no column for {listed(absent)}. "
                f"{capitalised(unknown('column', absent[0], table_of(problem).names))}"
            ),
        )
    return why_not(problem, graph.named(arrows.x), graph.named(arrows.y), graph.named(arrows.given))
