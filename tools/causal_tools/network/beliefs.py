"""The tools `P` and `expected`: chances and averages, after observing or intervening."""

import re
from dataclasses import replace

import numpy as np

from causal_tools.factors.algebra import SAMPLE, Factor, constant
from causal_tools.language.arguments import one_subject_and_given, subject_and_given, unquoted
from causal_tools.language.distributions import Array, Draws
from causal_tools.network.completion import with_every_table
from causal_tools.network.conditions import (
    as_state,
    bound_term,
    event,
    given_in_words,
    matching,
    term_in_words,
    term_value,
)
from causal_tools.network.description import model_facts, with_error
from causal_tools.network.inference import Averages, averages
from causal_tools.network.spec import Quantity, Utility
from causal_tools.network.structure import Structure
from causal_tools.network.tables import Tables
from causal_tools.network.tabulation import sampling_error, structure, tables_for, tabulate
from causal_tools.problem import Problem
from causal_tools.spec.base import Spec
from causal_tools.spec.findings import Column, Figure, Finding, Guarantee, Table
from causal_tools.spec.inputs import PROBABILITY
from causal_tools.tool import Batch, Frame, Response, Tool
from causal_tools.wording import capitalised, listed, percent

_TIE = 1e-12
_EXACT = Guarantee()


class Probability(Spec):
    events: tuple[str, ...]  # Conditions that must all hold, or one variable, for the chance of each of its states.
    given: tuple[str, ...] = ()


class Expectation(Spec):
    quantity: str
    given: tuple[str, ...] = ()


Belief = Probability | Expectation


def open_variable(model: Structure, question: Belief) -> str | None:
    """The variable whose likeliest state is asked for, if the question is of that form."""
    if isinstance(question, Expectation) or len(question.events) > 1 or "=" in question.events[0]:
        return None
    return matching(unquoted(question.events[0]), model.states)


def _averages(tables: Tables, question: Belief) -> Averages:
    """One row for each state of an open variable; otherwise a single row."""
    model = tables.structure
    if isinstance(question, Expectation):
        return _total(averages(tables, _summands(tables, question.quantity), question.given))
    if variable := open_variable(model, question):
        return averages(tables, model.ids[variable], question.given)
    if len(question.events) == 1 and (test := as_state(model, question.events[0])):
        every = averages(tables, model.ids[test.variable], question.given)
        row = slice(test.state, test.state + 1)
        return replace(every, values=every.values[row], margins=None if every.margins is None else every.margins[row])
    return averages(tables, [[event(tables, term) for term in question.events]], question.given)


def _summands(tables: Tables, quantity: str) -> list[list[Factor]]:
    """An objective's utilities are averaged one by one, since a table of their total may not fit."""
    model = tables.structure
    term = bound_term(model, quantity)
    for objective in model.totals().values():
        if term == objective.name:
            return [[tables.numbers[payoff.name]] for payoff in model.utilities(objective)] or [[constant(0)]]
    return [[term_value(tables, term)]]


def _total(parts: Averages) -> Averages:
    margins = None if parts.margins is None else parts.margins.sum(keepdims=True)
    return replace(parts, values=parts.values.sum(axis=0, keepdims=True), margins=margins)


def _unit(model: Structure, question: Belief) -> str | None:
    return PROBABILITY if isinstance(question, Probability) else unit_of(model, question.quantity)


def unit_of(model: Structure, quantity: str) -> str | None:
    term = bound_term(model, re.sub(r"(?<=[\w`])(?<!\bin)\[.*\]", "", quantity))
    variable = model.variables.get(term) if isinstance(term, str) else None
    if isinstance(variable, Quantity) and variable.name not in model.totals():
        return variable.unit
    for objective in model.objectives:
        if term == objective.name or (isinstance(variable, Utility) and variable in model.utilities(objective)):
            return objective.unit
    return None


def _frame(problem: Problem, question: Belief) -> Frame:
    model = structure(problem)
    if isinstance(question, Expectation):
        subject = f"expected {term_in_words(model, question.quantity)}"
    elif variable := open_variable(model, question):
        subject = f"chance of the likeliest state of {model.variables[variable].words}"
    else:
        subject = f"chance that {listed(term_in_words(model, term) for term in question.events)}"
    return Frame(
        subject + given_in_words(model, question.given), _unit(model, question), model_facts(problem, question.given)
    )


