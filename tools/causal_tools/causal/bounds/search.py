"""The narrowest bounds that can be afforded, and what is to blame if the numbers allow none."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

from causal_tools.causal.bounds.evidence import Requirement, requirements_of
from causal_tools.causal.bounds.margins import margins_program
from causal_tools.causal.bounds.programs import Constraint, extremes, is_feasible
from causal_tools.causal.bounds.response_types import Program, program_for
from causal_tools.causal.knowledge.known import Knowledge
from causal_tools.causal.points import View, asked_about, whole_view
from causal_tools.errors import Contradiction, TooLarge
from causal_tools.graphs.mixed import members, singles, step, union
from causal_tools.network.potentials import Average
from causal_tools.wording import listed

_MOST_SMALLER_VIEWS = 8
_WIDENED = (
    "The numbers do not quite fit the model's assumptions, though rounding or the luck of the sample could explain "
    "that. The bounds allow for that much error."
)


class Refuted(Exception):
    """No model with these arrows and assumptions could give these numbers. The message says which is to blame."""


@dataclass(frozen=True)
class Bounds:
    low: float
    high: float
    is_sharp: bool
    notes: tuple[str, ...] = ()


def bounds_on(knowledge: Knowledge, average: Average) -> Bounds:
    requirements = list(requirements_of(knowledge))
    asked = asked_about(knowledge.setup, average.potentials)
    found = []
    if not knowledge.setup.tables.is_sampled or not knowledge.setup.mechanisms:
        with suppress(TooLarge):
            found.append(
                _solved(knowledge, program_for(knowledge, whole_view(knowledge, asked), average, requirements))
            )
    if found and found[0].is_sharp:
        return found[0]
    for program in () if found else _smaller_programs(knowledge, average, requirements):
        found.append(_solved(knowledge, program))
    try:
        found.append(_solved(knowledge, margins_program(knowledge, average, requirements)))
    except TooLarge:
        if not found:
            raise
    except Refuted:  # Its margins may come by different formulas, which counts from a sample need not reconcile.
        if not found:
            raise
    notes = tuple(dict.fromkeys(note for bounds in found for note in bounds.notes))
    low, high = max(bounds.low for bounds in found), min(bounds.high for bounds in found)
    # Valid bounds always overlap, unless noise in the counts parts them.
    if low > high + 1e-9 or notes:
        low, high = min(bounds.low for bounds in found), max(bounds.high for bounds in found)
    return Bounds(min(low, high), high, False, notes)


def _smaller_programs(knowledge: Knowledge, average: Average, requirements: Sequence[Requirement]) -> Iterator[Program]:
    """With all but one of the other variables left unmeasured, which keeps the use of any one instrument."""
    setup = knowledge.setup
    asked = asked_about(setup, average.potentials)
    others = list(singles(knowledge.variables & setup.graph.ancestors(asked) & ~asked & ~setup.bare))
    for extra in [*others[:_MOST_SMALLER_VIEWS], 0] if knowledge.studies and not setup.mechanisms else ():
        graph = setup.graph.projected(asked | extra)
        with suppress(TooLarge):
            view = View(graph, tuple(regime for regime in knowledge.regimes if not regime & ~graph.nodes))
            yield program_for(knowledge, view, average, requirements)


def _solved(knowledge: Knowledge, program: Program) -> Bounds:
    if ends := extremes(program.top, program.bottom, program.constraints):
        return Bounds(*ends, program.is_sharp)
    size = len(program.top)
    widened = [constraint.widened() for constraint in program.constraints]
    if not is_feasible(widened, size):
        raise Refuted(_blame(knowledge, program, widened))
    if not is_feasible(program.constraints, size) and (ends := extremes(program.top, program.bottom, widened)):
        return Bounds(*ends, False, (_WIDENED,))
    raise Contradiction("the numbers leave no chance to what is given. Correct what was observed, or the numbers.")


def _blame(knowledge: Knowledge, program: Program, constraints: Sequence[Constraint]) -> str:
    assumptions = [constraint.assumption for constraint in constraints if constraint.assumption]
    if assumptions and is_feasible([c for c in constraints if not c.assumption], len(program.top)):
        raise Contradiction(
            f"the numbers refute the assumption that {listed(assumptions, 'and that')}. Which is wrong?"
        )
    setup = knowledge.setup
    graph = setup.graph.projected(knowledge.variables) if knowledge.variables else setup.graph
    confounded = union(district for district in program.districts if district.bit_count() > 1)
    instruments = step(graph.parents, confounded) & ~confounded
    if instruments and knowledge.regimes == [0]:
        words = listed((setup.model.variables[graph.names[at]].words for at in members(instruments)), "or")
        return (
            f"The numbers break the instrumental inequality, so {words} is invalid as an instrument: it must reach the "
            "outcome by another path, or share a cause with it."
        )
    return "No model with these arrows could give all these numbers. An arrow or a hidden common cause is missing."
