"""The network as a kind of problem: what the generic parts of the product may ask of it."""

from collections.abc import Callable
from typing import Any, TypeVar

from causal_tools.language.distributions import Draws
from causal_tools.language.formula import words_in
from causal_tools.language.phrasing import in_words
from causal_tools.network.completion import complete, merged
from causal_tools.network.description import describe, draw
from causal_tools.network.facts import statement_in_words, statements_of
from causal_tools.network.rivals import forks_of, leads_to, settled
from causal_tools.network.setting import setting_of
from causal_tools.network.spec import (
    REST,
    Case,
    Chance,
    Decision,
    Network,
    Row,
    Utility,
    Variable,
)
from causal_tools.network.structure import Structure, listed_states
from causal_tools.network.tabulation import structure, tables_for, tabulate
from causal_tools.problem import Problem
from causal_tools.spec.base import Spec
from causal_tools.spec.inputs import PROBABILITY
from causal_tools.tool import Batch, Kind, Place

Rewriter = Callable[[str, Place], str]
Part = TypeVar("Part", bound=Spec)


def _check(problem: Problem, batch: Batch) -> bool:
    tables = tabulate(problem, batch, Draws(size=64)) if batch else tables_for(problem, Draws())
    if problem.model.risk or len(problem.model.objectives) > 1:
        setting_of(tables)
    return bool(tables.valid.any())


def _rewrite(problem: Problem, change: Rewriter) -> Problem:
    model, network = structure(problem), problem.model
    unit = model.objectives[0].unit
    update: dict[str, Any] = {
        "variables": tuple(_rewritten(model, variable, change) for variable in network.variables),
        "objectives": tuple(_changed(o, change, weight=Place(f"weight of {o.name}")) for o in network.objectives),
        "facts": tuple(
            _changed(
                fact,
                change,
                value=Place(statement_in_words(model, said), PROBABILITY if said.kind == "chance" else None),
            )
            for fact, said in zip(network.facts, statements_of(problem), strict=True)
        ),
        "risk": network.risk
        and _changed(
            network.risk,
            change,
            formula=Place("utility function"),
            tolerance=Place("risk tolerance", unit),
            tail=Place("share of cases that count as worst", PROBABILITY),
        ),
    }
    return problem.model_copy(update={"model": network.model_copy(update=update)})


def _changed(part: Part, change: Rewriter, **places: Place) -> Part:
    """The part with each of these fields that it has, and that holds a formula, rewritten."""
    formulas = {field: text for field in places if (text := getattr(part, field, None)) and text != REST}
    return part.model_copy(update={field: change(text, places[field]) for field, text in formulas.items()})


def _rewritten(model: Structure, variable: Variable, change: Rewriter) -> Variable:
    words, condition = variable.words, Place(f"condition on {variable.words}")

    def when(rule: Row | Case) -> str:
        if rule.when is None:
            return ""
        return " when " + in_words(
            model.formulas[rule.when],
            lambda name: model.variables[name].words if name in model.variables else name,
            lambda test: model.states[test.variable][test.state],
        )

    if isinstance(variable, Chance | Decision):
        states = tuple(
            _changed(state, change, only_if=condition)
            if state.value == state.name  # The number is the state's identity.
            else _changed(state, change, only_if=condition, value=Place(f"value of {words} when it is {state.name}"))
            for state in listed_states(variable)
        )
        variable = _changed(variable, change, only_if=condition, holds_if=condition)
        if isinstance(variable, Decision):
            return variable.model_copy(update={"options": states})
        rows = []
        for row in variable.table:
            numbers = [model.formulas.get(entry.p) for entry in row.chances]
            is_pair = len(numbers) == 2 and abs(sum(p if isinstance(p, float) else 2 for p in numbers) - 1) < 1e-12
            places = [
                Place(f"chance that {words} is {entry.state}{when(row)}", PROBABILITY, REST if is_pair and at else None)
                for at, entry in enumerate(row.chances)
            ]
            entries = [_changed(entry, change, p=place) for entry, place in zip(row.chances, places, strict=True)]
            rows.append(_changed(row, change, when=condition).model_copy(update={"chances": tuple(entries)}))
        return variable.model_copy(update={"states": states, "table": tuple(rows)})
    if isinstance(variable, Utility):
        unit = next(objective.unit for objective in model.objectives if variable in model.utilities(objective))
    else:
        unit = variable.unit
    cases = tuple(
        _changed(case, change, when=condition, value=Place(words + when(case), unit)) for case in variable.cases
    )
    return variable.model_copy(update={"value": cases[0].value if isinstance(variable.value, str) else cases or None})


def _inputs_used(problem: Problem) -> set[str]:
    preferences = [objective.weight for objective in problem.model.objectives]
    preferences += [text for field, text in problem.model.risk or () if field != "kind"]
    preferences += [fact.value for fact in problem.model.facts]
    named = {word for formula in filter(None, preferences) for word in words_in(formula)}
    return structure(problem).inputs_of_variables() | named & {given.name for given in problem.inputs}


def _names_of(variables: list[Variable]) -> set[str]:
    names = {text for variable in variables for text in (variable.name, variable.label) if text}
    return names | {s.name for v in variables if isinstance(v, Chance | Decision) for s in listed_states(v)}


def _names(problem: Problem) -> set[str]:
    network: Network = problem.model
    units = [getattr(part, "unit", None) for part in (*network.variables, *network.objectives)]
    return _names_of(list(network.variables)) | {o.name for o in network.objectives} | set(filter(None, units))


def _glossary(problem: Problem) -> str:
    states = structure(problem).states
    return "\n".join(
        f"{variable.name} ({variable.kind}{f', {variable.label}' if variable.label else ''}): "
        + (", ".join(states.get(variable.name, ())) or "a number")
        for variable in problem.model.variables
    )


NETWORK = Kind(
    complete=complete,
    merge=merged,
    check=_check,
    rewrite=_rewrite,
    names=_names,
    inputs_used=_inputs_used,
    event_words=lambda problem: _names_of([v for v in problem.model.variables if isinstance(v, Chance)]),
    describe=describe,
    glossary=_glossary,
    draw=draw,
    forks=forks_of,
    settle=settled,
    leads_to=leads_to,
)