def _run(problem: Problem, question: Belief, draws: Draws, explain: bool) -> Finding:
    tables = tables_for(problem, draws)
    model, found = tables.structure, _averages(tables, question)
    values: list[float] = found.values[:, 0].tolist()
    top = values.index(max(values))
    unit, value = _unit(model, question), values[top]
    guarantee = _guarantee(problem, tables, question, found, top)
    error = guarantee.error
    low, high = (0, 1) if unit == PROBABILITY else (-np.inf, np.inf)
    states = model.states[variable] if (variable := open_variable(model, question)) else ()
    finding = Finding(
        choice=states[top] if states else None,
        value=min(max(value, low), high),
        unit=unit,
        interval=None if error is None else (max(value - error, low), min(value + error, high)),
        scores=tuple(
            [Figure(label=state, value=chance, unit=unit) for state, chance in zip(states, values, strict=False)]
        ),
        ties=tuple(
            [state for at, state in enumerate(states) if at != top and value - values[at] <= _TIE + 2 * (error or 0)]
        ),
        guarantee=guarantee,
        notes=tuple(dict.fromkeys([*tables.notes, *found.notes])),
    )
    return _explained(finding, problem, question) if explain else finding


def _guarantee(problem: Problem, tables: Tables, question: Belief, found: Averages, row: int) -> Guarantee:
    if found.margins is not None:
        return Guarantee(method="sampling", draws=found.worlds, error=float(found.margins[row]))
    if not tables.is_sampled:
        return _EXACT
    error = float(sampling_error(problem, tables.draws, lambda block: _averages(block, question).values[row])[0])
    if isinstance(question, Probability) and error < _TIE:  # No draw went another way, yet one might.
        shares = averages(tables, SAMPLE, question.given).values
        error = 3 * float((shares**2).sum())  # The rule of three, for the draws that what is given leaves.
    return Guarantee(method="sampling", draws=tables.draws.count, error=error)


def _explained(finding: Finding, problem: Problem, question: Belief) -> Finding:
    model, frame = structure(problem), _frame(problem, question)
    value = with_error(finding)
    variable = open_variable(model, question)
    if variable is None:
        headline = f"The {frame.subject}{',' * bool(question.given)} is {value}."
        return finding.model_copy(update={"headline": (headline,), "facts": frame.facts})
    words = model.variables[variable].words
    likeliest = listed([finding.choice or "", *finding.ties], "or") + " (a tie)" * bool(finding.ties)
    ranked = sorted(finding.scores, key=lambda score: -score.value)
    table = Table(
        title="Chances",
        columns=(Column(label=capitalised(words)), Column(label="Chance", unit=PROBABILITY)),
        rows=tuple((score.label, score.value) for score in ranked),
        marked=(0,),
    )
    comparison = f"The other states have these chances: {listed(f'{s.label} {percent(s.value)}' for s in ranked[1:])}."
    headline = (
        f"{capitalised(words)} is most likely {likeliest}{given_in_words(model, question.given)}: a chance of {value}."
    )
    facts = frame.facts.model_copy(update={"comparison": comparison if ranked[1:] else None})
    return finding.model_copy(update={"headline": (headline,), "tables": (table,), "facts": facts})


def _respond(problem: Problem, question: Belief, batch: Batch, draws: Draws) -> Response:
    tables = tabulate(problem, batch, draws)
    values = _averages(tables, question).values
    top: Array = np.where(tables.valid, values.max(axis=0), np.nan)
    states = tables.structure.states[variable] if (variable := open_variable(tables.structure, question)) else ()
    return Response(
        top, {state: np.where(top - row <= _TIE, 0, top - row) for state, row in zip(states, values, strict=False)}
    )


def _parse_probability(arguments: str) -> Probability:
    events, given = subject_and_given(arguments)
    return Probability(events=events, given=given)


def _parse_expectation(arguments: str) -> Expectation:
    quantity, given = one_subject_and_given(arguments)
    return Expectation(quantity=quantity, given=given)


CHANCE = Tool[Probability](
    name="P",
    usage={
        "P(sick=yes | test=positive)": "A chance, given what was observed. Separate several conditions with commas",
        "P(line | jar=cracked)": "The likeliest state of a variable, and the chance of each",
        "P(dysp=yes | do(bronc=no))": "A chance when a variable is set from outside, and not merely seen",
        "P(profit < 0 | plan=launch)": "The chance of any condition. An objective's name stands for its total",
    },
    parse=_parse_probability,
    complete=lambda problem, _: with_every_table(problem),
    run=_run,
    respond=_respond,
    frame=_frame,
)
EXPECTED = Tool[Expectation](
    name="expected",
    usage={"expected(profit | plan=launch)": "The average of an objective, a quantity or a formula"},
    parse=_parse_expectation,
    complete=lambda problem, _: with_every_table(problem),
    run=_run,
    respond=_respond,
    frame=_frame,
)
