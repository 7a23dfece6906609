"""What a query takes as given: `a=yes`, `do(b=no)`, `cost > 100`."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import reduce

import numpy as np

from causal_tools.errors import Contradiction, ProblemError, unknown
from causal_tools.factors.algebra import BATCH, SAMPLE, Factor, combine, constant, indicator, per_batch
from causal_tools.factors.conditioning import conditioned
from causal_tools.factors.elimination import ancestors
from causal_tools.language.arguments import terms, unquoted
from causal_tools.language.binding import Bound, InState, Vocabulary, as_assignment, bind, parts
from causal_tools.language.evaluation import plus
from causal_tools.language.formula import name_in_formula
from causal_tools.language.phrasing import in_words
from causal_tools.network.structure import Structure
from causal_tools.network.tables import Tables
from causal_tools.wording import capitalised, listed, quoted

_ASSIGNMENT = re.compile(r"([^=<>!]++)==?(.+)", re.DOTALL)
_DO = re.compile(r"do\s*\((.*)\)", re.DOTALL)


@dataclass(frozen=True)
class Given:
    observed: Mapping[int, int]
    forced: Mapping[int, int]  # Interventions, and decisions that are fixed.
    events: tuple[Factor, ...]  # Conditions other than one variable's state: 1 where they hold.
    notes: tuple[str, ...] = ()

    def evidence(self, tables: Tables) -> list[Factor]:
        names = tables.structure.names
        return [*(indicator(seen, tables.size(names[seen]), at) for seen, at in self.observed.items()), *self.events]


def matching(name: str, known: Iterable[str]) -> str | None:
    """The known name that is meant, allowing for letter case where that is unambiguous."""
    if name in known:
        return name
    alike = [candidate for candidate in known if candidate.casefold() == name.casefold()]
    return alike[0] if len(alike) == 1 else None


def named(structure: Structure, text: str) -> str:
    if (name := matching(unquoted(text), structure.ids)) is None:
        raise ProblemError(unknown("variable", unquoted(text), structure.variables))
    return name


def as_state(structure: Structure, term: str) -> InState | None:
    """Read `variable=state`, whatever characters the state has. None for any other condition."""
    if not (sides := _ASSIGNMENT.fullmatch(term)):
        return None
    states = structure.states
    variable = matching(unquoted(sides[1]), states)
    state = matching(unquoted(sides[2]), states[variable]) if variable else None
    if variable and state:
        return InState(variable, states[variable].index(state))
    is_one_name = not re.search(r"[=<>]|\b(?:and|or)\b", sides[2]) and unquoted(sides[2]) not in structure.ids
    is_numeric = variable in structure.vocabulary.numbers and not unquoted(sides[2]).isidentifier()
    if variable and is_one_name and (not is_numeric or variable in structure.knows):
        raise ProblemError(unknown(f"state of {variable} called", unquoted(sides[2]), structure.states[variable]))
    return None


def bound_term(structure: Structure, term: str) -> Bound:
    """A term of a query. Beside the model's own names, it may use an objective's, for the total of its utilities."""
    if state := as_state(structure, term):
        return state
    if re.search(r"\w\s*+\[[^\[\]=]*+=", term):
        raise ProblemError(
            f"{term!r:.200} is a counterfactual, which this tool does not take. Ask it with P() or expected()."
        )
    totals = structure.totals()
    formula = name_in_formula(name) if (name := matching(unquoted(term), {*structure.ids, *totals})) else term
    return bind(formula, Vocabulary([*structure.vocabulary.numbers, *totals], structure.states), "the query")


def term_value(tables: Tables, term: Bound) -> Factor:
    structure = tables.structure
    totals = {
        objective.name: combine(
            lambda *payoffs: reduce(plus, payoffs),
            constant(0),
            *(tables.numbers[payoff.name] for payoff in structure.utilities(objective)),
        )
        for objective in structure.totals().values()
        if objective.name in parts(term)
    }
    value = tables.evaluate_bound(term, "the query", also=totals)
    tables.forbid(
        Factor(value.scope, np.asarray(~np.isfinite(value.table))),
        lambda cell: ProblemError(
            f"the query's formula is undefined{tables.where(cell)}. Look for a division by zero."
        ),
    )
    return Factor(value.scope, np.nan_to_num(value.table, posinf=0, neginf=0))


def event(tables: Tables, term: str) -> Factor:
    condition = bound_term(tables.structure, term)
    holds = term_value(tables, condition)
    if isinstance(condition, str | float) or not np.isin(holds.table, (0, 1)).all():
        raise ProblemError(f"{term!r:.200} is not a condition. Write one such as a=yes or cost > 100.")
    if SAMPLE in holds.scope and re.search(r"(?<![<>!])=", term) and not holds.table.any():
        raise ProblemError(f"{term!r:.200} has no chance, as the quantity is continuous. Give a range, with < and >.")
    return holds


def given_by(tables: Tables, conditions: Sequence[str]) -> Given:
    structure = tables.structure
    observed: dict[int, int] = {}
    forced: dict[int, int] = {}
    events = []
    for condition in conditions:
        intervention = _DO.fullmatch(condition)
        if intervention and not intervention[1].strip():
            raise ProblemError("do() sets nothing. Write a variable and a state in it, as in do(a=yes).")
        for term in terms(intervention[1]) if intervention else (condition,):
            if states := _states_in(structure, term, is_set=bool(intervention)):
                for name, state in states.items():
                    fixed = forced if intervention or name in structure.knows else observed
                    if fixed.setdefault(structure.ids[name], state) != state:
                        raise Contradiction(f"the query gives {name} two different states. Keep one.")
            else:
                events.append(event(tables, term))
    given = Given(observed, forced, tuple(events))
    limited = [variable for variable in forced if variable in tables.allowed]
    return (
        replace(given, notes=tuple(note for at in limited for note in _where_open(tables, given, at)))
        if limited
        else given
    )


def _states_in(structure: Structure, term: str, *, is_set: bool) -> dict[str, int] | None:
    """The states that a term fixes, as in `a=yes` or `a=yes and b=no`, if that is all it does."""
    if is_set and (name := named(structure, term.partition("=")[0])) not in structure.states:
        raise ProblemError(f"cannot set {name}, as do() takes a variable with states. Change its value in the model.")
    if test := as_state(structure, term):
        return {test.variable: test.state}
    states = as_assignment(bound_term(structure, term)) if "=" in term or not is_set else None
    if is_set and not states:
        raise ProblemError(f"cannot set {term!r:.200}. Give {name} one of {listed(structure.states[name], 'or')}.")
    return states


def _where_open(tables: Tables, given: Given, variable: int) -> tuple[str, ...]:
    """A state is set only where its `only_if` allows it. Say so if that is not everywhere, and refuse if nowhere."""
    if set(tables.allowed[variable].scope) <= {variable, BATCH} and tables.allowed[variable].table.all():
        return ()
    chances, options = after_forcing(tables, given.forced)
    possible, evidence = {**chances, **options}, given.evidence(tables)
    needed = ancestors(possible, [variable, *(seen for factor in evidence for seen in factor.scope)]) - {BATCH}
    name, state = tables.structure.names[variable], given.forced[variable]
    is_set = indicator(variable, tables.size(name), state)
    holds, fails = (
        conditioned([*(possible[at] for at in needed), *evidence, case])[1]
        for case in (is_set, Factor(is_set.scope, 1 - is_set.table))
    )
    words, state_name = tables.structure.variables[name].words, quoted(tables.structure.states[name][state])
    tables.forbid(
        per_batch(fails & ~holds),
        lambda _: Contradiction(f"{name} cannot be {state_name} here, as its 'only_if' rules that out. Remove one."),
    )
    return (f"{capitalised(words)} is set to {state_name} only in the cases that allow it.",) * bool(fails.any())


def only(allowed: Factor, variable: int, state: int) -> Factor:
    """Narrow what is allowed to one state, wherever that state is among the allowed."""
    axis = allowed.scope.index(variable)
    is_allowed = Factor(allowed.scope, allowed.table.take([state], axis=axis).repeat(allowed.table.shape[axis], axis))
    return combine(np.where, is_allowed, indicator(variable, allowed.table.shape[axis], state), allowed)


def after_forcing(tables: Tables, forced: Mapping[int, int]) -> tuple[dict[int, Factor], dict[int, Factor]]:
    """The chance tables, and the options of each decision that is still open."""
    structure = tables.structure
    chances = dict(tables.chances) if forced else tables.chances
    options = {structure.ids[decision]: tables.allowed[structure.ids[decision]] for decision in structure.knows}
    for variable, state in forced.items():
        size = tables.size(structure.names[variable])
        if variable not in tables.allowed:
            chances[variable] = indicator(variable, size, state)
            continue
        narrowed = only(tables.allowed[variable], variable, state)
        if (narrowed.table.sum(axis=narrowed.scope.index(variable)) == 1).all():
            chances[variable] = narrowed
            options.pop(variable, None)
        elif variable in options:
            options[variable] = narrowed
        else:
            raise ProblemError(f"{structure.names[variable]} cannot be set to 'n/a'. Set what its 'only_if' names.")
    return chances, options


def impossible(conditions: Sequence[str], is_possible: Callable[[Sequence[str]], bool]) -> Contradiction:
    """Name a smallest set of the conditions that cannot hold together."""
    conflict = list(conditions)
    for condition in conditions if len(conditions) <= 100 else ():
        if not is_possible(fewer := [other for other in conflict if other != condition]):
            conflict = fewer
    together = " together" * (len(conflict) > 1)
    return Contradiction(
        f"the model gives no chance to {listed(conflict)}{together}. "
        "Correct what was observed, or the table that rules it out."
    )


def term_in_words(structure: Structure, term: str) -> str:
    if intervention := _DO.fullmatch(term):
        return listed(
            term_in_words(structure, part).replace(" is ", " is set to ", 1) for part in terms(intervention[1])
        )
    return in_words(
        bound_term(structure, term),
        lambda name: structure.variables[name].words if name in structure.variables else name.replace("_", " "),
        lambda test: structure.states[test.variable][test.state],
    )


def given_in_words(structure: Structure, conditions: Sequence[str]) -> str:
    """Ready to follow other words."""
    return f", given that {listed(term_in_words(structure, term) for term in conditions)}" if conditions else ""
