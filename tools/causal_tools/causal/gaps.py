"""The fewest further numbers that would settle a question."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain, islice, product
from math import prod

import numpy as np

from causal_tools.causal.knowledge.known import Knowledge, agree, unknown_inputs, with_facts
from causal_tools.causal.knowledge.studies import Known, observed_in, table_rows
from causal_tools.causal.points import NotIdentified, View, asked_about, mean_in, point_of, settled, views_of
from causal_tools.errors import TooLarge
from causal_tools.factors.algebra import CANDIDATE, restrict
from causal_tools.graphs.estimand import Term
from causal_tools.graphs.mixed import members
from causal_tools.language.binding import InState, names_in
from causal_tools.network.facts import Statement, statements_of
from causal_tools.network.potentials import Average, Potential

MAX_GAPS = 64
_MOST_VIEWS = 6


class TooManyGaps(Exception):
    """The question is identified, but would take more numbers than anybody would type."""


def gaps_for(knowledge: Knowledge, average: Average) -> list[Statement] | None:
    """None if the question is not identified, or if what it needs is what the user does not know."""
    if point_of(knowledge, average):
        return []
    views = list(islice(_identifying_views(knowledge, average), _MOST_VIEWS))
    small = [view for view in views if sum(_size(knowledge, term) for _, term in view.terms) <= MAX_GAPS]
    if views and not small:
        raise TooManyGaps
    fewest = None
    for view in small:
        with suppress(TooLarge):
            gaps = _gaps_in(knowledge, view, average, len(fewest) if fewest else MAX_GAPS * 2)
            fewest = fewest if gaps is None else gaps
    return fewest


def is_identified(knowledge: Knowledge, average: Average) -> bool:
    return next(_identifying_views(knowledge, average), None) is not None


def _identifying_views(knowledge: Knowledge, average: Average) -> Iterator[View]:
    """Those that keep only the variables with numbers come first. The others may bring in any that is measured."""
    setup, seen = knowledge.setup, set()
    measurable = setup.graph.nodes & ~setup.bare & ~setup.hidden
    wider = () if setup.mechanisms else views_of(knowledge, average.potentials, measurable | knowledge.variables)
    for view in chain([*views_of(knowledge, average.potentials)][::-1], wider):
        with suppress(NotIdentified):
            mean_in(knowledge, view, average)
            if (terms := frozenset(view.terms)) not in seen:
                seen.add(terms)
                yield view


def _size(knowledge: Knowledge, term: Term) -> int:
    return prod(map(knowledge.setup.size, members(term.of | term.given))) // 2


def _cells(knowledge: Knowledge, regime: int, term: Term) -> Iterator[tuple[Statement, dict[int, int]]]:
    """A statement for each free entry of a term, and the entry's place."""
    setup, names = knowledge.setup, knowledge.setup.graph.names
    (variable,), conditions = members(term.of), list(members(term.given))
    if any(names[condition] not in setup.model.states for condition in conditions) or regime & ~term.given:
        return
    for *states, own in product(*(range(setup.size(at)) for at in conditions), range(setup.size(variable) - 1)):
        cell = dict(zip(conditions, states, strict=True))
        given = tuple(InState(Potential(names[at]), state) for at, state in cell.items() if not regime >> at & 1)
        settings = tuple(sorted((names[at], state) for at, state in cell.items() if regime >> at & 1))
        if names[variable] in setup.model.states:
            statement = Statement("chance", InState(Potential(names[variable]), own), given, settings, 0.0)
        else:
            statement = Statement("average", Potential(names[variable]), given, settings, 0.0)
        yield statement, {**cell, variable: own}


def _open_cells(
    knowledge: Knowledge, view: View, average: Average
) -> Iterator[tuple[Statement, int, Term, dict[int, int]]]:
    """The entries of the view's terms that are not known, and that the user could be asked for."""
    setup = knowledge.setup
    unknown = unknown_inputs(setup.problem)
    declined = {_key(said) for said in statements_of(setup.problem) if unknown & names_in(said.value)}
    unseen = setup.hidden & ~knowledge.variables & ~asked_about(setup, average.potentials)
    for regime, term in view.terms:
        if term.given & unseen and term.of & knowledge.variables:  # Nobody can split a rate by what is not measured.
            continue
        is_known = agree(knowledge.conditional(regime, term))
        for statement, place in _cells(knowledge, regime, term):
            if _key(statement) not in declined and not restrict(is_known, place).table:
                yield statement, regime, term, place


def _extended(knowledge: Knowledge, more: Sequence[Known], open_statements: Sequence[Statement] = ()) -> Knowledge:
    """With further facts, and the tables that those tie in."""
    setup = knowledge.setup
    before = observed_in(setup, [known.statement for known in knowledge.facts])
    tied = observed_in(setup, [*(known.statement for known in more), *open_statements]) & setup.mechanisms & ~before
    rows = [row for variable in members(tied) for row in table_rows(setup, variable)]
    return with_facts(setup, [*more, *knowledge.facts, *rows], open_statements)


def _gaps_in(knowledge: Knowledge, view: View, average: Average, to_beat: int) -> list[Statement] | None:
    """Suppose every open entry of the view's terms known, and then do without each in turn."""
    setup, cells = knowledge.setup, list(_open_cells(knowledge, view, average))
    if not cells:
        return None
    wide = _extended(knowledge, [], [statement for statement, *_ in cells])
    supposed = []
    for statement, regime, term, place in cells:
        chance = np.atleast_1d(restrict(wide.conditional(regime, term), {**place, CANDIDATE: 0}).table)
        value = chance if statement.kind == "chance" else setup.reach(str(statement.subject)) * (2 * chance - 1)
        supposed.append(Known(statement, value))

    def settles(some: Sequence[Known]) -> bool:
        return settled(mean_in(_extended(knowledge, some), replace(view, terms={}), average)) is not None

    if not settles(supposed):
        return None
    needed: list[Known] = []
    while supposed and len(needed) < to_beat:
        known = supposed.pop()
        needed = needed if settles([*supposed, *needed]) else [known, *needed]
    return [known.statement for known in needed] if len(needed) < to_beat else None


def _key(statement: Statement) -> object:
    return statement.subject, frozenset(statement.given), statement.settings
