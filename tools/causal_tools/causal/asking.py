"""Give a problem a fact, with a missing input, for each number that a causal question needs."""

from collections.abc import Iterator, Sequence

import numpy as np

from causal_tools.causal.gaps import TooManyGaps, gaps_for, is_identified
from causal_tools.causal.knowledge.known import Knowledge, knowledge_of, unknown_inputs
from causal_tools.causal.points import point_of
from causal_tools.causal.refutation import require_possible
from causal_tools.causal.simplifying import simplified, spelt_out
from causal_tools.equations import abduction
from causal_tools.errors import Contradiction, ProblemError
from causal_tools.language.binding import InState
from causal_tools.language.distributions import Draws
from causal_tools.language.formula import name_in_formula
from causal_tools.network.completion import Missing, is_partial, with_model
from causal_tools.network.facts import Statement, statement_in_words
from causal_tools.network.potentials import Average, Potential
from causal_tools.network.spec import Fact
from causal_tools.network.structure import Structure
from causal_tools.network.tabulation import stand_in, structure
from causal_tools.problem import Problem
from causal_tools.spec.inputs import PROBABILITY

_TRIALS = 64
_LEAST_ROOM = 0.1


def with_gaps(problem: Problem, averages: Sequence[Average]) -> Problem:
    """Numbers that contradict each other are left for the tool to name."""
    model, gaps = structure(problem), dict[Statement, None]()
    try:
        for average in _discrete(problem, averages):
            knowledge = knowledge_of(stand_in(problem), {}, Draws())
            simple = simplified(knowledge.setup, average)
            require_possible(knowledge, simple.given)
            gaps |= dict.fromkeys(_gaps(knowledge, simple))
    except (Contradiction, TooManyGaps):
        return problem
    for name in sorted({str(getattr(gap.subject, "variable", "")) for gap in gaps} & model.knows.keys()):
        if not is_partial(problem):
            raise ProblemError(f"the answer depends on the decision {name}. Fix it, as in | {name}=OPTION.")
    missing = Missing(model)
    facts = [
        Fact(of=_as_written(model, gap), value=missing(statement_in_words(model, gap), _unit(model, gap)))
        for gap in gaps
    ]
    return with_model(problem, facts=(*problem.model.facts, *facts)).with_inputs(*missing.added) if facts else problem


def has_open_inputs(problem: Problem) -> bool:
    """Whether any input is missing, besides facts that the user does not know. Those give bounds, and no sweep."""
    return any(given.name not in unknown_inputs(problem) for given in problem.missing)


def can_be_swept(problem: Problem, averages: Sequence[Average]) -> bool:
    """Each point of a sweep must give one value."""
    if not has_open_inputs(problem):
        return False
    discrete = _discrete(problem, averages)
    if unknown_inputs(problem) or not discrete:
        return not unknown_inputs(problem)
    knowledge = knowledge_of(stand_in(problem), {}, Draws())
    return all(is_identified(knowledge, simplified(knowledge.setup, one)) for one in discrete) and (
        not knowledge.facts or _leaves_room(problem)
    )


def _leaves_room(problem: Problem) -> bool:
    """If the known facts rule out most values of the missing ones, a sweep would find too few to judge by."""
    rng = np.random.default_rng(0)
    # Several chances that share a row must be small together.
    shrink = np.where(np.arange(_TRIALS) % 2, 1, rng.random(_TRIALS))
    batch = {
        given.name: rng.random(_TRIALS) * shrink if given.unit == PROBABILITY else 10 ** rng.uniform(0, 6, _TRIALS)
        for given in problem.missing
    }
    with np.errstate(all="ignore"):
        return bool(knowledge_of(problem, batch, Draws(size=_TRIALS)).setup.tables.valid.mean() > _LEAST_ROOM)


def _discrete(problem: Problem, averages: Sequence[Average]) -> list[Average]:
    """Those that are answered from tables and facts, and not by equations."""
    spelt = [spelt_out(problem, average) for average in averages]
    return [average for average in spelt if not abduction.applies(problem, average)]


def _gaps(knowledge: Knowledge, average: Average) -> list[Statement]:
    if (gaps := gaps_for(knowledge, average)) is not None:
        return gaps
    return [gap for margin in _margins(knowledge, average) for gap in gaps_for(knowledge, margin) or ()]


def _margins(knowledge: Knowledge, average: Average) -> Iterator[Average]:
    """Bounds on a question across worlds rest on each world's own chances."""
    setup, graph = knowledge.setup, knowledge.setup.graph
    seen = {test.variable: test for test in average.given if isinstance(test, InState)}
    for potential in average.potentials:
        moved = graph.named(graph.descendants(graph.mask(potential.settings)))
        before = tuple(test for name, test in seen.items() if name in graph.names and name not in moved)
        actual = {name: seen[name].state for name in potential.settings if name in seen}
        for settings in (potential.settings, {**potential.settings, **actual}) if potential.settings else ():
            for part in setup.discrete_parts(Potential(potential.variable, settings)):
                states = range(len(setup.model.states.get(part.variable, "")) - 1)
                happened = (*before, *(seen[name] for name in actual))
                for state in states:
                    # Of what really happened, the rate that was seen will do as well as an experiment's.
                    rate = Average((InState(Potential(part.variable), state),), happened)
                    if settings == potential.settings or not point_of(knowledge, rate):
                        yield Average((InState(part, state),), before)


def _unit(model: Structure, gap: Statement) -> str | None:
    return PROBABILITY if gap.kind == "chance" else getattr(model.variables[str(gap.subject)], "unit", None)


def _as_written(model: Structure, gap: Statement) -> str:
    def state(name: str, position: object) -> str:
        assert isinstance(position, int)
        words = model.states[name][position]
        return f"{name_in_formula(name)}={words if words.isidentifier() else repr(words)}"

    given = [state(test.variable, test.state) for test in gap.given if isinstance(test, InState)]
    given += [f"do({state(name, position)})" for name, position in gap.settings]
    among = f" | {', '.join(given)}" if given else ""
    if isinstance(gap.subject, InState):
        return f"P({state(gap.subject.variable, gap.subject.state)}{among})"
    return f"expected({name_in_formula(str(gap.subject))}{among})"
