"""A problem's causal graph."""

from collections import defaultdict
from itertools import combinations

from causal_tools.graphs.mixed import MixedGraph, graph_from
from causal_tools.language.binding import names_in
from causal_tools.memo import remembered
from causal_tools.network.spec import Chance, Decision
from causal_tools.network.structure import listed_states
from causal_tools.network.tabulation import structure
from causal_tools.problem import Problem
from causal_tools.wording import listed


@remembered
def graph_of(problem: Problem) -> MixedGraph:
    """Every variable, hidden ones too. A decision depends on all that it sees or remembers."""
    model = structure(problem)
    hidden_causes = [(link.source, link.target) for link in model.hidden_causes]
    hidden_causes += [pair for users in shared_inputs(problem).values() for pair in combinations(users, 2)]
    return graph_from(model.variables, _arrows(problem), hidden_causes)


def _arrows(problem: Problem) -> list[tuple[str, str]]:
    model = structure(problem)
    return [(parent, name) for name in model.variables for parent in model.knows.get(name, model.parents[name])]


@remembered
def shared_inputs(problem: Problem) -> dict[str, list[str]]:
    """Each uncertain input that several variables use, and so is a hidden common cause of, with those variables."""
    model, uncertain = structure(problem), {given.name for given in problem.inputs if given.distribution}
    users = defaultdict(list)
    for name, variable in model.variables.items() if uncertain else ():
        inputs = model.inputs_of(variable)
        for parent in map(model.variables.__getitem__, model.parents[name]):
            states = listed_states(parent) if isinstance(parent, Chance | Decision) else ()
            inputs |= {used for state in states if state.value for used in names_in(model.formulas[state.value])}
        for used in sorted(inputs & uncertain):
            users[used].append(name)
    return {used: names for used, names in users.items() if len(names) > 1}


@remembered
def measured(problem: Problem) -> int:
    return graph_of(problem).mask(v.name for v in problem.model.variables if not getattr(v, "hidden", False))


@remembered
def measured_graph(problem: Problem) -> MixedGraph:
    return graph_of(problem).projected(measured(problem))


@remembered
def with_every_cause_named(problem: Problem) -> tuple[MixedGraph, dict[str, str]]:
    """The graph with a node for each hidden common cause that is not a variable, and words for those nodes."""
    model, inputs = structure(problem), {given.name: given for given in problem.inputs}
    joined = [(inputs[name].words, users) for name, users in shared_inputs(problem).items()]
    words, arrows = {}, _arrows(problem)
    for link in model.hidden_causes:
        ends = graph_of(problem).named(graph_of(problem).mask([link.source, link.target]))
        joined.append((f"the hidden cause of {listed(model.variables[end].words for end in ends)}", [*ends]))
    for at, (label, users) in enumerate(joined):
        name = f" {at}"  # No variable's name begins with a space.
        words[name] = label
        arrows += [(name, user) for user in users]
    return graph_from([*model.variables, *words], arrows), words
