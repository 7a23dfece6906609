"""Give each number that a network leaves out a missing input."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import product
from math import prod

from causal_tools.errors import ProblemError
from causal_tools.language.binding import names_in
from causal_tools.language.formula import state_is, words_in
from causal_tools.memo import remembered
from causal_tools.network.facts import assumptions_of, statements_of
from causal_tools.network.spec import REST, Chance, Entry, Objective, Row, WorstTail
from causal_tools.network.structure import Structure
from causal_tools.network.tabulation import structure, unquantified
from causal_tools.problem import Problem
from causal_tools.spec.inputs import PROBABILITY, Assumed, Input, Stated
from causal_tools.wording import is_currency, listed

MAX_UNKNOWN_CHANCES = 256


@dataclass
class Missing:
    """Makes missing inputs, named after their labels."""

    model: Structure
    added: list[Input] = field(default_factory=list)

    def __call__(self, label: str, unit: str | None) -> str:
        name = re.sub(r"\W+", "_", label).strip("_")[:150]
        while name in self.model.ids or any(name == given.name for given in self.added):
            name += "_"
        self.added.append(Input(name=name, label=label[:400], unit=unit, source=Assumed()))
        return name


@remembered
def is_partial(problem: Problem) -> bool:
    """Whether the model gives arrows and some numbers, and makes no claim to have a table for everything."""
    model = structure(problem)
    lacks_a_table = any(isinstance(v, Chance) and not v.rows for v in problem.model.variables)
    return bool(problem.model.facts or model.hidden_causes or unquantified(problem) or (model.links and lacks_a_table))


def with_model(problem: Problem, **changes: object) -> Problem:
    return problem.model_copy(update={"model": problem.model.model_copy(update=changes)})


@remembered
def complete(problem: Problem) -> Problem:
    """What every question needs. Tables are left to the questions that need them, unless there is a decision."""
    assumptions_of(problem)
    problem = _without_open_facts(problem)
    missing = Missing(structure(problem))
    objectives = _with_unknown_weights(problem.model.objectives, missing)
    if missing.added:
        problem = with_model(problem, objectives=objectives).with_inputs(*missing.added)
    if structure(problem).knows and not is_partial(problem):
        problem = with_every_table(problem)
    chances = {e.p for v in problem.model.variables if isinstance(v, Chance) for row in v.table for e in row.chances}
    chances |= {said.value for said in statements_of(problem) if said.kind == "chance" and isinstance(said.value, str)}
    if isinstance(problem.model.risk, WorstTail):
        chances.add(problem.model.risk.tail)
    marked = [
        given.model_copy(update={"unit": PROBABILITY})
        for given in problem.inputs
        if given.name in chances and given.unit != PROBABILITY
    ]
    return problem.with_inputs(*marked) if marked else problem


def _without_open_facts(problem: Problem) -> Problem:
    """A fact with no value says nothing. Each question adds the ones that it needs, and so asks for no others."""
    open_names = {given.name for given in problem.missing if not isinstance(given.source, Stated)}
    kept = tuple(fact for fact in problem.model.facts if fact.value not in open_names)
    if len(kept) == len(problem.model.facts):
        return problem
    in_use = structure(problem).inputs_of_variables() | words_in(
        " ".join([*problem.questions, *(f.value for f in kept)])
    )
    dropped = open_names & {fact.value for fact in problem.model.facts} - in_use
    inputs = tuple(given for given in problem.inputs if given.name not in dropped)
    return with_model(problem, facts=kept).model_copy(update={"inputs": inputs})


def merged(problem: Problem, completions: Sequence[Problem]) -> Problem:
    for other in [other for other in completions if other is not problem]:
        tabled = {v.name: v for v in other.model.variables if isinstance(v, Chance) and v.table}
        variables = tuple(tabled.get(variable.name, variable) for variable in problem.model.variables)
        facts = tuple(dict.fromkeys([*problem.model.facts, *other.model.facts]))
        problem = with_model(problem, variables=variables, facts=facts).with_inputs(*other.inputs)
    return problem


@remembered
def with_every_table(problem: Problem) -> Problem:
    model = structure(problem)
    missing = Missing(model)
    variables = tuple(
        _with_unknown_table(model, variable, missing)
        if isinstance(variable, Chance) and not variable.rows
        else variable
        for variable in problem.model.variables
    )
    is_unchanged = all(new is old for new, old in zip(variables, problem.model.variables, strict=True))
    return problem if is_unchanged else with_model(problem, variables=variables).with_inputs(*missing.added)


def _named_by(model: Structure, variable: Chance) -> set[str]:
    return names_in(model.formulas[variable.only_if]) if variable.only_if else set()


def _with_unknown_table(model: Structure, variable: Chance, missing: Missing) -> Chance:
    parents = [
        *variable.parents,
        *sorted(model.parents[variable.name] - {*variable.parents, *_named_by(model, variable)}),
    ]
    for parent in set(parents) - model.states.keys():
        raise ProblemError(f"{variable.name}: it has no table, and its parent {parent} has no states. Write its rows.")
    if prod(len(model.states[parent]) for parent in parents) * len(variable.states) > MAX_UNKNOWN_CHANCES:
        raise ProblemError(f"{variable.name}: it has no table, and over {MAX_UNKNOWN_CHANCES} chances. Write its rows.")
    rows = []
    for case in product(*(model.states[parent] for parent in parents)):
        pairs = list(zip(parents, case, strict=True))
        when = listed(f"{model.variables[parent].words} is {state}" for parent, state in pairs)
        entries = [
            Entry(
                state=s.name,
                p=missing(f"chance that {variable.words} is {s.name}{' when ' * bool(when)}{when}", PROBABILITY),
            )
            for s in variable.states[:-1]
        ]
        guard = " and ".join(state_is(parent, state) for parent, state in pairs) or None
        rows.append(Row(when=guard, chances=(*entries, Entry(state=variable.states[-1].name, p=REST))))
    return variable.model_copy(update={"table": tuple(rows)})


def _with_unknown_weights(objectives: tuple[Objective, ...], missing: Missing) -> tuple[Objective, ...]:
    """Weights are easiest to give as rates of exchange, so one objective, money if there is any, is the yardstick."""
    if len(objectives) < 2 or all(objective.weight for objective in objectives):
        return objectives
    if not any(objective.weight for objective in objectives):
        yardstick = next((objective for objective in objectives if is_currency(objective.unit)), objectives[0])
        objectives = tuple(o.model_copy(update={"weight": "1"}) if o is yardstick else o for o in objectives)
    base = next((objective for objective in objectives if objective.weight == "1"), None)

    def weight(objective: Objective) -> str:
        yardstick = f"worth in {base.name}" if base and not base.unit else "worth"
        label = f"{yardstick} of one {_singular(objective.unit)} of {objective.name}"
        return objective.weight or missing(label, base.unit if base else None)

    return tuple(objective.model_copy(update={"weight": weight(objective)}) for objective in objectives)


def _singular(unit: str | None) -> str:
    if unit in (None, PROBABILITY):
        return "unit"
    return re.sub(r"(?<=\w[^su\W])s\b", "", re.sub(r"ies\b", "y", f"{unit}".replace("lives", "life")), count=1)
