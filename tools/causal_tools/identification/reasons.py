"""Why an effect cannot be computed from what is measured, and what would settle it."""

from collections.abc import Sequence

from causal_tools.graphs.c_factors import Hedge, find_hedge
from causal_tools.graphs.instruments import instruments
from causal_tools.graphs.mixed import MixedGraph, members, singles
from causal_tools.graphs.remedies import Remedy, cheapest_measurement, smallest_experiment
from causal_tools.graphs.separation import chain_of_hidden_causes
from causal_tools.identification.asking import Asked, is_or_are
from causal_tools.identification.diagram import graph_of, measured, measured_graph, with_every_cause_named
from causal_tools.identification.strategy import without_idle_hidden
from causal_tools.network.tabulation import structure
from causal_tools.problem import Problem
from causal_tools.wording import capitalised, listed

_MOST_ALTERNATIVES_TRIED = 30


def why_not(
    problem: Problem, causes: Sequence[str], outcomes: Sequence[str], given: Sequence[str] = ()
) -> tuple[str, ...]:
    """The reason, and then the remedies. Empty if the effect is identifiable."""
    graph = graph_of(problem)
    return reasons_for(Asked(problem, graph.mask(causes), graph.mask(outcomes), graph.mask(given)))


def reasons_for(asked: Asked) -> tuple[str, ...]:
    asked, graph = without_idle_hidden(asked), measured_graph(asked.problem)
    if unmeasured := (asked.x | asked.y | asked.given) & ~graph.nodes:
        sentences = [f"{asked.say(unmeasured)} {is_or_are(unmeasured)} not measured.", _measurement(asked)]
    elif hedge := find_hedge(graph, asked.y, asked.x, asked.given):
        sentences = [hedge_in_words(asked, hedge), _measurement(asked), _experiment(asked), *_instrument(asked)]
    else:
        return ()
    return tuple(map(capitalised, sentences))


def hedge_in_words(asked: Asked, hedge: Hedge) -> str:
    """In every hedge, hidden causes join something that is set to something that it directly affects."""
    graph = measured_graph(asked.problem).induced(hedge.outer)
    cause = next(members(hedge.outer & asked.x or hedge.outer & ~hedge.inner & asked.given))
    path = chain_of_hidden_causes(graph, 1 << cause, graph.children[cause])
    assert path
    one, other = asked.say(1 << cause), asked.say(1 << path.nodes[-1])
    if len(path.nodes) > 2:
        return (
            f"a chain of hidden causes joins {one} to {other} ({asked.trace(path)}), "
            f"and no use of the measured variables separates it from what {one} does to {other}."
        )
    hidden = asked.graph.nodes & ~measured(asked.problem)
    common = asked.graph.ancestors(1 << cause, hidden) & asked.graph.ancestors(1 << path.nodes[-1], hidden) & hidden
    driver = f"{asked.say(1 << common.bit_length() - 1)}, which is not measured," if common else "something unmeasured"
    return f"{driver} drives both {one} and {other}, and its influence cannot be told from what {one} does to {other}."


def _measurement(asked: Asked) -> str:
    graph, words = with_every_cause_named(asked.problem)
    words = words | {name: variable.words for name, variable in structure(asked.problem).variables.items()}
    x, y, given, known = (
        graph.mask(asked.graph.named(nodes)) for nodes in (asked.x, asked.y, asked.given, measured(asked.problem))
    )
    remedy = cheapest_measurement(graph, x, y, given, known)
    assert remedy  # With every cause measured, every effect is identified.
    if remedy.nodes.bit_count() == 1 and not remedy.nodes & (x | y | given):
        # A variable with a name is easier to go and measure than a cause that has none.
        named = graph.mask(asked.graph.names) & graph.ancestors(y | given) & ~known
        ways = _single_remedies(graph, x, y, given, known, named) or [remedy.nodes]
        return f"measuring {listed((words[graph.named(way)[0]] for way in ways), 'or')} would settle it."
    names = listed(words[name] for name in graph.named(remedy.nodes))
    return f"measuring {names} would settle it{_hedged(remedy)}."


def _single_remedies(graph: MixedGraph, x: int, y: int, given: int, known: int, candidates: int) -> list[int]:
    nearest = [*singles(candidates)][-_MOST_ALTERNATIVES_TRIED:]
    return [node for node in nearest if not find_hedge(graph.projected(known | node), y, x, given)]


def _experiment(asked: Asked) -> str:
    graph = measured_graph(asked.problem)
    direct = smallest_experiment(graph, asked.x, asked.y, asked.given, asked.x) or Remedy(asked.x, False)
    mixed = smallest_experiment(graph, asked.x, asked.y, asked.given, graph.nodes) if asked.x.bit_count() > 1 else None
    best = mixed if mixed and mixed.nodes.bit_count() < direct.nodes.bit_count() else direct
    sentence = f"so would an experiment that sets {asked.say(best.nodes)} at random"
    surrogate = smallest_experiment(graph, asked.x, asked.y, asked.given, graph.nodes & ~asked.x)
    if surrogate and surrogate.nodes != best.nodes:
        return f"{sentence}, or one that sets {asked.say(surrogate.nodes)} instead."
    return f"{sentence}."


def _hedged(remedy: Remedy) -> str:
    return "" if remedy.is_smallest else ", though fewer might do"


def _instrument(asked: Asked) -> list[str]:
    if asked.given or (asked.x | asked.y).bit_count() > 2:
        return []
    for z, given in instruments(asked.graph, asked.x, asked.y, measured(asked.problem)):
        condition = f" once {asked.say(given)} {is_or_are(given)} held fixed" if given else ""
        return [
            f"{asked.say(z)} is an instrument{condition}: it can bound the effect, "
            "and gives a single number only under a further assumption, such as that the effect is the same for all."
        ]
    return []
