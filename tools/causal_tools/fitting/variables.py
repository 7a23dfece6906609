"""A model's variables as the table's columns make them, and the part of the model that a question needs."""

import re
from collections.abc import Collection, Iterable, Sequence

import numpy as np

from causal_tools.data.columns import NO, YES, Column, as_number, folded
from causal_tools.data.opening import table_of
from causal_tools.data.rows import Rows, rows_of
from causal_tools.errors import ProblemError
from causal_tools.estimation.results import CannotEstimate
from causal_tools.fitting.mentions import mentioned, subjects, values_given
from causal_tools.language.arrows import Link
from causal_tools.language.distributions import Array
from causal_tools.language.formula import words_in
from causal_tools.network.completion import with_model
from causal_tools.network.facts import COMPLETE, assumptions_of
from causal_tools.network.spec import NOT_APPLICABLE, Chance, Claim, Decision, Quantity, State, Variable
from causal_tools.network.structure import Structure, listed_states
from causal_tools.network.tabulation import structure
from causal_tools.problem import Problem
from causal_tools.wording import listed

MOST_NUMERIC_STATES = 12
_ROWS_FOR_A_STATE = 5


def texts_of(problem: Problem, queries: Sequence[str]) -> str:
    """Everything that can name a variable or its states."""
    model = problem.model
    texts = [*queries, *(claim.says for claim in (*model.arrows, *model.assumptions)), *(f.of for f in model.facts)]
    for variable in model.variables:
        texts += _strings(variable.model_dump(exclude={"name", "label", "kind", "unit", "states"}))
    return "\n".join(texts)


def _strings(dumped: object) -> list[str]:
    if isinstance(dumped, dict | tuple):
        return [text for part in (dumped.values() if isinstance(dumped, dict) else dumped) for text in _strings(part)]
    return [dumped] if isinstance(dumped, str) else []


def with_columns_asked_for(problem: Problem, queries: Sequence[str]) -> Problem:
    """With a variable for each column that only the queries name."""
    table, model, text = table_of(problem), problem.model, " ".join(map(subjects, queries))
    taken = [named.name for named in (*model.variables, *model.objectives, *problem.inputs)]
    spaced = sorted(mentioned((name for name in (*taken, *table.names) if not name.isidentifier()), text))
    for name in spaced:
        text = re.sub(re.escape(name), " ", text, flags=re.IGNORECASE)
    columns = {table.find(word): word for word in (*spaced, *sorted(words_in(text.replace("`", " "))))}
    known = {None, *map(table.find, taken)}
    added = [Quantity(name=word) for column, word in columns.items() if column not in known]
    return with_model(problem, variables=(*model.variables, *added))


def read(problem: Problem, queries: Sequence[str], *, count: str | None = None, unit: str | None = None) -> Rows:
    """The columns of the variables that play any part, by the variables' names."""
    table, variables = table_of(problem), problem.model.variables
    used = mentioned((variable.name for variable in variables), texts_of(problem, queries))
    names = sorted(
        variable.name
        for variable in variables
        if (variable.name in used or not isinstance(variable, Quantity))
        and not getattr(variable, "hidden", False)
        and table.find(variable.name)
    )
    if not names:
        raise CannotEstimate(f"No variable of the question is a column of the table, which has {listed(table.names)}.")
    return rows_of(Problem(data=problem.data), names, count=count, unit=unit)


def typed(problem: Problem, rows: Rows, queries: Sequence[str], *, amounts: Collection[str] = ()) -> Problem:
    """The problem with no table. A column of a few whole numbers gives states, unless it is among the `amounts`."""
    text, variables, arrows = texts_of(problem, queries), list[Variable](), list(problem.model.arrows)
    for variable in problem.model.variables:
        if variable.name in rows.columns and isinstance(variable, Chance | Quantity) and _is_open(variable):
            states = _states(rows[variable.name], values_given(variable.name, text), variable.name in amounts)
            if isinstance(variable, Chance) and not states:
                if variable.only_if:
                    raise ProblemError(f"{variable.name}: it has an 'only_if', and its column has no states. Drop it.")
                arrows += [Claim(says=str(Link(parent, variable.name))) for parent in variable.parents]
            variable = _retyped(variable, states, rows[variable.name].unit)
        variables.append(variable)
    changed = with_model(problem, variables=tuple(variables), arrows=tuple(arrows))
    return changed.model_copy(update={"data": None, "questions": tuple(queries)})


def _is_open(variable: Chance | Quantity) -> bool:
    """Yes and no are the states of a variable that declares none."""
    if isinstance(variable, Quantity):
        return not variable.cases
    plain = {folded(state.name) for state in variable.states if state.value is None}
    return not variable.rows and len(variable.states) == 2 and bool(plain & YES and plain & NO)


def _retyped(variable: Chance | Quantity, states: tuple[State, ...], unit: str | None) -> Chance | Quantity:
    if not states:
        return Quantity(name=variable.name, label=variable.label, unit=getattr(variable, "unit", None) or unit)
    chance = variable if isinstance(variable, Chance) else Chance(name=variable.name, label=variable.label)
    return chance.model_copy(update={"states": states})


