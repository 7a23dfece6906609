"""The most readable way to compute an effect from what is measured."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from causal_tools.graphs.c_factors import Hedge
from causal_tools.graphs.estimand import Term
from causal_tools.graphs.formulas import Identified, Method, identified
from causal_tools.graphs.mixed import step
from causal_tools.graphs.notation import LATEX, TEXT, equation
from causal_tools.graphs.separation import connected
from causal_tools.identification.asking import Asked
from causal_tools.identification.diagram import graph_of, measured, measured_graph
from causal_tools.problem import Problem

_MOST_VARIABLES_NAMED = 8


@dataclass(frozen=True)
class Strategy:
    kind: Method
    variables: tuple[str, ...]  # Those adjusted for, or passed through.
    words: str  # A clause, such as "adjusting for age and sex".
    text: str
    latex: str
    adjust: tuple[str, ...] | None = None  # A smallest adjustment set, if there is one.


def strategy(
    problem: Problem,
    causes: Sequence[str],
    outcomes: Sequence[str],
    given: Sequence[str] = (),
    among: Collection[str] | None = None,
) -> Strategy | None:
    """None if the effect is not identifiable. `among` names the only variables to use, and takes them as measured."""
    graph = graph_of(problem)
    asked = Asked(problem, graph.mask(causes), graph.mask(outcomes), graph.mask(given))
    return strategy_for(asked, None if among is None else graph.mask(among) | asked.x | asked.y | asked.given)


def without_idle_hidden(asked: Asked) -> Asked:
    """The same question, less any hidden cause or condition that makes no difference to the answer."""
    hidden, graph = ~measured(asked.problem), asked.graph
    if not (asked.x | asked.given) & hidden:
        return asked
    given = asked.given & ~(hidden & ~connected(graph.induced(~asked.x), asked.y, asked.given))
    acting = step(graph.parents, graph.ancestors(asked.y | given, graph.nodes & ~asked.x))
    return Asked(asked.problem, asked.x & ~(hidden & ~acting), asked.y, given)


def strategy_for(asked: Asked, among: int | None = None) -> Strategy | None:
    graph = measured_graph(asked.problem) if among is None else asked.graph.projected(among)
    needed = without_idle_hidden(asked) if among is None else asked
    if (needed.x | needed.y | needed.given) & ~graph.nodes:
        return None
    if isinstance(found := identified(graph, needed.x, needed.y, needed.given), Hedge):
        return None
    effect = Term(asked.y, asked.given, asked.x)
    text, latex = (equation(graph.names, effect, found.formula, notation) for notation in (TEXT, LATEX))
    adjust = None if found.adjusted is None or needed != asked else graph.named(found.adjusted)
    return Strategy(found.kind, graph.named(found.through), _in_words(asked, found), text, latex, adjust)


def _in_words(asked: Asked, found: Identified) -> str:
    through, is_short = asked.say(found.through), 0 < found.through.bit_count() <= _MOST_VARIABLES_NAMED
    return {
        "no path": f"noting that no arrows lead from {asked.say(asked.x, 'or')} to {asked.say(asked.y, 'or')}",
        "adjustment": f"adjusting for {through}" if found.through else "comparing cases directly, with no adjustment",
        "front door": f"following it through {through} (the front-door formula)",
        "formula": "using a formula from the do-calculus" + f" that draws on {through}" * is_short,
    }[found.kind]