def _states(column: Column, written: Sequence[str], is_an_amount: bool) -> tuple[State, ...]:
    if column.kind == "binary":
        return _two_states(column, written)
    if column.kind == "category":
        return tuple(State(name=level[:200]) for level in column.levels)
    if column.kind != "number" or is_an_amount:
        return ()
    values = np.unique(column.values[~np.isnan(column.values)])
    is_few = len(values) <= min(MOST_NUMERIC_STATES, len(column.values) / _ROWS_FOR_A_STATE)
    asked = {number for text in written if (number := as_number(text)) is not None}
    if not (is_few and (values == values.round()).all() and asked <= set(values.tolist())):
        return ()
    return tuple(State(name=f"{value:.0f}", value=f"{value:.0f}") for value in values)


def _two_states(column: Column, written: Sequence[str]) -> tuple[State, ...]:
    """The level that is meant when none is named comes first. Yes, true and 1 are spelt as the question spells them."""
    low, high = column.levels
    if folded(low) in NO and folded(high) in YES:
        used = {folded(text) for text in written} & (YES | NO)
        spellings = [(low, high), ("no", "yes"), ("false", "true"), ("0", "1")]
        exact = [pair for pair in spellings if {text for text in written if folded(text) in used} <= set(pair)]
        low, high = next(iter(exact or [pair for pair in spellings if used <= set(map(folded, pair))]), (low, high))
        return State(name=high, value="1"), State(name=low, value="0")
    numbers = [as_number(level) for level in (high, low)]
    return tuple(
        State(name=level[:200], value=None if None in numbers else repr(number).removesuffix(".0"))
        for level, number in zip((high, low), numbers, strict=True)
    )


def positions(variable: Chance | Decision, column: Column) -> Array:
    """Each row's state, by its position. NaN where the row has none."""
    found = np.full(len(column.values), np.nan)
    states = [state.name for state in listed_states(variable)]
    for at, state in enumerate([*states, *[NOT_APPLICABLE] * bool(variable.only_if)]):
        has_it = as_number(state) is not None if column.kind == "number" else column.position(state) is not None
        if has_it:
            found[column.is_level(state) == 1] = at
    if len(strays := np.unique(column.values[np.isnan(found) & ~np.isnan(column.values)])):
        labels = [column.levels[int(at)] if column.levels else f"{at:g}" for at in strays.tolist()]
        shown = f"{len(labels):,} others" if column.kind in ("text", "date") else listed(map(repr, labels), most=6)
        raise ProblemError(
            f"{variable.name}: the model lists {listed(map(repr, states))}, but its column has {shown}. "
            "Make the two agree."
        )
    return found


def with_hidden(problem: Problem, names: Collection[str]) -> Problem:
    variables = tuple(
        variable.model_copy(update={"hidden": True})
        if variable.name in names and isinstance(variable, Chance | Quantity)
        else variable
        for variable in problem.model.variables
    )
    return with_model(problem, variables=variables)


def with_ancestors(model: Structure, names: Iterable[str]) -> set[str]:
    """With all that the decisions among them remember."""
    found = set(names)
    while more := (model.ancestors(found) | {seen for name in found for seen in model.knows.get(name, ())}) - found:
        found |= more
    return found


def restricted(problem: Problem, kept: Collection[str]) -> Problem:
    """Without the other variables, and the arrows, assumptions and facts that name them."""
    model = structure(problem)
    others = model.variables.keys() - set(kept)
    return with_model(
        problem,
        variables=tuple(variable for variable in problem.model.variables if variable.name in kept),
        arrows=tuple(
            Claim(says=str(link), source=claim.source)
            for link, claim in model.links.items()
            if others.isdisjoint((link.source, link.target))
        ),
        assumptions=tuple(said.claim for said in assumptions_of(problem) if others.isdisjoint(said.variables)),
        facts=tuple(fact for fact in problem.model.facts if not mentioned(others, fact.of)),
    )


def placed(model: Structure) -> set[str]:
    """The variables of which the model says anything, beyond that they exist."""
    found = {name for name in model.variables if model.parents[name] or model.has_a_mechanism(name)}
    found |= {parent for parents in model.parents.values() for parent in parents} | model.knows.keys()
    return found | {end for link in model.hidden_causes for end in (link.source, link.target)}


def require_arrows(problem: Problem, names: Collection[str]) -> None:
    """A column that no arrow touches is not thereby unrelated to the others."""
    model = structure(problem)
    loose = sorted(set(names) - placed(model))
    if loose and not any(said.kind == COMPLETE for said in assumptions_of(problem)):
        raise CannotEstimate(
            f"The table shows what goes together, and not what causes what. Give the arrows into and out of "
            f"{listed(model.variables[name].words for name in loose)}, with any common causes, measured or not."
        )
